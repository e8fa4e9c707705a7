"""Working out from a file's first lines where its table begins, and what its columns are called."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from pocketron.data.first_rows import NUMBER, Row, find_separator, split_rows, usual_width
from pocketron.data.layout import Layout
from pocketron.data.limits import MAX_COLUMNS
from pocketron.data.names import column_names, listing, match, positional_names, quote
from pocketron.data.roles import is_label_name
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import MAX_FEATURES

NO_SEPARATOR = "\0"
"""For a file whose lines are each one cell. No text file holds this character."""

_ROWS = 120
_TITLES = 6
_CHARACTERS = 2**20
_GAP = re.compile(r"|-|\?|#?n/?a|null|none", re.IGNORECASE)
# Any short word may be a column's name, so only these make a row of units.
_KNOWN_UNIT = re.compile(
    r"|-|[(\[].*[)\]]|.*[/%°²].*|units?|deg ?[cf]?|dps|rad|rpm|ppm|lux|bar|db|min|[cfk]"
    r"|[munµckh]?(s|g|m|v|a|w|t|pa|hz)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    """`names` is None without a header. The examples begin after `lines` lines."""

    separator: str
    names: tuple[str, ...] | None
    width: int
    lines: int
    notes: tuple[str, ...]


def find_heading(
    path: Path, text: str, layout: Layout, expected: Sequence[str], text_column: str | None
) -> Heading:
    """`expected` are names that mark a row as the header, even if they look like numbers."""
    lines = list(
        islice(io.StringIO(text[:_CHARACTERS], newline="\n"), _ROWS + (layout.header or 0))
    )
    if len(lines) > 1 and not lines[-1].endswith("\n") and len(text) > _CHARACTERS:
        lines.pop()
    if not text_column:
        return _table_heading(path, text, lines, layout, expected, texts=False)
    if not layout.separator and (lone := _lone_text(path, lines, layout, text_column)):
        return lone
    heading = _table_heading(path, text, lines, layout, expected, texts=True)
    names = column_names(heading.names) if heading.names else positional_names(heading.width)
    if match([text_column], names) == [None]:
        raise PocketronError(
            f"{path} has no column {text_column!r}. Its columns are {listing(names)}. Check the "
            "spelling, or say --header 0 if each whole line is a text."
        )
    return heading


def named_heading(path: Path, text: str, names: tuple[str, ...]) -> Heading:
    """The heading of comma-separated rows whose `names` have no line of their own."""
    found = find_heading(path, text, Layout(",", header=0), (), None)
    return replace(found, names=names, width=len(names))


def _table_heading(
    path: Path, text: str, lines: list[str], layout: Layout, expected: Sequence[str], texts: bool
) -> Heading:
    table_lines = lines[layout.header - 1 :] if layout.header else lines
    separator = layout.separator_character or find_separator(table_lines, expected)
    rows = split_rows(lines, separator)
    if not rows and len(text) > csv.field_size_limit() and text.strip():
        raise PocketronError(f"{path} does not begin like a table. Check the file and --separator.")
    if not rows:
        raise PocketronError(f"{path} is empty. Give a file with a row for each example.")
    if max(len(row.cells) for row in rows) > MAX_COLUMNS:
        raise PocketronError(
            f"{path} has more than {MAX_COLUMNS:,} columns, and a model takes at most "
            f"{MAX_FEATURES:,} features. Put each example on a line of its own, or use fewer."
        )
    # Titles come first, so the later rows show best what an example looks like.
    late = rows[len(rows) // 2 :][-15:]
    width = usual_width(late)
    typical = [row for row in late if len(row.cells) == width]
    numeric = [
        column
        for column in range(width)
        if 2 * sum(bool(NUMBER.fullmatch(row.cells[column])) for row in typical) >= len(typical)
    ]
    if layout.header is None:
        header = _find_header(path, rows, width, numeric, expected)
    else:
        header = next((row for row in rows if row.line == layout.header), None)
        if layout.header and not header:
            raise PocketronError(f"{path}, line {layout.header} names no columns. Check --header.")
    if header is None:
        examples = (
            row
            for row in rows
            if _may_be_example(row, width, numeric) or (texts and row.is_comment)
        )
        start = next(examples, rows[0])
        if layout.header is None and start.line == 2 and separator == ",":
            _check_not_decimal_commas(path, lines)
        return Heading(separator, None, width, start.line - 1, _title_note(path, rows, start))

    names = [re.sub(r"^(#|//)\s+", "", header.cells[0]), *header.cells[1:]]
    end, notes = header.last_line, _title_note(path, rows, header)
    for below in (row for row in rows if row.line > header.last_line):
        # Once the user has picked one of several rows of words, the others are not examples.
        picked = layout.header and len(numeric) > 1  # One word may be a faulty reading.
        if not (_is_units(below, numeric) or (picked and _is_wordy(below, numeric))):
            break
        skipped = f"{path}, line {below.line}: skipped {quote(' '.join(below.cells))}, as units."
        end, notes = below.last_line, (*notes, skipped)
        if not layout.header:
            break
    return Heading(separator, tuple(names), len(names), end, notes)


def _lone_text(path: Path, lines: list[str], layout: Layout, name: str) -> Heading | None:
    """The heading of a file that has nothing but the text column, whose commas are punctuation."""
    written = {number: line for number, line in enumerate(lines, 1) if line.strip()}
    if not written:
        return None
    if layout.header == 0:
        # A model that was trained without a header may be given that table again.
        marks = "\t,;|" if re.fullmatch(r"x\d+", name) else "\t"
        split = max(sum(mark in line for line in written.values()) for mark in marks)
        if 2 * split > len(written):
            return None
        return Heading(NO_SEPARATOR, (name,), 1, 0, ("each whole line is taken as a text.",))
    for number in [layout.header] if layout.header else list(written)[:_TITLES]:
        cells = [cell.strip().strip('"') for cell in re.split("[\t,;|]", written.get(number, ""))]
        if match([name], cells) != [None]:
            rows = split_rows(lines[:number], NO_SEPARATOR)
            notes = _title_note(path, rows, rows[-1])
            return Heading(NO_SEPARATOR, (cells[0],), 1, number, notes) if not cells[1:] else None
    return None


def _find_header(
    path: Path, rows: list[Row], width: int, numeric: list[int], expected: Sequence[str]
) -> Row | None:
    if expected and (row := next((r for r in rows if r.holds(expected)), None)):
        return row
    if not numeric:
        return next((r for r in rows if len(r.cells) >= width and not r.is_comment), rows[0])
    first = next((r for r in rows if _numbers_in(r, numeric) == len(numeric)), rows[-1])
    above = [row for row in rows if row.line < first.line]
    # Columns may be called by numbers, such as wavelengths.
    for row in (*reversed(above), first):
        if len(row.cells) >= width and _names_the_label(row, rows):
            return row
    wordy = [
        row
        for row in above
        if _is_wordy(row, numeric)
        and (row.filled > 1 or len(row.cells) == width)
        and not (row.is_comment and len(row.cells) != width)
    ]
    if not wordy:
        counting = [str(column) for column in range(width)]
        if width > 2 and not expected and first.cells in (counting, ["", *counting[:-1]]):
            raise _unsure(path, first, "could be an example or the columns' numbers")
        return None
    header = wordy[-1]
    if len(wordy) > 1 and (upper := wordy[-2]).last_line + 1 == header.line:
        if _is_units(header, numeric) and upper.filled >= header.filled:
            return upper
        if (
            len(upper.cells) == len(header.cells)
            and upper.filled >= header.filled
            and upper.cells != header.cells
            and not upper.is_comment
        ):
            raise _unsure(path, header, f"has no numbers, so it or line {upper.line} is the header")
    return header


def _names_the_label(row: Row, rows: list[Row]) -> bool:
    """Whether a cell is a label column's name, and not a class called "target"."""
    unlike = [other for other in rows if other.cells != row.cells]
    return any(
        is_label_name(cell) and all(other.at([column]) != [cell] for other in unlike)
        for column, cell in enumerate(row.cells)
    )


def _numbers_in(row: Row, columns: list[int]) -> int:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in row.at(columns))


def _is_wordy(row: Row, numeric: list[int]) -> bool:
    return not _numbers_in(row, numeric) and not all(map(_GAP.fullmatch, row.at(numeric)))


def _is_units(row: Row, numeric: list[int]) -> bool:
    cells = row.at(numeric)
    return all(map(_KNOWN_UNIT.fullmatch, cells)) and not all(map(_GAP.fullmatch, cells))


def _may_be_example(row: Row, width: int, numeric: list[int]) -> bool:
    """Damaged examples count, so that they are reported rather than skipped as a title."""
    return not row.is_comment and (len(row.cells) == width or bool(NUMBER.fullmatch(row.cells[0])))


def _check_not_decimal_commas(path: Path, lines: list[str]) -> None:
    pairs = all(re.fullmatch(r"-?\d+,\d+|", line.strip()) for line in lines[1:])
    if pairs and re.fullmatch(r"[^#/,][^,]*", lines[0].strip()):
        raise PocketronError(
            f"{path} could be one column with decimal commas (say --separator semicolon), "
            "or a title above two columns (say --header 0)."
        )


def _title_note(path: Path, rows: list[Row], start: Row) -> tuple[str, ...]:
    if start is rows[0]:
        return ()
    title = quote(" ".join(rows[0].cells))
    return (f"{path}: the table begins on line {start.line}; skipped {title} above it.",)


def _unsure(path: Path, row: Row, doubt: str) -> PocketronError:
    return PocketronError(
        f"{path}, line {row.line} {doubt}. Give the header's line with --header N, "
        "or --header 0 if there is none."
    )
