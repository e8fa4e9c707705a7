"""The learner's part of the header, which is the same for every core."""

from dataclasses import asdict

from pocketron_codegen import state
from pocketron_codegen.c import text
from pocketron_codegen.program import Program
from pocketron_codegen.proof import EXAMPLES_MAX
from pocketron_codegen.rendering import render_template


def render_learning(program: Program) -> str:
    """Source with the prefix `model_`."""
    learning, spares = program.learning, program.learning.spares
    constants = {
        "bias_limit": learning.bias_limit,
        "margin": learning.margin,
        "rate": learning.rate,
        "share_shift": learning.share_shift,
        "bias_level": learning.bias_level,
        "directions": len(learning.directions),
        "examples_max": EXAMPLES_MAX,
        **{f"first_{field}": value for field, value in asdict(learning.pace).items()},
    }
    if spares.memories:
        constants |= {
            "centres": len(spares.centres),
            "spare_rate": spares.rate,
            "spare_margin": spares.margin,
            "spare_guard": spares.guard,
        }
    return render_template(
        "c/learning.h.j2",
        constants=constants,
        fingerprint=state.fingerprint(program),
        directions=learning.directions,
        spares=spares,
        text=text,
        firmware=text.firmware,
    )
