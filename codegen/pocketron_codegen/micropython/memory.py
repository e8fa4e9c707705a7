"""Where a model's numbers lie in the module's buffers. The firmware's tables.pyi describes them."""

import struct
from dataclasses import dataclass
from itertools import chain

from pocketron_codegen import state
from pocketron_codegen.program import Dense, Hidden, InputStage, Program
from pocketron_codegen.proof import EXAMPLES_MAX, SMALL_INT_MAX
from pocketron_codegen.rendering import top_exponent


@dataclass(frozen=True)
class Place:
    """A layer, and where its inputs, weights and biases start."""

    layer: Dense
    levels: int
    weights: int
    biases: int

    @property
    def shift(self) -> int | None:
        """The shift of a ReLU layer, -1 for a sign layer, and None for the head."""
        if not isinstance(self.layer, Hidden):
            return None
        return self.layer.shift if self.layer.activation == "relu" else -1


@dataclass(frozen=True)
class Memory:
    """The constants, and what the buffers hold at import. `start` is what `reset` restores."""

    constants: dict[str, int]
    hidden: tuple[Place, ...]
    head: Place
    head_weights: bytes
    start: tuple[int, ...]
    level_count: int
    after_levels: bytes
    work: bytes


def lay_out(program: Program) -> Memory:
    stage, head, learning = program.stage, program.head, program.learning
    clipped = max(layer.outputs for layer in program.layers)
    biases = clipped + 1
    start = state.first_words(program)
    scales = biases + len(start)
    tables = _scale_table(stage)

    damped_inputs = head.inputs if learning.directions else 0
    level_count = sum(layer.inputs for layer in program.layers) + damped_inputs
    after_levels = bytes(entry + 128 for entry in chain(*learning.directions))
    hidden, levels = [], 0
    for layer in program.hidden:
        hidden.append(Place(layer, levels, level_count + len(after_levels), scales + len(tables)))
        levels += layer.inputs
        after_levels += _offset_weights(layer)
        tables += layer.biases

    constants = {
        "_FEATURES": len(stage.scales),
        "_CLASSES": head.outputs,
        "_FLOAT": int(stage.input_type == "float"),
        "_SHIFT": stage.shift,
        "_BASE": stage.base,
        "_SCALE_STRIDE": 0 if stage.shared_scale else _scale_words(stage),
        "_HEAD_INPUTS": head.inputs,
        "_HEAD_LEVELS": levels,
        "_DIRECTIONS": len(learning.directions),
        "_DAMPED": levels + damped_inputs,
        "_WIDE_HEAD": head.weight_bytes - 1,
        "_GAIN": learning.gain,
        "_WEIGHT_LIMIT": learning.weight_limit,
        "_BIAS_LIMIT": learning.bias_limit,
        "_MARGIN": learning.margin,
        "_RATE": learning.rate,
        "_SHARE_SHIFT": learning.share_shift,
        "_BIAS_LEVEL": learning.bias_level,
        "_EXAMPLES_MAX": EXAMPLES_MAX,
        "_FIRST_SPARE": program.first_spare,
        "_MEMORIES": head.inputs * head.outputs,
        "_SPARE_RATE": learning.spares.rate,
        "_SPARE_MARGIN": learning.spares.margin,
        "_SPARE_GUARD": learning.spares.guard,
        "_PADDING": state.padding(program),
        "_CONFIDENCE_SHIFT": program.confidence.shift,
        "_NO_SCORE": -SMALL_INT_MAX,
        "_THRESHOLD": program.confidence.threshold,
        "_CLIPPED": clipped,
        "_BIASES": biases,
        "_RECENT_ERRORS": biases + head.outputs,
        "_USUAL_ERRORS": biases + head.outputs + 1,
        "_EXAMPLES": biases + head.outputs + 2,
        "_SCALES": scales,
        **_front_constants(program),
    }
    return Memory(
        constants,
        tuple(hidden),
        Place(head, levels, 0, biases),
        _offset_weights(head, *learning.spares.memories),
        start,
        level_count,
        after_levels,
        work=bytes(4 * scales) + struct.pack(f"<{len(tables)}i", *tables),
    )


def centre_table(program: Program) -> bytes:
    """The first contents of `_centres`, with blank rows for the example and the spare classes."""
    spares, blank = program.learning.spares, bytes(1 + program.head.inputs)
    stored = (bytes([c.owner, *(level + 128 for level in c.levels)]) for c in spares.centres)
    return blank + b"".join(stored) + blank * len(spares.memories)


def _front_constants(program: Program) -> dict[str, int]:
    if window := program.window:
        return {
            "_CHANNELS": len(window.channels),
            "_FLOAT_SAMPLES": int(window.stage.input_type == "float"),
            "_SAMPLE_SHIFT": window.sample_shift,
            "_WINDOW": window.length,
            "_ROW": window.length + 1,
            "_HOP": window.hop or 0,
        }
    return {"_SLOT_SHIFT": 17 - program.head.inputs.bit_length()} if program.text else {}


def _scale_words(stage: InputStage) -> int:
    return 4 if stage.input_type == "float" else 3


def _scale_table(stage: InputStage) -> list[int]:
    scales = stage.scales[:1] if stage.shared_scale else stage.scales
    rows = ((s.low, s.span, s.multiplier, top_exponent(s))[: _scale_words(stage)] for s in scales)
    return list(chain.from_iterable(rows))


def _offset_weights(layer: Dense, *after: tuple[int, ...]) -> bytes:
    offset, code = (128, "B") if layer.weight_bytes == 1 else (32768, "H")
    weights = [value + offset for value in chain(*zip(*layer.weights, strict=True), *after)]
    return struct.pack(f"<{len(weights)}{code}", *weights)
