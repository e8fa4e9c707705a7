"""What a Program's C header takes on a core, estimated without a compiler.

Tables are counted from the exporter's plan. Code and stack are a price times the count of each of
their `parts`. `python tests/footprints.py` fits the prices to real builds, erring on the high side.
"""

import json
import math
from functools import cache
from pathlib import Path

from pocketron.budget.parts import parts
from pocketron.training.limits import Size
from pocketron_codegen.c.kernels.network import plan
from pocketron_codegen.c.kernels.stage import tuned_loop
from pocketron_codegen.c.scales import scale_columns
from pocketron_codegen.c.text import bytes_each
from pocketron_codegen.options import Options
from pocketron_codegen.program import InputStage, Program

PRICES = Path(__file__).with_name("prices.json")


def predicting_size(program: Program, core: str) -> Size:
    """For "any", the most that the portable code takes on any of the cores."""
    return _priced("predicting", program, core)


def learning_size(program: Program, core: str) -> Size:
    """About what a learner adds to that."""
    return _priced("learning", program, core)


def counted(job: str, program: Program, core: str) -> Size:
    """The bytes of tables and arrays."""
    head, stage, window = program.head, program.stage, program.window
    network = None if program.text else plan(program, Options(core=core))
    if job == "learning":
        weights = network.learner.entries if network else head.inputs * head.outputs
        return Size(len(program.learning.directions) * head.inputs, 2 * weights + 4 * head.outputs)
    biases = sum(4 * layer.outputs for layer in program.layers)
    if network is None:
        return Size(program.parameter_bytes, head.inputs // 8 + biases)

    kernels = [*network.hidden, network.head]
    flash = biases + sum(kernel.entries * kernel.entry_bytes for kernel in kernels)
    loop = None if network.fused else tuned_loop(stage, Options(core=core))
    flash += loop.table_bytes if loop else _scale_bytes(stage, core) * (not stage.shared_scale)
    ram = 4 * (head.outputs + network.hidden_sums)
    ram += 0 if network.fused else sum(kernel.groups * kernel.group for kernel in kernels)
    if window:
        flash += _scale_bytes(window.stage, core)
        samples = len(window.channels) * window.length
        ram += 2 * len(window.measures) + samples * math.ceil(window.bits / 8)
    return Size(flash, ram)


def _scale_bytes(stage: InputStage, core: str) -> int:
    """Of the portable code's table."""
    fields = list(map(bytes_each, scale_columns(stage).values()))
    alignment = 1 if core == "avr" else max(fields)
    return -(-sum(fields) // alignment) * alignment * len(stage.scales)


def _priced(job: str, program: Program, core: str) -> Size:
    known, counts = counted(job, program, core), parts(job, program, core)
    flash, ram = (
        math.ceil(sum(price * counts[part] for part, price in _prices()[core][name].items()))
        for name in (f"{job} flash", f"{job} ram")
    )
    return Size(known.flash + flash, known.ram + ram)


@cache
def _prices() -> dict[str, dict[str, dict[str, float]]]:
    prices: dict[str, dict[str, dict[str, float]]] = json.loads(PRICES.read_text())
    return prices
