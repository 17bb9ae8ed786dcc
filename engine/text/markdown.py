"""Writing a person's text into a Markdown file, as text."""

import re

_MARKUP = re.compile(r"[\\`*_\[\]<>|&#]")


def plain(text: str) -> str:
    """On one line, and with no markup that a reader would act on."""
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))
