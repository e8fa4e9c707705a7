"""A perceptron in training, for the estimator and for `train` alike."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pocketron.quantising.ranges import Floats
from pocketron.training import abreast, kernel, lazy_l1
from pocketron.training.multiclass import Scheme
from pocketron.training.stopping import Stopping, visit_until_stopped
from pocketron.training.vectors import padded_rows

Indices = NDArray[np.int64]

_BYTES_AHEAD = 4096
"""How far in advance examples are sent for from memory."""


class Rule(NamedTuple):
    """An example is learned unless it leads by more than `margin`, or trails by more than `reach`.

    The bias is the weight of a constant feature, whose square is `bias_step`. With `zero_one`,
    a positive example that lies exactly on the margin is right.
    """

    margin: float = 0.0
    bias_step: float = 1.0
    reach: float = math.inf
    rate: float = 1.0
    zero_one: bool = False


class Penalty(NamedTuple):
    alpha: float
    l1_ratio: float


class _Data(NamedTuple):
    values: NDArray[Any]
    starts: Indices
    ahead: int
    rounding: float
    classes: Indices
    signs: Floats
    emphasis: Floats
    importance: Floats


class _State(NamedTuple):
    """`timed` has no rows unless averaging, and `paid` none unless there is a penalty."""

    weights: NDArray[Any]
    ledger: NDArray[Any]
    timed: Floats
    paid: Floats


class _Survivors(NamedTuple):
    weights: NDArray[Any]
    votes: Floats
    lightest: Indices


class Lesson:
    """Examples as the loop reads them. `features` is a C-ordered array or a CSR matrix of floats.

    An update is multiplied by `importance[example]` and by `emphasis[class, row]`.
    """

    def __init__(
        self,
        features: Any,
        classes: Indices,
        scheme: Scheme,
        importance: Floats | None = None,
        emphasis: Floats | None = None,
    ) -> None:
        self.features, self.classes = features, classes
        self.importance = np.ones(len(classes)) if importance is None else importance
        if isinstance(features, np.ndarray):
            values, starts, self.columns = features, np.empty(0, np.int64), None
        else:
            values, starts = features.data, features.indptr.astype(np.int64)
            self.columns = _read_only(features.indices.astype(np.int32, copy=False).view("u4"))
        width = features.shape[1]
        self.data = _Data(
            _read_only(values),
            starts,
            ahead=min(_BYTES_AHEAD * len(classes) // (values.nbytes + 1) + 1, 16),
            rounding=(4 * width * float(np.finfo(values.dtype).eps)) ** 2,
            classes=_read_only(classes),
            signs=_read_only(scheme.signs),
            emphasis=np.ones(scheme.signs.shape) if emphasis is None else emphasis,
            importance=_read_only(self.importance),
        )


class Trainer:
    """Its caller decides the examples, their order, the rule and when to stop.

    Weights come and go as a row for each row of the scheme, with the bias last. For each part,
    the trainer keeps the `survivors` sets of weights that went longest without a mistake.
    """

    def __init__(
        self,
        scheme: Scheme,
        start: NDArray[Any],
        penalty: Penalty | None = None,
        survivors: int = 0,
    ) -> None:
        self.scheme, self._penalty = scheme, penalty
        self._width = start.shape[1] - 1
        weights = padded_rows(scheme.rows, self._width, start.dtype)
        weights[:, : self._width] = start[:, :-1]
        ledger = np.zeros(scheme.rows, kernel.LEDGER)
        ledger["bias"], ledger["scale"] = start[:, -1], 1
        none = np.zeros((0, 0))
        self._state = _State(weights, ledger, none, np.zeros(weights.shape) if penalty else none)
        self._survivors = None
        if survivors:
            shape = (scheme.parts, survivors, scheme.rows // scheme.parts, start.shape[1])
            slots = np.zeros(scheme.parts, np.int64)
            self._survivors = _Survivors(np.zeros(shape, start.dtype), np.zeros(shape[:2]), slots)
        self._measure()

    def run_epoch(
        self,
        lesson: Lesson,
        order: Indices,
        rule: Rule,
        active: NDArray[Any] | None = None,
        threads: int = 1,
    ) -> tuple[list[float], list[float]]:
        """Show the `active` parts the examples in `order`. Gives each part's mistakes and loss."""
        tallies = self._state.ledger[: self.scheme.parts]
        tallies["mistakes"] = tallies["loss"] = 0
        examples = (lesson.data, lesson.columns, order)
        rest = (self._state, rule, self._penalty, self._survivors)
        if active is None or self.scheme.joint:
            active = np.arange(self.scheme.rows)
        rows = active.astype(np.uint64)
        visit = self._loop(lesson, len(order), len(rows), rule)
        if threads == 1 or self.scheme.joint:
            visit(*examples, rows, *rest)
        else:
            shares = np.array_split(rows, min(threads, len(rows)))
            with ThreadPoolExecutor(threads) as pool:  # the loop releases the GIL
                list(pool.map(lambda share: visit(*examples, share, *rest), shares))
        return tallies["mistakes"].tolist(), tallies["loss"].tolist()

    def can_run_epochs(self, lesson: Lesson, examples: int, rule: Rule) -> bool:
        """Whether `run_epochs` can serve, and no shortcut is quicker."""
        return self._loop(lesson, examples, self.scheme.rows, rule) is kernel.visit

    def run_epochs(
        self,
        lesson: Lesson,
        orders: Indices,
        rule: Rule,
        active: NDArray[np.uint64],
        progress: NDArray[Any],
        stopping: Stopping,
    ) -> tuple[list[int], NDArray[np.uint64]]:
        """An epoch for each row of `orders` while any part goes on.

        Gives each epoch's mistakes, and the parts that are still active.
        """
        history = np.zeros(len(orders), np.int64)
        examples = (lesson.data, lesson.columns)
        training = (self._state, rule, self._penalty, self._survivors)
        epochs, left = visit_until_stopped(
            examples, orders, active, training, progress, stopping, history
        )
        return history[:epochs].tolist(), active[:left]

    def start_average(self) -> None:
        ledger = self._state.ledger
        ledger["since"] -= ledger["steps"]
        ledger["steps"] = ledger["timed_bias"] = ledger["scale_sum"] = 0
        timed = padded_rows(self.scheme.rows, self._width, np.float64)
        self._state = self._state._replace(timed=timed)

    def restart_penalty(self) -> None:
        """Forget the L1 penalty that is owed, as scikit-learn does at each `partial_fit`."""
        weights, ledger, timed, paid = self._state
        if self._penalty:
            if len(timed):
                timed -= ledger["scale_sum"][:, None] * weights
            weights *= ledger["scale"][:, None]
            ledger["scale"], ledger["scale_sum"], ledger["owed"], paid[:] = 1, 0, 0, 0
            self._measure()

    def weights(self) -> NDArray[Any]:
        stored, ledger = self._state[:2]
        weights = np.empty((len(stored), self._width + 1), stored.dtype)
        weights[:, :-1], weights[:, -1] = stored[:, : self._width], ledger["bias"]
        if self._penalty:
            weights[:, :-1] *= ledger["scale"][:, None]
        return weights

    def average(self) -> Floats:
        """The mean of the weights after each step since `start_average`."""
        stored, ledger, timed, _ = self._state
        steps = ledger["steps"][: self.scheme.parts, None]
        clock = ledger["scale_sum"][:, None] if self._penalty else steps
        biases = ledger["bias"][:, None] * steps - ledger["timed_bias"][:, None]
        totals: Floats = np.hstack([(stored * clock - timed)[:, : self._width], biases])
        totals /= np.maximum(steps, 1)
        return totals

    def survivors(self) -> tuple[NDArray[Any], Floats]:
        """Weights by part, survivor and row, and the steps that each lasted. The present ones
        come first. Where a part has fewer survivors than another, the rest lasted no steps."""
        assert self._survivors is not None
        kept, votes, _ = self._survivors
        used = np.flatnonzero(votes.any(axis=0))
        tallies = self._state.ledger[: self.scheme.parts]
        present = self.weights().reshape(len(kept), 1, *kept.shape[2:])
        return (
            np.concatenate([present, kept[:, used]], axis=1),
            np.column_stack([tallies["steps"] - tallies["since"], votes[:, used]]),
        )

    @property
    def steps(self) -> Floats:
        """The number of examples that each part has seen."""
        return self._state.ledger["steps"][: self.scheme.parts].copy()

    def _loop(self, lesson: Lesson, examples: int, rows: int, rule: Rule) -> Any:
        if self.scheme.joint:
            return kernel.visit_jointly
        if self._survivors is None and not len(self._state.timed):
            if lesson.columns is not None:
                if self._penalty and lazy_l1.suits(lesson.data, self._width, self._penalty):
                    return lazy_l1.visit
            elif not self._penalty and abreast.suits(lesson.data, examples, rows, rule):
                return abreast.visit
        return kernel.visit

    def _measure(self) -> None:
        weights, ledger = self._state[:2]
        ledger["square"] = np.einsum("ij,ij->i", weights, weights)
        if self._penalty:
            ledger["size"] = np.abs(weights).sum(axis=1)


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Numba compiles anew for each kind of array, so make all inputs the same kind."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
