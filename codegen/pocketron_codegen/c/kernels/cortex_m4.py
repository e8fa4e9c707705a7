"""The kernels for the Cortex-M4's DSP extension, whose SMLAD adds two products in a cycle."""

from collections.abc import Sequence
from functools import cached_property

from pocketron_codegen.c.kernels.layer import Kernel, Layer, signed

_FURTHEST_LOAD = 4095
_SUMS_AND_WEIGHTS = 9
"""Registers. Two more hold levels and two are pointers, which leaves one for a frame pointer."""


class Wide(Kernel):
    """16-bit weights, in the order 0, 2, 1, 3 in which SXTB16 unpacks a word of levels."""

    template = "cortex_m4"
    linkage = "MODEL_CROWDED(MODEL_INLINE)"
    repeats = True
    group = 4
    widest = 5
    entry_bytes = 2
    narrow = False

    @cached_property
    def width(self) -> int:
        """The one that takes the fewest cycles. A second width leaves less room to unroll."""

        def cycles(width: int) -> int:
            whole, rest = divmod(self.layer.outputs, width)
            return whole * self._cycles(width) + (rest and 30 + self._cycles(rest))

        return min(range(1, min(self.widest, self.layer.outputs) + 1), key=cycles)

    def count(self, width: int) -> int:
        """The passes of that width."""
        return next(len(firsts) for firsts, each in self.passes if each == width)

    def _cycles(self, width: int) -> int:
        """About what a pass takes, besides what each weight does."""
        return 15 + self.groups * (3 + len(self.batches(width)))

    @property
    def skips(self) -> bool:
        """Four zeros in a row are common only in large images."""
        return self.layer.sparse and self.layer.inputs > 100

    @property
    def line_bytes(self) -> int:
        return 2 * self.stride

    def unrolled(self, width: int) -> int:
        """The lines in each turn, within the cap of four times a plain loop's flash.

        A dense layer may always have four, since the plain loop then has a table of scales too.
        """
        code = sum(16 * each + 8 for _, each in self.passes)
        allowance = 12 * self.layer.inputs * self.layer.outputs // 5 - 100
        affordable = max(1 if self.layer.sparse else 4, allowance // code)
        most = min(affordable, 16 if self.narrow else 4, _FURTHEST_LOAD // self.line_bytes or 1)
        turns = -(-self.groups // most)
        return self.groups // turns

    def batches(self, width: int) -> list[list[int]]:
        """The words of a line in runs that are loaded together, which overlaps the loads."""
        words, spare = list(range(self.offset(width) // 2)), _SUMS_AND_WEIGHTS - width
        return [words[first : first + spare] for first in range(0, len(words), spare)]

    @property
    def index(self) -> str:
        return f"(j) / 4 * {self.stride} + (k) * 4 + (j) % 2 * 2 + (j) / 2 % 2"

    def pack(self, weights: Sequence[Sequence[int]]) -> list[int]:
        return [output[j] for output in weights for j in (0, 2, 1, 3)]


class Narrow(Wide):
    """Two 8-bit weights in each entry. The sums come out 256 times over.

    For a line's weights p, q, r and s, the entries are q - 256 p and 256 r - s.
    """

    widest = 7
    narrow = True
    weight = "(j % 2 ? (int8_t)entry : -((entry + 128) >> 8)) * (j & 2 ? -1 : 1)"

    @property
    def raised(self) -> int:
        """What the pass adds to each even level, so that none is negative."""
        return 0 if self.layer.sparse else 128

    @property
    def starts(self) -> Sequence[int]:
        """A sum may wrap on the way."""
        rows = zip(self.layer.dense.biases, self.layer.dense.weights, strict=True)
        return tuple(signed(256 * (bias - self.raised * sum(row[::2]))) for bias, row in rows)

    @property
    def index(self) -> str:
        return f"(j) / 4 * {self.stride} + (k) * 2 + (j) / 2 % 2"

    def offset(self, outputs: int) -> int:
        return 2 * outputs

    def pack(self, weights: Sequence[Sequence[int]]) -> list[int]:
        return [entry for p, q, r, s in weights for entry in (q - 256 * p, 256 * r - s)]


def choose(layer: Layer) -> Kernel:
    return Wide(layer) if layer.wide or layer.largest_sum >= 2**23 else Narrow(layer)
