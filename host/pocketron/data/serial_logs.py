"""The lines that a board prints, and a saved log as plain rows. Every line keeps its number."""

import re
from collections import Counter
from dataclasses import dataclass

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
_BRACKETED = re.compile(r"^[(\[]( *(?:[-+.\d]|\w+ ?[:=])[^][()\n]*)[)\]],?\r?$", re.MULTILINE)
_UNIT = r" ?(?:%|[°*][CF]?|(?:[a-zA-Zµ]{1,3})(?:/s\^?2?)?(?![\w:=]))"
# Only after a name may a number have a unit. Without one, `1,,3` lacks a value.
_CELL = re.compile(
    rf"(?:([^\W\d][\w ]*?) ?[:=]\s*)?({_NUMBER})"
    rf"(?(1)(?:{_UNIT})?(?:[,;|\s]+|$)|(?:\s*[,;|]\s*|\s+|$))"
)


@dataclass(frozen=True)
class Log:
    """`names` are those that stood beside the numbers of each line, if any did."""

    text: str
    names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()


def plain_rows(text: str) -> Log:
    """Take off a monitor's time, and the brackets of `(1, 2)` or the names of `x:1,y:2`."""
    notes = []
    marked = _MARKED_STAMP.search(text, 0, _SAMPLE)
    if marked or _most_are(_STAMPED_ROW, text):
        text = (_MARKED_STAMP if marked else _BARE_STAMP).sub("", text)
        notes.append("the serial monitor's time, at the start of each line, is not a feature.")
    if _most_are(_BRACKETED, text):
        text = _BRACKETED.sub(r"\1", text)
    lines = _late_lines(text)
    for names, count in Counter(_cells(line)[0] for line in lines).most_common(1):
        if names and all(names) and 2 * count > len(lines):
            rows = ((line, *_cells(line)) for line in text.split("\n"))
            text = "\n".join(",".join(row) if found == names else line for line, found, row in rows)
            return Log(text, names, tuple(notes))
    return Log(text, None, tuple(notes))


def read_line(line: str) -> tuple[tuple[str, ...], list[str]]:
    """The name of each number in a line, or an empty string, and the numbers. Noise has none."""
    text = _BARE_STAMP.sub("", _MARKED_STAMP.sub("", line.strip()))
    return _cells(_BRACKETED.sub(r"\1", text.strip()))


def _late_lines(text: str) -> list[str]:
    """Some lines from below a board's start-up messages."""
    lines = list(filter(str.strip, text[:_SAMPLE].split("\n")))[:60]
    return lines[len(lines) // 2 :]


def _most_are(pattern: re.Pattern[str], text: str) -> bool:
    lines = _late_lines(text)
    return 2 * sum(bool(pattern.match(line)) for line in lines) > len(lines)


def _cells(line: str) -> tuple[tuple[str, ...], list[str]]:
    line = line.strip()
    if ";" in line.rstrip(";"):  # then a comma between digits is a decimal mark
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)
    names, values, end = [], [], 0
    while end < len(line):
        if not (cell := _CELL.match(line, end)):
            return (), []
        names.append(cell[1] or "")
        values.append(cell[2])
        end = cell.end()
    return tuple(names), values
