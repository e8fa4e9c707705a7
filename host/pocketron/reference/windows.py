"""From a stream of readings to the features of its windows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.reference.forward import Integers, scale_readings
from pocketron_codegen.program import SLICES, WIDEST_STRIDE, WINDOW_LENGTHS, Measure, Window

Words = NDArray[np.int32]

_BLOCK = 1 << 17
"""Readings handled at a time."""


@dataclass(frozen=True)
class Spans:
    """Each window's first row, and the row after its last."""

    starts: Integers
    ends: Integers


def find_spans(length: int, hop: int | None, recordings: Spans) -> Spans:
    """The windows of these recordings. One that is too short has none."""
    sizes = recordings.ends - recordings.starts
    if hop is None:
        long_enough = sizes >= WINDOW_LENGTHS[0]
        return Spans(recordings.starts[long_enough], recordings.ends[long_enough])
    counts = np.maximum((sizes - length) // hop + 1, 0)
    numbers = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    starts = recordings.starts.repeat(counts) + hop * numbers
    return Spans(starts, starts + length)


def samples_of(window: Window, values: NDArray[Any]) -> tuple[NDArray[np.int16], NDArray[np.bool_]]:
    """Each reading as a sample, and whether it was clipped."""
    return scale_readings(window.stage, values, window.sample_shift, 0, np.int16)


def features(window: Window, values: NDArray[Any], spans: Spans) -> NDArray[np.int16]:
    """A row of the window's measures for each span of `values`."""
    channels = np.ascontiguousarray(samples_of(window, values)[0].T)
    result = np.empty((len(spans.starts), len(window.measures)), np.int16)
    alike = defaultdict(list)
    for j, measure in enumerate(window.measures):
        alike[measure.kind, measure.option if measure.kind == "slice" else 0].append(j)
    for chosen, rows in _batches(window, spans):
        samples = channels.take(rows, axis=1).transpose(1, 0, 2).astype(np.int32, order="C")
        deviations = samples - samples.sum(axis=0, dtype=np.int32) // len(rows)
        for columns in alike.values():
            measures = [window.measures[j] for j in columns]
            result[chosen[:, None], columns] = _measure(measures, samples, deviations).T
    return result


def _batches(window: Window, spans: Spans) -> Iterator[tuple[Integers, Integers]]:
    """Batches of spans that keep equally many samples, and a column of those rows for each."""
    length, block = window.length, _BLOCK // len(window.stage.scales)
    sizes = np.minimum(spans.ends - spans.starts, length * WIDEST_STRIDE)
    strides = 2 ** np.frexp((sizes - 1) // length)[1].astype(np.int64)
    counts = -(-sizes // strides)
    for count in np.unique(counts):
        same = np.flatnonzero(counts == count)
        for chosen in np.array_split(same, -(-len(same) * count // block)):
            yield chosen, spans.starts[chosen] + np.arange(count)[:, None] * strides[chosen]


def _measure(measures: list[Measure], samples: Words, deviations: Words) -> Any:
    """A row for each of several measures of one kind, and a column for each window.

    `samples` and `deviations` are indexed by time, channel and window. Slices share one option.
    """
    kind, count = measures[0].kind, len(samples)
    channels, options = np.array([(each.channel, each.option) for each in measures], np.int32).T
    centred = kind in ("spread", "log_spread", "crossings", "agreement")
    own = (deviations if centred else samples).take(channels, axis=1)
    match kind:
        case "mean":
            return _average(own)
        case "minimum":
            return own.min(axis=0)
        case "maximum":
            return own.max(axis=0)
        case "spread":
            return _average(np.abs(own))
        case "log_spread":
            return _loudness(own, count)
        case "roughness":
            return _loudness(np.diff(own, axis=0), count)
        case "crossings":
            return 256 * np.diff(own > 0, axis=0).sum(axis=0) // count
        case "agreement":
            return 256 * ((own > 0) == (deviations[:, options] > 0)).sum(axis=0) // count
        case "slice":
            start, end = count * (options[0] + np.arange(2)) // SLICES
            return _average(own[start:end]) - _average(own)
        case "band":
            return _loudness(_ring(own, options[:, None]), count)


def _average(values: Words) -> Any:
    return 8 * values.sum(axis=0) // len(values)


def _loudness(values: Words, count: int) -> Any:
    """32 log2(1 + the mean magnitude), near enough."""
    return _log(np.abs(values).sum(axis=0) + count) - _log(np.array(count))


def _log(values: Integers) -> Any:
    """The number of bits, and the five after the first as a fraction."""
    bits = np.frexp(values)[1]
    return 32 * bits + ((values << 6) >> bits)


def _ring(samples: Words, tuning: Words) -> Words:
    """How a resonator answers the samples. It passes the band around acos(tuning / 443)."""
    answers = np.zeros_like(samples)
    for t in range(2, len(samples)):
        echo = (tuning * answers[t - 1] - 192 * answers[t - 2] + 128) >> 8
        answers[t] = samples[t] - samples[t - 2] + echo
    return answers
