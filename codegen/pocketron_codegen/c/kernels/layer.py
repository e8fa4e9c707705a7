"""A layer as the header sees it, and what every kernel for one has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from pocketron_codegen.program import LEVEL_MAX, Dense
from pocketron_codegen.rendering import block_width


@dataclass(frozen=True)
class Layer:
    """A `sparse` layer can expect many levels of zero. A learner's weights are not constant."""

    name: str
    dense: Dense
    sparse: bool
    constant: bool = True

    @cached_property
    def rows(self) -> range:
        """The outputs to sum. The first of two classes, and spare ones, have only a bias."""
        used = [k for k, row in enumerate(self.dense.weights) if any(row) or not self.constant]
        return range(used[0], used[-1] + 1) if used else range(1)

    @property
    def outputs(self) -> int:
        return len(self.rows)

    @property
    def inputs(self) -> int:
        return self.dense.inputs

    @cached_property
    def wide(self) -> bool:
        """Whether a weight takes 16 bits."""
        return not self.constant or self.dense.weight_bytes == 2

    @cached_property
    def reach(self) -> int:
        """The most that the weights can add to a sum, or take from it."""
        return LEVEL_MAX * max(sum(map(abs, row)) for row in self.dense.weights)


@dataclass(frozen=True)
class Kernel:
    """Sums a layer in *passes* over its inputs, each with several outputs' sums in registers.

    The table has a line for each `group` of inputs, which holds their weights for every output.
    """

    layer: Layer

    template: ClassVar[str]
    """In templates/c/passes. It writes the body of one pass, and may assume `layer.inputs`."""
    group: ClassVar[int] = 1
    linkage: ClassVar[str] = "static inline"

    @property
    def widest(self) -> int:
        """The most sums that the registers hold."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        """The outputs in each pass but the last."""
        return block_width(self.layer.outputs, self.widest)

    @property
    def passes(self) -> list[tuple[range, int]]:
        """Each width of pass, after the first outputs of the passes that have it."""
        outputs, width = self.layer.outputs, self.width
        whole = outputs - outputs % width
        runs = [(range(0, whole, width), width), (range(whole, outputs, width), outputs - whole)]
        return [(firsts, width) for firsts, width in runs if firsts]

    @property
    def groups(self) -> int:
        return -(-self.layer.inputs // self.group)

    @property
    def entry_bytes(self) -> int:
        return 2 if self.layer.wide else 1

    @property
    def entry_type(self) -> str:
        return f"int{8 * self.entry_bytes}_t"

    @property
    def stride(self) -> int:
        """The entries in a line of the table."""
        return self.offset(self.layer.outputs)

    @property
    def entries(self) -> int:
        """The table's length. Times `entry_bytes`, it is most of a large model's flash."""
        return self.groups * self.stride

    @property
    def lines(self) -> list[list[int]]:
        layer, size = self.layer, self.group
        rows = [layer.dense.weights[k] + (0,) * (-layer.inputs % size) for k in layer.rows]
        return [
            self.pack([row[j : j + size] for row in rows]) for j in range(0, len(rows[0]), size)
        ]

    def offset(self, outputs: int) -> int:
        """The entries of a line that so many outputs take."""
        return outputs * self.group

    def pack(self, weights: Sequence[Sequence[int]]) -> list[int]:
        """A line of the table, from each output's weights for one group."""
        return [weight for output in weights for weight in output]

    @property
    def index(self) -> str:
        """C for the entry that holds the weight of output `k` and input `j`."""
        if self.group == 1:
            return f"(j) * {self.stride} + (k)"
        return f"(j) / {self.group} * {self.stride} + (k) * {self.group} + (j) % {self.group}"

    @property
    def weight(self) -> str:
        """C for that weight, given the `entry`."""
        return "entry"


def pair(low: int, high: int) -> int:
    """Two weights in one word, so that one multiplication gives both products."""
    return low + (high << 16)
