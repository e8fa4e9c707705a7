"""The input stage's loop in assembly, where a compiler does badly."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from pocketron_codegen.c import text
from pocketron_codegen.c.kernels.layer import signed
from pocketron_codegen.c.scales import scale_columns
from pocketron_codegen.options import Options
from pocketron_codegen.program import InputStage, Scale
from pocketron_codegen.rendering import block_width, render_template, top_exponent

_LOADS = {"int8": "ldrsb", "uint8": "ldrb", "int16": "ldrsh", "uint16": "ldrh"}


@dataclass(frozen=True)
class Loop:
    """Its table has a row for each scale, and its code a copy for each reading of a `turn`."""

    stage: InputStage

    template: ClassVar[str]
    """In templates/c/stages."""
    entry_bytes: ClassVar[int] = 4

    @property
    def suits(self) -> bool:
        raise NotImplementedError

    def row(self, scale: Scale) -> list[int]:
        raise NotImplementedError

    @property
    def turn(self) -> int:
        return 1

    @property
    def floats(self) -> bool:
        return self.stage.input_type == "float"

    @property
    def rows(self) -> list[list[int]]:
        return list(map(self.row, self.stage.scales[: 1 if self.stage.shared_scale else None]))

    @property
    def table_bytes(self) -> int:
        return self.entry_bytes * sum(map(len, self.rows))


class Avr(Loop):
    template = "avr"
    entry_bytes = 1

    @property
    def suits(self) -> bool:
        scales = self.stage.scales
        return self.stage.shift in (8, 16) and all(s.span * s.multiplier for s in scales)

    @cached_property
    def sizes(self) -> dict[str, int]:
        """How many bytes it needs of each number."""
        columns = scale_columns(self.stage)
        sizes = {each: (max(columns[each]).bit_length() + 7) // 8 for each in columns}
        return {**sizes, "product": self.stage.shift // 8 + 1}

    def row(self, scale: Scale) -> list[int]:
        return [
            *[top_exponent(scale)] * self.floats,
            *scale.low.to_bytes(4, "little", signed=True),
            *scale.span.to_bytes(self.sizes["span"], "little"),
            *scale.multiplier.to_bytes(self.sizes["multiplier"], "little"),
        ]


class CortexM0(Loop):
    template = "cortex_m0"
    turn = 4

    @property
    def suits(self) -> bool:
        return self.stage.input_type == "int32" and not self.stage.shared_scale

    def row(self, scale: Scale) -> list[int]:
        return [scale.low, scale.span, scale.multiplier]


class CortexM4(Loop):
    """A `short` row packs its numbers into two words, which saves a load or two."""

    template = "cortex_m4"

    @property
    def suits(self) -> bool:
        """A shift by a register reads only its lowest byte."""
        return not self.floats or max(map(top_exponent, self.stage.scales)) + 8 < 256

    @property
    def load(self) -> str:
        return _LOADS.get(self.stage.input_type, "ldr")

    @property
    def turn(self) -> int:
        features = len(self.stage.scales)
        return block_width(features, 16 if features > 64 else 8)

    @property
    def batch(self) -> int:
        """The readings that are loaded together, which overlaps their loads."""
        return 1 if self.floats and not self.short else 2

    @cached_property
    def in_one_step(self) -> bool:
        """Whether SMLAWB can scale them. It multiplies by 16 signed bits, and shifts by 16."""
        largest = max(scale.multiplier for scale in self.stage.scales)
        return self.stage.shift == 16 and largest < 2**15

    @cached_property
    def short(self) -> bool:
        lows = 2**23 - 4 if self.floats else 2**15
        fits = all(scale.span < 2**16 and abs(scale.low) < lows for scale in self.stage.scales)
        return fits and (self.in_one_step or not self.floats)

    @property
    def fields(self) -> dict[str, str]:
        """The register for each word of a row, and what the word holds."""
        if self.short and self.floats:
            return {"low": "low - 1 above top + 8", "span": "span above multiplier"}
        if self.short:
            return {"span": "span above -low", "multiplier": "multiplier"}
        fields = {"low": "low", "span": "span", "multiplier": "multiplier"}
        return {**fields, "low": "low - 1", "top": "top + 8"} if self.floats else fields

    def row(self, scale: Scale) -> list[int]:
        low, top = scale.low - self.floats, top_exponent(scale) + 8
        if self.short and self.floats:
            return [low << 8 | top, signed(scale.span << 16 | scale.multiplier)]
        if self.short:
            return [signed(scale.span << 16 | -low & 0xFFFF), scale.multiplier]
        return [low, scale.span, scale.multiplier, *[top] * self.floats]


class CortexM4Image(CortexM4):
    """Whole readings with one scale, whose products are narrow enough to share a word."""

    template = "cortex_m4_image"

    @property
    def suits(self) -> bool:
        stage, scale = self.stage, self.stage.shared_scale
        narrow = scale and scale.span and (stage.shift, stage.base) == (8, 0)
        return bool(narrow) and not self.floats and len(stage.scales) >= 8

    @property
    def turn(self) -> int:
        """A longer one only where the weights dwarf its code, and it leaves under eight over."""
        eights = len(self.stage.scales) // 8
        return 16 if eights >= 8 and eights % 2 == 0 else 8

    def row(self, scale: Scale) -> list[int]:
        return []


_LOOPS: dict[str, list[type[Loop]]] = {
    "avr": [Avr],
    "cortex-m0": [CortexM0],
    "cortex-m4": [CortexM4Image, CortexM4],
}


def tuned_loop(stage: InputStage, options: Options) -> Loop | None:
    loops = (kind(stage) for kind in _LOOPS.get(options.core, ()) if options.optimize == "speed")
    return next((loop for loop in loops if loop.suits), None)


def render_stage(stage: InputStage, options: Options) -> str:
    """Source that defines `model_input_levels`."""
    if not (tuned := tuned_loop(stage, options)):
        return text.firmware("input_levels.h")
    path = f"c/stages/{tuned.template}.h.j2"
    return render_template(path, stage=stage, tuned=tuned, text=text).rstrip()
