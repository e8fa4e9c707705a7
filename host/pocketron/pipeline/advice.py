"""What to try next, when a model does badly."""

import numpy as np

from pocketron.data.examples import Examples
from pocketron.data.names import listing
from pocketron.evaluation import Evaluation
from pocketron.training.options import Options
from pocketron.windowing import recording_spans
from pocketron_codegen.program import MAX_CHANNELS

_POOR = 0.9
_IGNORED = 0.25
"""A class with a lower recall is all but ignored."""
_RARE = 0.5
"""Of an even share of the examples."""
_SHORTEST_RUN = 16
_ALIKE = 0.5
"""The correlation between neighbouring samples of a signal. Rows of a table have none."""
_MOST_ROWS = 100_000


def advise(examples: Examples, evaluation: Evaluation, options: Options) -> list[str]:
    """`evaluation` is of a model that was trained on `examples` with `options`."""
    advice = []
    if evaluation.accuracy < _POOR and examples.texts is None:
        if options.window is None and (length := _window_length(examples)):
            advice.append(
                "These rows look like recordings of raw samples, and one sample says little. "
                f"Try --window {length}, or --window recording if each recording is one gesture."
            )
        elif options.is_plain and not options.budget:
            advice.append(
                "A straight line fits these classes poorly. Try --hidden 32, or give your chip's "
                "room, as in --flash 16k, for the best model that fits."
            )
    rare = _RARE * evaluation.examples / len(evaluation.classes)
    ignored = [
        each.label
        for each in evaluation.classes
        if each.recall is not None and each.recall < _IGNORED and each.examples < rare
    ]
    if ignored and not options.balance:
        advice.append(
            f"The model all but ignores {listing(ignored)}, for want of examples. Try --balance, "
            "which finds more of a rare class at the price of more false alarms."
        )
    return advice


def _window_length(examples: Examples) -> int | None:
    """A length to try, if the rows come in long runs of one class and follow on from each other."""
    runs = recording_spans(examples)
    lengths = runs.ends - runs.starts
    typical = int(np.median(lengths))
    if len(examples.names) > MAX_CHANNELS or typical < _SHORTEST_RUN:
        return None
    means = np.add.reduceat(examples.values, runs.starts, dtype=float) / lengths[:, None]
    swings = (
        examples.values[:_MOST_ROWS] - means[np.arange(len(means)).repeat(lengths)[:_MOST_ROWS]]
    )
    energy = np.square(swings).sum(axis=0)
    # A fast vibration may show only at a longer lag.
    echoes = np.abs([(swings[lag:] * swings[:-lag]).sum(axis=0) for lag in range(1, 5)]).max(axis=0)
    follows_on = (echoes > _ALIKE * energy).sum() * 2 >= np.count_nonzero(energy)
    classes = len(examples.labels.names) if examples.labels else 1
    recorded = examples.recordings is not None and examples.recordings.max() + 1 >= 2 * classes
    return min(1 << (typical // 2).bit_length() - 1, 64) if follows_on or recorded else None
