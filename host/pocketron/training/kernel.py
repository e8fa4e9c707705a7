# mypy: disable-error-code="untyped-decorator"
"""The perceptron's training loop, compiled by Numba. `loop.Trainer` is its interface.

An argument that is None takes its branches out of the compiled loop, so nobody waits for code
that they do not use. Indices are unsigned, which spares Numba's check for negative ones.
"""

import math
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import overload

from pocketron.training.vectors import add_scaled, dots, prefetch

_FIELDS = (
    "product",  # of the stored weights and the present example
    "bias",
    "timed_bias",  # the sum of each change times the step at which it came
    "steps",  # examples seen
    "mistakes",
    "loss",
    "since",  # the step at which the present weights took over
    "square",  # the weights' squared length
    "scale",  # the weights are stored divided by this, so that shrinking them all is one product
    "scale_sum",  # over the steps so far
    "size",  # the sum of the weights' magnitudes
    "owed",  # the L1 penalty on each weight so far
)
LEDGER = np.dtype({"names": _FIELDS, "formats": ["f8"] * len(_FIELDS), "itemsize": 192})
"""What each row keeps beside its weights, padded so that threads share no cache line."""

_LEAST_SCALE = 1e-9

# Nothing here allocates, and without Numba's runtime no time goes on counting references.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INLINE = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
compiled: Any = njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
inline: Any = njit(**_INLINE)


@compiled
def visit(
    data: Any,
    columns: Any,
    order: Any,
    active: Any,
    state: Any,
    rule: Any,
    penalty: Any,
    survivors: Any,
) -> None:
    """Show the examples in `order` to the `active` rows, each of which has its own boundary."""
    for position in range(len(order)):
        example, truth, x, at, length = _meet(data, columns, order, position, active, state)
        doubt = data.rounding * length
        for row in active:
            sign = data.signs[truth, row]
            if sign == 0:
                continue
            entry = state.ledger[row]
            product = entry.product if penalty is None else entry.product * entry.scale
            lead = sign * (product + entry.bias)
            # The order of a sum can decide a near tie, so there it is taken from left to right.
            if (lead - rule.margin) ** 2 < doubt * entry.square:
                lead = sign * (_dot(state.weights[row], x, at) * entry.scale + entry.bias)
            step = step_for(lead, sign, data, example, truth, row, entry, rule)
            if penalty is not None:
                product *= _decay(state, row, entry, rule, penalty)
            if step != 0:
                _count_mistake(state, row, survivors)
                _add(state, row, entry.steps, x, at, step, rule)
                entry.square = abs(entry.square + step * (2 * product + step * length))
            if penalty is not None:
                _truncate(state, row, step != 0, rule, penalty)
            entry.steps += 1
        if not math.isfinite(length):  # the caller then looks for the cause
            state.ledger[active[0]].loss = math.nan


@compiled
def visit_jointly(
    data: Any,
    columns: Any,
    order: Any,
    active: Any,
    state: Any,
    rule: Any,
    penalty: Any,
    survivors: Any,
) -> None:
    """Set each example's class against its strongest rival. Row 0 keeps the tallies."""
    ledger = state.ledger
    tally = ledger[0]
    for position in range(len(order)):
        example, truth, x, at, length = _meet(data, columns, order, position, active, state)
        rival, own, best = np.uint64(truth == 0), 0.0, -math.inf
        for row in active:
            score = ledger[row].product * ledger[row].scale + ledger[row].bias
            if row == truth:
                own = score
            elif score > best:
                rival, best = row, score
        lead, step = own - best, 0.0
        tally.loss += 0 * (lead + length)  # NaN, unless the example and its scores are finite
        if not lead > rule.margin:
            tally.loss += rule.margin - lead
            if lead >= -rule.reach:
                step = rule.rate * data.emphasis[truth, truth] * data.importance[example]
        if penalty is not None:
            for row in active:
                _decay(state, row, tally, rule, penalty)
        if step != 0:
            _count_mistake(state, active[0], survivors)
            for row, change in ((truth, step), (rival, -step)):
                _add(state, row, tally.steps, x, at, change, rule)
                if penalty is not None:
                    ledger[row].square = _square(state.weights[row])
                    ledger[row].square *= ledger[row].scale ** 2
        if penalty is not None:
            for row in active:
                _truncate(state, row, step != 0, rule, penalty)
        tally.steps += 1


@inline
def step_for(
    lead: float, sign: float, data: Any, example: int, truth: int, row: int, entry: Any, rule: Any
) -> float:
    """The multiple of an example that a boundary takes on. This also tallies the loss."""
    step = 0.0
    if not lead > rule.margin:
        entry.loss += rule.margin - lead
        if lead >= -rule.reach and not (rule.zero_one and sign > 0 and lead == rule.margin):
            step = rule.rate * sign * (data.emphasis[truth, row] * data.importance[example])
    return step


@inline
def _meet(data: Any, columns: Any, order: Any, position: int, active: Any, state: Any) -> Any:
    """Set each active row's product with the example at `position`, and send for a later one.

    Gives the example's number, class, values, columns and squared length.
    """
    example = np.uint64(order[position])
    later = np.uint64(order[min(position + data.ahead, len(order) - 1)])
    prefetch(data.classes, later)
    prefetch(data.importance, later)
    x, at, length = _multiply(data, columns, example, later, active, state)
    return example, np.uint64(data.classes[example]), x, at, length


def _multiply(data: Any, columns: Any, example: Any, later: Any, active: Any, state: Any) -> Any:
    """Five rows at a time share the work of reading the example, and just fill the registers."""
    x, coming, w, ledger = data.values[example], data.values[later], state.weights, state.ledger
    count, length = np.uint64(len(active)), 0.0
    grouped = np.uint64(count // 5 * 5)
    for first in range(0, grouped, 5):
        a, b, c = active[first], active[first + 1], active[first + 2]
        d, e = active[first + 3], active[first + 4]
        sums = dots((w[a], w[b], w[c], w[d], w[e]), x, coming)
        ledger[a].product, ledger[b].product, ledger[c].product = sums[0], sums[1], sums[2]
        ledger[d].product, ledger[e].product, length = sums[3], sums[4], sums[5]
    for index in range(grouped, count):
        row = active[index]
        ledger[row].product, length = dots((w[row],), x, coming)
    return x, None, length


def _multiply_sparse(
    data: Any, columns: Any, example: Any, later: Any, active: Any, state: Any
) -> Any:
    x, at = sparse_example(data, columns, example, later)
    for row in active:
        state.ledger[row].product = _dot(state.weights[row], x, at)
    return x, at, _square(x)


@overload(_multiply, jit_options=_INLINE, strict=False)
def _by_layout(data: Any, columns: Any, example: Any, later: Any, active: Any, state: Any) -> Any:
    return _multiply if columns == types.none else _multiply_sparse


@inline
def sparse_example(data: Any, columns: Any, example: Any, later: Any) -> Any:
    """An example's values and columns. The example `later` is sent for from memory."""
    start, stop, coming = data.starts[example], data.starts[1:][example], data.starts[later]
    for offset in range(0, stop - start + 8, 8):
        prefetch(columns, coming + offset)
        prefetch(data.values, coming + offset)
    return data.values[start:stop], columns[start:stop]


@inline
def _square(x: Any) -> Any:
    return dots((), x, x)[0]


@inline
def _dot(weights: Any, x: Any, at: Any) -> float:
    total = 0.0
    for j in range(len(x)):
        total += weights[j if at is None else at[j]] * x[j]
    return total


@inline
def _accumulate(row: Any, x: Any, at: Any, factor: float) -> None:
    if at is None:
        add_scaled(row, x, factor)
    else:
        for j in range(len(x)):
            row[at[j]] += x[j] * row.dtype.type(factor)


@inline
def _add(state: Any, row: int, steps: float, x: Any, at: Any, step: float, rule: Any) -> None:
    entry = state.ledger[row]
    stored = step / entry.scale if len(state.paid) else step
    _accumulate(state.weights[row], x, at, stored)
    entry.bias += step * rule.bias_step
    # The average follows from these sums, so it costs nothing on steps that make no update.
    if len(state.timed):
        clock = entry.scale_sum if len(state.paid) else steps
        _accumulate(state.timed[row], x, at, stored * clock)
        entry.timed_bias += step * rule.bias_step * steps


@inline
def _count_mistake(state: Any, part: int, survivors: Any) -> None:
    """End the reign of a part's weights, and keep them if it was among the longest."""
    tally = state.ledger[part]
    tally.mistakes += 1
    if survivors is not None:
        votes, reign = survivors.votes[part], tally.steps - tally.since
        slot = survivors.lightest[part]
        if reign > 0 and reign >= votes[slot]:
            votes[slot] = reign
            for offset, kept in enumerate(survivors.weights[part, slot]):
                row = np.int64(part) + offset
                entry = state.ledger[row]
                for j in range(len(kept) - 1):
                    kept[j] = state.weights[row, j] * entry.scale
                kept[-1] = entry.bias
            # The search starts past this slot, so that equals are replaced in turn.
            lightest = slot
            for other in range(slot + len(votes), slot, -1):
                other -= len(votes) * (other >= len(votes))
                if votes[other] <= votes[lightest]:
                    lightest = other
            survivors.lightest[part] = lightest
    tally.since = tally.steps


@inline
def _decay(state: Any, row: int, tally: Any, rule: Any, penalty: Any) -> float:
    """Add the penalty to the loss and apply its L2 share. Returns the factor."""
    entry, share = state.ledger[row], 1.0 - penalty.l1_ratio
    tally.loss += penalty.alpha * (share * 0.5 * entry.square + penalty.l1_ratio * entry.size)
    factor: float = max(0.0, 1.0 - share * rule.rate * penalty.alpha)
    entry.scale *= factor
    entry.square *= factor * factor
    entry.size *= factor
    if entry.scale < _LEAST_SCALE:
        for j in range(state.weights.shape[1]):
            if len(state.timed):
                state.timed[row, j] -= entry.scale_sum * state.weights[row, j]
            state.weights[row, j] *= entry.scale
        entry.scale, entry.scale_sum = 1.0, 0.0
    return factor


@inline
def _truncate(state: Any, row: int, updated: bool, rule: Any, penalty: Any) -> None:
    """The cumulative L1 penalty of Tsuruoka, Tsujii and Ananiadou (2009)."""
    entry, weights, paid = state.ledger[row], state.weights[row], state.paid[row]
    if penalty.l1_ratio > 0:
        scale = entry.scale
        if updated:
            size = 0.0
            for weight in weights:
                size += abs(weight)
            entry.size, entry.square = size * scale, _square(weights) * scale**2
        entry.owed += penalty.l1_ratio * rule.rate * penalty.alpha
        owed, averaging = entry.owed, len(state.timed) > 0
        for j in range(len(weights)):
            old = weights[j]
            weights[j] = truncated(old, owed, paid[j], scale)
            paid[j] += scale * (weights[j] - old)
            if averaging:
                state.timed[row, j] += (weights[j] - old) * entry.scale_sum
    entry.scale_sum += entry.scale


@inline
def truncated(weight: float, owed: float, paid: float, scale: float) -> float:
    """A stored weight after it has paid what it owes, or as much of that as it has."""
    side = np.float64((weight > 0) * 1 - (weight < 0))  # a branch on this would often be misjudged
    return side * max(0.0, abs(weight) - (owed + side * paid) / scale)
