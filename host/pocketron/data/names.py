"""Comparing and listing the names of columns and classes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pocketron_codegen.errors import PocketronError

_LISTED = 8
_LONGEST = 40


def fold(name: str) -> str:
    """What is left of a name when letter case, spacing and Unicode form do not count."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def composed(name: str) -> str:
    """An accent as a keyboard types it. macOS writes one apart from its letter, in file names."""
    return unicodedata.normalize("NFC", name)


def positional_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{index}" for index in range(count))


def column_names(headings: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(composed(name or f"column {number}") for number, name in enumerate(headings, 1))


def quote(text: str) -> str:
    return repr(text if len(text) <= _LONGEST else text[:_LONGEST] + "...")


def listing(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(map(quote, names[:_LISTED])) + more


def match(wanted: Sequence[str], present: Sequence[str]) -> list[int | None]:
    """Where each wanted name is, spelled alike or else as the only one that folds alike."""
    wanted = list(map(composed, wanted))
    exact = {composed(name): index for index, name in enumerate(present)}
    folded = defaultdict(list)
    # A name that is wanted as it stands cannot also stand in for another: `t` is not `T`.
    for name in exact.keys() - set(wanted):
        folded[fold(name)].append(exact[name])

    def find(name: str) -> int | None:
        alike = [exact[name]] if name in exact else folded[fold(name)]
        return alike[0] if len(alike) == 1 else None

    return [find(name) for name in wanted]


def find_columns(wanted: Sequence[str], present: Sequence[str], where: str) -> list[int]:
    found = match(wanted, present)
    if missing := [name for name, index in zip(wanted, found, strict=True) if index is None]:
        raise PocketronError(
            f"{where} has no column {listing(missing)}. Its columns are {listing(present)}. "
            "Check the spelling, or add what is missing."
        )
    return [index for index in found if index is not None]


def check_distinct(names: Iterable[str], where: str) -> None:
    if repeated := [name for name, count in Counter(map(composed, names)).items() if count > 1]:
        raise PocketronError(
            f"{where}: more than one column is called {listing(repeated)}. Rename all but one."
        )
