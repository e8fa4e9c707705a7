"""A model beside examples that it never saw, and the figures that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples
from pocketron.evaluation import Evaluation, evaluate, pooled
from pocketron.features import features_of, taken_by
from pocketron.model import Model
from pocketron.pipeline.holding_out import Split
from pocketron.reference.forward import Integers, input_levels
from pocketron.training.fitting import Fit, Scores

_BLOCK = 2**22
"""Levels scored at a time in floating point, where each takes eight bytes."""


@dataclass(frozen=True)
class Judged:
    """`split` has only the columns that the model takes."""

    model: Model
    fit: Fit
    split: Split

    @classmethod
    def on(cls, model: Model, fit: Fit, split: Split) -> "Judged":
        seen, unseen = (taken_by(model.program, each) for each in (split.seen, split.unseen))
        return cls(model, fit, Split(seen, unseen))

    @cached_property
    def features(self) -> Examples:
        return features_of(self.model.program, self.split.unseen)

    @cached_property
    def truth(self) -> Integers:
        return self.model.true_classes(self.features)

    @cached_property
    def scores(self) -> Integers:
        return self.model.feature_scores(self.features)

    def evaluation(self) -> Evaluation:
        return evaluate(self.model.program, self.truth, self.scores)

    def right_by(self, scores: Scores) -> NDArray[np.bool_]:
        """Which examples other `scores` of the model's levels get right."""
        levels = input_levels(self.model.program.stage, self.features.values)[0]
        blocks = np.array_split(levels, levels.size // _BLOCK + 1)
        found = np.hstack([scores(block).argmax(axis=1) for block in blocks])
        right: NDArray[np.bool_] = found == self.truth
        return right


def pooled_evaluation(judged: Sequence[Judged]) -> Evaluation | None:
    return reduce(pooled, (each.evaluation() for each in judged)) if judged else None


def float_accuracy(judged: Sequence[Judged]) -> float:
    """The accuracy on the same examples before the weights were rounded."""
    return float(np.hstack([each.right_by(each.fit.unrounded) for each in judged]).mean())


def voter_cost(judged: Judged, most: int) -> dict[str, float]:
    """The accuracy with the voters that the device keeps and with all, both before rounding."""
    figures: dict[str, float] = {}
    whole = judged.fit.machine
    assert whole
    for name, machine in ("kept", whole.heaviest(most)), ("all", whole):
        figures[name] = int(np.count_nonzero(np.asarray(machine.votes)))
        figures[f"accuracy_with_{name}"] = float(judged.right_by(machine.scores).mean())
    return figures
