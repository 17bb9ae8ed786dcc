from pathlib import Path

from spanseed.ui import server
from spanseed.ui.widgets.text import literal


def test_markdown_is_escaped():
    assert literal("![a](b)\n# *c*") == r"\!\[a\]\(b\) \# \*c\*"


def test_both_ways_of_starting_have_the_same_settings():
    in_a_clone = Path(__file__).parents[2] / ".streamlit" / "config.toml"
    assert in_a_clone.read_text() == Path(server.__file__).with_name("config.toml").read_text()
