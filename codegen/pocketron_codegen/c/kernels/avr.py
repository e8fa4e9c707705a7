"""The kernel for AVR, where every byte of a sum costs a register and a cycle."""

from functools import cached_property

from pocketron_codegen.c.kernels.layer import Kernel

_FOR_SUMS = (20, 21, *range(17, 1, -1))
"""r18 holds the level, r19 a weight, r22 and r23 the count, and r24 and r25 where the sums go."""


class Avr(Kernel):
    template = "avr"
    can_activate = False

    @cached_property
    def sum_bytes(self) -> int:
        return 4 if self.layer.wide or self.layer.largest_sum >= 2**23 else 3

    @property
    def widest(self) -> int:
        return len(_FOR_SUMS) // self.sum_bytes

    @property
    def line_bytes(self) -> int:
        return self.stride * self.entry_bytes

    def registers(self, width: int) -> list[list[str]]:
        """Each sum's, from its lowest byte."""
        names = iter(f"r{number}" for number in _FOR_SUMS)
        return [[next(names) for _ in range(self.sum_bytes)] for _ in range(width)]
