"""From the lines that a board prints to a file that `train` reads."""

import csv
import errno
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import TextIO

import serial

from pocketron.boards.ports import BAUD, attached, is_emulator, open_serial
from pocketron.data.names import listing
from pocketron.data.serial_logs import Shape, read_line, without_units
from pocketron_codegen.errors import PocketronError

_FLOAT32_MAX = 3.4e38
_SETTLED = 5
"""This many lines of one shape show what the board's readings look like."""
_LONGEST_LINE = 1 << 18
_COUNTER_ROWS = 20


@dataclass
class Recording:
    """Keeps the lines that have the usual shape, and counts the others."""

    file: TextIO
    label: str
    names: Sequence[str] = ()
    most: int | None = None
    rows: int = 0
    skipped: int = 0
    last_skipped: str = ""
    unplugged: bool = False
    _shape: Shape | None = None
    _waiting: list[tuple[Shape, list[str]]] = field(default_factory=list)
    _shapes: Counter[Shape] = field(default_factory=Counter)
    _named: bool = False
    _rising: float | None = -_FLOAT32_MAX

    @property
    def full(self) -> bool:
        return self.rows == self.most

    def take(self, line: str) -> None:
        shape, values = read_line(line)
        if not line.strip():  # which sketches print between gestures
            self._offer((), [])
        elif values and all(abs(_rough(value)) <= _FLOAT32_MAX for value in values):
            self._check_units(shape)
            self._offer(shape, values)
        else:
            self.skip(line)

    def skip(self, line: str) -> None:
        self.skipped += 1
        self.last_skipped = line

    def settle(self) -> None:
        """Take the commonest shape so far as that of the readings."""
        if self._shape is not None or not self._shapes:
            return
        self._shape = max(self._shapes, key=lambda shape: (self._shapes[shape], len(shape)))
        self._named = bool(self.names)
        self.names = self.names or _column_names(self._shape)
        self._write([*self.names, "label"])
        waiting, self._waiting, self._shapes = self._waiting, [], Counter()
        for line in waiting:
            self._offer(*line)

    def notes(self) -> list[str]:
        notes = ["the board was unplugged."] if self.unplugged else []
        if self._rising is not None and self.rows >= _COUNTER_ROWS and self.names[0] == "x0":
            notes.append("x0 only ever rises. If it is the time, train with --ignore x0.")
        return notes

    def _check_units(self, shape: Shape) -> None:
        for earlier in [self._shape] if self._shape else self._shapes:
            if shape != earlier and without_units(shape) == without_units(earlier):
                raise PocketronError(
                    f"the board printed {listing(earlier)} and then {listing(shape)}. Have it "
                    f"print the same units on every line. Rows written so far: {self.rows:,}."
                )

    def _offer(self, shape: Shape, values: list[str]) -> None:
        fixed = self.names if self._named or self._shape is None else ()
        if values and fixed and len(values) != len(fixed):
            self.skip(",".join(values))
        elif self._shape is None:
            self._waiting.append((shape, values))
            self._shapes.update([shape] if shape else [])
            if self._shapes[shape] == _SETTLED:
                self.settle()
        elif self.full:
            return
        elif shape == self._shape:
            self._write([*values, self.label])
            self.rows += 1
            first = _rough(values[0])
            self._rising = first if self._rising is not None and first > self._rising else None
        elif values:
            self.skip(",".join(values))
            self._waiting.append((shape, values))
            self._shapes[shape] += 1
            if self._shapes[shape] > 2 * max(self.rows, _SETTLED):
                self._start_over()
        elif self.rows:
            self._write([])

    def _start_over(self) -> None:
        """What passed for readings was noise, such as a count of retries at start-up."""
        self.skipped += self.rows - len(self._waiting)
        self.names = self.names if self._named else ()
        self.rows, self._shape, self._rising = 0, None, -_FLOAT32_MAX
        self.file.seek(0)
        self.file.truncate()
        self.settle()

    def _write(self, row: list[str]) -> None:
        csv.writer(self.file, lineterminator="\n").writerow(row)
        self.file.flush()


def record(
    port: str,
    label: str,
    output: Path,
    *,
    names: Sequence[str] = (),
    rows: int | None = None,
    seconds: float | None = None,
    baud: int = BAUD,
    progress: Callable[[Recording], None] = lambda _: None,
) -> Recording:
    """Record until a limit, Ctrl-C or an unplugged cable. Each row is written as it arrives."""
    if not label.strip() or not label.isprintable():
        raise PocketronError(f"{label!r} cannot name a class. Give --label a word, such as wave.")
    if list(names) != _column_names(tuple(names)):
        raise PocketronError("give --columns distinct names, none of them empty or 'label'.")
    with _new_file(output) as file:
        recording = Recording(file, label, names, rows)
        with attached(port, partial(open_serial, baud=baud)) as line, line:
            _listen(line, recording, seconds, progress, from_the_start=is_emulator(port))
    if not recording.rows:
        heard = f"only lines such as {recording.last_skipped[:60]!r}"
        raise PocketronError(
            f"{port} printed {heard if recording.skipped else 'nothing'}. Have the board print "
            f"each reading as a line of {len(names) or 'its'} numbers, at {baud} baud or --baud."
        )
    return recording


def _listen(
    line: serial.Serial,
    recording: Recording,
    seconds: float | None,
    progress: Callable[[Recording], None],
    from_the_start: bool,
) -> None:
    started, rest, torn = time.monotonic(), b"", not from_the_start
    try:
        while not recording.full and (seconds is None or time.monotonic() < started + seconds):
            data = line.read(max(1, line.in_waiting))
            # Unless the line was quiet at first, its first number may have lost some digits.
            torn = torn and bool(data or rest)
            *lines, rest = (rest + data).split(b"\n")
            for each in lines:
                if not recording.full:
                    text = each.decode(errors="replace").strip("\r")
                    (recording.skip if torn and text else recording.take)(text)
                torn = False
            if len(rest) > _LONGEST_LINE:
                rest, torn = rest[-1:], True
            progress(recording)
    except KeyboardInterrupt:
        pass
    except serial.SerialException:
        recording.unplugged = True
    except OSError as error:  # asking an unplugged port what waits, or else a full disk
        if error.errno not in (errno.EIO, errno.ENXIO, errno.ENODEV):
            raise
        recording.unplugged = True
    if rest.strip() and not recording.full:
        recording.skip(rest.decode(errors="replace"))
    recording.settle()


@contextmanager
def _new_file(path: Path) -> Iterator[TextIO]:
    """A file that did not exist, and that stays only if something is written to it."""
    if path.exists():
        takes = (path.with_name(f"{path.stem}_{take}{path.suffix}") for take in count(2))
        free = next(take for take in takes if not take.exists())
        raise PocketronError(f"{path} exists, and is kept. Record to another file: -o {free}")
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("x", encoding="utf-8", newline="")
    try:
        with file:
            yield file
    finally:
        if not path.stat().st_size:
            path.unlink()


def _rough(value: str) -> float:
    """Whether a comma marks a fraction or thousands is for the file's reader to say."""
    return float(value.replace(",", "."))


def _column_names(shape: Shape) -> list[str]:
    distinct = {name.lower() for name in shape} - {"", "label"}
    return list(shape) if len(distinct) == len(shape) else [f"x{j}" for j in range(len(shape))]
