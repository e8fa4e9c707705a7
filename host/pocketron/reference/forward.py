"""From readings to scores, for many examples at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pocketron.remembering import remembered
from pocketron_codegen.program import INTEGER_RANGES, LEVEL_MAX, Dense, InputStage, Program

Integers = NDArray[np.int64]
Levels = NDArray[np.int8]

_BLOCK = 1 << 16
"""Values handled at a time, so that the temporary arrays stay in the processor's cache."""


def device_readings(stage: InputStage, values: ArrayLike) -> NDArray[Any]:
    """The values as a device holds them: rounded to float32, or saturated to int32."""
    if stage.input_type == "float":
        with np.errstate(over="ignore"):
            return np.asarray(values, np.float32)
    return np.clip(np.asarray(values, np.float64), *INTEGER_RANGES["int32"]).astype(np.int32)


def input_levels(stage: InputStage, values: NDArray[Any]) -> tuple[Levels, NDArray[np.bool_]]:
    """Each reading's level, and whether it was clipped. `values` has a row for each example."""
    return scale_readings(stage, values, stage.shift, stage.base, np.int8)


def scale_readings(
    stage: InputStage, values: NDArray[Any], shift: int, base: int, kind: type[np.integer[Any]]
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    low, span, multiplier, unit = scale_columns(stage)
    levels = np.empty(values.shape, kind)
    clipped = np.empty(values.shape, np.bool_)
    for rows in _blocks(values):
        with np.errstate(invalid="ignore"):
            offset = device_readings(stage, values[rows]) * unit
        np.trunc(offset, out=offset)
        offset -= low
        inside = np.fmin(offset, span)  # which sends NaN to the top of the range
        np.maximum(inside, 0, out=inside)
        np.not_equal(inside, offset, out=clipped[rows])
        inside *= multiplier
        levels[rows] = (inside.astype(np.int32) >> shift) + base
    return levels, clipped


@remembered
def scale_columns(stage: InputStage) -> NDArray[np.float64]:
    """Each feature's low, span, multiplier and 2**exponent.

    float64 holds every integer of the stage exactly, and a power of two scales it without rounding.
    """
    scales = [(s.low, s.span, s.multiplier, 2.0**s.exponent) for s in stage.scales]
    return np.array(scales, np.float64).T.copy()


def sums(layer: Dense, levels: Levels) -> Integers:
    """Each output's bias plus its weighted levels."""
    weights = _float_weights(layer)
    totals = np.empty((len(levels), layer.outputs), np.int64)
    for rows in _blocks(levels):
        totals[rows] = levels[rows].astype(np.float64) @ weights
    totals += layer.biases
    return totals


def head_levels(program: Program, levels: Levels) -> Levels:
    """The input stage's levels after the hidden layers, if there are any."""
    for layer in program.hidden:
        totals = sums(layer, levels)
        if layer.activation == "relu":
            levels = np.clip(totals >> layer.shift, 0, LEVEL_MAX).astype(np.int8)
        else:
            levels = np.where(totals >= 0, 1, -1).astype(np.int8)
    return levels


def scores(program: Program, levels: Levels) -> Integers:
    """Each class's score, from the input stage's levels. The first of the highest wins."""
    return sums(program.head, head_levels(program, levels)) * program.learning.gain


@remembered
def _float_weights(layer: Dense) -> NDArray[np.float64]:
    """BLAS is far faster than integer products, and exact here: the sums are far below 2**53."""
    return np.array(layer.weights, np.float64).T


def _blocks(values: NDArray[Any]) -> list[slice]:
    size = max(1, _BLOCK // values.shape[1])
    return [slice(start, start + size) for start in range(0, len(values), size)]
