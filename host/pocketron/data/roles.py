"""Telling the columns that keep the books (ids, row numbers, time) from those that measure.

Losing a real feature is as bad as learning from an id. So a name alone decides only where it has
no other meaning, and values alone only where there are too many to be chance.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pocketron.data.names import find_columns, listing, match, positional_names
from pocketron_codegen.errors import PocketronError

_LABEL = re.compile(r"(class |target |true )?(labels?|class|classes|target)( name| id)?")
_RECORDING = re.compile(r"(recording|take|trial|session)( id| no| nr| number| index| name)?")
_ID = re.compile(
    r"(.+ )?(id|uuid|guid)|id .+|unnamed \d+|serial (no|number)|file ?(name)?"
    r"|(row|line|record|sample|frame|packet|sequence) (no|nr|num|number|index)"
    r"|(subject|participant|user|patient|batch)(id| no| nr| number)?"
)
_TIME_UNIT = r"(s|secs?|seconds|ms|msec|millis|milliseconds|us|µs|micros|microseconds|ns|nanos)"
_TIME = re.compile(
    r"(.+ )?(time ?stamp|date ?time)( .+)?|date|millis|micros|uptime|seconds elapsed"
    rf"|((unix|epoch|utc|local|system|log|logging|sample) )?(time|zeit)( in)?( {_TIME_UNIT}| utc)?"
)
_PERHAPS_TIME = re.compile(
    rf"(t|ts|epoch|ticks?|clock|elapsed|elapsed time|time elapsed)( {_TIME_UNIT})?|{_TIME_UNIT}"
    r"|temps|tiempo|tijd|tid|czas"
)
_MENTIONS_TIME = re.compile(rf"time|counter|[(\[]{_TIME_UNIT}[)\]]", re.IGNORECASE)
_PERHAPS_INDEX = re.compile(r"index|idx|row|line|record")
_PERHAPS_COUNTER = re.compile(r"n|i|no|nr|num|number|sample|frame|step|seq|sequence|counter")
_DATE_OR_CLOCK = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d|\d\d?:\d\d"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d\d|[A-Za-z]{3,9} \d\d?, \d{4}"
)

_BEYOND_CHANCE = 20
"""Rows that must rise in step before that says more than "the table is sorted"."""


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(_words(name)))


def is_recording_name(name: str) -> bool:
    return bool(_RECORDING.fullmatch(_words(name)))


def may_be_time(name: str | None, first: bool) -> bool:
    if name is None:
        return first
    return bool(_TIME.fullmatch(_words(name)) or _PERHAPS_TIME.fullmatch(_words(name)))


def role_of_text(name: str, samples: Sequence[str]) -> str | None:
    """What a column of text is, if it is plainly bookkeeping."""
    words = _words(name)
    if _TIME.fullmatch(words) or all(_DATE_OR_CLOCK.match(sample) for sample in samples):
        return "time"
    if _RECORDING.fullmatch(words):
        return "the recording"
    return "an id" if _ID.fullmatch(words) else None


def role_of_numbers(name: str | None, values: NDArray[np.float64], first: bool) -> str | None:
    """What a column of numbers is, if it is plainly bookkeeping. `name` is None if it has none."""
    words = _words(name or "")
    if _TIME.fullmatch(words):
        return "time"
    # Fractions make `Id` a current.
    whole = bool((values == np.floor(values)).all())
    if whole and _RECORDING.fullmatch(words):
        return "the recording"
    if whole and _ID.fullmatch(words):
        return "an id"
    if whole and _is_row_number(name, values, first):
        return "a row number"
    return "time" if _is_clock(name, values, first) else None


def find_inputs(
    wanted: Sequence[str], present: Sequence[str], label: str | None, where: str
) -> tuple[list[int], list[str]]:
    """Where a model's inputs are among named columns, and a note if that is by position.

    A model trained on an array knows no names. It takes the columns in order if, the label apart,
    there are just enough of them.
    """
    if tuple(wanted) != positional_names(len(wanted)) or set(match(wanted, present)) - {None}:
        return find_columns(wanted, present, where), []
    [labelled] = match([label], present) if label else [None]
    columns = [j for j, name in enumerate(present) if j != labelled and not is_label_name(name)]
    names = listing(present[j] for j in columns)
    if len(columns) != len(wanted):
        raise PocketronError(
            f"the model knows no names and takes {len(wanted)} inputs in order, and {where} has "
            f"{len(columns)}: {names}. Give just the inputs and the label, or name the inputs "
            f"{listing(wanted)}."
        )
    return columns, [f"the model knows no names, so it takes these columns in order: {names}."]


def left_out_note(name: str, role: str) -> str:
    return f"column {name!r} is {role}, so it is not a feature."


def _words(name: str) -> str:
    """`PassengerId` gives "passenger id", and `Time (s)` gives "time"."""
    name = re.sub(r"[(\[（].*", "", name)  # noqa: RUF001
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def _is_row_number(name: str | None, values: NDArray[np.float64], first: bool) -> bool:
    words, many = _words(name or ""), len(values) >= _BEYOND_CHANCE
    if first and name in ("", "#"):  # as pandas and spreadsheets head their index
        return True
    if _PERHAPS_INDEX.fullmatch(words):  # or a finger of a glove, or a robot's line sensor
        distinct = len(np.unique(values)) == len(values)
        return _numbers_the_rows(values) or _ticks(values) or (many and first and distinct)
    if _PERHAPS_COUNTER.fullmatch(words):
        return _numbers_the_rows(values) or (many and _ticks(values))
    return many and (first or bool((np.diff(values) == 1).all())) and _numbers_the_rows(values)


def _is_clock(name: str | None, values: NDArray[np.float64], first: bool) -> bool:
    many = len(values) >= _BEYOND_CHANCE
    if name is None:
        return first and many and _ticks(values)
    if not _PERHAPS_TIME.fullmatch(_words(name)):
        return many and bool(_MENTIONS_TIME.search(name)) and _ticks(values)
    # A phone's clock is unsteady, but a rising T is more likely a sorted temperature.
    rises = many and not re.match(r"T(?![a-z]{2})", name) and (np.diff(values) > 0).mean() >= 0.9
    return bool(rises) or ((many or values[0] == 0) and _ticks(values))


def _numbers_the_rows(values: NDArray[np.float64]) -> bool:
    """Whether these are 0, 1, 2... or 1, 2, 3..., perhaps shuffled."""
    ordered = np.sort(values)
    return len(values) > 2 and ordered[0] in (0, 1) and bool((np.diff(ordered) == 1).all())


def _ticks(values: NDArray[np.float64]) -> bool:
    """Whether values rise at a steady pace, as a clock does, bar a few jumps and restarts."""
    steps = np.diff(values)
    if len(steps) < 2:
        return False
    usual = np.median(steps)
    return bool(usual > 0 and (np.abs(steps - usual) <= usual / 2).mean() >= 0.9)
