"""A model's examples as a trial's rows and, for windows and text, as what the device is fed.

A window's feed is whether to restart the stream, a count of samples, and those samples, of which
the last completes the window. A text's feed is a count of words, and its bytes padded with zeros.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import Examples
from pocketron.reference import forward, windows
from pocketron.reference.words import word_levels
from pocketron.windowing import window_spans
from pocketron_codegen.program import Program, Window


@dataclass(frozen=True)
class Feed:
    """`clipped` counts the readings that are out of range in a window's last sample."""

    data: bytes
    clipped: int = 0


@dataclass(frozen=True)
class Rows:
    """What the input stage takes, with a feed for each row if the device works that out itself."""

    values: NDArray[Any]
    feeds: tuple[Feed, ...] = ()

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(np.concatenate([self.values, other.values]), self.feeds + other.feeds)


def rows_of(program: Program, examples: Examples, step: int = 1) -> Rows:
    """One in `step` of the rows, windows or texts."""
    if examples.texts is not None:
        return _text_rows(program, examples.texts[::step])
    if window := program.window:
        spans = window_spans(window.length, window.hop, examples)
        taken = windows.Spans(spans.starts[::step], spans.ends[::step])
        return _window_rows(window, examples.values, taken)
    return Rows(forward.device_readings(program.stage, examples.values[::step]))


def _text_rows(program: Program, texts: tuple[str, ...]) -> Rows:
    def feed(text: bytes) -> Feed:
        words = len(text) // 4 + 1
        return Feed(words.to_bytes(4, "little") + text.ljust(4 * words, b"\0"))

    return Rows(word_levels(texts, program.head.inputs), tuple(feed(t.encode()) for t in texts))


def _window_rows(window: Window, values: NDArray[Any], spans: windows.Spans) -> Rows:
    readings = forward.device_readings(window.stage, values)
    clipped = windows.samples_of(window, readings[spans.ends - 1])[1].sum(axis=1).tolist()
    feeds, last = [], None
    for start, end, count in zip(spans.starts.tolist(), spans.ends.tolist(), clipped, strict=True):
        restart = last is None or end - last != window.hop
        samples = readings[start if restart else last : end]
        heading = np.array([restart, len(samples)], "<i4")
        feeds.append(Feed(heading.tobytes() + samples.tobytes(), count))
        last = end
    return Rows(windows.features(window, readings, spans), tuple(feeds))
