"""Tag schemes, which exist only where files are read and written."""

import re
from collections.abc import Callable, Iterable, Sequence

from spanseed.engine.errors import Question, SpanseedError
from spanseed.engine.records import Mention

_NUMBER = re.compile(r"-?[0-9]{1,9}(\.0)?")
_SUFFIXED = re.compile(r"(\w[\w-]+)[-_]([BIELSU])")
_CHUNKS = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP".split())  # noqa: SIM905
_PARTS_OF_SPEECH = frozenset(  # of the Penn Treebank, and of Universal Dependencies
    """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB -LRB- -RRB- HYPH NFP ADD AFX
    ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ VERB X""".split()  # noqa: SIM905
)
_OPENS = frozenset("BSU")
_CLOSES = frozenset("ELSU")
UNNAMED = "Entity"  # the type in a corpus that has only one, and tags it B and I
WORD_PIECES = "its tag X marks the pieces of words; join those first, or use --tags none"


def has_prefix(tag: str) -> bool:
    return len(tag) > 2 and tag[1] in "-_" and tag[0].upper() in "BIELSUM"


def is_outside(tag: str) -> bool:
    return tag in ("O", "o", "_")


def is_tag(cell: str) -> bool:
    """Of some scheme, as far as that shows without the other tags."""
    return (
        is_outside(cell)
        or has_prefix(cell)
        or cell in ("B", "I")
        or bool(_SUFFIXED.fullmatch(cell))
    )


def are_syntax(tags: Iterable[str]) -> bool:
    """Whether they are parts of speech or phrase chunks, which are no entity types."""
    seen = set(tags)
    chunks = {tag[2:] for tag in seen if has_prefix(tag)}
    if chunks:
        return len(chunks) > 1 and "NP" in chunks and chunks <= _CHUNKS
    named = {tag for tag in seen if any(map(str.isalpha, tag))}
    return bool(named) and "O" not in seen and named <= _PARTS_OF_SPEECH


def mark_word_pieces(tags: Iterable[str]) -> bool:
    """BERT's scripts tag each later piece of a word X, among tags that all have a prefix."""
    seen = set(tags)
    types = {tag[2:] for tag in seen if has_prefix(tag)}
    return {tag for tag in seen if not is_tag(tag)} == {"X"} and bool(types) and "X" not in types


def normaliser(sample: Iterable[str]) -> Callable[[str], str]:
    """What turns a file's tags into prefixed ones. One tag alone may be read in several ways.

    It may have its B or I last (PER-B), be a zero or a dash for O, or be a name such as E-mail.
    """
    seen = {tag for tag in sample if tag and not is_outside(tag)}
    names = {tag for tag in seen if not _NUMBER.fullmatch(tag) and tag != "-"}
    outside = {"0"} if names and seen - names == {"0"} else set()
    if names and all(map(is_tag, names)):
        outside.add("-")
    letters = {tag[0].upper() for tag in names if has_prefix(tag)}
    bare = {tag for tag in names if not has_prefix(tag) and tag not in ("B", "I")}
    endings = {found[2] if (found := _SUFFIXED.fullmatch(tag)) else "" for tag in names}
    is_suffixed = "" not in endings and not endings.isdisjoint("BIS")
    is_bare = "I" not in letters and (bool(bare) or letters <= set("ELM"))
    is_bare = is_bare and bare.isdisjoint(tag[2:] for tag in names) and bool(bare or letters)

    def normalised(tag: str) -> str:
        if tag in outside:
            return "O"
        if is_suffixed and (found := re.fullmatch(r"(.+)[-_]([BIELSUM])", tag)):
            return f"{found[2]}-{found[1]}"
        return f"I-{tag}" if is_bare and has_prefix(tag) and tag[2:] not in bare else tag

    return normalised


def to_mentions(tags: Sequence[str]) -> tuple[Mention, ...]:
    """Read IO, IOB1, IOB2, BIOES, BILOU or bare type names, without being told which."""
    mentions: list[Mention] = []
    still_open = False
    for number, tag in enumerate(tags):
        if is_outside(tag):
            still_open = False
            continue
        full = f"{tag}-{UNNAMED}" if tag in ("B", "I") else tag
        prefix, label = (full[0].upper(), full[2:]) if has_prefix(full) else ("I", full)
        if still_open and prefix not in _OPENS and mentions[-1].label.lower() == label.lower():
            mentions[-1] = Mention(mentions[-1].start, number + 1, mentions[-1].label)
        else:
            mentions.append(Mention(number, number + 1, label))
        still_open = prefix not in _CLOSES
    return tuple(mentions)


def named(tag: str, names: Sequence[str]) -> str:
    """A tag that may be a number, as its name."""
    if not _NUMBER.fullmatch(tag):
        return tag
    if not 0 <= int(float(tag)) < len(names):
        problem = f"has no name among the {len(names)} given" if names else "is a number"
        raise SpanseedError(
            f"the tag {tag} {problem}; list the names in order (--tag-names O,B-Drug,I-Drug)",
            Question("tag_names"),
        )
    return names[int(float(tag))]


def to_iob2(length: int, mentions: Iterable[Mention]) -> list[str]:
    tags = ["O"] * length
    for mention in mentions:
        name = tag_name(mention.label)
        tags[mention.start : mention.end] = [f"I-{name}"] * (mention.end - mention.start)
        tags[mention.start] = f"B-{name}"
    return tags


def tag_name(label: str) -> str:
    """A type's name as a tag holds it. Other tools split CoNLL rows at any white space."""
    return "_".join(label.split())


def check_distinct(labels: Iterable[str]) -> None:
    """Refuse two types that would be written as one tag."""
    seen: dict[str, str] = {}
    for label in labels:
        if (other := seen.setdefault(tag_name(label), label)) != label:
            raise SpanseedError(
                f"The types “{other}” and “{label}” would share the tag {tag_name(label)}. "
                "Rename one of them."
            )


def name_key(label: str) -> str:
    """What two spellings of one type's name have in common."""
    return tag_name(label).casefold()
