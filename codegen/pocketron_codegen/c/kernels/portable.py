"""The kernels for any C compiler."""

from pocketron_codegen.c.kernels.layer import Kernel

FEW_SUMS = 3
"""The sums that every core can keep in registers."""


class Portable(Kernel):
    """Input by input, with several sums at once."""

    template = "portable"

    @property
    def raised(self) -> int:
        """What a fused pass adds to each level, and takes back from the biases."""
        return 0

    @property
    def widest(self) -> int:
        """Spilled sums cost less than making a level again, or than testing it for zero again."""
        return 10 if self.layer.sparse or self.layer.outputs <= 10 else FEW_SUMS

    @property
    def can_activate(self) -> bool:
        return self.width <= FEW_SUMS

    def skips(self, width: int) -> bool:
        """Whether testing a level for zero costs less than the products that it saves."""
        return self.layer.sparse and width > 2

    def together(self, width: int) -> int:
        """The inputs whose products are added to a sum at once."""
        return 1 if self.skips(width) or width > FEW_SUMS else min(2, self.layer.inputs)

    def unrolled(self, width: int) -> int:
        """The inputs in each turn of the loop."""
        together = self.together(width)
        if self.layer.tiny and width == self.layer.outputs:
            return self.layer.inputs
        return 4 if together == 2 and width < self.layer.outputs else together


class Smallest(Portable):
    """Two nested loops."""

    widest = 1

    def together(self, width: int) -> int:
        return 1

    def unrolled(self, width: int) -> int:
        return 1
