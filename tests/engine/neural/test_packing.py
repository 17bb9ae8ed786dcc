from hypothesis import given
from hypothesis import strategies as st

from spanseed.engine.models.windows import like_lengths, windows
from spanseed.engine.neural.packing import Batch


@given(st.lists(st.integers(1, 24), max_size=200), st.integers(32, 100))
def test_windows_fit_and_keep_every_word_once(sizes, room):
    parts, numbers = windows(sizes, room), range(len(sizes))
    assert all(sum(sizes[part.read]) <= room for part in parts)
    assert [n for part in parts for n in numbers[part.read][part.kept]] == list(numbers)


def test_kept_words_have_context_on_both_sides():
    _, middle, *_ = windows([1] * 200, 60)
    assert (middle.read, middle.kept) == (slice(40, 100), slice(10, 50))


@given(st.lists(st.integers(1, 50)))
def test_batches_hold_everything_once_within_the_budget(lengths):
    batches = list(like_lengths(lengths, 100))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) * max(lengths[i] for i in batch) <= 100 for batch in batches)


def test_a_batch_averages_each_words_pieces():
    batch = Batch.of([[[5, 6], [7]], [[8]]], first=1, last=2, pad=0)
    assert batch.ids.tolist() == [[1, 5, 6, 7, 2], [1, 8, 2, 0, 0]]
    assert batch.mask.sum(dim=1).tolist() == [5, 3]
    assert (batch.pooling @ batch.ids.float()[..., None]).flatten().tolist() == [5.5, 7, 8, 0]
