"""A token-classification model's folder, read without transformers."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from spanseed.engine.errors import SpanseedError
from spanseed.engine.io.atomic import staged
from spanseed.engine.io.files import sha256_of
from spanseed.engine.models.checkpoint import files_in
from spanseed.engine.records import EntityType
from spanseed.engine.text.tag_schemes import tag_name, to_mentions

CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"
CARD = "README.md"
# Where Optimum and Transformers.js look for them.
ONNX, QUANTISED_ONNX = "onnx/model.onnx", "onnx/model_quantized.onnx"


class StudentDetails(BaseModel):
    """What a student of ours has in its config, under "spanseed"."""

    types: tuple[EntityType, ...]
    weights_sha256: str  # of the weights that the ONNX files were exported from
    encoder: str  # that it was trained from
    layers: int
    teacher: str
    sentences: int  # that the teacher tagged
    labelled: int  # sentences with a person's labels


class _Config(BaseModel):
    architectures: list[str] = []
    id2label: dict[int, str] = {0: "LABEL_0", 1: "LABEL_1"}  # transformers omits its default
    vocab_size: int = 0
    spanseed: StudentDetails | None = None


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    tags: list[str]  # in the order of the model's outputs
    vocabulary_size: int
    student: StudentDetails | None

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            config = _Config.model_validate_json((path / CONFIG).read_bytes())
        except ValidationError as error:
            raise SpanseedError(f"{path / CONFIG} is damaged. Copy the model afresh.") from error
        if not any(name.endswith("ForTokenClassification") for name in config.architectures):
            kind = ", ".join(config.architectures) or "model of an unknown kind"
            raise SpanseedError(
                f"{path} holds a {kind}, and not a token-classification model. "
                "To adapt an encoder, give it to `spanseed adapt --encoder`."
            )
        tags = [tag for _, tag in sorted(config.id2label.items())]
        if all(re.fullmatch(r"LABEL_\d+", tag) for tag in tags):
            raise SpanseedError(
                f"{path / CONFIG} does not name the model’s tags. "
                "Put names such as O and B-Drug under id2label."
            )
        student = config.spanseed
        is_ours = student is not None and tags == iob2_tags(student.types)
        return cls(path, tags, config.vocab_size, student if is_ours else None)

    @property
    def types(self) -> tuple[EntityType, ...]:
        if self.student:
            return self.student.types
        names = (mention.label for tag in self.tags for mention in to_mentions([tag]))
        return tuple(map(EntityType, dict.fromkeys(names)))

    def has_current_onnx(self) -> bool:
        """It is out of date once somebody has trained the weights further."""
        if not self.student or not all(
            (self.path / f).is_file() for f in (QUANTISED_ONNX, WEIGHTS)
        ):
            return False
        return self.student.weights_sha256 == sha256_of(self.path / WEIGHTS)

    def copy_to(self, target: Path) -> None:
        check_writable(target)
        with staged(target.resolve()) as draft:
            for name in files_in(self.path):
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.path / name, draft / name)


def iob2_tags(types: tuple[EntityType, ...]) -> list[str]:
    """In the order of the states in `engine.decoding.chain`."""
    return ["O", *(f"{prefix}-{tag_name(one.name)}" for prefix in "BI" for one in types)]


def check_writable(path: Path) -> None:
    """Writing replaces the folder, so it must hold nothing but an earlier student."""
    ours = {CONFIG, WEIGHTS, TOKENIZER, "tokenizer_config.json", CARD, "onnx", ONNX, QUANTISED_ONNX}
    found = {file.relative_to(path).as_posix() for file in [*path.glob("*"), *path.glob("onnx/*")]}
    if path.is_file() or (found and not ({CONFIG, QUANTISED_ONNX} <= found <= ours)):
        raise SpanseedError(f"{path} holds something other than a student; choose a new folder.")
