from hypothesis import strategies as st

from spanseed.engine.records import Span

_BITS = ["a", "Bc", " ", "  ", ". ", "\r\n", "\n\n", "\t", "#", '"', "O", "1.5", "-", "\x00"]
_BITS += ["💊", "👩🏽\u200d⚕️", "e\u0301", "布", "。", "مريض", "\u2028", "\xa0", "\x1c", "\x85"]


@st.composite
def labelled_texts(draw):
    """Awkward text with spans at any characters, inside words too."""
    text = "x" + "".join(draw(st.lists(st.sampled_from(_BITS), max_size=25)))
    edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    spans = [
        Span(start, end, draw(st.sampled_from(["Drug", "B-side", "药"])))
        for start, end in zip(edges[::2], edges[1::2], strict=False)
        if start < end and text[start:end] == text[start:end].strip()
    ]
    return text, spans
