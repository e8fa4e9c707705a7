# mypy: disable-error-code="untyped-decorator"
"""A shortcut to `kernel.visit`'s weights, for many boundaries over few features.

There, most of the time goes on guessing wrongly whether a row is mistaken. Here each row has a lane
of a vector, and all take a step after every example: a step of zero, if they were right.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pocketron.training.kernel import compiled
from pocketron.training.vectors import padded_rows, prefetch, splat

_LANES = 12
_TALLIES = ("bias", "steps", "mistakes", "loss")
_FEWEST_EXAMPLES = 4000
"""To repay turning the weights on their side."""


def suits(data: Any, examples: int, rows: int, rule: Any) -> bool:
    """For dense examples, with no penalty, no average and no survivors."""
    plain = not rule.zero_one and rule.reach == math.inf
    # As measured: twelve lanes take about as long for five features as one row does for its branch.
    quicker = math.ceil(rows / _LANES) * (data.values.shape[1] + 8) < 5 * rows
    return plain and quicker and examples >= _FEWEST_EXAMPLES and data.values.dtype == np.float64


def visit(
    data: Any, _columns: Any, order: Any, active: Any, state: Any, rule: Any, *_: Any
) -> None:
    width, ledger = data.values.shape[1], state.ledger
    for rows in np.array_split(active, math.ceil(len(active) / _LANES)):
        weights = _in_lanes(state.weights[rows, :width].T)
        signs, emphasis = _in_lanes(data.signs[:, rows]), _in_lanes(data.emphasis[:, rows])
        tallies = _in_lanes(np.array([ledger[field][rows] for field in _TALLIES]))
        _visit(data, order, weights, signs, emphasis, tallies, rule)
        state.weights[rows, :width] = learned = weights.T[: len(rows)]
        ledger["square"][rows] = np.einsum("ij,ij->i", learned, learned)
        for field, tally in zip(_TALLIES, tallies, strict=True):
            ledger[field][rows] = tally[: len(rows)]
        if not np.isfinite(learned).all():  # as even a step of zero makes them, after infinity
            ledger["loss"][rows] = math.nan


def _in_lanes(columns: Any) -> Any:
    lanes = padded_rows(1, len(columns) * _LANES, np.float64)[0, : len(columns) * _LANES]
    lanes = lanes.reshape(-1, _LANES)
    lanes[:, : columns.shape[1]] = columns
    return lanes


@compiled
def _visit(
    data: Any, order: Any, weights: Any, signs: Any, emphasis: Any, tallies: Any, rule: Any
) -> None:
    """Each example's update is made as the next one is scored, which reads the weights once."""
    bias, steps = _load(tallies[0]), _load(tallies[1])
    mistakes, loss = _load(tallies[2]), _load(tallies[3])
    zero, margin = _all(0.0), _all(rule.margin)
    step, last = zero, data.values[order[0]]
    for position in range(len(order)):
        example = np.uint64(order[position])
        later = np.uint64(order[min(position + data.ahead, len(order) - 1)])
        prefetch(data.classes, later)
        prefetch(data.importance, later)
        for j in range(0, len(last) + 8, 8):
            prefetch(data.values[later], j)
        x, truth, score = data.values[example], np.uint64(data.classes[example]), zero
        for j in range(len(x)):
            column = _load(weights[j]) + step * _all(last[j])
            _store(weights[j], column)
            score = score + column * _all(x[j])
        sign = _load(signs[truth])
        full = _all(rule.rate) * sign * (_load(emphasis[truth]) * _all(data.importance[example]))
        lead, concerned = sign * (score + bias), sign * sign
        step, last = _unless_above(lead, margin, full), x
        bias = bias + step * _all(rule.bias_step)
        loss = loss + _unless_above(lead, margin, (margin - lead) * concerned)
        mistakes = mistakes + _nonzero(step)
        steps = steps + concerned
    for j in range(len(last)):
        _store(weights[j], _load(weights[j]) + step * _all(last[j]))
    for at, tally in enumerate((bias, steps, mistakes, loss)):
        _store(tallies[at], tally)


# What follows gives Numba a vector of float64, with each lane rounded as a scalar would be.
# It is held in fours: LLVM takes a vector of twelve apart at every branch.


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_FOUR = ir.VectorType(ir.DoubleType(), 4)
_lanes, _FOURS = _Lanes("lanes"), ir.ArrayType(_FOUR, _LANES // 4)
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FOURS))


def _by_fours(builder: Any, operation: Any, *vectors: Any) -> Any:
    fours = (cgutils.unpack_tuple(builder, vector) for vector in vectors)
    return cgutils.pack_array(builder, list(map(operation, *fours)))


def _address(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    start = context.make_array(kind)(context, builder, row).data
    return builder.bitcast(start, _FOURS.as_pointer())


@intrinsic
def _load(typing: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, row, arguments[0]), align=8)

    return _lanes(row), emit


@intrinsic
def _store(typing: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[1], _address(context, builder, row, arguments[0]), align=8)

    return types.void(row, _lanes), emit


@intrinsic
def _all(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.pack_array(builder, [splat(builder, arguments[0], 4)] * _FOURS.count)

    return _lanes(types.float64), emit


@intrinsic
def _unless_above(typing: Any, left: Any, right: Any, value: Any) -> Any:
    """`value`, but zero in the lanes where `left > right`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def choose(left: Any, right: Any, value: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", left, right), _FOUR(None), value)

        return _by_fours(builder, choose, *arguments)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def _nonzero(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero = _FOUR(None)

        def count(four: Any) -> Any:
            return builder.select(builder.fcmp_ordered("!=", four, zero), _FOUR([1.0] * 4), zero)

        return _by_fours(builder, count, *arguments)

    return _lanes(_lanes), emit


def _define(symbol: Any, instruction: str) -> None:
    @lower_builtin(symbol, _Lanes, _Lanes)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _by_fours(builder, getattr(builder, instruction), *arguments)

    @type_callable(symbol)
    def result(context: Any) -> Any:
        return lambda left, right: _lanes if left == right == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
