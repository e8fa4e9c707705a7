"""The room that a user gives a model."""

import re
from dataclasses import dataclass
from decimal import Decimal

from pocketron_codegen.errors import PocketronError

_SIZE = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?) ?(?:([km])(?:i?b)?|b)?", re.ASCII | re.IGNORECASE)
_UNITS = {"": 1, "k": 2**10, "m": 2**20}


@dataclass(frozen=True)
class Size:
    """In bytes. `ram` takes in the stack."""

    flash: int
    ram: int


@dataclass(frozen=True)
class Budget:
    """None sets no limit."""

    flash: int | None
    ram: int | None
    core: str

    def holds(self, size: Size) -> bool:
        pairs = (size.flash, self.flash), (size.ram, self.ram)
        return all(limit is None or need <= limit for need, limit in pairs)


def byte_count(name: str, size: int | str | None) -> int | None:
    """The bytes in a size such as 256, "16k" or "1.5 MB". A k is 1,024."""
    if size is None:
        return None
    found = _SIZE.fullmatch(str(size).strip())
    count = found and Decimal(found[1]) * _UNITS[(found[2] or "").lower()]
    if not count or count < 1:
        raise PocketronError(f"{name} is {size!r}, and must be a number of bytes, like 256 or 16k.")
    return int(count)
