"""The lines that a board prints, and a saved log as plain rows. Every line keeps its number."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pocketron.data.names import check_distinct, listing, quote
from pocketron_codegen.errors import PocketronError

UNIT = r"%|[°*][CF]?|[a-zA-Zµ]{1,3}(?:/s\^?2?)?(?![\w:=])"
"""What may follow a reading's digits."""

Shape = tuple[str, ...]
"""Each number's name in a line, with its unit, as in `U (mV)`, or an empty string."""

_SAMPLE = 20_000
_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_CLOCK = r"(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d(?:[.:]\d{3,6})?"
_MARKED_STAMP = re.compile(rf"^(?:{_CLOCK} -?>|\[{_CLOCK}\]) ?", re.MULTILINE)
_BARE_STAMP = re.compile(rf"^{_CLOCK}[ \t]", re.MULTILINE)
# A bare time is a column like any other, unless what follows it is separated in another way.
# It may also go on to a time zone, or stand beside one number with a decimal comma.
_STAMPED_ROW = re.compile(
    rf"{_CLOCK}(?: (?![-+][01]\d[03]0\b){_NUMBER}[,;\t]"
    rf"|\t(?!-?\d+(\.\d\d\d)*,\d+\s*$){_NUMBER}[,;][^\t]*$"
    r"|[ \t](?:[(\[][-+.\d]|[(\[]?[^\W\d][\w ]*[:=]))"
)
_STAMPED_PAIR = re.compile(rf"{_CLOCK} -?\d+(\.\d\d\d)*,\d+\s*")
_BRACKETED_ROW = re.compile(r""" *[(\[] *(?:[-+.\d'"]|\w+ ?[:=])[^][()]*[)\]],? *\r?$""")
_BRACKETS = re.compile(r"^ *[(\[](.*)[)\]],? *\r?$", re.MULTILINE)
_PYTHON_STRING = re.compile(r"""(?<![^\s,;])'([^'"\n]*)'(?= *(?:[,;\t]|$))""", re.MULTILINE)
_NAMED_NUMBER = re.compile(rf"\b[^\W\d]\w* ?[:=]\s*{_NUMBER}")
# Only after a name may a number have a unit. Without one, `1,,3` lacks a value.
_CELL = re.compile(
    rf"(?:([^\W\d][\w ]*?) ?[:=]\s*)?({_NUMBER})"
    rf"(?(1)(?: ?({UNIT}))?(?:[,;|\s]+|$)|(?:\s*[,;|]\s*|\s+|$))"
)


@dataclass(frozen=True)
class Log:
    """`names` are those that stood beside the numbers of each line, if any did."""

    text: str
    names: Shape | None = None
    notes: tuple[str, ...] = ()


def plain_rows(path: Path, text: str, separator: str | None) -> Log:
    """Take off a monitor's time, and the brackets of `(1, 2)` or the names of `x:1,y:2`."""
    notes = []
    marked = _MARKED_STAMP.search(text, 0, _SAMPLE)
    if marked or _has_bare_stamps(path, text, separator):
        text = (_MARKED_STAMP if marked else _BARE_STAMP).sub("", text)
        notes.append("the serial monitor's time, at the start of each line, is not a feature.")
    if _most_are(_BRACKETED_ROW, text):
        text = _PYTHON_STRING.sub(r'"\1"', _BRACKETS.sub(r"\1", text))
    shapes = [_cells(line)[0] for line in _late_lines(text)]
    named = Counter(shape for shape in shapes if shape and all(shape))
    if 2 * named.total() <= len(shapes):
        return Log(text, None, tuple(notes))
    [(names, _)] = named.most_common(1)
    return Log(_without_names(path, text, names), names, tuple(notes))


def read_line(line: str) -> tuple[Shape, list[str]]:
    """A line's shape, and its numbers as written. Noise has none."""
    text = _BARE_STAMP.sub("", _MARKED_STAMP.sub("", line.strip()))
    return _cells(_BRACKETS.sub(r"\1", text.strip()))


def without_units(shape: Shape) -> Shape:
    return tuple(name.partition(" (")[0] for name in shape)


def _has_bare_stamps(path: Path, text: str, separator: str | None) -> bool:
    if not _most_are(_STAMPED_ROW, text):
        return False
    with_commas = [line for line in text[:_SAMPLE].split("\n")[:60] if "," in line]
    if not with_commas or not all(map(_STAMPED_PAIR.fullmatch, with_commas)):
        return True
    if separator is None:
        raise PocketronError(
            f"{path}: {quote(with_commas[0].strip())} could hold one number with a decimal comma "
            "(say --separator space), or two numbers (say --separator comma)."
        )
    return separator != " "


def _without_names(path: Path, text: str, names: Shape) -> str:
    """Lines of this shape as CSV. One with as many readings is no title, so it must be alike."""
    lines = text.split("\n")
    first = next(n for n, line in enumerate(lines, 1) if _cells(line)[0] == names)
    check_distinct(names, f"{path}, line {first}")
    for index, line in enumerate(lines):
        shape, values = _cells(line)
        if shape == names:
            lines[index] = ",".join(f'"{value}"' if "," in value else value for value in values)
        elif len(_NAMED_NUMBER.findall(line)) == len(names) and not line.startswith(("#", "//")):
            found = listing(shape) if shape and all(shape) else quote(line.strip())
            raise PocketronError(
                f"{path}, line {index + 1} has {found} where line {first} has {listing(names)}. "
                "Give every line the same names and units, and each class a file of its own."
            )
    return "\n".join(lines)


def _late_lines(text: str) -> list[str]:
    """Some lines from below a board's start-up messages."""
    lines = list(filter(str.strip, text[:_SAMPLE].split("\n")))[:60]
    return lines[len(lines) // 2 :]


def _most_are(pattern: re.Pattern[str], text: str) -> bool:
    lines = _late_lines(text)
    return 2 * sum(bool(pattern.match(line)) for line in lines) > len(lines)


def _cells(line: str) -> tuple[Shape, list[str]]:
    written = line = line.strip()
    if ";" in line.rstrip(";"):  # then a comma between digits is part of a number
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)
    names, values, end = [], [], 0
    while end < len(line):
        if not (cell := _CELL.match(line, end)):
            return (), []
        names.append(f"{cell[1]} ({cell[3]})" if cell[3] else cell[1] or "")
        values.append(written[cell.start(2) : cell.end(2)])
        end = cell.end()
    return tuple(names), values
