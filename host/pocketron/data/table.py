"""One file as cells of text, each row with its true line number. Polars does the parsing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pocketron.data.heading import NO_SEPARATOR, Heading, find_heading, named_heading
from pocketron.data.layout import Layout
from pocketron.data.names import check_distinct, column_names, positional_names
from pocketron.data.serial_logs import Log, plain_rows
from pocketron.data.stray_quotes import check_tall_rows
from pocketron_codegen.errors import PocketronError

_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_NAMES_COMPARED = 20
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


@dataclass(frozen=True)
class Table:
    """`headings` are the names as written: "" for a blank one, None without a header.

    `widths` counts each row's cells. `rules` and `blanks` list the rows that have a separator row
    or a blank row above them, where `len(table)` stands for the end of the file.
    """

    path: Path
    separator: str
    names: tuple[str, ...]
    headings: tuple[str | None, ...]
    columns: tuple[pl.Series, ...]
    lines: NDArray[np.int64]
    widths: NDArray[np.int64]
    rules: NDArray[np.int64]
    blanks: NDArray[np.int64]
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def has_header(self) -> bool:
        return self.headings[0] is not None

    def locate(self, row: int) -> str:
        return f"{self.path}, line {self.lines[row]}"

    def strings(self, column: int) -> pl.Series:
        return self.columns[column].str.strip_chars()

    def check_widths(self, needed: int) -> None:
        """Refuse a short row, whose later cells may have slid into the wrong columns."""
        if (short := self.widths < needed).any():
            row = int(short.argmax())
            remedy = "Complete the row, or remove it."
            if short.mean() > 0.5:
                remedy = "Most rows are short, so check the header, or --ignore that column."
            raise PocketronError(
                f"{self.locate(row)} has {self.widths[row]} of {len(self.names)} cells: it ends "
                f"before column {self.names[self.widths[row]]!r}. {remedy}"
            )


def read_table(
    path: Path, text: str, layout: Layout, expected: Sequence[str], text_column: str | None
) -> Table:
    if _JSON.match(text) and layout.header is None:
        raise PocketronError(f"{path} is JSON, not a table. Give the data as CSV.")
    log = Log(text) if text_column else plain_rows(path, text, layout.separator_character)
    text, notes = log.text, list(log.notes)
    if log.names:
        heading = named_heading(path, text, log.names)
    else:
        heading = find_heading(path, text, layout, expected, text_column)
    separator = heading.separator
    records, lines = _records("".join(text.split("\n", heading.lines)[heading.lines :]), separator)
    lines += heading.lines
    if separator == " ":
        records, separator = records.str.extract_all(rf"{_QUOTED}|\S+").list.join("\t"), "\t"
    widths = _count_cells(records, separator)

    blank, rule, comment = _other_rows(records, widths, separator, heading)
    if text_column:  # A text may begin with anything.
        comment = np.zeros_like(comment)
    kept = ~(blank | rule | comment)
    if not kept.any():
        raise PocketronError(f"{path} has a header but no examples. Add a row for each.")
    rows_above = np.cumsum(kept)
    hollow = blank & (widths > 1) & (rows_above < rows_above[-1])
    for rows, what in ((comment, "comments"), (hollow, "rows of empty cells")):
        if rows.any():
            notes.append(f"{path}: skipped {what}, the first on line {lines[rows][0]}.")
    if rule.any():
        notes.append(
            "rows of dashes and repeated headers are not examples: each starts a recording."
        )
    records, lines, widths = records.filter(kept), lines[kept], widths[kept]
    columns = _parse(path, heading, records, separator, lines, widths)
    if '"' in text:
        notes += check_tall_rows(path, records, lines, separator, columns)

    headings = heading.names or (None,) * len(columns)
    # A spreadsheet's empty column has neither name nor values.
    used = [j for j, name in enumerate(headings) if name or _filled(columns[j]).any()]
    names = column_names(headings)
    table = Table(
        path,
        heading.separator,
        tuple(names[j] for j in used) if heading.names else positional_names(len(used)),
        tuple(headings[j] for j in used),
        tuple(columns[j] for j in used),
        lines,
        np.searchsorted(used, widths),
        np.flatnonzero(np.bincount(rows_above[rule])),
        np.flatnonzero(np.bincount(rows_above[blank])),
        (*heading.notes, *notes),
    )
    check_distinct(table.names, f"{path}, line {heading.lines}")
    if separator != NO_SEPARATOR:
        _check_no_total(table)
    return table


def _records(body: str, separator: str) -> tuple[pl.Series, NDArray[np.int64]]:
    """The rows as written, which are lines unless quotes hold a newline, and where each begins."""
    body = body.removesuffix("\n")
    if '"' not in body:
        records = pl.Series([body]).str.split("\n")[0]
        return records.str.strip_suffix("\r"), np.arange(1, len(records) + 1)
    whole = pl.Series([_regular_quotes(body, separator) + "\n"])
    records = whole.str.extract_all(r'(?:"[^"]*"|[^"\n])*\n')[0]
    heights = records.str.count_matches("\n", literal=True).to_numpy().astype(np.int64)
    return records.str.strip_suffix("\n").str.strip_suffix("\r"), np.cumsum(heights) - heights + 1


def _regular_quotes(body: str, separator: str) -> str:
    """Mend the quoting of typed files, which Polars refuses: `1, "a"` and `a 5" disk`."""
    mark = _escape(separator)
    cell = rf'(?:{_QUOTED}|[^"{mark}\n]*)'
    if pl.Series([body]).str.contains(rf"^{cell}(?:(?:{mark}|\r?\n){cell})*\r?$")[0]:
        return body
    return re.sub(
        rf'(?<![^{mark}\n])(?: *({_QUOTED}) *?|[^"{mark}\n]*"[^{mark}\n]*?)(?={mark}|\r?\n|\r?\Z)',
        lambda found: found[1] or '"' + found[0].replace('"', '""') + '"',
        body,
    )


def _count_cells(records: pl.Series, separator: str) -> NDArray[np.int64]:
    unquoted = records.str.replace_all(_QUOTED, "")
    return unquoted.str.count_matches(separator, literal=True).to_numpy().astype(np.int64) + 1


def _other_rows(
    records: pl.Series, widths: NDArray[np.int64], separator: str, heading: Heading
) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows are blank, which are rules between recordings, and which are comments."""

    def like(pattern: str) -> NDArray[np.bool_]:
        return records.str.contains(pattern).to_numpy()

    # Alone on its line, "" is how a missing value is written.
    edge = r"\s" + _escape(separator) + '"' * (heading.width > 1)
    blank = like(rf"^[{edge}]*$")
    # In a single column, a dash or the column's name may be a missing value or a text.
    rule = like(rf"^[-=*_{edge}]*$") & ~blank & (heading.width > 1)
    # A board prints its header again each time it restarts.
    if heading.names and heading.width > 1:
        names = f"[{edge}]+".join(map(_escape, heading.names[:_NAMES_COMPARED]))
        end = "$" if heading.width <= _NAMES_COMPARED else ""
        rule |= like(rf"^[{edge}]*{names}[{edge}]*{end}")
    # A full row may well begin with #: a colour, a hashtag.
    comment = like(r"^\s*(#|//)") & (widths != heading.width)
    return blank, rule, comment


def _parse(
    path: Path,
    heading: Heading,
    records: pl.Series,
    separator: str,
    lines: NDArray[np.int64],
    widths: NDArray[np.int64],
) -> list[pl.Series]:
    width = heading.width
    if (widths > width).any():  # Trailing separators are harmless, but more cells are not.
        trimmed = records.str.replace(rf'(?:{_escape(separator)}\s*(?:"")?)+$', "")
        counts = _count_cells(trimmed, separator)
        if (long := counts > width).any():
            row = int(long.argmax())
            raise PocketronError(
                f"{path}, line {lines[row]} has {counts[row]} cells where "
                f"{'the header has' if heading.names else 'most rows have'} {width}. Put quotes "
                f"around a cell that holds {separator!r}, or check --separator and --header."
            )
    # Polars takes the width from the first row, so it gets one that is sure to be whole.
    names = separator.join(f'"{column}"' for column in range(width))
    frame = pl.read_csv(
        f"{names}\n{records.str.join(chr(10))[0]}\n".encode(),
        separator=separator,
        infer_schema=False,
        empty_string_is_null=False,
        truncate_ragged_lines=True,
    )
    return frame.get_columns()


def _check_no_total(table: Table) -> None:
    first = table.strings(0)
    if len(table) > 2 and _TOTAL.fullmatch(first[-1] or "") and (first == first[-1]).sum() == 1:
        raise PocketronError(
            f"{table.locate(len(table) - 1)}: {first[-1]!r} looks like a summary of the rows "
            "above, not an example. Remove the row."
        )


def _filled(column: pl.Series) -> pl.Series:
    return column.str.strip_chars() != ""


def _escape(text: str) -> str:
    """For both Python's and Polars' regular expressions, in or out of a character class."""
    return "".join(f"\\x{ord(c):02x}" if c.isascii() and not c.isalnum() else c for c in text)
