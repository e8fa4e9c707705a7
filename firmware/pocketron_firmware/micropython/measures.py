"""A window's kernels. Each is valid as viper and, with its decorator dropped, as bytecode.

No index is a bare variable: MicroPython 1.26 and 1.27 clobber one on 32-bit boards.
The viper functions call nothing and never divide, so they need nothing of the runtime.
A measure takes `count` samples that start at `s[at]`, and its option. Those in bytecode keep few
locals, reusing `option` if need be: a larger frame goes on the heap.
"""

from typing import Any

import micropython
from tables import _CHANNELS, _FLOAT_SAMPLES, _ROW, _SAMPLE_SHIFT


@micropython.viper
def store(x: ptr32, scales: ptr32, s: ptr16, at: int) -> int:
    # scales[0] is -1, which a 64-bit port loads without its sign. Shifting by `wide` restores it.
    wide = 32 if scales[0] > 0 else 0
    clipped = 0
    for c in range(1, _CHANNELS + 1):
        value = (x[c - 1] << wide) >> wide
        if _FLOAT_SAMPLES:
            bits = value
            exponent = bits >> 23 & 255
            shift = scales[4 * c] - exponent
            value = bits & 0x7FFFFF | 0x800000
            if exponent == 255 and value != 0x800000:  # NaN
                bits = 0
            value = 0x1000000 if shift < 0 else value >> shift if shift < 24 else 0
            if bits < 0:
                value = 0 - value
        low = (scales[4 * c - 3] << wide) >> wide
        span = scales[4 * c - 2]
        if value < low or value > low + span:
            clipped += 1
            value = low if value < low else low + span
        s[at + (c - 1) * _ROW] = ((value - low) * scales[4 * c - 1]) >> _SAMPLE_SHIFT
    return clipped


@micropython.viper
def keep(s: ptr16, first: int, step: int, count: int) -> int:
    for c in range(_CHANNELS):
        at = c * _ROW
        for t in range(count):
            s[at + t] = s[at + first + t * step]
    return count


@micropython.viper
def total(s: ptr16, at: int, count: int) -> int:
    result = 0
    for t in range(count):
        result += s[at + t]
    return result


def mean(s: "Any", at: int, count: int, option: int) -> int:
    return 8 * total(s, at, count) // count


@micropython.viper
def minimum(s: ptr16, at: int, count: int, option: int) -> int:
    least = 4095
    for t in range(count):
        if s[at + t] < least:
            least = s[at + t]
    return least


@micropython.viper
def maximum(s: ptr16, at: int, count: int, option: int) -> int:
    most = 0
    for t in range(count):
        if s[at + t] > most:
            most = s[at + t]
    return most


@micropython.viper
def deviation(s: ptr16, at: int, count: int, middle: int) -> int:
    result = 0
    for t in range(count):
        distance = s[at + t] - middle
        result += distance if distance > 0 else 0 - distance
    return result


def spread(s: "Any", at: int, count: int, option: int) -> int:
    option = middle(s, at, count)
    return 8 * deviation(s, at, count, option) // count


def log_spread(s: "Any", at: int, count: int, option: int) -> int:
    option = middle(s, at, count)
    return loudness(deviation(s, at, count, option), count)


@micropython.viper
def travel(s: ptr16, at: int, count: int) -> int:
    result = 0
    for t in range(count - 1):
        change = s[at + t + 1] - s[at + t]
        result += change if change > 0 else 0 - change
    return result


def roughness(s: "Any", at: int, count: int, option: int) -> int:
    return loudness(travel(s, at, count), count)


@micropython.viper
def agreeing(s: ptr16, at: int, other: int, count: int, middles: int) -> int:
    own = middles >> 12  # two in one, or the caller's frame would go on the heap
    others = middles & 4095
    same = 0
    for t in range(count):
        if (own - s[at + t]) ^ (others - s[other + t]) >= 0:
            same += 1
    return same


def crossings(s: "Any", at: int, count: int, option: int) -> int:
    option = middle(s, at, count) * 4097
    option = agreeing(s, at, at + 1, count - 1, option)
    return 256 * (count - 1 - option) // count


def agreement(s: "Any", at: int, count: int, other: int) -> int:
    other *= _ROW
    middles = middle(s, at, count) << 12 | middle(s, other, count)
    return agreeing(s, at, other, count, middles) * 256 // count


def slice(s: "Any", at: int, count: int, number: int) -> int:
    start = count * number >> 2
    number = (count * (number + 1) >> 2) - start
    return mean(s, at + start, number, 0) - mean(s, at, count, 0)


@micropython.viper
def ringing(s: ptr16, at: int, count: int, tuning: int) -> int:
    result = 0
    last = 0
    before = 0
    for t in range(count - 2):
        echo = (tuning * last - 192 * before + 128) >> 8
        before = last
        last = s[at + t + 2] - s[at + t] + echo
        result += last if last > 0 else 0 - last
    return result


def band(s: "Any", at: int, count: int, tuning: int) -> int:
    return loudness(ringing(s, at, count, tuning), count)


def middle(s: "Any", at: int, count: int) -> int:
    return total(s, at, count) // count


def loudness(value: int, count: int) -> int:
    return log(value + count) - log(count)


@micropython.viper
def log(value: int) -> int:
    whole = 0
    while value >= 64:
        value >>= 1
        whole += 32
    while value < 32:
        value <<= 1
        whole -= 32
    return whole + value


def check(s: "Any", scales: "Any", rows: "Any", measures: "Any") -> int:
    # A digest of storing these samples, measuring them, and moving some.
    digest = 0
    for at, row in enumerate(rows):
        digest += store(row, scales, s, at)
    for kind, at, option in measures:
        digest = (31 * digest + globals()[kind](s, at, len(rows), option)) % 1000003
    keep(s, 1, 2, len(rows) // 2)
    for at in range(_CHANNELS * len(rows)):
        digest = (31 * digest + s[at % _CHANNELS * _ROW + at // _CHANNELS]) % 1000003
    return digest
