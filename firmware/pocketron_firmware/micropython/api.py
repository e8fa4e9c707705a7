"""The calls that users make. Whatever they pass is checked here, since the kernels check nothing.

Functions on the way of `predict` and `learn` keep few locals: a larger frame goes on the heap.
"""

from array import array
from typing import Any

from tables import (
    _BIAS_LEVEL,
    _BIAS_LIMIT,
    _BIASES,
    _CLASSES,
    _CLIPPED,
    _CONFIDENCE_SHIFT,
    _EXAMPLES,
    _EXAMPLES_MAX,
    _FEATURES,
    _FIRST_SPARE,
    _FLOAT,
    _GAIN,
    _HEAD,
    _HEAD_INPUTS,
    _HEAD_LEVELS,
    _MARGIN,
    _MEMORIES,
    _NAME,
    _NO_SCORE,
    _PERCENTS,
    _RATE,
    _RECENT_ERRORS,
    _SHARE_SHIFT,
    _START,
    _THRESHOLD,
    _USUAL_ERRORS,
    _WEIGHT_LIMIT,
    _WIDE_HEAD,
    LABELS,
    _forward,
    _levels,
    _teach,
    _update,
    _weights,
    _work,
)


# An array does not tell its item type, so this class marks those that the kernels can trust.
class _Input(array):
    pass


def new_input() -> array:
    """A buffer to fill with raw readings. With it, predict and learn allocate nothing."""
    x = _Input("f" if _FLOAT else "i", range(_FEATURES))  # bytes would need as much room again
    for j in range(_FEATURES):
        x[j] = 0
    return x


def predict(x: "Any") -> int:
    """The index in LABELS of the class of these readings."""
    if type(x) is not _Input or len(x) != _FEATURES:
        x = _checked(x, _FEATURES, _FLOAT)
    return _forward(_weights, x, _levels, _work)


def learn(x: "Any", k: "int | str") -> bool:
    """Learn that these readings are of class k, an index or a name. True if it made an update."""
    k = _class_index(k)
    x = predict(x)  # one local fewer
    rival = _rival(k)
    _work[_EXAMPLES] = min(_work[_EXAMPLES] + 1, _EXAMPLES_MAX)
    if k >= _FIRST_SPARE:
        return _teach(k, rival)
    rate = _rate(_work[k] - _work[rival], _keep_pace(x != k))
    if rate < 0:
        return False
    _update(_weights, _levels, k, rival, rate)
    step = _BIAS_LEVEL * ((_BIAS_LEVEL * rate + 128) >> 8)
    _work[_BIASES + k] = min(_work[_BIASES + k] + step, _BIAS_LIMIT)
    _work[_BIASES + rival] = max(_work[_BIASES + rival] - step, -_BIAS_LIMIT)
    return True


def scores() -> list:
    """Each class's score in the last predict, or in the last learn before its update."""
    total = sum(_levels[_HEAD_LEVELS : _HEAD_LEVELS + _HEAD_INPUTS]) - 128 * _HEAD_INPUTS
    return [_work[k] - total * _WEIGHT_LIMIT for k in range(_CLASSES)]


def confidence() -> "int | None":
    """The chance in percent that the last prediction was right, or None if that is unknown."""
    k = (_work[_rival(-1)] - _second) >> _CONFIDENCE_SHIFT
    return _PERCENTS[min(k, len(_PERCENTS) - 1)] if _PERCENTS and _work[0] != _NO_SCORE else None


def answer() -> "int | None":
    """The class of the last prediction, or None if it is too unsure for `--precision`."""
    k = _rival(-1)
    return k if _work[k] - _second >= _THRESHOLD and _work[0] != _NO_SCORE else None


def clipped() -> int:
    """How many readings were out of range in the last call. Many suggest a wrong unit."""
    return _work[_CLIPPED]


def weights(k: "int | str") -> list:
    """The weights of class k as they are now, and then its bias."""
    k = _class_index(k)
    row = [_weights[at] - _WEIGHT_LIMIT for at in range(k, _MEMORIES, _CLASSES)]
    row.append(_work[_BIASES + k])
    return row


def reset() -> None:
    """Forget what was learned, and go back to the exported model. A saved state stays."""
    _known.clear()
    for at in range(len(_weights)):
        if _WIDE_HEAD:  # noqa: SIM108
            weight = _HEAD[2 * at] + (_HEAD[2 * at + 1] << 8) - 32768
        else:
            weight = _HEAD[at] - 128
        _weights[at] = weight * _GAIN + _WEIGHT_LIMIT
    for at in range(len(_START)):
        _work[_BIASES + at] = _START[at]


def save(path: str = _NAME, overwrite: bool = False) -> bool:
    """Keep what was learned, in path.state0 and path.state1. False if nothing had changed."""
    from state import save_state

    return save_state(_weights, _work, path, _known, overwrite)


def load(path: str = _NAME) -> bool:
    """Take up the last saved state. If it returns False, `load_status` says why."""
    global load_status
    from state import load_state

    load_status = load_state(_weights, _work, path, _known)
    return load_status == "loaded"


def _checked(x: "Any", count: int, floats: int) -> array:
    if type(x) is not list:
        x = list(x[:])  # array() would copy raw bytes. The slice refuses what has no order.
    if len(x) != count:
        raise ValueError("expected %d readings, got %d" % (count, len(x)))
    if floats:
        return array("f", x)
    if min(x) >= -0x3FFFFFFF and max(x) <= 0x3FFFFFFF:
        try:
            return array("i", x)
        except TypeError:  # a float, which may yet be whole
            pass
    return array("i", [_int32(value) for value in x])


def _int32(value: "Any") -> int:
    if value - value or value != int(value):  # subtracting refuses text, and shows up infinity
        raise ValueError("this model takes whole numbers: train it with --input-type float")
    return max(-0x80000000, min(int(value), 0x7FFFFFFF))


def _class_index(k: "int | str") -> int:
    if type(k) is int and 0 <= k < _CLASSES:
        return k
    if type(k) is str and k in LABELS:
        return LABELS.index(k)
    raise ValueError("class %r is neither in LABELS nor an index of it" % (k,))


def _rival(k: int) -> int:
    # The first best class but k. With -1, that is the winner. The next best score goes to _second.
    global _second
    best = second = _NO_SCORE
    rival = 0
    for other in range(_CLASSES):
        if _work[other] > second and other != k:
            second = _work[other]
            if second > best:
                best, second = second, best
                rival = other
    _second = second
    return rival


def _keep_pace(mistake: bool) -> int:
    # Returns how far errors are above the usual, which suggests that the world has changed.
    error = 16384 if mistake else 0
    _work[_RECENT_ERRORS] += (error - _work[_RECENT_ERRORS]) >> 5
    _work[_USUAL_ERRORS] += (error - _work[_USUAL_ERRORS]) >> 8
    return max(_work[_RECENT_ERRORS] - 2 * _work[_USUAL_ERRORS], 0)


def _rate(lead: int, surprise: int) -> int:
    # The rate of the update that this lead calls for, or -1 for none.
    shortfall = (_MARGIN >> _SHARE_SHIFT) + (surprise >> 8) - (lead >> _SHARE_SHIFT)
    if shortfall <= 0:
        return -1
    most = 2 if lead >> 1 < -_MARGIN else 8  # so far behind, it may be an outlier or mislabelled
    return min(shortfall, most + (surprise >> 7)) * _RATE >> 8


load_status = None
_second = 0
_known = {}  # for each path, the sequence number that was last loaded or saved
reset()
