"""The kernel for RV32, which has no SIMD but many registers."""

from collections.abc import Sequence
from itertools import zip_longest

from pocketron_codegen.c.kernels.layer import Kernel, Layer, TwoAnEntry, pair
from pocketron_codegen.c.kernels.portable import Portable
from pocketron_codegen.program import LEVEL_MAX
from pocketron_codegen.rendering import block_width

_MOST_OUTPUTS = 510
"""With more, two lines of the table are too long for an instruction's offset."""


class Roomy(Portable):
    """The portable kernel, for a core where the sums do not spill."""

    widest = 10

    @property
    def raised(self) -> int:
        """It cancels the input stage's base."""
        return 0 if self.layer.sparse else LEVEL_MAX

    def unrolled(self, width: int) -> int:
        long = self.together(width) == 2 and self.layer.inputs >= 32
        return 8 if long else super().unrolled(width)


class Paired(TwoAnEntry):
    """Two outputs in each multiplication."""

    template = "rv32"
    entry_bytes = 4
    weight = "k % 2 ? (entry + 0x8000) >> 16 : (int16_t)entry"

    @property
    def width(self) -> int:
        return 2 * block_width(self.stride, 8)

    def pack(self, weights: Sequence[Sequence[int]]) -> list[int]:
        line = super().pack(weights)
        return [pair(*both) for both in zip_longest(line[::2], line[1::2], fillvalue=0)]


def choose(layer: Layer) -> Kernel:
    """Pairs cannot skip a zero, and a few outputs are faster summed as their levels are made."""
    paired = (
        not layer.wide
        and not layer.sparse
        and 10 <= layer.outputs <= _MOST_OUTPUTS
        and layer.inputs > 1
    )
    return Paired(layer) if paired else Roomy(layer)
