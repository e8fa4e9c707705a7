"""Naming and ordering classes."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from pocketron.data.examples import ClassType, Examples, Labels
from pocketron.data.names import composed, fold, listing, match
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import MAX_CLASSES

_NUMBER = re.compile(r"[-+]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d\d?)?", re.ASCII)
_ZERO_PADDED = re.compile(r"0\d+")
_MISSING = {"", "nan", "n/a", "#n/a", "<na>"}
_PERHAPS_MISSING = {"na", "null", "?", "-"}


def make_labels(
    spellings: Sequence[str],
    locate: Callable[[int], str],
    column: str | None = None,
    class_type: ClassType | None = None,
) -> Labels:
    """Labels from each example's class as it was written.

    Without a `class_type`, the spellings decide it. Classes known to be "text" keep their spelling
    where there is only one, so that Python gets back the strings that it gave.
    """
    variants = defaultdict(list)
    for spelling in dict.fromkeys(spellings):
        if spelling.strip().lower() in _MISSING:
            where = locate(spellings.index(spelling)) + (f", column {column!r}" if column else "")
            raise PocketronError(f"{where}: the class is missing. Fill it in, or remove the row.")
        variants[_look(spelling)].append(spelling)
        if len(variants) > MAX_CLASSES:
            raise PocketronError(
                f"{locate(spellings.index(spelling))}: {f'column {column!r}' if column else 'this'}"
                f" makes more than {MAX_CLASSES} classes, which is the limit. If these are "
                "measurements, choose another label (--label), or sort them into a few bands."
            )
    classes = {
        written[0] if class_type == "text" and len(written) == 1 else _plain(written[0]): written
        for written in variants.values()
    }
    names = sort_classes(list(classes))
    index = {spelling: k for k, name in enumerate(names) for spelling in classes[name]}
    indices = np.fromiter(map(index.__getitem__, spellings), np.int64, len(spellings))
    return Labels(names, indices, class_type or _class_type(names), column)


def checked_labels(examples: Examples) -> Labels:
    """The examples' labels, if there is something to learn from them."""
    labels = examples.labels
    if labels is None:
        raise PocketronError("training needs the class of each example, and none was given.")
    if len(labels.names) < 2:
        where = f", column {labels.column!r}" if labels.column else ""
        raise PocketronError(
            f"{examples.locate(0)} onwards{where}: there is only one class, {labels.names[0]!r}. "
            "Add examples of a second class, or check which column is the label."
        )
    return labels


def rough_classes(spellings: Sequence[str]) -> NDArray[np.int64]:
    """A number for each row's class, whatever is written. A gap continues the class above it."""
    numbers: dict[str, int] = {}
    index = {
        each: -1
        if each.strip().lower() in _MISSING
        else numbers.setdefault(_look(each), len(numbers))
        for each in dict.fromkeys(spellings)
    }
    classes = np.fromiter(map(index.__getitem__, spellings), np.int64, len(spellings))
    above = np.maximum.accumulate(np.where(classes < 0, 0, np.arange(len(classes))))
    return np.maximum(classes[above], 0)


def sort_classes(names: Sequence[str]) -> tuple[str, ...]:
    """By number if all are numbers, else by code point."""
    if all(_NUMBER.fullmatch(name.strip()) for name in names):
        return tuple(sorted(names, key=lambda name: (Decimal(name), name)))
    return tuple(sorted(names))


def indices_in(labels: Labels, names: Sequence[str]) -> NDArray[np.int64]:
    """Each example's class as an index into `names`, a model's classes."""
    found = match([_plain(name) for name in labels.names], [_plain(name) for name in names])
    if unknown := [name for name, k in zip(labels.names, found, strict=True) if k is None]:
        source = f" (in column {labels.column!r})" if labels.column else ""
        raise PocketronError(
            f"the model has no class {listing(unknown)}{source}. Its classes are {listing(names)}. "
            "Correct or remove those examples, or train again with them."
        )
    return np.array(found, dtype=np.int64)[labels.indices]


def label_notes(labels: Labels) -> list[str]:
    """Point out classes that may be slips of the hand. They may be meant, as `a` and `A` can be."""
    alike = defaultdict(list)
    for name in labels.names:
        alike[fold(name).rstrip(".")].append(name)
    notes = [
        f"{listing(names)} are separate classes. If they are one, spell them alike."
        for names in alike.values()
        if len(names) > 1
    ]
    numbers = sum(bool(_NUMBER.fullmatch(name)) for name in labels.names)
    return notes + [
        f"{name!r} is taken as a class. If it is a slip or stands for a gap, correct those rows."
        for name in labels.names
        if name.lower() in _PERHAPS_MISSING
        or (numbers == len(labels.names) - 1 > 1 and not _NUMBER.fullmatch(name))
    ]


def _plain(spelling: str) -> str:
    """One spelling for each number, except codes such as 007."""
    name = composed(spelling.strip())
    if not _NUMBER.fullmatch(name) or _ZERO_PADDED.fullmatch(name):
        return name
    number = Decimal(name)
    return str(int(number)) if number == int(number) else repr(float(number))


def _look(spelling: str) -> str:
    """The same for spellings that nobody could tell apart on a screen."""
    return _plain(spelling).replace("\u00a0", " ")


def _class_type(names: Sequence[str]) -> ClassType:
    if all(re.fullmatch(r"0|-?[1-9][0-9]*", name) for name in names):
        return "integer"
    if all(_NUMBER.fullmatch(name) and not _ZERO_PADDED.fullmatch(name) for name in names):
        return "float"
    return "text"
