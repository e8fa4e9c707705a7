"""Running epochs until each part of a perceptron has a reason to stop."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pocketron.quantising.ranges import Floats
from pocketron.training.loop import Indices, Lesson, Rule, Trainer
from pocketron.training.stopping import PROGRESS, Stopping, retire

Reason = Literal["separated", "no progress", "epoch cap"]
Validate = Callable[[], list[float]]
Parts = NDArray[np.uint64]


@dataclass(frozen=True)
class Update:
    """In `epoch` (from 1), row `example` of X changed the weights to `coef` and `intercept`."""

    epoch: int
    example: int
    coef: Floats
    intercept: Floats


@dataclass
class Run:
    """One call's epochs. `trace` is None unless it is wanted."""

    trainer: Trainer
    lesson: Lesson
    rule: Rule
    threads: int
    verbose: bool
    mistakes: list[int] = field(default_factory=list)
    trace: list[Update] | None = None

    def until_stopped(
        self, batches: Iterator[Indices], stopping: Stopping, validate: Validate | None
    ) -> Reason:
        """Each row of a batch is an epoch's order. Gives the worst of the parts' reasons.

        `validate` gives each part's accuracy. Without it, progress is a fall in the mean loss.
        """
        scheme = self.trainer.scheme
        progress, active = np.zeros(scheme.parts, PROGRESS), np.arange(scheme.parts, dtype="u8")
        counts = np.bincount(self.lesson.classes, minlength=len(scheme.signs))
        progress["visits"] = np.maximum(counts @ np.abs(scheme.signs[:, : scheme.parts]), 1)
        progress["best"] = -math.inf
        alone = not (validate or self.verbose or self.trace is not None or self.threads > 1)
        for orders in batches:
            if alone and self.trainer.can_run_epochs(self.lesson, orders.shape[1], self.rule):
                history, active = self.trainer.run_epochs(
                    self.lesson, orders, self.rule, active, progress, stopping
                )
                self.mistakes += history
            else:
                for order in orders:
                    mistakes, losses = np.array(self._epoch(order, active))
                    progress["mistakes"][active] = mistakes[active]
                    progress["merit"] = validate() if validate else -losses / progress["visits"]
                    active = active[: retire(progress, active, stopping)]
                    if not len(active):
                        break
            if not len(active):
                break
        if not progress["mistakes"].any():
            return "separated"
        return "epoch cap" if len(active) else "no progress"

    def _epoch(self, order: Indices, active: Parts) -> tuple[list[float], list[float]]:
        if self.trace is None:
            tallies = self.trainer.run_epoch(self.lesson, order, self.rule, active, self.threads)
        else:
            tallies = self._traced_epoch(order, active, self.trace)
        if not math.isfinite(sum(tallies[1])):
            raise FloatingPointError
        self.mistakes.append(int(sum(tallies[0])))
        if self.verbose:
            print(f"Epoch {len(self.mistakes)}: {self.mistakes[-1]:,} mistakes")
        return tallies

    def _traced_epoch(
        self, order: Indices, active: Parts, trace: list[Update]
    ) -> tuple[list[float], list[float]]:
        totals = np.zeros((2, self.trainer.scheme.parts))
        for step in order[:, None]:
            tallies = self.trainer.run_epoch(self.lesson, step, self.rule, active)
            totals += tallies
            if any(tallies[0]):
                rows = self.trainer.weights()
                trace.append(
                    Update(len(self.mistakes) + 1, int(step[0]), rows[:, :-1], rows[:, -1])
                )
        return totals[0].tolist(), totals[1].tolist()
