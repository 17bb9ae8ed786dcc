import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.errors import SpanseedError
from spanseed.engine.sampling.splits import shares_of, split


@given(st.integers(3, 200), st.lists(st.integers(1, 90), min_size=3, max_size=3), st.integers())
def test_every_document_is_in_one_part_and_no_part_is_empty(count, shares, seed):
    parts = split(range(count), shares_of(shares), seed)
    assert sorted(number for part in parts.values() for number in part) == list(range(count))
    assert all(parts.values())


def test_the_seed_decides():
    first, again, other = (split(range(50), shares_of("80%, 10%, 10%"), n) for n in (1, 1, 2))
    assert first == again != other
    assert list(map(len, first.values())) == [40, 5, 5]


@pytest.mark.parametrize("typed", ["80/20", "a/b/c", "0/0/0", "nan/1/1", "inf/1/1"])
def test_other_shares_are_refused(typed):
    with pytest.raises(SpanseedError, match="three shares"):
        shares_of(typed)
