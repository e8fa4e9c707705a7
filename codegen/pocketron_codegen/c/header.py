"""A Program as one self-contained C header."""

from functools import partial

from pocketron_codegen.c import text
from pocketron_codegen.c.kernels.network import plan, render_kernels
from pocketron_codegen.c.kernels.stage import render_stage
from pocketron_codegen.c.learning import render_learning
from pocketron_codegen.c.scales import scale_columns
from pocketron_codegen.c.stream import render_stream
from pocketron_codegen.c.words import render_words
from pocketron_codegen.cores import CORES
from pocketron_codegen.options import Options
from pocketron_codegen.program import InputStage, Program
from pocketron_codegen.rendering import input_table, render_template
from pocketron_codegen.state import state_bytes

_AVR_OBJECT = 2**15 - 1
"""The most bytes in one variable on AVR."""


def render_c(program: Program, options: Options) -> dict[str, str]:
    stage, name = program.stage, options.name
    scales = scale_columns(stage)
    head_weights = program.head.inputs * program.head.outputs
    if program.text:
        kernels, weights = render_words(program.head), head_weights
    else:
        network = plan(program, options)
        kernels, weights = render_kernels(network), network.learner.entries
    stream = render_stream(program.window, options) if program.window else ""
    header = render_template(
        "c/header.h.j2",
        name=name,
        NAME=name.upper(),
        program=program,
        input_type=text.reading_type(stage),
        inputs=input_table(program, text.comment),
        classes=list(zip(text.identifiers(program.labels), program.labels, strict=True)),
        constants=_constants(program, options),
        scales=scales,
        scale_rows=list(zip(*scales.values(), strict=True)),
        core=CORES.get(options.core),
        input_levels=text.with_prefix(render_stage(stage, options), name),
        learner_weights=weights,
        beyond_avr=state_bytes(program) + 2 * (weights - head_weights) > _AVR_OBJECT,
        kernels=text.with_prefix(kernels, name).rstrip(),
        stream=text.with_prefix(stream, name).rstrip(),
        learning=text.with_prefix(render_learning(program), name).rstrip(),
        firmware=partial(text.firmware, name=name),
        text=text,
    )
    return {f"{name}.h": header}


def readings_a_turn(stage: InputStage) -> int:
    """How far the portable input stage is unrolled for speed."""
    return 1 if stage.input_type == "float" else 4


def scores_a_turn(program: Program) -> int:
    """How far the search for the best score is unrolled."""
    stage, head = program.stage, program.head
    # Beside such a small table, comparing each class in straight code would pass the cap on flash.
    few_tables = stage.input_type == "float" or stage.shared_scale
    if head.outputs > 10 and head.inputs <= 16 and few_tables:
        return 1
    return 32 if head.outputs <= 32 else 4


def _constants(program: Program, options: Options) -> dict[str, int]:
    stage, learning = program.stage, program.learning
    speed = options.optimize == "speed"
    return {
        "SHIFT": stage.shift,
        "BASE": stage.base,
        "FOR_SPEED": int(speed),
        "READINGS_A_TURN": readings_a_turn(stage) if speed else 1,
        "SCORES_A_TURN": scores_a_turn(program),
        "GAIN": learning.gain,
        "WEIGHT_LIMIT": learning.weight_limit,
    }
