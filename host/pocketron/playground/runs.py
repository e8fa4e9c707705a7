"""Training on the page's points, so that each step can be looked at or exported."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from pocketron.conversion.api import convert
from pocketron.data.arrays import from_arrays
from pocketron.data.labels import checked_labels
from pocketron.diagnosis.separability import Separability, examine
from pocketron.estimator.perceptron import Perceptron
from pocketron.model import Model
from pocketron.playground.setups import Setup
from pocketron.quantising.ranges import Floats
from pocketron.training.fitting import fit_program
from pocketron.training.loop import Indices
from pocketron.training.options import Options
from pocketron.training.variants import DEVICE_VOTERS
from pocketron_codegen.errors import PocketronError

_UNITS = 16
_MOST_EPOCHS = 40


@dataclass(frozen=True)
class Step:
    """An update, for a mistake on `point`. A run's last step has no point, and is its result."""

    visits: int
    epoch: int
    point: int | None


@dataclass(frozen=True)
class Stage:
    """A model at one step. `scores` has a column for each class that has points."""

    scores: Callable[[Floats], Floats]
    model: Callable[[], Model]


@dataclass(frozen=True)
class Run:
    """`classes` are those that have points, and `truth` indexes them."""

    setup: Setup
    values: Floats
    classes: list[int]
    truth: Indices
    steps: tuple[Step, ...] = ()
    settled: bool = False
    separability: Separability | None = None
    network: Model | None = None

    @property
    def bound(self) -> float | None:
        """Novikoff's, if this run is the one that it covers."""
        covered = (self.setup.algorithm, self.setup.start) == ("plain", "zero")
        bound = self.separability.bound if covered and self.separability else None
        return bound if bound and bound < math.inf else None

    @property
    def order(self) -> Indices:
        return np.random.default_rng(0).permutation(len(self.truth))

    def at(self, step: int) -> Stage:
        """The model after `step` steps, refitted on the visits up to there."""
        if step > len(self.steps):
            raise PocketronError(f"this run has {len(self.steps)} steps, and no step {step}.")
        if network := self.network:
            return Stage(lambda values: network.scores(values).astype(float), lambda: network)
        visits = np.resize(self.order, self.steps[step - 1].visits)
        # A weightless point of each class names the classes that an early step has yet to meet.
        rows = np.append(visits, np.unique(self.truth, return_index=True)[1])
        fitted = self.fit(rows, np.arange(len(rows)) < len(visits), max_iter=1)
        field = np.vstack([self.values, grid(17)])  # so that the device clips nothing in view
        return Stage(fitted.machine_.scores, lambda: convert(fitted, field, input_type="float"))

    def fit(self, rows: Indices, weights: Any, **settings: Any) -> Perceptron:
        start = np.random.default_rng(1).normal(size=(3 if len(self.classes) == 3 else 1, 3))
        start *= self.setup.start == "random"
        estimator = Perceptron(
            algorithm=self.setup.algorithm,
            multiclass="joint",
            eta0=self.setup.rate,
            max_voters=DEVICE_VOTERS,
            shuffle=False,
            tol=None,
            **settings,
        )
        return estimator.fit(
            self.values[rows], self.truth[rows], start[:, :2], start[:, 2], weights
        )


@lru_cache(maxsize=8)
def run_of(setup: Setup) -> Run:
    table = np.array(setup.points, float).reshape(-1, 3)
    classes, truth = np.unique(table[:, 2].astype(int), return_inverse=True)
    if len(classes) < 2:
        raise PocketronError("place points of at least two classes, or pick a preset.")
    run = Run(setup, table[:, :2], classes.tolist(), truth)
    if setup.hidden:
        # `train` would also fit up to five trial models, for an accuracy that is not shown.
        examples = from_arrays(run.values, truth)
        fitted = fit_program(examples, checked_labels(examples), "float", Options(hidden=_UNITS))
        return replace(run, steps=(Step(0, 0, None),), network=Model(fitted.program))

    order = run.order
    traced = run.fit(order, None, max_iter=_MOST_EPOCHS, trace=True)
    steps = [
        Step((each.epoch - 1) * len(order) + each.example + 1, each.epoch, int(order[each.example]))
        for each in traced.trace_ or ()
    ]
    return replace(
        run,
        steps=(*steps, Step(traced.n_iter_ * len(order), traced.n_iter_, None)),
        settled=traced.stop_reason_ == "separated",
        separability=examine(run.values, truth) if len(classes) == 2 else None,
    )


def grid(side: int) -> Floats:
    """Points across the field, row by row from its top left."""
    across = np.linspace(-1, 1, side)
    return np.stack(np.meshgrid(across, -across), axis=-1).reshape(-1, 2)
