"""Plain advice from the check set's figures."""

from collections.abc import Iterator, Mapping

from spanseed.engine.evaluation.intervals import Comparison, Interval
from spanseed.workflows.annotation.editor import EXAMPLES_WANTED

# A type this far below the overall F1 is worth attention, and a gain this small is not.
_LAGGING, _SMALL_GAIN = 0.1, 0.03


def advise(comparison: Comparison, gain: Interval | None, examples: Mapping[str, int]) -> list[str]:
    """What to do next. `gain` is what the later half of the labels added to F1."""
    by_type, figures = list(about_types(comparison, examples)), comparison.figures()
    overall = about_labelling(gain, figures.f1 if figures else None, may_stop=not by_type)
    return [overall, *by_type] if overall else by_type


def about_types(comparison: Comparison, examples: Mapping[str, int]) -> Iterator[str]:
    """`examples` has each type's number of training examples, by name."""
    overall = comparison.figures()
    for name, count in examples.items():
        own = comparison.figures(name)
        if count < EXAMPLES_WANTED:
            yield f"{name} needs examples: it has {count}, and {EXAMPLES_WANTED} are a start."
        elif overall and own and own.f1.value < overall.f1.value - _LAGGING:
            missed = not own.precision or own.recall.value <= own.precision.value
            fault = "often missed" if missed else "often suggested wrongly"
            yield f"{name} is {fault}. Label more sentences that hold it, or seem to."


def about_labelling(
    gain: Interval | None, f1: Interval | None, *, may_stop: bool = True
) -> str | None:
    """Unless she `may_stop`, nothing is said against labelling more."""
    if may_stop and f1 and f1.value > 1 - _SMALL_GAIN:
        return "There is little left to gain. More check sentences would make that surer."
    if gain is None:
        return None
    change = f"The later half of your labels moved F1 by {round(100 * gain.value):+d} points"
    if gain.high < 0 and gain.value <= -_SMALL_GAIN:
        return f"Some newer labels may contradict older ones: see Possible label errors. {change}."
    if gain.low > 0 and gain.value >= _SMALL_GAIN:
        return f"More labelling still helps. {change}."
    if gain.high < 2 * _SMALL_GAIN and gain.value < _SMALL_GAIN:
        enough = f"More labelling now helps little. {change}. Adapting the model may add more."
        return enough if may_stop else None
    return (
        f"It is not clear yet whether more labelling helps. {change}, which could be chance. "
        "More check sentences would tell."
    )
