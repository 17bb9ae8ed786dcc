import numpy as np

from spanseed.storage.cache import StateCache

STATES = np.ones((10, 500), dtype=np.float16)  # 10 kB


def test_the_least_recently_used_states_make_room_within_the_cap(tmp_path):
    cache = StateCache(tmp_path, megabytes=0.035)
    for key in "abc":
        cache[key] = STATES
    cache.get("a")
    cache["d"] = STATES
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 35_000
    again = StateCache(tmp_path, megabytes=0.035)
    assert [key for key in "abcd" if again.get(key) is not None] == ["a", "c", "d"]


def test_a_file_cut_short_counts_as_missing(tmp_path):
    StateCache(tmp_path)["a"] = STATES
    (tmp_path / "a.npy").write_bytes((tmp_path / "a.npy").read_bytes()[:500])
    assert StateCache(tmp_path).get("a") is None
