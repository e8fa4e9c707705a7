"""A file's first lines as rows of cells, and what separates those."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pocketron.data.layout import SEPARATORS
from pocketron.data.names import composed

NUMBER = re.compile(r"[-+\u2212]?([.,]?\d[\d.,\s']*(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_comment(self) -> bool:
        # A spreadsheet's #DIV/0! or a colour is followed by readings.
        among_numbers = " " not in self.cells[0] and any(map(NUMBER.fullmatch, self.cells[1:]))
        return bool(re.match(r"#.|//", self.cells[0])) and not among_numbers

    def holds(self, names: Sequence[str]) -> bool:
        return set(map(composed, names)) <= set(map(composed, self.cells))

    def at(self, columns: Sequence[int]) -> list[str]:
        return [self.cells[column] if column < len(self.cells) else "" for column in columns]


def split_rows(lines: list[str], separator: str) -> list[Row]:
    """The rows that say something, without padding or trailing separators."""
    lines = [line.replace("\r", "") for line in lines]
    if separator == " ":
        lines = [line.replace("\t", " ") for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if any(cell.strip("-=*_") for cell in cells):
                rows.append(Row(line, reader.line_num, cells))
            line = reader.line_num + 1
    except csv.Error:  # An enormous cell. The rows above it must do.
        pass
    return rows


def usual_width(rows: list[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows if not row.is_comment)
    return max(counts, key=lambda width: (counts[width], width), default=len(rows[-1].cells))


def find_separator(lines: list[str], expected: Sequence[str]) -> str:
    """The first that splits most rows. Commas come late, since they may be decimal marks."""
    present = [each for each in SEPARATORS.values() if any(each in line for line in lines)]
    for separator in present:  # Text is full of punctuation, so a known header counts for more.
        for row in split_rows(lines[:1], separator) if expected and separator != " " else ():
            if len(row.cells) > 1 and row.holds(expected):
                return separator
    for separator in present:
        rows = split_rows(lines, separator)
        rows = [row for row in rows if not row.is_comment] or rows
        late = rows[max(0, min(len(rows) // 2, len(rows) - 3)) :]
        split = [row.cells for row in late if len(row.cells) > 1]
        if separator in "\t ":  # which may only be padding after the real separator
            split = [cells for cells in split if not cells[0].endswith((",", ";"))]
        if separator == " ":  # or the gaps between words
            split = [cells for cells in split if sum(not NUMBER.fullmatch(c) for c in cells) < 2]
            split = split if len({len(cells) for cells in split}) < 3 else []
        if 2 * len(split) > len(late):
            return separator
    return max(",;\t", key=lambda separator: sum(separator in line for line in lines))
