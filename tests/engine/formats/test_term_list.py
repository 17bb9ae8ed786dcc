import pytest

from spanseed.engine.errors import InputError
from spanseed.engine.formats import term_list
from spanseed.engine.io.files import File

TERMS = ["folic acid", "2,4-D"]


def test_a_plain_list_loses_blank_lines_extra_spaces_and_repeats():
    file = File.of("a.txt", b"\r\n folic  acid \r\n\r\n2,4-D\r\n2,4-D")
    assert term_list.read(file) == TERMS


@pytest.mark.parametrize(
    "content",
    [
        'term\nfolic acid\n"2,4-D"\n',
        "Our drugs\n\nTerm\nfolic acid\n\n2,4-D\n",
        "Our drugs;;\nid;NAME;a long note\n1;folic acid;taken in the mornings\n;;\n2;2,4-D;\n",
    ],
)
def test_tables_as_people_save_them(content):
    file = File.of("a.csv", content.encode())
    column = term_list.find_header(file).find(*term_list.NAMES)
    assert term_list.read(file, column) == TERMS


@pytest.mark.parametrize(("content", "cause"), [(" \n", "no terms"), ("a, " * 99, "one term on")])
def test_what_is_no_list_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        term_list.read(File.of("a.txt", content.encode()))
