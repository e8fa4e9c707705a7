"""Examples from files and folders. docs/data-files.md gives the rules."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pocketron.data.columns import Survey, check_no_numbered_class, find_column, model_columns
from pocketron.data.examples import Examples, Labels
from pocketron.data.labels import label_notes, make_labels, rough_classes
from pocketron.data.layout import AUTOMATIC, Layout
from pocketron.data.limits import check_shape
from pocketron.data.names import find_columns, listing, match
from pocketron.data.numbers import read_numbers
from pocketron.data.path_classes import path_classes
from pocketron.data.recordings import number_recordings
from pocketron.data.roles import is_label_name, left_out_note
from pocketron.data.sources import find_files, read_texts
from pocketron.data.table import Table, read_table
from pocketron_codegen.errors import PocketronError

_NOTES = 12


@dataclass(frozen=True)
class _Part:
    """A file, and the columns to take from it."""

    table: Table
    features: list[int]
    label: int | None
    text: int | None
    marks: int | None = None
    """A label column that is read only for where it changes."""


def read_examples(
    paths: Sequence[Path],
    *,
    label: str | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    group: str | None = None,
    text: str | None = None,
    need_labels: bool = True,
    layout: Layout = AUTOMATIC,
) -> Examples:
    """Examples to train on. Without `need_labels`, data that has no classes is read too."""
    layout.check_label(label)
    tables, notes = _read_tables(paths, layout, (), text)
    notes = _few(notes)
    ignored, kept = _present(ignore, tables), _present(keep, tables)
    for table in tables:
        needed = (j for j, name in enumerate(table.names, 1) if name not in ignored)
        table.check_widths(max(needed, default=0))
    survey = Survey(max(tables, key=len))
    lead = survey.table

    def spelled(name: str | None) -> str | None:
        return None if name is None else lead.names[find_column(lead, name)]

    label, group, text = spelled(label), spelled(group), spelled(text)
    if label is None and not layout.class_from:
        taken = {*ignored, *kept, *filter(None, (group, text))}
        label = _find_label(survey, tables, taken, has_features=bool(text or kept))
        if label is not None and not is_label_name(label):
            notes.append(f"the class is taken from column {label!r}. --label chooses another.")
    by_path = label is None and (len(tables) > 1 or layout.class_from is not None)
    if label is None and not by_path:
        advice = (
            f"{lead.path}: no column is plainly the class. Name one of {listing(lead.names)} with "
            "--label, or give a file or a folder for each class."
        )
        if need_labels:
            raise PocketronError(advice)
        notes.append(advice)

    names: list[str] = []
    spoken_for = {label, group, text, *ignored}
    if text is None:
        names = [name for name in lead.names if name not in spoken_for]
        left_out = [name for name in names if name in survey.roles and name not in kept]
        notes += [f"{left_out_note(n, survey.roles[n])} --keep makes it one." for n in left_out]
        names = [name for name in names if name not in left_out]
        if not names:
            raise PocketronError(
                f"{lead.path}: none of {listing(lead.names)} is left as a feature. Add a column "
                "of readings, or check --keep, --ignore and --separator."
            )
        for table in tables:
            _check_no_strangers(table, lead, ignored)
    parts = [
        _Part(
            table,
            find_columns(names, table.names, str(table.path)),
            None if label is None else find_column(table, label),
            None if text is None else find_column(table, text),
        )
        for table in tables
    ]
    advice = "Leave the column out with --ignore, or name it with --label or --text."
    examples = _assemble(parts, names, layout, notes, by_path, (), advice)
    if examples.labels:
        examples = replace(examples, notes=(*examples.notes, *label_notes(examples.labels)))
    return examples if group is None else replace(examples, groups=_groups(tables, group))


def read_inputs(
    paths: Sequence[Path],
    names: Sequence[str],
    *,
    label: str | None,
    need_labels: bool,
    classes: Sequence[str] = (),
    text: str | None = None,
    windowed: bool = False,
    layout: Layout = AUTOMATIC,
) -> Examples:
    """Examples for a model with inputs `names`, trained with the label column `label`.

    Its `classes` settle whether a file's name or its folder's is the class. If it is `windowed`, a
    change in the label column ends a recording even where labels are not needed.
    """
    names = names if text is None else ()
    tables, notes = _read_tables(paths, layout, names, text)
    parts = []
    for table in tables:
        features, found, on_columns = model_columns(table, names, label)
        notes += on_columns
        last = len(table.names) - 1
        table.check_widths(last if found == last and not need_labels else last + 1)
        marks = found if windowed and not need_labels else None
        found = found if need_labels and not layout.class_from else None
        texts = None if text is None else find_column(table, text)
        parts.append(_Part(table, features, found, texts, marks))
    unlabelled = [part.table for part in parts if part.label is None]
    by_path = need_labels and len(unlabelled) == len(parts)
    if need_labels and unlabelled and not layout.class_from and (label or not by_path):
        raise PocketronError(
            f"{unlabelled[0].path} has no column {label or 'label'!r} with the true classes. "
            "Add it, or take them from names with --class-from file or --class-from folder."
        )
    examples = _assemble(parts, names, layout, _few(notes), by_path, classes)
    if (
        by_path
        and classes
        and examples.labels
        and set(match(examples.labels.names, classes)) == {None}
    ):
        raise PocketronError(
            f"{tables[0].path} has no label column, and neither its name nor its folder's is one "
            f"of the model's classes: {listing(classes)}. Add a 'label' column, or rename it."
        )
    return examples


def _find_label(
    survey: Survey, tables: list[Table], taken: set[str], has_features: bool
) -> str | None:
    """The label column, or an error if the files' names could be the classes just as well."""
    label = survey.label(taken)
    free = [name for name in survey.table.names if name not in taken and name not in survey.roles]
    if len(tables) > 1:
        # A lone column of readings cannot be the class, for that would leave no feature.
        if label is None and (has_features or len(free) > 1):
            check_no_numbered_class(free, tables)
        if label in survey.wordy and not is_label_name(label):
            check_no_numbered_class([label], tables)  # TRUE and FALSE may be a switch's
    return label


def _read_tables(
    paths: Sequence[Path], layout: Layout, names: Sequence[str], text: str | None
) -> tuple[list[Table], list[str]]:
    files, notes = find_files(paths)
    contents = zip(files, read_texts(files), strict=True)
    expected = [text] if text else names
    tables = [read_table(file, content, layout, expected, text) for file, content in contents]
    alike = defaultdict(list)  # A logger writes the same title into every file.
    for table in tables:
        for note in table.notes:
            alike[note.removeprefix(str(table.path))].append(note)
    for first, *others in map(dict.fromkeys, alike.values()):
        notes.append(first + f" Likewise in {len(others):,} more." * bool(others))
    return tables, notes


def _few(notes: list[str]) -> list[str]:
    """A folder of a thousand files must not give a thousand notes."""
    notes = list(dict.fromkeys(notes))
    return notes if len(notes) <= _NOTES else [*notes[:_NOTES], "more such notes are not shown."]


def _present(wanted: Sequence[str], tables: Sequence[Table]) -> set[str]:
    """Every file's spelling of these columns, each of which some file must have."""
    spellings = set()
    for name in wanted:
        found = {t.names[j] for t in tables for j in match([name], t.names) if j is not None}
        spellings |= found or {tables[0].names[find_column(tables[0], name)]}
    return spellings


def _check_no_strangers(table: Table, lead: Table, ignored: set[str]) -> None:
    """Refuse a column that only some files have, rather than lose it unnoticed."""
    found = match(table.names, lead.names)
    extra = [n for n, j in zip(table.names, found, strict=True) if j is None and n not in ignored]
    if extra and (extra := [name for name in extra if name not in Survey(table).roles]):
        raise PocketronError(
            f"{table.path} has column {listing(extra)}, and {lead.path} has not. Give all files "
            "the same columns, leave it out with --ignore, or name only the files that are data."
        )


def _assemble(
    parts: list[_Part],
    names: Sequence[str],
    layout: Layout,
    notes: list[str],
    by_path: bool,
    classes: Sequence[str],
    advice: str = "",
) -> Examples:
    tables = [part.table for part in parts]
    check_shape(sum(map(len, tables)), len(names), str(tables[0].path))
    locate = _locator(tables)
    values = np.concatenate(
        [read_numbers(p.table, p.features, layout.decimal, advice) for p in parts]
    )
    labels = None
    if by_path:
        spellings, source = path_classes([t.path for t in tables], layout.class_from, classes)
        each_file = make_labels(spellings, lambda file: str(tables[file].path), None, "text")
        labels = replace(each_file, indices=each_file.indices.repeat(list(map(len, tables))))
        notes = [*notes, f"the classes are taken from {source} names: {listing(labels.names)}."]
    elif (column := parts[0].label) is not None:
        spellings = list(chain.from_iterable(_spellings(p.table, p.label) for p in parts))
        labels = make_labels(spellings, locate, tables[0].names[column])
    texts = [part.table.columns[part.text] for part in parts if part.text is not None]
    return Examples(
        tuple(names),
        values,
        labels,
        notes=tuple(notes),
        locate=locate,
        recordings=_recordings(parts, labels),
        texts=tuple(pl.concat(texts)) if texts else None,
        text_column="" if parts[0].text is None else tables[0].names[parts[0].text],
    )


def _recordings(parts: list[_Part], labels: Labels | None) -> NDArray[np.int64] | None:
    tables, features = [part.table for part in parts], [part.features for part in parts]
    if all(part.marks is None for part in parts):
        return number_recordings(tables, features, labels.indices if labels else None)
    classes = np.concatenate([rough_classes(_spellings(p.table, p.marks)) for p in parts])
    return number_recordings(tables, features, classes, split_classes=True)


def _spellings(table: Table, column: int | None) -> list[str]:
    if column is None:
        return [""] * len(table)
    # A spreadsheet with decimal commas writes class 1 as "1,0".
    return table.columns[column].str.replace(r"^\s*(-?\d+),00?\s*$", "$1").to_list()


def _groups(tables: list[Table], name: str) -> NDArray[np.int64]:
    cells = pl.concat([table.strings(find_column(table, name)) for table in tables])
    if (empty := (cells == "").arg_true()).len():
        raise PocketronError(
            f"{_locator(tables)(empty[0])}, column {name!r}: the group is missing. "
            "Fill it in, or remove the row."
        )
    cells = cells.str.replace(r"^(-?\d+)[.,]0+$", "$1")
    in_order = pl.Enum(cells.unique(maintain_order=True))
    return cells.cast(in_order).to_physical().to_numpy().astype(np.int64)


def _locator(tables: list[Table]) -> Callable[[int], str]:
    # Not the tables themselves, whose cells would then live as long as the examples.
    paths = [table.path for table in tables]
    lines = np.concatenate([table.lines for table in tables])
    ends = np.cumsum([len(table) for table in tables])
    return lambda row: f"{paths[np.searchsorted(ends, row, side='right')]}, line {lines[row]}"
