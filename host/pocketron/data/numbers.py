"""Cells of text as numbers, however a locale writes them."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pocketron.data.layout import DecimalMark
from pocketron.data.limits import check_values
from pocketron.data.names import quote
from pocketron.data.serial_logs import UNIT
from pocketron.data.table import Table
from pocketron_codegen.errors import PocketronError

_LEADING_GROUP = r"^[-+]?[1-9]\d{0,2}"
_EITHER_COMMA = _LEADING_GROUP + r",\d{3}$"
_EITHER_POINT = _LEADING_GROUP + r"\.\d{3}$"
_GROUPED_BY_COMMAS = _LEADING_GROUP + r"(,\d{3})+(\.\d*)?$"
_GROUPED_BY_POINTS = _LEADING_GROUP + r"(\.\d{3})+(,\d*)?$"
_GROUPED_BY_GAPS = _LEADING_GROUP + r"([ '\u2019]\d{3})+([.,]\d*)?$"
_DECIMAL_COMMA = r"^[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+([eE][-+]?\d+)?$"
_GROUP_MARKS = r"[ '\u2019]|[.,](\d{3}[.,])"
_WITH_UNIT = re.compile(rf"-?\d[\d.,]* ?({UNIT}|;.?)")
_ASCII = {"\u2212": "-", "\u00a0": " ", "\u202f": " "} | {
    chr(ord(plain) + 0xFEE0): plain
    for plain in "0123456789+-.,"  # their full-width forms
}


def read_numbers(
    table: Table, columns: Sequence[int], decimal: DecimalMark | None, advice: str = ""
) -> NDArray[np.float64]:
    """These columns as a matrix. `advice` is a remedy for a column that holds only text."""
    if not columns:
        return np.empty((len(table), 0))

    def where(cell: int) -> str:
        column, row = divmod(cell, len(table))
        return f"{table.locate(row)}, column {table.names[columns[column]]!r}"

    # One long series costs the same few calls however many columns there are.
    cells = pl.concat([table.columns[column] for column in columns], rechunk=False)
    numbers = _cast(cells)
    if numbers.has_nulls():
        cells = cells.str.strip_chars()
        numbers = _cast(cells)
    if decimal is None and table.separator == ";" and not numbers.has_nulls():
        _check_not_thousands(cells, len(table), where)
    if numbers.has_nulls() or decimal == "comma":
        numbers = _cast(_plain(cells, decimal, len(table), where))
    if numbers.has_nulls():
        numbers = numbers.fill_null(booleans(cells))
    if numbers.has_nulls():
        unread = numbers.is_null().to_numpy().reshape(len(columns), -1)
        row, column = divmod(int(unread.T.argmax()), len(columns))
        cell = column * len(table) + row
        if _WITH_UNIT.fullmatch(cells[cell]):
            fault, remedy = f"{quote(cells[cell])} has more than a number", "Correct it"
            advice = "Take off what follows the digits, or leave the column out."
        elif cells[cell]:
            fault, remedy = f"{quote(cells[cell])} is not a number", "Correct it"
        else:
            fault, remedy = "the value is missing", "Fill it in"
        if not (advice and unread[column].all()):
            advice = f"{remedy}, or remove the row."
        raise PocketronError(f"{where(cell)}: {fault}. {advice}")
    values = np.array(numbers.to_numpy().reshape(len(columns), -1).T, order="C")
    check_values(values, [table.names[column] for column in columns], table.locate)
    return values


def rough_numbers(cells: pl.Series) -> NDArray[np.float64] | None:
    """A column's numbers, good enough to tell what kind of column it is, or None if it is text."""
    numbers = _cast(cells)
    if numbers.has_nulls():
        cells = cells.str.strip_chars().str.replace(",", ".", literal=True)
        numbers = _cast(cells)
    if numbers.has_nulls() and cells.str.contains(r"\d").any():  # perhaps grouped, or typeset
        numbers = _cast(cells.str.replace_many(_ASCII).str.replace_all(_GROUP_MARKS, "$1"))
    values = numbers.drop_nulls().to_numpy()
    mostly = len(values) == len(cells) or 2 * len(values) >= (cells != "").sum()
    finite = values[np.isfinite(values)]
    return finite if mostly and len(finite) else None


def booleans(cells: pl.Series) -> pl.Series:
    """1 and 0 for a spreadsheet's TRUE and FALSE, and null for any other cell."""
    words = cells.str.strip_chars().str.to_lowercase()
    return words.replace_strict({"true": 1.0, "false": 0.0}, default=None)


def _cast(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.Float64, strict=False)


def _check_not_thousands(cells: pl.Series, rows: int, where: Callable[[int], str]) -> None:
    """Semicolons hint at a locale where a column of 980 and 1.250 holds whole numbers."""
    pointed = cells.str.contains(_EITHER_POINT).to_numpy().reshape(-1, rows)
    small = cells.str.contains(r"^[-+]?\d{1,3}$").to_numpy().reshape(-1, rows)
    mixed = (pointed | small).all(axis=1, keepdims=True) & small.any(axis=1, keepdims=True)
    _refuse(cells, pointed & mixed, where)


def _refuse(cells: pl.Series, doubtful: NDArray[np.bool_], where: Callable[[int], str]) -> None:
    if doubtful.any():
        cell = int(doubtful.argmax())
        raise PocketronError(
            f"{where(cell)}: {quote(cells[cell])} could be a fraction or thousands. "
            "Name the decimal mark with --decimal comma or --decimal point."
        )


def _plain(
    cells: pl.Series, decimal: DecimalMark | None, rows: int, where: Callable[[int], str]
) -> pl.Series:
    """The cells with a decimal point, a plain minus and no marks between thousands."""

    def without(marks: str, pattern: str) -> pl.Series:
        grouped = cells.str.contains(pattern)
        return cells.str.replace_all(marks, "").zip_with(grouped, cells) if grouped.any() else cells

    def like(pattern: str) -> NDArray[np.bool_]:
        return cells.str.contains(pattern).to_numpy()

    if like(r"[^\x00-\x7f]").any():
        # Not NFKC throughout, which would make 10² into 102.
        cells = cells.str.replace_many(_ASCII)
    cells = without(r"[ '\u2019]", _GROUPED_BY_GAPS)
    if decimal is None:
        either = like(_EITHER_COMMA)
        if (like(_DECIMAL_COMMA) & ~either).any():
            decimal = "comma"
            if not like(r"\.\d{3}[.,]").any():
                # Some loggers write decimal points in one column and commas in the next.
                doubtful = like(_EITHER_POINT).reshape(-1, rows)
                pointed = like(r"\.").reshape(-1, rows) & ~doubtful
                _refuse(cells, doubtful & ~pointed.any(axis=1, keepdims=True), where)
                return cells.str.replace(",", ".", literal=True)
        elif not (like(_GROUPED_BY_COMMAS) & ~either).any():
            _refuse(cells, either, where)
    if decimal == "comma":
        return without(r"\.", _GROUPED_BY_POINTS).str.replace(",", ".", literal=True)
    return without(",", _GROUPED_BY_COMMAS)
