# mypy: disable-error-code="no-untyped-call"
"""Calling compiled kernels on an emulated core, as MicroPython's runtime would."""

import struct
from collections.abc import Sequence
from itertools import accumulate

from unicorn.arm_const import UC_ARM_REG_R4

from pocketron.engines.emulation.machine import Call, Fault
from pocketron.engines.emulation.unicorn_core import RAM, UnicornCore

_RETURN = {"cortex-m0": b"\x70\x47", "cortex-m4": b"\x70\x47", "rv32": b"\x82\x80"}
"""`bx lr` or `ret`. It stands in for the runtime's conversions between objects and words."""
_FUNCTION, _CONTEXT, _OBJECTS, _TABLE, _ARGUMENTS, _BUFFERS = (RAM + 256 * at for at in range(6))
_GUARD = b"\xa5" * 64
"""Lies around each buffer."""

Argument = int | bytes | bytearray


class Kernels:
    def __init__(self, core: str, kind: str, functions: Sequence[bytes]) -> None:
        self._viper = kind == "viper"
        # Viper's code must start on a word. The assembly need not, so here it does not.
        pieces = [_RETURN[core] * (2 if self._viper else 1)]
        pieces += [code + bytes(-len(code) % 4) for code in functions]
        self._addresses = list(accumulate(map(len, pieces)))
        self._core = UnicornCore(core, b"".join(pieces))
        # MicroPython saves only some of the registers that assembly must leave as they were.
        self._kept = () if self._viper else range(UC_ARM_REG_R4, UC_ARM_REG_R4 + 8)
        for register in self._kept:
            self._core.engine.reg_write(register, register)

        # Viper finds the runtime's function table through its function object.
        conversion, missing = int(core != "rv32"), 0xDEAD_0001
        self._write_words(_FUNCTION, 0, _CONTEXT)
        self._write_words(_CONTEXT, 0, 0, 0, _OBJECTS)
        self._write_words(_OBJECTS, _TABLE)
        self._write_words(_TABLE, 0, 0, 0, conversion, conversion, *[missing] * 59)

    def call(self, function: int, arguments: Sequence[Argument]) -> Call:
        """A bytearray among the arguments is changed in place."""
        words, buffers, free = [], {}, _BUFFERS
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument & 0xFFFF_FFFF)
            else:
                self._core.write(free, _GUARD + argument + _GUARD)
                words.append(free + len(_GUARD))
                buffers[free] = argument
                free += len(argument) + 2 * len(_GUARD) + 3 & ~3
        if self._viper:
            self._write_words(_ARGUMENTS, *words)
            words = [_FUNCTION, len(words), 0, _ARGUMENTS]

        call = self._core.call(self._addresses[function], *words)
        if any(self._core.engine.reg_read(register) != register for register in self._kept):
            raise Fault("a kernel changed a register that belongs to its caller")
        for address, buffer in buffers.items():
            after = self._core.read(address, len(buffer) + 2 * len(_GUARD))
            if not (after.startswith(_GUARD) and after.endswith(_GUARD)):
                raise Fault("a kernel wrote outside its buffers")
            if isinstance(buffer, bytearray):
                buffer[:] = after[len(_GUARD) : -len(_GUARD)]
        return call

    def _write_words(self, address: int, *words: int) -> None:
        self._core.write(address, struct.pack(f"<{len(words)}I", *words))
