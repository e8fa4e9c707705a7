"""The things in a C header that take code or stack, counted from the exporter's plan."""

from collections import Counter

from pocketron_codegen.c.header import readings_a_turn, scores_a_turn
from pocketron_codegen.c.kernels.layer import Kernel
from pocketron_codegen.c.kernels.network import Network, plan
from pocketron_codegen.c.kernels.portable import FEW_SUMS
from pocketron_codegen.c.kernels.stage import tuned_loop
from pocketron_codegen.options import Options
from pocketron_codegen.program import InputStage, Program, Window


def parts(job: str, program: Program, core: str) -> Counter[str]:
    """How many there are of each. What a learner adds depends on the predictor's parts too."""
    found = _predictor_parts(program, core)
    if job == "learning" and not program.text:
        learner = _kernel_parts(plan(program, Options(core=core)).learner, fused=False)
        found.update({f"learner's {name}": count for name, count in learner.items()})
        found["damping"] = int(bool(program.learning.directions))
    return found


def _predictor_parts(program: Program, core: str) -> Counter[str]:
    head = program.head
    if program.text:
        return Counter({"words": 1, "word classes": min(head.outputs, 16)})
    network = plan(program, Options(core=core))
    kernels = *network.hidden, network.head
    found = Counter({"network": 1, "hidden layers": len(program.hidden)})
    found["widest pass"] = max(kernel.width for kernel in kernels)
    found["comparisons"] = _written(head.outputs - 1, scores_a_turn(program))
    found["many classes"] = int(head.outputs > scores_a_turn(program))
    found += _stage_parts(program.stage, network, core)
    for kernel in kernels:
        found += _kernel_parts(kernel, network.fused)
    return found + _window_parts(program.window) if program.window else found


def _stage_parts(stage: InputStage, network: Network, core: str) -> Counter[str]:
    """The code for a reading is written out for each in a turn, and for each that is left over."""
    features, floats = len(stage.scales), stage.input_type == "float"
    loop, head = tuned_loop(stage, Options(core=core)), network.head
    if network.fused:
        kind, turn = "tiny" if head.layer.tiny else "fused", head.unrolled(head.width)
    else:
        kind, turn = (loop.template, loop.turn) if loop else ("portable", readings_a_turn(stage))
    name = f"{kind} {'float' if floats else 'integer'}"
    found = Counter({f"{name} stage": 1, f"{name} readings": _written(features, turn)})
    found[f"{name} {'constants' if stage.shared_scale else 'table'}"] = _written(features, turn)
    return found


def _kernel_parts(kernel: Kernel, fused: bool) -> Counter[str]:
    found: Counter[str] = Counter()
    layer = kernel.layer
    for firsts, width in kernel.passes:
        kind = "tiny" if layer.tiny and fused else type(kernel).__name__.lower()
        steps = _written(kernel.groups, kernel.unrolled(width))
        counts = {
            "passes": 1,
            "steps": steps,
            "sums": width,
            "products": width * steps,
            "crowded products": width * steps * (width > FEW_SUMS),
            "skips": steps * layer.sparse,
            "activations": width * kernel.activates,
            "loops": int(len(firsts) > 1),
            "long sums": width * (kernel.sum_bytes == 4),
        }
        found.update({f"{kind} {name}": count for name, count in counts.items()})
    return found


def _window_parts(window: Window) -> Counter[str]:
    kinds = Counter(measure.kind for measure in window.measures)
    found = Counter({f"{kind} code": 1 for kind in kinds})
    found.update({f"{kind} calls": count for kind, count in kinds.items()})
    reading = "float" if window.stage.input_type == "float" else "integer"
    found.update(["window" if window.hop else "recording", f"{window.bits}-bit samples"])
    found[f"{reading} samples"], found[f"{reading} channels"] = 1, len(window.channels)
    found["recording's measures"] = 0 if window.hop else len(window.measures)
    found["measured channels"] = len({measure.channel for measure in window.measures})
    return found


def _written(count: int, turn: int) -> int:
    return min(turn + count % turn, count)
