"""The kernels for a board with no viper emitter.

Each function keeps few locals: a larger frame goes on the heap.
"""

from array import array

from tables import (
    _BASE,
    _BIASES,
    _CLASSES,
    _CLIPPED,
    _DAMPED,
    _DIRECTIONS,
    _FEATURES,
    _FLOAT,
    _HEAD_INPUTS,
    _HEAD_LEVELS,
    _HIDDEN,
    _SCALE_STRIDE,
    _SCALES,
    _SHIFT,
    _WEIGHT_LIMIT,
)

_HEAD_LAYER = (_HEAD_LEVELS, _HEAD_LEVELS + _HEAD_INPUTS, _CLASSES, 0, _BIASES)


def forward(weights: array, x: array, levels: bytearray, work: array) -> int:
    _input_stage(x, levels, work)
    for at in range(len(_HIDDEN)):
        _hidden(_HIDDEN[at], levels, work)
    _dense(_HEAD_LAYER, weights, levels, work)
    return _argmax(work)


def update(weights: array, levels: bytearray, k: int, rival: int, rate: int) -> None:
    if _DIRECTIONS:
        _damp(levels)
    j = _DAMPED
    while j < _DAMPED + _HEAD_INPUTS:
        _move(((levels[j] - 128) * rate + 128) >> 8, weights, k, rival)
        k += _CLASSES
        rival += _CLASSES
        j += 1


def _damp(levels: bytearray) -> None:
    for j in range(_HEAD_INPUTS):
        levels[_DAMPED + j] = levels[_HEAD_LEVELS + j]
    for j in range(_DIRECTIONS):
        _damp_along(levels, (j + 1) * _HEAD_INPUTS)


def _damp_along(levels: bytearray, offset: int) -> None:
    along = 32
    for j in range(_DAMPED, _DAMPED + _HEAD_INPUTS):
        along += (levels[j] - 128) * (levels[j + offset] - 128)
    for j in range(_DAMPED, _DAMPED + _HEAD_INPUTS):
        rest = levels[j] - (((levels[j + offset] - 128) * (along >> 6) + 128) >> 8)
        levels[j] = max(1, min(rest, 255))


def _move(step: int, weights: array, up: int, down: int) -> None:
    if step:
        weights[up] = max(0, min(weights[up] + step, 2 * _WEIGHT_LIMIT))
        weights[down] = max(0, min(weights[down] - step, 2 * _WEIGHT_LIMIT))


def _input_stage(x: "array | bytes", levels: bytearray, work: array) -> None:
    if _FLOAT:
        x = bytes(x)  # some boards' floats have fewer bits than the array holds
    work[_CLIPPED] = 0
    for j in range(_FEATURES):
        levels[j] = _level(x, j, work)


def _scaled(raw: "array | bytes", at: int, top: int) -> int:
    mantissa = raw[at] | raw[at + 1] << 8 | raw[at + 2] << 16 | 0x800000
    exponent = (raw[at + 3] << 1 | raw[at + 2] >> 7) & 255
    if exponent == 255 and mantissa != 0x800000:  # NaN
        return 0x1000000
    value = 0x1000000 if exponent > top else mantissa >> min(top - exponent, 24)
    return -value if raw[at + 3] & 128 else value


def _level(x: "array | bytes", j: int, work: array) -> int:
    at = _SCALES + j * _SCALE_STRIDE
    value = _scaled(x, 4 * j, work[at + 3]) if _FLOAT else x[j]
    if work[at] <= value <= work[at] + work[at + 1]:
        value -= work[at]
    else:
        value = 0 if value < work[at] else work[at + 1]
        work[_CLIPPED] += 1
    return (value * work[at + 2] >> _SHIFT) + (_BASE + 128)


def _hidden(layer: tuple, levels: bytearray, work: array) -> None:
    _dense(layer, levels, levels, work)
    excess = 0
    for j in range(layer[0], layer[1]):
        excess += 128 * (levels[j] - 128)
    for j in range(layer[2]):
        levels[layer[1] + j] = _activate(work[j] - excess, layer[5]) + 128


def _activate(total: int, shift: int) -> int:
    if shift < 0:
        return -1 if total < 0 else 1
    return max(0, min(total >> shift, 127))


def _dense(layer: tuple, weights: "array | bytearray", levels: bytearray, work: array) -> None:
    for j in range(layer[2]):
        work[j] = work[layer[4] + j]
    j = layer[0]
    while j < layer[1]:
        if levels[j] != 128:
            _add(levels[j] - 128, j, layer, weights, work)
        j += 1


def _add(level: int, at: int, layer: tuple, weights: "array | bytearray", work: array) -> None:
    k = layer[2]
    at = (at - layer[0]) * k + layer[3]
    while k:
        k -= 1
        work[k] = weights[at + k] * level + work[k]


def _argmax(work: array) -> int:
    best = 0
    for k in range(1, _CLASSES):
        if work[k] > work[best]:
            best = k
    return best
