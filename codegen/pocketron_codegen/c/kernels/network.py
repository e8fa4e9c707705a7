"""A Program's layers, each with the kernel that suits it and the core."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pocketron_codegen.c import text
from pocketron_codegen.c.kernels import avr, cortex_m0, cortex_m4, rv32
from pocketron_codegen.c.kernels.layer import Kernel, Layer
from pocketron_codegen.c.kernels.nibbles import Nibbles
from pocketron_codegen.c.kernels.portable import Portable, Smallest
from pocketron_codegen.c.kernels.stage import tuned_loop
from pocketron_codegen.options import Options
from pocketron_codegen.program import Program
from pocketron_codegen.rendering import render_template

_TINY = 56
"""In weights, where a reading's scaling counts as three."""


@dataclass(frozen=True)
class _Tuning:
    """`pairs` is how many bytes of 4-bit weights a pass can take before its sums spill.

    Where `small_in_c`, a very small linear model is faster in C than in the core's assembly.
    """

    choose: Callable[[Layer], Kernel]
    small_in_c: bool = False
    update: str = "update.h"
    pairs: int = 1


_TUNINGS = {
    "any": _Tuning(Portable),
    "cortex-m0": _Tuning(cortex_m0.choose, small_in_c=True, update="update_cortex_m0.h", pairs=2),
    "cortex-m4": _Tuning(cortex_m4.choose, small_in_c=True, update="update_cortex_m4.h", pairs=2),
    "rv32": _Tuning(rv32.choose, pairs=2),
    "avr": _Tuning(avr.Avr),
}


@dataclass(frozen=True)
class Network:
    """A `fused` head works out each level as it needs it."""

    hidden: list[Kernel]
    head: Kernel
    learner: Kernel
    update: str
    fused: bool

    @property
    def hidden_sums(self) -> int:
        """The most sums that wait in memory to be activated."""
        return max((k.layer.dense.outputs for k in self.hidden if not k.activates), default=0)


def plan(program: Program, options: Options) -> Network:
    tuning = _Tuning(Smallest) if options.optimize == "size" else _TUNINGS[options.core]
    stage = program.stage
    sparse = [stage.base == 0, *(layer.activation == "relu" for layer in program.hidden)]

    def choose(layer: Layer) -> Kernel:
        packs = program.weight_bits(layer.dense) == 4
        return Nibbles(layer, tuning.pairs) if packs else tuning.choose(layer)

    hidden = [
        choose(Layer(f"hidden{number}", layer, sparse[number - 1]))
        for number, layer in enumerate(program.hidden, 1)
    ]
    head, loop = Layer("head", program.head, sparse[-1]), tuned_loop(stage, options)
    linear = not (hidden or program.packed)
    # Written out, floats in C are too long, and so is a model with no table of scales to drop.
    if linear and not stage.shared_scale and (loop or stage.input_type != "float"):
        head = replace(head, tiny=head.inputs * (head.outputs + 3) <= _TINY)
    small = linear and (head.tiny or (head.outputs == 1 and not loop))
    kernel = Portable(head) if small and tuning.small_in_c else choose(head)
    one_pass = isinstance(kernel, Portable) and kernel.width == head.outputs
    return Network(
        hidden,
        kernel,
        tuning.choose(Layer("learner", program.head, sparse[-1], constant=False)),
        tuning.update,
        fused=one_pass and not hidden and not (loop and loop.floats),
    )


def render_kernels(network: Network) -> str:
    """Source that defines what header.h.j2 asks of kernels, with the prefix `model_`."""
    return render_template("c/kernels.h.j2", network=network, firmware=text.firmware, text=text)
