"""Telling a cell of several lines from rows caught between two stray quotes."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pocketron.data.heading import NO_SEPARATOR
from pocketron_codegen.errors import PocketronError

_CLOSED_QUOTES = re.compile(r'"[^"]*"')
_DIGITS = re.compile(r"[-+]?\d[\d.,]*")


def check_tall_rows(
    path: Path,
    records: pl.Series,
    lines: NDArray[np.int64],
    separator: str,
    columns: Sequence[pl.Series],
) -> list[str]:
    """Refuse a record whose lines each look like a row, and note any other of several lines.

    `columns` hold the records' cells.
    """

    @cache
    def fits(column: int) -> Callable[[str], bool]:
        cells = columns[column].str.strip_chars()
        # Classes repeat. Readings, ids and times do not, but they are alike in all but digits.
        form = _form if 2 * cells.n_unique() > len(cells) else str
        known = set(map(form, cells.unique()))
        return lambda cell: form(cell) in known

    tall = records.str.contains("\n", literal=True).arg_true().to_list()
    for row in tall:
        parts = records[row].split("\n")
        spanning = next(j for j, column in enumerate(columns) if "\n" in column[row])
        if separator == NO_SEPARATOR:
            remedy = "If they are one text, say --separator comma."
        elif _are_rows(parts, separator, len(columns), spanning, fits):
            remedy = "If they are one cell, join them."
        else:
            continue
        raise PocketronError(
            f"{path}, line {lines[row]} opens a quote that closes on line "
            f"{lines[row] + len(parts) - 1}, and each of those lines looks like a row. "
            f"Remove the stray quote. {remedy}"
        )
    return [
        f"{path}: lines between quotes are one cell, the first from line {lines[row]}."
        for row in tall[:1]
    ]


def _are_rows(
    lines: list[str],
    separator: str,
    width: int,
    spanning: int,
    fits: Callable[[int], Callable[[str], bool]],
) -> bool:
    """Whether the cells on either side of column `spanning` suit their columns, in every line."""
    rows = []
    for line in filter(str.strip, lines):
        cells = _CLOSED_QUOTES.sub(lambda found: found[0].replace(separator, ""), line)
        rows.append([cell.strip('" \r') for cell in cells.split(separator)])
        if len(rows[-1]) < width:
            return False
    if separator == "\t":  # Prose has commas, but no tabs.
        return width > 1
    # The spanning cell may hold separators, so the later columns count from the end.
    beside = {
        j: [row[j if j < spanning else j - width] for row in rows]
        for j in range(width)
        if j != spanning
    }
    return any(
        all(cell and (fits(j)(cell) or cells.count(cell) > 1) for cell in set(cells))
        for j, cells in beside.items()
    )


def _form(cell: str) -> str:
    return _DIGITS.sub("0", cell)
