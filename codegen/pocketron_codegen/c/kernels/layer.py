"""A layer as the header sees it, and what every kernel for one has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from pocketron_codegen.program import LEVEL_MAX, Dense, Hidden
from pocketron_codegen.rendering import block_width


@dataclass(frozen=True)
class Layer:
    """A `sparse` layer has many levels of zero, and none below. A learner's is not `constant`.

    A `tiny` one has so few weights that they are best as constants in straight code.
    """

    name: str
    dense: Dense
    sparse: bool
    constant: bool = True
    tiny: bool = False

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
    def largest_sum(self) -> int:
        """The magnitude that no sum of `rows` can pass."""
        weights, biases = self.dense.weights, self.dense.biases
        return max(LEVEL_MAX * sum(map(abs, weights[k])) + abs(biases[k]) for k in self.rows)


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
    repeats: ClassVar[bool] = False
    """Whether one call makes all the passes of its width."""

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

    def unrolled(self, width: int) -> int:
        """The lines of the table in each turn of a pass's loop."""
        return 1

    @property
    def sum_bytes(self) -> int:
        return 4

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
    def starts(self) -> Sequence[int]:
        """What a pass starts each sum from."""
        return self.layer.dense.biases

    @property
    def can_activate(self) -> bool:
        return True

    @property
    def activates(self) -> bool:
        """Whether a pass stores the next layer's levels, and not sums."""
        return self.can_activate and isinstance(self.layer.dense, Hidden)

    def activated(self, total: str) -> str:
        """C for the level that a hidden layer makes of a sum."""
        dense = self.layer.dense
        assert isinstance(dense, Hidden)
        shift = f", {dense.shift}" * (dense.activation == "relu")
        return f"model_{dense.activation}({total}{shift})"

    def stored(self, total: str) -> str:
        """C for what a pass stores of a sum."""
        return self.activated(total) if self.activates else total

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


class TwoAnEntry(Kernel):
    """Each entry holds one input's weights for two neighbouring outputs."""

    def offset(self, outputs: int) -> int:
        return -(-outputs // 2)

    @property
    def index(self) -> str:
        return f"(j) * {self.stride} + (k) / 2"


def signed(word: int) -> int:
    """The int32 with the same lowest 32 bits."""
    return (word + 2**31) % 2**32 - 2**31


def pair(low: int, high: int) -> int:
    """Two weights in one word, so that one multiplication gives both products."""
    return low + (high << 16)
