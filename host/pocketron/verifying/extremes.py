"""Synthetic readings that go where real data rarely does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples
from pocketron.engines.feeds import Rows, rows_of
from pocketron.reference.forward import device_readings, scale_columns
from pocketron_codegen.program import INTEGER_RANGES, WINDOW_LENGTHS, InputStage, Program, Window

MIXED = 150

_ODD_FLOATS = (np.nan, -np.nan, np.inf, -np.inf, 3.4e38, -3.4e38, 1e-45, -1e-40, -0.0, 0.0, 0.5)
_ODD_INTEGERS = (-(2**31), 2**31 - 1, -(2**30) - 1, 2**30, -(2**15) - 1, 2**16, -1, 0, 1)
_ODD_TEXTS = (
    "", " ", "a", "A a A", "@AZ[`az{/09:\x7f", "0123456789 9876543210", "x" * 300, "tab\tline\nend",
    "\xa0café\xa0ÉCOLE £5 à\xa0", "naïve…😀😀ok", "你好。世界", "a\u0800\u07ffb", "\U0010ffff",
)  # fmt: skip


def extreme_rows(program: Program, mixed: int = MIXED) -> Rows:
    """Extreme readings, streams of them or texts, as the model takes. Always the same ones."""
    random = np.random.default_rng(1)
    if program.text:
        letters = list("abcXYZ019 .,é€")
        drawn = ("".join(random.choice(letters, random.integers(200))) for _ in range(mixed))
        return rows_of(program, Examples((), np.empty(0), texts=(*_ODD_TEXTS, *drawn)))
    if program.window:
        return rows_of(program, _extreme_stream(program.window, mixed // 10, random))
    return Rows(extreme_readings(program, mixed, random))


def _extreme_stream(window: Window, mixed: int, random: np.random.Generator) -> Examples:
    """Recordings of square waves between the ranges' ends, which ring each band, and of noise."""
    length, channels = window.length, len(window.channels)
    ends = _readings(window.stage, np.ones((1, channels), bool), 0, random)[-2:]
    recordings = [ends[np.arange(length) // half % 2] for half in (1, 2, 4, 8, 16, length)]
    sizes = (
        [WINDOW_LENGTHS[0], length + 1, 2 * length + 1, 4 * length + 3]
        if window.hop is None
        else []
    )
    for size in (*sizes, *random.integers(length, 2 * length + (window.hop or 0), mixed)):
        noise = _readings(window.stage, np.empty((0, channels), bool), size, random)
        recordings.append(random.permutation(noise)[:size])
    return Examples(
        tuple(channel.name for channel in window.channels),
        np.concatenate(recordings),
        recordings=np.arange(len(recordings)).repeat(list(map(len, recordings))),
    )


def extreme_readings(program: Program, mixed: int, random: np.random.Generator) -> NDArray[Any]:
    """Rows at and past each range's ends, rows that drive each sum to its peak, and `mixed` more.

    The mixed rows draw each reading from inside its range or from those extremes.
    """
    return _readings(program.stage, np.array(program.layers[0].weights[:16]) > 0, mixed, random)


def _readings(
    stage: InputStage, rising: NDArray[np.bool_], mixed: int, random: np.random.Generator
) -> NDArray[Any]:
    low, span, _, scale = scale_columns(stage)
    unit = 1 / scale
    ends = [(end + past) * unit for end in (low, low + span) for past in (-1, 0, 1)]
    odd = _ODD_FLOATS if stage.input_type == "float" else _ODD_INTEGERS
    extremes = np.array(ends + [np.full(len(low), value) for value in odd])

    peaks = (low + span * np.concatenate([rising, ~rising])) * unit

    shape = (mixed, len(low))
    inside = (low + span * random.random(shape)) * unit
    outside = np.take_along_axis(extremes, random.integers(len(extremes), size=shape), axis=0)
    blend = np.where(random.random(shape) < random.random((mixed, 1)) ** 2, outside, inside)

    rows = np.concatenate([extremes, peaks, blend])
    if stage.input_type != "float":
        rows = rows.round().clip(*INTEGER_RANGES[stage.input_type])
    return device_readings(stage, rows)
