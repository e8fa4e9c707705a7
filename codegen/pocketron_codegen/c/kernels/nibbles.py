"""The kernel for 4-bit weights. It is there to save flash, and is portable C on every core."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pocketron_codegen.c.kernels.layer import TwoAnEntry

_OFFSET = 8
"""Added to each weight, so that a shift or a mask alone takes it out of its byte."""


@dataclass(frozen=True)
class Nibbles(TwoAnEntry):
    """Two outputs' weights in a byte, the first in its low half. A pass reads `pairs` bytes."""

    pairs: int

    template = "nibbles"
    linkage = "MODEL_APART"
    can_activate = False
    entry_type = "uint8_t"
    weight_offset = _OFFSET

    @property
    def width(self) -> int:
        return min(self.layer.outputs, 2 * self.pairs)

    def pack(self, weights: Sequence[Sequence[int]]) -> list[int]:
        raised = [weight + _OFFSET for (weight,) in weights]
        return [
            low | high << 4 for low, high in zip_longest(raised[::2], raised[1::2], fillvalue=0)
        ]

    @property
    def weight(self) -> str:
        return f"((k % 2 ? entry >> 4 : entry) & 15) - {_OFFSET}"
