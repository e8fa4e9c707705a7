"""The viper kernel that is the same for every model. The exporter writes `forward` for each."""

import micropython
from tables import _CLASSES, _DAMPED, _DIRECTIONS, _HEAD_INPUTS, _HEAD_LEVELS, _WEIGHT_LIMIT


@micropython.viper
def update(up: ptr16, level: ptr8, k: int, rival: int, rate: int):  # noqa: ANN201
    up = ptr16(int(up) + 2 * k)
    to_rival = 2 * (rival - k)
    level = ptr8(int(level) + _HEAD_LEVELS)
    if _DIRECTIONS:
        damped = int(level) + (_DAMPED - _HEAD_LEVELS)
        for n in range(_DIRECTIONS):
            direction = damped + (n + 1) * _HEAD_INPUTS
            along = 32
            for k in range(_HEAD_INPUTS):  # for its register
                along += (ptr8(int(level) + k)[0] - 128) * (ptr8(direction + k)[0] - 128)
            along >>= 6
            for k in range(_HEAD_INPUTS):
                rest = ((ptr8(direction + k)[0] - 128) * along + 128) >> 8
                rest = ptr8(int(level) + k)[0] - rest
                ptr8(damped + k)[0] = 1 if rest < 1 else 255 if rest > 255 else rest
            level = ptr8(damped)
    end = int(level) + _HEAD_INPUTS
    while int(level) - end:
        if level[0] - 128:
            step = ((level[0] - 128) * rate + 128) >> 8
            weight = up[0] + step
            if uint(weight) > uint(2 * _WEIGHT_LIMIT):
                weight = 0 if weight < 0 else 2 * _WEIGHT_LIMIT
            up[0] = weight
            down = ptr16(int(up) + to_rival)
            weight = down[0] - step
            if uint(weight) > uint(2 * _WEIGHT_LIMIT):
                weight = 0 if weight < 0 else 2 * _WEIGHT_LIMIT
            down[0] = weight
        level = ptr8(int(level) + 1)
        up = ptr16(int(up) + 2 * _CLASSES)
