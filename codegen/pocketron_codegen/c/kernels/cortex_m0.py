"""The kernels for the Cortex-M0, which computes only in its eight low registers."""

from collections.abc import Sequence
from dataclasses import dataclass

from pocketron_codegen.c.kernels.layer import Kernel, Layer, pair
from pocketron_codegen.rendering import block_width

_FURTHEST_BRANCH = 120
"""In instructions, with a few to spare for the loop itself."""


@dataclass(frozen=True)
class Registers:
    """A pass's `pairs` have a register for both outputs and a low one for the second alone.

    r0 walks the weights. r4 and r5 hold levels, r6 and r7 products. r9 may be the PIC base.
    lr marks the levels' end, unless a seventh sum needs it: the mark is then on the stack.
    """

    pairs: list[tuple[str, str]]
    singles: list[str]
    levels: str

    @property
    def low_levels(self) -> bool:
        return self.levels in ("r1", "r2", "r3")

    @property
    def high(self) -> list[str]:
        used = {self.levels, *self.singles, *(both for both, _ in self.pairs)}
        return [name for name in ("r8", "r10", "r11", "r12") if name in used]

    @property
    def crowded(self) -> bool:
        return "lr" in self.singles


class Wide(Kernel):
    """A word holds an output's 16-bit weights for two inputs."""

    template = "cortex_m0"
    can_activate = False
    group = 2
    widest = 7

    def paired(self, width: int) -> int:
        return 0

    def registers(self, width: int) -> Registers:
        pairs, singles = self.paired(width), width - 2 * self.paired(width)
        free = ["r1", "r3", "r2", "r12", "r8", "r10", "r11", "lr"]
        seconds = [free.pop(1 if left > 1 or pairs < 3 else 0) for left in range(pairs, 0, -1)]
        levels = free.pop(0)
        return Registers(list(zip(free, seconds, strict=False)), free[pairs:][:singles], levels)

    def unrolled(self, width: int) -> int:
        step = 7 * self.paired(width) + 7 * (width - 2 * self.paired(width)) + 11
        return min(4, _FURTHEST_BRANCH // step)

    @property
    def line_bytes(self) -> int:
        return 4 * self.layer.outputs


class Narrow(Wide):
    """A word holds two outputs' weights for one input. An odd last output's is as in `Wide`."""

    entry_bytes = 4

    def paired(self, width: int) -> int:
        return width // 2

    @property
    def width(self) -> int:
        return 2 * block_width(self.layer.outputs // 2 or 1, 3)

    @property
    def passes(self) -> list[tuple[range, int]]:
        """An odd last output joins the pass before it."""
        outputs, width = self.layer.outputs, self.width
        last = max(0, outputs - 2) // width * width
        if outputs - last == width:
            return super().passes
        runs = [(range(0, last, width), width), (range(last, last + 1), outputs - last)]
        return [(firsts, width) for firsts, width in runs if firsts]

    def offset(self, outputs: int) -> int:
        return outputs

    def pack(self, weights: Sequence[Sequence[int]]) -> list[int]:
        neighbours = zip(weights[::2], weights[1::2], strict=False)
        line = [pair(low[j], high[j]) for low, high in neighbours for j in (0, 1)]
        first, second = weights[-1]
        return line + [pair(first & 0xFFFF, second)] * (len(weights) % 2)

    @property
    def index(self) -> str:
        return f"(j) / 2 * {self.stride} + ({self._is_paired} ? (k) / 2 * 2 + (j) % 2 : (k))"

    @property
    def weight(self) -> str:
        high = f"({self._is_paired} ? entry + 0x8000 : entry) >> 16"
        return f"({self._is_paired} ? k : j) % 2 ? {high} : (int16_t)entry"

    @property
    def _is_paired(self) -> str:
        return f"k < {self.layer.outputs // 2 * 2}"


def choose(layer: Layer) -> Kernel:
    return Wide(layer) if layer.wide else Narrow(layer)
