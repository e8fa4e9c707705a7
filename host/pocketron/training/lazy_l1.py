# mypy: disable-error-code="untyped-decorator"
"""A shortcut to `kernel.visit`'s weights, for sparse examples under a pure L1 penalty.

There, every weight pays at every step. Here it pays when it is next updated, to the same bits:
while the penalty owed stays between two powers of 2, `weight - paid` does not change at all, so
paying in one sum rounds as paying in many. At each power of 2, all weights pay.
"""

import math
from typing import Any

import numpy as np

from pocketron.training.kernel import compiled, inline, sparse_example, step_for, truncated

_SPARSEST = 8
"""Columns for each reading, below which it is as quick to visit them all."""


def suits(data: Any, width: int, penalty: Any) -> bool:
    """For sparse examples, with no average and no survivors."""
    return bool(penalty.l1_ratio == 1 and width * len(data.classes) >= _SPARSEST * len(data.values))


def visit(
    data: Any, columns: Any, order: Any, active: Any, state: Any, rule: Any, penalty: Any, _: Any
) -> None:
    width = state.weights.shape[1]
    listed, settled = np.empty(width + 1, np.uint32), np.zeros(width, np.uint32)
    for row in active:
        calendar = np.zeros((len(order) + 2, 2))
        _visit(data, columns, order, row, state, rule, penalty, listed, settled, calendar)


@compiled
def _visit(
    data: Any,
    columns: Any,
    order: Any,
    row: Any,
    state: Any,
    rule: Any,
    penalty: Any,
    listed: Any,
    settled: Any,
    calendar: Any,
) -> None:
    """The columns that may hold a weight are `listed`, and `settled` has the step that each has
    paid up to, from 1. For the others it has 0.

    The loss needs the weights' total magnitude. Each is `abs(weight - paid)` less the penalty owed,
    until it is worn away. So `alive` counts the weights and `lasting` sums that term, and
    `calendar` has what both lose at each step.
    """
    entry, weights, paid = state.ledger[row], state.weights[row], state.paid[row]
    fee, kind = rule.rate * penalty.alpha, weights.dtype.type
    power = 2.0 ** math.floor(math.log2(max(entry.owed, fee)))
    schedule = calendar, entry.owed, 1 / fee
    count, today, just_paid, alive, lasting = 0, 1, True, 0.0, 0.0
    for j in range(len(weights)):
        if weights[j] != 0:
            listed[count], settled[j] = j, today
            count += 1
            number, lasts = _book(schedule, today, weights[j], paid[j], 1.0)
            alive, lasting = alive + number, lasting + lasts
    for position in range(len(order)):
        example = np.uint64(order[position])
        later = np.uint64(order[min(position + data.ahead, len(order) - 1)])
        x, at = sparse_example(data, columns, example, later)
        truth = np.uint64(data.classes[example])
        sign = data.signs[truth, row]
        if sign == 0:
            continue
        owed, product = entry.owed, 0.0
        for i, j in enumerate(at):
            weight = weights[j]
            if not (just_paid and settled[j] == today):
                weight = kind(truncated(weight, owed, paid[j], 1.0))
            product += weight * x[i]
        lead = sign * (product + entry.bias)
        step = step_for(lead, sign, data, example, truth, row, entry, rule)
        entry.loss += penalty.alpha * entry.size + 0 * lead  # NaN, unless the score is finite
        entry.steps += 1
        entry.owed = owing = owed + fee
        if step != 0:
            size = lasting - alive * owed
            # Several short loops, since the processor overlaps the turns of each.
            for j in at:
                number, lasts = _book(schedule, today, weights[j], paid[j], -1.0)
                alive, lasting = alive + number, lasting + lasts
            for i, j in enumerate(at):
                listed[count] = j
                count += settled[j] == 0
                if settled[j] != today:
                    _pay(weights, paid, j, owed)
                moved = weights[j] + x[i] * kind(step)
                size += abs(moved) - abs(weights[j])
                weights[j], settled[j] = moved, today + 1
            for j in at:
                _pay(weights, paid, j, owing)
            for j in at:
                number, lasts = _book(schedule, today, weights[j], paid[j], 1.0)
                alive, lasting = alive + number, lasting + lasts
            entry.size = size
            entry.mistakes += 1
            entry.bias += step * rule.bias_step
        while power < owed - fee / 4:
            power *= 2
        crossing = power <= owing + fee / 4
        if crossing:
            _settle(weights, paid, listed[:count], settled, owed, today)
            _settle(weights, paid, listed[:count], settled, owing, today + 1)
        today, just_paid = today + 1, crossing or step != 0
        alive, lasting = alive - calendar[today - 1, 0], lasting - calendar[today - 1, 1]
    _settle(weights, paid, listed[:count], settled, entry.owed, today)
    for j in listed[:count]:
        settled[j] = 0


@inline
def _settle(weights: Any, paid: Any, columns: Any, settled: Any, owed: float, day: int) -> None:
    for j in columns:
        if settled[j] < day:
            _pay(weights, paid, j, owed)
            settled[j] = day


@inline
def _pay(weights: Any, paid: Any, j: int, owed: float) -> None:
    old = np.float64(weights[j])
    weights[j] = truncated(old, owed, paid[j], 1.0)
    paid[j] += weights[j] - old


@inline
def _book(schedule: Any, today: int, weight: float, paid: float, change: float) -> Any:
    """Enter a weight in the calendar, or strike it out. Gives what `alive` and `lasting` gain."""
    calendar, first, steps_a_unit = schedule
    lasts = abs(weight - paid)
    last_day = (lasts - first) * steps_a_unit + 1
    number = change if (weight != 0) & (last_day >= today) else 0.0
    day = np.uint64(np.int64(min(last_day, len(calendar) - 1) if last_day > 0 else 0.0))
    calendar[day, 0] += number
    calendar[day, 1] += number * lasts
    return number, number * lasts
