"""What a sound kernel answers at import, worked out by the firmware's own bytecode kernels."""

import math
import struct
from array import array
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any

from pocketron_codegen.micropython.memory import Memory
from pocketron_codegen.program import INTEGER_RANGES, InputStage, Program, Scale, Window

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
    board: dict[str, Any] = {"array": array, **memory.constants, **fresh_buffers(program, memory)}
    exec(code, board)
    readings = _readings(program.stage)
    x = board["_repeated"](array("i", readings))
    return KnownAnswer(readings, board["_answer"](board["forward"], board["update"], x))


def front_answer(source: str, arguments: str, buffers: dict[str, Any]) -> int:
    """What `check` in the source of a window's or a text's kernels returns, as bytecode."""
    pointers = dict.fromkeys(("ptr8", "ptr16", "ptr32"))
    board: dict[str, Any] = {"array": array, **pointers, **buffers}
    exec(source.replace("@micropython.", "#"), board)
    return int(eval(f"check({arguments})", board))


def known_samples(window: Window) -> list[bytes]:
    """A few samples, in which no two neighbouring channels move together."""
    stage, count = window.stage, len(_SHARES)
    return [
        b"".join(
            _reading(stage, scale, _SHARES[(t + 3 * channel) % count])
            for channel, scale in enumerate(stage.scales)
        )
        for t in range(min(window.length, count))
    ]


def _readings(stage: InputStage) -> bytes:
    readings = map(partial(_reading, stage), cycle(stage.scales), _SHARES)
    return b"".join(readings) + bytes(4 * _ZEROS)


def _reading(stage: InputStage, scale: Scale, share: float) -> bytes:
    value = scale.low + math.floor(share * scale.span)
    if stage.input_type == "float":
        return array("f", [math.ldexp(value, -scale.exponent)]).tobytes()
    lowest, highest = INTEGER_RANGES["int32"]
    return struct.pack("<i", min(max(value, lowest), highest))


def fresh_buffers(program: Program, memory: Memory) -> dict[str, Any]:
    """As the module has them after `reset`."""
    gain, limit = program.learning.gain, program.learning.weight_limit
    rows = zip(*program.head.weights, strict=True)
    work, biases = array("i", memory.work), memory.head.biases
    work[biases : biases + len(memory.start)] = array("i", memory.start)
    return {
        "_weights": array("H", [weight * gain + limit for row in rows for weight in row]),
        "_levels": bytearray(b"\x80" * memory.level_count) + memory.after_levels,
        "_work": work,
    }
