"""What a user can choose about training."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, get_args

from pocketron.training.limits import Budget, byte_count
from pocketron.training.variants import DEVICE_VOTERS, Algorithm, Multiclass
from pocketron_codegen.cores import CORES
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import LONGEST_HOP, MAX_FEATURES, WINDOW_LENGTHS, InputType


@dataclass(frozen=True)
class Options:
    """None leaves a choice to training."""

    seed: int = 0
    input_type: InputType | None = None
    algorithm: Algorithm = "averaged"
    multiclass: Multiclass | None = None
    margin: float | None = None
    voters: int | None = None
    window: int | Literal["recording"] | None = None
    hop: int | None = None
    spare_classes: int = 0
    hidden: int | Sequence[int] | None = None
    balance: bool = False
    precision: float | None = None
    flash: int | str | None = None
    ram: int | str | None = None
    core: str | None = None

    def __post_init__(self) -> None:
        self._check_types()
        for name, kind in (("algorithm", Algorithm), ("multiclass", Multiclass)):
            value = self.scheme_name if name == "multiclass" else self.algorithm
            if value not in get_args(kind):
                choices = ", ".join(get_args(kind))
                raise PocketronError(f"{name} is {value!r}, and must be one of {choices}.")
        for name, least in (("seed", 0), ("margin", 0), ("voters", 1), ("spare_classes", 0)):
            number = getattr(self, name)
            if number is not None and not least <= number < math.inf:
                raise PocketronError(f"{name} is {number}, and must be {least} or more.")
        if self.voters is not None and self.algorithm != "voted":
            raise PocketronError("only a voted model has voters. Add --algorithm voted.")
        if self.precision is not None and not 0 < self.precision < 1:
            raise PocketronError(f"precision is {self.precision}, and must be a share, like 0.99.")
        self._check_window()
        self._check_shape()

    def _check_types(self) -> None:
        for name, value in vars(self).items():
            if hasattr(value, "tolist"):  # NumPy's numbers would not go into the model file
                object.__setattr__(self, name, value.tolist())
        for name in "seed", "voters", "hop", "spare_classes", "margin", "precision":
            value, whole = getattr(self, name), name not in ("margin", "precision")
            if not isinstance(value, int | None if whole else int | float | None):
                raise PocketronError(
                    f"{name} is {value!r}, and must be a{' whole' * whole} number."
                )

    def _check_shape(self) -> None:
        if self.core not in (None, "any", *CORES):
            choices = ", ".join(sorted(["any", *CORES]))
            raise PocketronError(f"core is {self.core!r}, and must be one of {choices}.")
        if self.core and not self.budget:
            raise PocketronError("--core says which chip a budget is for. Add --flash or --ram.")
        if (self.budget, self.layer_sizes) != (None, ()) and self._is_variant:
            raise PocketronError(
                "--algorithm, --multiclass and --margin choose among single perceptrons, and do "
                "not go with --hidden, --flash or --ram. Leave them out."
            )

    def _check_window(self) -> None:
        shortest, longest = WINDOW_LENGTHS
        sliding = isinstance(self.window, int) and shortest <= self.window <= longest
        if not sliding and self.window not in (None, "recording"):
            raise PocketronError(
                f"window is {self.window!r}, and must be {shortest} to {longest:,} samples, "
                "or 'recording'."
            )
        if self.hop is not None and not sliding:
            raise PocketronError("a hop is the step between windows. Add --window and a number.")
        if self.hop is not None and self.hop not in range(1, LONGEST_HOP + 1):
            raise PocketronError(f"hop is {self.hop}, and must be 1 to {LONGEST_HOP:,} samples.")

    @property
    def layer_sizes(self) -> tuple[int, ...]:
        """The units in each hidden layer."""
        hidden = () if self.hidden is None else self.hidden
        sizes: Any = hidden if isinstance(hidden, list | tuple) else [hidden]
        if not all(isinstance(size, Integral) and 1 <= int(size) <= MAX_FEATURES for size in sizes):
            raise PocketronError(
                f"hidden is {hidden!r}, and each layer must have 1 to {MAX_FEATURES:,} units."
            )
        return tuple(map(int, sizes))

    @property
    def budget(self) -> Budget | None:
        flash, ram = byte_count("flash", self.flash), byte_count("ram", self.ram)
        return Budget(flash, ram, self.core or "any") if flash or ram else None

    @property
    def is_plain(self) -> bool:
        """Whether no option asks for more than one layer."""
        votes = self.algorithm == "voted" or self.multiclass in ("ovo", "ecoc")
        return not (votes or self.layer_sizes)

    @property
    def _is_variant(self) -> bool:
        return (self.algorithm, self.multiclass, self.margin) != ("averaged", None, None)

    @property
    def scheme_name(self) -> Multiclass:
        # A joint voter takes a hidden unit for every pair of classes.
        return self.multiclass or ("ovr" if self.algorithm == "voted" else "joint")

    @property
    def most_voters(self) -> int:
        return self.voters or DEVICE_VOTERS
