"""What a window model adds to api.py: taking samples one at a time, in fixed memory."""

from array import array
from typing import Any

from api import _checked, _Input
from api import predict as _predict_features  # the exporter renames it
from tables import (
    _CHANNEL_SCALES,
    _CHANNELS,
    _CLIPPED,
    _FEATURES,
    _FLOAT_SAMPLES,
    _HOP,
    _MEASURES,
    _NO_SCORE,
    _ROW,
    _WINDOW,
    _is_viper,
    _keep,
    _store,
    _work,
)


class _Sample(array):
    pass


def new_input() -> array:
    """A buffer to fill with one sample's raw readings. With it, push allocates nothing."""
    return _Sample("f" if _FLOAT_SAMPLES else "i", bytes(4 * _CHANNELS))


def predict(x: "Any") -> int:
    """The index in LABELS of the class of a window's features."""
    if type(x) is _Sample:
        raise TypeError("a sample goes to push: predict and learn take last_window()")
    return _predict_features(x)


def push(sample: "Any") -> "int | None":
    """Take a sample. Returns the index of the class if it completes a window, and else None."""
    global _count, _skip, _gap
    if type(sample) is not _Sample or len(sample) != _CHANNELS:
        sample = _checked(sample, _CHANNELS, _FLOAT_SAMPLES)
    if _FLOAT_SAMPLES and not _is_viper:
        sample = array("i", bytes(sample))
    _work[_CLIPPED] = _store(sample, _CHANNEL_SCALES, _samples, _count)
    if _skip > 0:
        _skip -= 1
    elif _HOP:
        _count += 1
        if _count == _WINDOW:
            return _slide()
    elif _count < _WINDOW:
        _count += 1
        _skip = _gap
    elif _gap < 16383:  # full: go on at half the rate
        _count = _keep(_samples, 0, 2, _WINDOW // 2 + 1)
        _skip = _gap = 2 * _gap + 1
    return None


def finish() -> "int | None":
    """End a recording. For a model of whole recordings, returns the index of its class."""
    global _count, _skip, _gap
    count = _count
    _count = _skip = _gap = 0
    if not _HOP and count >= 4:
        return _classify(count)
    _work[0] = _NO_SCORE
    return None


def last_window() -> array:
    """The features of the last complete window, to give to learn. The next one overwrites them."""
    if not _complete:
        raise ValueError("no window is complete yet")
    return _window


def _slide() -> int:
    global _count, _skip
    k = _classify(_WINDOW)
    _count = _keep(_samples, _HOP, 1, max(_WINDOW - _HOP, 0))
    _skip = _HOP - _WINDOW
    return k


def _classify(count: int) -> int:
    global _complete
    for j in range(_FEATURES):
        measure = _MEASURES[j]
        _window[j] = measure[0](_samples, measure[1], count, measure[2])
    _complete = True
    return _predict_window()


def _predict_window() -> int:
    clipped = _work[_CLIPPED]  # the sample's count tells of a wrong unit better than the features'
    k = predict(_window)
    _work[_CLIPPED] = clipped
    return k


# A channel's row has a spare place, for the sample that comes when it is full.
_samples = array("H", range(_CHANNELS * _ROW))
_window = _Input("i", bytes(4 * _FEATURES))
_count = _skip = _gap = 0
_complete = False
