import numpy as np
import pytest

from spanseed.engine.decoding.chain import Chain, state_scores
from spanseed.engine.decoding.transitions import Moves
from tests.helpers import example


def test_moves_are_counted_without_regard_to_type():
    moves = Moves.count([example("a b [c d|X] [e|Y] f"), example("[g|Y] [h|Y]")])
    assert moves == Moves(stay_out=3, enter=3, leave=2, stay_in=3, switch=2)


def test_counts_are_spread_over_the_types():
    table = np.exp(Moves(stay_out=7, enter=3, leave=4, stay_in=2, switch=4).table(3, weight=1))
    assert table[0] == pytest.approx([0.7, 0.1, 0.1, 0.1, 0, 0, 0])
    assert table[1] == pytest.approx([0.4, 0, 0.2, 0.2, 0.2, 0, 0])
    assert table[4] == pytest.approx(table[1])


def test_with_no_weight_each_word_takes_its_best_type():
    chain = Chain("XY", Moves(stay_out=1000).table(2, weight=0))
    mentions = chain.decode([state_scores(0.01 * np.eye(3)[[1, 1, 2, 0, 2]])])[0].mentions
    assert [(m.start, m.end, m.label) for m in mentions] == [(0, 2, "X"), (2, 3, "Y"), (4, 5, "Y")]
