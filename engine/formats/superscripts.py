"""Raised numbers, which plain text would run together with the number or the word before them."""

import re

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_NUMBERS = re.compile(r"[\d\s+−–,-]+")


def raised(text: str) -> str:
    """In Unicode's superscripts if it is a number, so that 10⁹ does not become 109."""
    return text.translate(_RAISED) if _NUMBERS.fullmatch(text) else text
