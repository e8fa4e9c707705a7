"""A Program's layers, each with the kernel that suits it and the core."""

from collections.abc import Callable
from dataclasses import dataclass

from pocketron_codegen.c import text
from pocketron_codegen.c.kernels import avr, cortex_m0, cortex_m4, rv32
from pocketron_codegen.c.kernels.layer import Kernel, Layer
from pocketron_codegen.c.kernels.nibbles import Nibbles
from pocketron_codegen.c.kernels.portable import Portable, Smallest
from pocketron_codegen.c.kernels.stage import tuned_loop
from pocketron_codegen.options import Options
from pocketron_codegen.program import Program
from pocketron_codegen.rendering import read_firmware, render_template

_WORTH_A_LOOP = 12
"""With fewer readings, entering the stage's assembly costs more than it saves."""


@dataclass(frozen=True)
class _Tuning:
    """A linear model with up to `fused` rows is faster if its levels are never stored.

    `pairs` is how many bytes of 4-bit weights a pass can take before its sums spill.
    """

    choose: Callable[[Layer], Kernel]
    fused: int = 0
    update: str = "update.h"
    pairs: int = 1


_TUNINGS = {
    "any": _Tuning(Portable),
    "cortex-m0": _Tuning(cortex_m0.choose, fused=1, update="update_cortex_m0.h", pairs=2),
    "cortex-m4": _Tuning(cortex_m4.choose, fused=1, update="update_cortex_m4.h", pairs=2),
    "rv32": _Tuning(rv32.choose, pairs=2),
    "avr": _Tuning(avr.Avr),
}


@dataclass(frozen=True)
class Network:
    hidden: list[Kernel]
    head: Kernel
    learner: Kernel
    update: str

    @property
    def hidden_sums(self) -> int:
        """The most sums that wait in memory to be activated."""
        return max((k.layer.dense.outputs for k in self.hidden if not k.activates), default=0)

    @property
    def fused(self) -> bool:
        """Whether the head works out each level as it needs it."""
        head = self.head
        return not self.hidden and isinstance(head, Portable) and head.width == head.layer.outputs


def plan(program: Program, options: Options) -> Network:
    tuning = _Tuning(Smallest) if options.optimize == "size" else _TUNINGS[options.core]
    sparse = [program.stage.base == 0, *(layer.activation == "relu" for layer in program.hidden)]

    def choose(layer: Layer) -> Kernel:
        packs = program.weight_bits(layer.dense) == 4
        return Nibbles(layer, tuning.pairs) if packs else tuning.choose(layer)

    hidden = [
        choose(Layer(f"hidden{number}", layer, sparse[number - 1]))
        for number, layer in enumerate(program.hidden, 1)
    ]
    head = Layer("head", program.head, sparse[-1])
    staged = tuned_loop(program.stage, options) and head.inputs >= _WORTH_A_LOOP
    fused = not (hidden or staged or program.packed) and head.outputs <= tuning.fused
    return Network(
        hidden,
        Portable(head) if fused else choose(head),
        tuning.choose(Layer("learner", program.head, sparse[-1], constant=False)),
        tuning.update,
    )


def render_kernels(network: Network) -> str:
    """Source that defines what header.h.j2 asks of kernels, with the prefix `model_`."""
    return render_template(
        "c/kernels.h.j2",
        network=network,
        firmware=lambda file: read_firmware(f"c/{file}").rstrip(),
        text=text,
    )
