"""A MicroPython board's raw REPL and files, through mpremote's transport.

mpremote's own file calls need more of `os` than a micro:bit has.
"""

import ast
import io
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from pocketron.boards.ports import BAUD, attached, open_serial
from pocketron.engines.tools import EngineFailed
from pocketron_codegen.errors import PocketronError

PATIENCE = 30
"""Seconds for which a board that is at work may be silent."""
_GREETING_SECONDS = 4
_SMALL_BUFFER = 60
"""A board from before raw paste has no flow control, and drops what outruns its 64 bytes."""


class BoardError(EngineFailed):
    """Code raised an exception on the board."""

    def __init__(self, traceback: str) -> None:
        super().__init__(f"the board reported:\n{traceback.strip()}")
        self.out_of_memory = "MemoryError" in traceback or "maximum recursion" in traceback


class Board:
    def __init__(self, transport: SerialTransport, port: str) -> None:
        self._transport, self.port = transport, port
        self.serial: serial.Serial = transport.serial

    @property
    def width(self) -> int:
        """How many characters of code it takes at once."""
        return 1024 if self._transport.use_raw_paste else _SMALL_BUFFER

    def interrupt(self) -> None:
        """Stop any program. A board may still be starting, and a program may ignore one Ctrl-C."""
        heard, deadline = b"", time.monotonic() + _GREETING_SECONDS
        self.serial.timeout, self.serial.write_timeout = 0.2, _GREETING_SECONDS
        while b"raw REPL; CTRL-B to exit" not in heard:
            if time.monotonic() > deadline:
                raise PocketronError(_no_repl(self.port, heard))
            self.serial.write(b"\r\x03\r\x01")
            heard = heard[-200:] + self.serial.read_until(b"CTRL-B to exit\r\n>")
        self.serial.timeout = 0.05
        self.serial.read(4096)  # the answers to any earlier tries
        self.serial.timeout = _GREETING_SECONDS
        self._enter(soft_reset=False)

    def reset(self) -> None:
        """Start afresh, with all the memory free and without running main.py."""
        self._enter(soft_reset=True)

    def restart(self) -> None:
        """Leave the board running its main.py."""
        self.serial.write(b"\r\x03\x02\x04")
        self.serial.timeout = 1
        self.serial.read_until(b"soft reboot")

    def _enter(self, soft_reset: bool) -> None:
        with redirect_stdout(io.StringIO()):  # where mpremote prints what it did not expect
            self._transport.enter_raw_repl(soft_reset)
        self.run("import gc,os,sys")

    def run(self, code: str) -> str:
        """Run `code`, and return what it printed."""
        if len(code) > _SMALL_BUFFER and not self._transport.use_raw_paste:
            self.run("_=b''")
            for piece in _literals(code.encode(), _SMALL_BUFFER - 3):
                self.run(f"_+={piece}")
            code = "exec(globals().pop('_'))"
        self._transport.exec_raw_no_follow(code)
        printed, traceback = self._outputs()
        if traceback:
            raise BoardError(traceback)
        return printed

    def _outputs(self) -> list[str]:
        """What was printed and any traceback, each of which ends with a Ctrl-D.

        mpremote's own reading goes a byte at a time, and would sleep 10 ms for each statement.
        """
        heard, ends = bytearray(), 0
        self.serial.timeout = PATIENCE
        while ends < 2:
            # The last byte may be the prompt, which mpremote expects to read for itself.
            if not (more := self.serial.read(max(1, self.serial.in_waiting - 1))):
                raise TransportError("timeout")
            heard += more
            ends += more.count(b"\x04")
        self.serial.timeout = _GREETING_SECONDS
        *outputs, rest = heard.decode(errors="replace").split("\x04", 2)
        if ">" in rest:  # Something printed after the prompt. Ctrl-A asks for another.
            self.serial.write(b"\x01")
        return outputs

    def ask(self, expression: str) -> Any:
        return marked_values(self.run(f"print('<<%r>>'%({expression},))"))[0]

    def files(self) -> list[str]:
        return list(self.ask("os.listdir()"))

    def read(self, file: str, most: int | None = None) -> bytes:
        self.run(f"_f=open({file!r},'rb')")
        data = b""
        while (most is None or len(data) < most) and (piece := self.ask("_f.read(256)")):
            data += piece
        self.run("_f.close()")
        return data[:most]

    def write(self, file: str, data: bytes) -> None:
        self.run(f"_f=open({file!r},'wb');_w=_f.write")
        for piece in _literals(data, self.width - 4):
            self.run(f"_w({piece})")
        self.run(f"_f.close();_f=open({file!r},'rb')")
        stored = self.ask(f"sum(sum(_f.read(64) or b'') for _ in range({len(data) // 64 + 1}))")
        self.run("_f.close()")
        if stored != sum(data):
            raise EngineFailed(f"{file} did not arrive whole. Try another cable, and flash again.")

    def rearrange(self, moves: Mapping[str, str | None]) -> None:
        """Rename each file, or remove it, in one command: a cut link leaves all or none done."""
        rename = "os.rename({!r},{!r})" if self.ask("hasattr(os,'rename')") else _COPY
        steps = (
            rename.format(old, new) if new else f"os.remove({old!r})" for old, new in moves.items()
        )
        self.run("\n".join(steps) or "pass")


_COPY = (
    "_=open({0!r},'rb').read(os.size({0!r}));"
    "_f=open({1!r},'wb');_f.write(_);_f.close();os.remove({0!r})"
)


def marked_values(printed: str) -> list[Any]:
    """The literals between << and >>, one to a line. A timer or a thread may print too."""
    return [ast.literal_eval(text) for text in re.findall("<<(.*)>>", printed)]


@contextmanager
def connect(port: str) -> Iterator[Board]:
    """The board at its raw REPL, with its memory as the program left it."""
    with attached(port, _open_transport) as transport:
        board = Board(transport, port)
        try:
            board.interrupt()
            try:
                yield board
            finally:
                with suppress(OSError):
                    board.restart()
        except (TransportError, OSError) as error:
            raise PocketronError(
                f"{port} stopped answering ({error}). Check the cable and that boot.py ends, "
                "and try again."
            ) from error
        finally:
            with suppress(OSError):
                transport.close()
            transport.serial.close()


def _open_transport(port: str) -> SerialTransport:
    try:
        return SerialTransport(port, BAUD)
    except (TransportError, ValueError) as error:
        open_serial(port).close()  # mpremote does not say why, and this does
        raise PocketronError(f"{port} did not open. Try again.") from error


def _no_repl(port: str, heard: bytes) -> str:
    lines = heard.decode(errors="replace").strip().splitlines()
    sign = f"it keeps printing lines such as {lines[len(lines) // 2][:60]!r}" if lines else ""
    return (
        f"{port} does not answer as MicroPython: {sign or 'it is silent'}. If its program ignores "
        "Ctrl-C, reset the board as you run this. If it has no MicroPython, install that from "
        "micropython.org. For an Arduino, use `flash --board`."
    )


def _literals(data: bytes, width: int) -> Iterator[str]:
    """`data` as literals of at most `width` characters."""
    at = 0
    while at < len(data):
        size = width
        while (excess := len(repr(data[at : at + size])) - width) > 0:
            size -= -(-excess // 4)
        yield repr(data[at : at + size])
        at += size
