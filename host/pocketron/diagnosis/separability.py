"""Whether a hyperplane separates two classes, and how hard it is for the plain rule to find."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pocketron.data.arrays import from_arrays
from pocketron.data.labels import checked_labels
from pocketron.quantising.ranges import Floats
from pocketron.training.loop import Indices, Lesson, Rule, Trainer
from pocketron.training.multiclass import make_scheme
from pocketron_codegen.errors import PocketronError

_PATIENCE = 10**8
"""About the number of multiplications for which the plain rule is watched."""
_BATCH = 10_000


@dataclass(frozen=True)
class Separability:
    """The figures are None unless `separable`. All count the bias as an input that is always 1.

    `radius` is the length of the longest example, and `margin` the widest that any boundary
    leaves. `mistakes` are those of the plain rule from zero weights, in the examples' order.
    Novikoff's `bound`, (radius / margin)², covers those and no other variant's. If the rule had
    not `converged` when it was stopped, it would go on to make more.
    """

    separable: bool
    radius: float | None = None
    margin: float | None = None
    bound: float | None = None
    mistakes: int | None = None
    converged: bool | None = None

    def __str__(self) -> str:
        if not self.separable:
            return (
                "The two classes are not linearly separable, so the plain rule would never settle. "
                "The averaged and pocket algorithms still find a good line. Fitting every example "
                "takes a hidden layer, or a feature that tells the classes apart."
            )
        ending = "" if self.converged else " and had not finished"
        return (
            f"The two classes are linearly separable: R = {self.radius:.4g}, "
            f"margin = {self.margin:.4g}, Novikoff's bound = {self.bound:.4g} mistakes. "
            f"On the raw inputs, the plain rule from zero weights made {self.mistakes:,}{ending}."
            + ("" if self.converged else " That does not hold `train` back: it scales the inputs.")
        )


def separability(X: Any, y: Any) -> Separability:
    """Decide by linear programming whether a hyperplane separates the two classes in `y`.

    >>> import pocketron
    >>> corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> pocketron.separability(corners, [0, 1, 1, 0]).separable
    False
    >>> found = pocketron.separability(corners, [0, 0, 0, 1])
    >>> round(found.bound), found.mistakes
    (51, 18)
    """
    examples = from_arrays(X, y)
    labels = checked_labels(examples)
    if len(labels.names) > 2:
        raise PocketronError(
            f"separability is for two classes, and there are {len(labels.names)}. "
            "Pass the rows of two, or set one against the rest with `y == name`."
        )
    return examine(examples.values, labels.indices)


def examine(values: Floats, classes: Indices) -> Separability:
    signs = 2.0 * classes[:, None] - 1
    boundary = _any_boundary(values, signs)
    if boundary is None:
        return Separability(False)
    points = signs * np.column_stack([values, np.ones(len(values))])
    radius = float(np.linalg.norm(points, axis=1).max())
    # Each is a margin that some boundary does leave, so rounding can only loosen the bound.
    margins = [(points @ w).min() / np.linalg.norm(w) for w in (boundary, _widest(points / radius))]
    margin = max(float(np.nanmax(margins)), 0.0)
    bound = (radius / margin) * (radius / margin) if margin else math.inf
    return Separability(True, radius, margin, bound, *_plain_mistakes(values, classes))


def _any_boundary(values: Floats, signs: Floats) -> Floats | None:
    """Weights and a bias that get every example right, if there are any."""
    from scipy.optimize import linprog

    # Neither shifting a feature nor scaling a feature or a point changes the answer, and the
    # solver needs numbers of a like size.
    centre = np.median(values, axis=0)
    offsets = values - centre
    spread = np.array(
        [np.median(each[each > 0]) if each.any() else 1 for each in np.abs(offsets).T]
    )
    points = signs * np.column_stack([offsets / spread, np.ones(len(values))])
    points /= np.abs(points).max(axis=1, keepdims=True)
    # Maximising the least lead within a box is always feasible, which solvers find far easier
    # than proving that nothing is.
    count, width = points.shape
    result = linprog(
        np.append(np.zeros(width), -1),
        A_ub=np.column_stack([-points, np.ones(count)]),
        b_ub=np.zeros(count),
        bounds=(-1e3, 1e3),
    )
    if result.x is None or (points @ result.x[:-1]).min() <= 1e-9:
        return None
    weights = result.x[:-2] / spread
    return np.append(weights, result.x[-2] - weights @ centre)


def _widest(points: Floats) -> Floats:
    """The shortest w with `points @ w >= 1`, by Lawson and Hanson's least-distance method."""
    from scipy.optimize import nnls

    system = np.vstack([points.T, np.ones(len(points))])
    target = np.append(np.zeros(points.shape[1]), 1)
    support = points[nnls(system, target, maxiter=30 * sum(system.shape))[0] > 0]
    widest: Floats = np.linalg.lstsq(support, np.ones(len(support)), rcond=0)[0]
    return widest


def _plain_mistakes(values: Floats, classes: Indices) -> tuple[int, bool]:
    scheme = make_scheme("ovr", 2)
    lesson = Lesson(np.ascontiguousarray(values), classes, scheme)
    trainer = Trainer(scheme, np.zeros((1, values.shape[1] + 1)))
    epochs = np.tile(np.arange(len(values)), _BATCH // len(values) + 1)
    total = 0
    for _ in range(max(_PATIENCE // (len(epochs) * (values.shape[1] + 20)), 100)):
        (mistakes,), _loss = trainer.run_epoch(lesson, epochs, Rule())
        if not mistakes:
            return total, True
        total += int(mistakes)
    return total, False
