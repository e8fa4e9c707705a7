"""Deciding which of a table's columns is the label, and which are features."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from pocketron.data.names import find_columns, fold, listing, match
from pocketron.data.numbers import booleans, rough_numbers
from pocketron.data.roles import find_inputs, is_label_name, role_of_numbers, role_of_text
from pocketron.data.table import Table
from pocketron_codegen.errors import PocketronError

_PERHAPS_LABEL = {"activity", "gesture", "category", "outcome", "species", "diagnosis", "fault"}
_FEW = 20


class Survey:
    """What each column of a table looks like."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.roles: dict[str, str] = {}
        self.wordy: list[str] = []
        for index, (name, heading) in enumerate(zip(table.names, table.headings, strict=True)):
            numbers = rough_numbers(table.columns[index])
            if numbers is None:
                samples = [cell for cell in table.strings(index)[:_FEW] if cell]
                role = role_of_text(heading or "", samples or [""])
                if samples and not role:
                    self.wordy.append(name)
            else:
                role = role_of_numbers(heading, numbers, first=index == 0)
            if role:
                self.roles[name] = role

    def label(self, taken: Collection[str]) -> str | None:
        """The label column, None if there seems to be none, or an error if it is unclear."""
        free = [name for name in self.table.names if name not in taken]
        named = [name for name in free if is_label_name(name)]
        candidates = named or self._likely_labels([name for name in free if name not in self.roles])
        if len(candidates) > 1:
            raise PocketronError(
                f"{self.table.path}: the class could be in any of {listing(candidates)}. "
                "Say which with --label."
            )
        return candidates[0] if candidates else None

    def _likely_labels(self, free: list[str]) -> list[str]:
        # Beside an x or a z, y is an axis.
        hints = _PERHAPS_LABEL | ({"y"} if {"x", "z"}.isdisjoint(map(fold, free)) else set())
        hinted = [name for name in free if fold(name) in hints and self.has_few_values(name)]
        wordy = [name for name in free if name in self.wordy and self.has_few_values(name)]
        # Words may be a feature, such as a sex, with the class numbered in the last column.
        last = free[-1:] if wordy and not hinted and _is_numbered(free[-1], [self.table]) else []
        return list(dict.fromkeys(hinted + wordy + last))

    def has_few_values(self, name: str) -> bool:
        cells = self.table.strings(self.table.names.index(name))
        numbers = rough_numbers(cells)
        if numbers is None:
            return cells.n_unique() <= max(_FEW, len(cells) // 2)
        return cells.n_unique() <= _FEW and not (numbers % 1).any()


def check_no_numbered_class(names: Sequence[str], tables: Sequence[Table]) -> None:
    """Refuse to take the class from the files' names if one of these columns may hold it."""
    # Among many columns, such as pixels, a class would be at one end.
    for name in reversed(names) if len(names) <= _FEW else (names[-1], names[0]):
        if _is_numbered(name, tables):
            raise PocketronError(
                f"{tables[0].path}: the class could be in column {name!r} or in the files' names. "
                "Say which with --label, or with --class-from file or --class-from folder."
            )


def _is_numbered(name: str, tables: Sequence[Table]) -> bool:
    """Whether a column counts from 0 or 1, or holds -1 and 1 or truths, twice each on average."""
    columns = []
    for table in tables:
        [column] = match([name], table.names)
        if column is None or table.columns[column].head(1000).n_unique() > 2 * _FEW:
            return False
        columns.append(table.columns[column])
    cells = pl.concat(columns)
    truths = booleans(cells)
    numbers = rough_numbers(cells) if truths.has_nulls() else truths.to_numpy()
    seen = [] if numbers is None else np.unique(numbers).tolist()
    counting = seen in (list(range(len(seen))), list(range(1, len(seen) + 1)), [-1, 1])
    return counting and 1 < len(seen) <= min(_FEW, len(cells) // 2)


def find_column(table: Table, name: str) -> int:
    return find_columns([name], table.names, str(table.path))[0]


def model_columns(
    table: Table, names: Sequence[str], label: str | None
) -> tuple[list[int], int | None, list[str]]:
    """Where a model's inputs are in a table, where its label is, if anywhere, and any notes."""
    if names and not table.has_header:
        inputs, found = _columns_by_position(table, names, label)
        spare = [str(j + 1) for j in sorted(set(range(len(table.names))) - set(inputs))]
        note = f"{table.path} has no header. Its inputs are all but column {', '.join(spare)}."
        return inputs, found, [note] if spare else []
    inputs, notes = find_inputs(names, table.names, label, str(table.path)) if names else ([], [])
    others = sorted(set(range(len(table.names))) - set(inputs))
    [found] = match([label or ""], [table.names[j] for j in others])
    if found is not None:
        return inputs, others[found], notes
    named = [j for j in others if is_label_name(table.names[j])]
    return inputs, named[0] if len(named) == 1 else None, notes


def _columns_by_position(
    table: Table, names: Sequence[str], label: str | None
) -> tuple[list[int], int | None]:
    everything = list(range(len(table.names)))
    if len(everything) == len(names):
        return everything, None
    if label in table.names and set(names) <= set(table.names):  # as the training file was
        return [table.names.index(name) for name in names], table.names.index(label or "")
    if label is None and names[-1] == table.names[-1] and set(names) <= set(table.names):
        return [table.names.index(name) for name in names], None  # with its first column left out
    survey = Survey(table)
    rest = [j for j in everything if table.names[j] not in survey.roles]
    if len(rest) == len(names):
        return rest, None
    if len(rest) == len(names) + 1:
        ends = [table.names[j] for j in (rest[-1], rest[0])]
        if likely := survey.wordy or [name for name in ends if survey.has_few_values(name)]:
            extra = table.names.index(likely[0])
            return [j for j in rest if j != extra], extra
    raise PocketronError(
        f"{table.path} has no header and {len(everything)} columns, and the model takes "
        f"{len(names)}: {listing(names)}. Add a header that names the columns."
    )
