"""What a sound kernel answers at import, worked out by the firmware's own bytecode kernels."""

import math
import struct
from array import array
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from pocketron_codegen.micropython.memory import Memory
from pocketron_codegen.program import INTEGER_RANGES, InputStage, Program, Scale

_SHARES = (0.7, -0.2, 0.3, 1.0, 1.2, 0.1, 0.9)
"""Where in its range each of the first readings lies. An odd count, so that no loop is in step."""
_ZEROS = 4
"""These follow them, for kernels to skip. Then the readings repeat."""


@dataclass(frozen=True)
class KnownAnswer:
    readings: bytes
    digest: int


def known_answer(program: Program, memory: Memory, code: str) -> KnownAnswer:
    """`code` is the firmware's bytecode.py and check.py. It holds none of the user's text."""
    board: dict[str, Any] = {"array": array, **memory.constants, **_buffers(program, memory)}
    exec(code, board)
    readings = _readings(program.stage)
    x = board["_repeated"](array("i", readings))
    return KnownAnswer(readings, board["_answer"](board["forward"], board["update"], x))


def _readings(stage: InputStage) -> bytes:
    def reading(scale: Scale, share: float) -> bytes:
        value = scale.low + math.floor(share * scale.span)
        if stage.input_type == "float":
            return array("f", [math.ldexp(value, -scale.exponent)]).tobytes()
        lowest, highest = INTEGER_RANGES["int32"]
        return struct.pack("<i", min(max(value, lowest), highest))

    return b"".join(map(reading, cycle(stage.scales), _SHARES)) + bytes(4 * _ZEROS)


def _buffers(program: Program, memory: Memory) -> dict[str, Any]:
    """As the module has them after `reset`."""
    gain, limit = program.learning.gain, program.learning.weight_limit
    rows = zip(*program.head.weights, strict=True)
    work, biases = array("i", memory.work), memory.head.biases
    work[biases : biases + len(memory.start)] = array("i", memory.start)
    return {
        "_weights": array("H", [weight * gain + limit for row in rows for weight in row]),
        "_levels": bytearray(memory.level_count) + memory.after_levels,
        "_work": work,
    }
