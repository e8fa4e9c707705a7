"""A text model's kernels. Each is valid as viper and, with its decorator dropped, as bytecode.

No index of a halfword or word is a bare variable: MicroPython 1.26 and 1.27 clobber one.
"""

from typing import Any

import micropython
from tables import _BIASES, _CLASSES, _HEAD_INPUTS, _SLOT_SHIFT, _WEIGHT_LIMIT


@micropython.viper
def mark_words(weights: ptr16, text: ptr8, levels: ptr8, work: ptr32, level: int) -> int:
    # Returns how many slots it changed to `level`.
    for k in range(_CLASSES):
        work[k + 0] = work[_BIASES + k]
    at = 0
    slots = 0
    while text[at]:
        # A word is a run of letters and digits, or one character of three or four bytes.
        first = 0
        value = 0
        while text[at]:
            byte = text[at]
            if byte == 0xC2 and text[at + 1] == 0xA0:  # a no-break space
                at += 2
                break
            if byte >= 65 and byte <= 90:
                byte += 32
            elif byte >= 48 and byte <= 57:
                byte = 48
            elif byte < 128 and (byte < 97 or byte > 122):
                at += 1
                break
            if not first:
                first = byte
            elif byte >= 0xE0 or (first >= 0xE0 and byte & 0xC0 != 0x80):
                break
            value = (value + byte) * 15469 & 0xFFFF
            at += 1
        value >>= _SLOT_SHIFT
        if first and levels[value] != level:
            levels[value] = level
            slots += 1
            for k in range(_CLASSES):
                work[k + 0] += weights[value * _CLASSES + k]
    return slots


@micropython.viper
def update(weights: ptr16, levels: ptr8, k: int, rival: int, rate: int) -> int:
    step = (rate + 128) >> 8
    for j in range(_HEAD_INPUTS):
        if levels[j] != 128:
            weight = weights[j * _CLASSES + k] + step
            weights[j * _CLASSES + k] = weight if weight < 2 * _WEIGHT_LIMIT else 2 * _WEIGHT_LIMIT
            weight = weights[j * _CLASSES + rival] - step
            weights[j * _CLASSES + rival] = weight if weight > 0 else 0
    return step


def check(weights: "Any", levels: "Any", work: "Any") -> int:
    # A digest of scoring a text with every kind of word, learning it, and scoring it again.
    text: Any = b"Up 42, up\xc2\xa0caf\xc3\xa9 {at}\xe2\x82\xacZ9\xf0\x9f\x99\x82!\x00"
    digest = 0
    for level in 129, 128:
        digest += mark_words(weights, text, levels, work, level)
        update(weights, levels, 1, 0, 9999)
        for k in range(_CLASSES):
            digest = (31 * digest + work[k] % 1000003) % 1000003
    return digest
