"""Which examples to judge a trial model on, so that the figure does not flatter."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples, Labels
from pocketron.data.names import listing
from pocketron.evaluation import Evaluation
from pocketron.pipeline.twins import twins
from pocketron.reference.windows import find_spans
from pocketron.training.options import Options
from pocketron.training.splits import deal_folds
from pocketron.training.windows import window_size
from pocketron.windowing import recording_spans

_HOLD_OUT_ONE_IN = 5
_FEWEST_HELD_OUT = 10
"""With fewer, a perfect score would be common luck."""
_PLENTY = 25
"""If one fold has fewer, each fold is held out in turn."""


@dataclass(frozen=True)
class Split:
    """The examples that a judged model learns from, and those that judge it."""

    seen: Examples
    unseen: Examples


def hold_out(examples: Examples, labels: Labels, options: Options) -> tuple[list[Split], str]:
    """The splits to judge on, none if there are too few examples, and what they keep together."""
    dealt, whole = examples, options.window == "recording" and examples.groups is None
    if options.window:
        # Numbered now, two runs of samples stay apart when what lay between them is taken out.
        spans = recording_spans(examples)
        runs = spans.starts.repeat(spans.ends - spans.starts)
        examples = replace(examples, recordings=runs)
        dealt = replace(examples, groups=runs) if whole else examples
    folds = deal_folds(dealt, labels.indices, _HOLD_OUT_ONE_IN, options.seed)

    def count(part: Examples) -> int:
        if options.window is None:
            return len(part.values)
        return len(find_spans(*window_size(options, part), recording_spans(part)).starts)

    splits: list[Split] = []
    for number in reversed(range(folds.count)):
        held = folds.numbers == number
        if not held.any():
            continue
        unseen = _subset(examples, labels, held)
        kept = ~held & ~twins(examples, unseen)
        # The first folds may have all of a rare class, which the trial model could then not learn.
        if len(np.unique(labels.indices[kept])) < len(labels.names):
            continue
        split = Split(_subset(examples, labels, kept), unseen)
        if count(split.seen) and count(split.unseen):
            splits.append(split)
        if splits and count(splits[0].unseen) >= _PLENTY:
            break
    enough = sum(count(split.unseen) for split in splits) >= _FEWEST_HELD_OUT
    return splits if enough else [], "recordings" if whole else folds.unit


def hold_out_notes(evaluation: Evaluation | None, unit: str) -> list[str]:
    """Say what the figure leaves out."""
    lacking = "examples" if unit == "stretches" else f"examples or {unit}"
    if evaluation is None:
        return [
            f"there are too few {lacking} of each class to hold any out, so the accuracy is "
            "unknown. Collect more, or evaluate the model on other data."
        ]
    if unjudged := [each.label for each in evaluation.classes if not each.examples]:
        return [
            f"there are too few {lacking} of {listing(unjudged)} to hold any out, so the accuracy "
            "covers only the other classes."
        ]
    return []


def overlap_notes(examples: Examples, test: Examples) -> list[str]:
    share = float(twins(test, examples).mean())
    return [f"{share:.0%} of the test rows are training rows too, which flatters."] * (share > 0.2)


def _subset(examples: Examples, labels: Labels, keep: NDArray[np.bool_]) -> Examples:
    groups, recordings, texts = examples.groups, examples.recordings, examples.texts
    return Examples(
        names=examples.names,
        values=examples.values[keep],
        labels=replace(labels, indices=labels.indices[keep]),
        groups=None if groups is None else groups[keep],
        recordings=None if recordings is None else recordings[keep],
        texts=None if texts is None else tuple(compress(texts, keep)),
        text_column=examples.text_column,
    )
