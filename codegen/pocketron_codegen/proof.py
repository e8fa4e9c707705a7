"""The range proof: interval arithmetic over every step, for any input and any learning.

Each bound holds for a sum taken in any order, so kernels are free to choose theirs.
"""

from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import (
    ALWAYS,
    CONFIDENCE_STEPS,
    INTEGER_RANGES,
    LEVEL_MAX,
    LONGEST_HOP,
    MAX_CHANNELS,
    MAX_CLASSES,
    MAX_DIRECTIONS,
    MAX_FEATURES,
    SLICES,
    TEXT_SLOTS,
    WINDOW_LENGTHS,
    WORD_STAGE,
    Confidence,
    Dense,
    Hidden,
    InputStage,
    Program,
    Window,
)

SMALL_INT_MAX = 2**30 - 1
"""Past this, an integer needs the heap on a 32-bit MicroPython board. It also fits `int32_t`."""

SCORE_MAX = SMALL_INT_MAX // 2
"""Half, so that the gap between two scores fits too, as does a sum over offset weights."""

WEIGHT_LIMIT_MAX = 2**14 - 1
RATE_MAX = 2**15 - 1
"""Together these keep a weight plus its step inside `int16_t`, the `int` of AVR."""

EXAMPLES_MAX = SMALL_INT_MAX - 1
"""A learner's count of examples stops here, so that adding one still fits."""

FLOAT_VALUE_MAX = 2**24 - 1
EXPONENT_RANGE = (-104, 126)
"""Together these make scaling a float one right shift of its mantissa, with subnormals at 0."""


class ProofError(PocketronError):
    """The Program is malformed, or could overflow on a device."""


def prove(program: Program) -> None:
    """Raise `ProofError` unless every target can run `program` with no overflow."""
    _check_names(program)
    _prove_stage(program.stage)
    if program.window:
        _prove_window(program.window, program)
    width = _text_slots(program) if program.text else len(program.stage.scales)
    for number, layer in enumerate(program.hidden, 1):
        _check_shape(f"hidden layer {number}", layer, width)
        _prove_hidden(f"hidden layer {number}", layer)
        width = layer.outputs
    _check_shape("the head", program.head, width)
    _within("the number of rows in the head", program.head.outputs, *[len(program.labels)] * 2)
    _prove_spares(program)
    _prove_head(program)
    _prove_directions(program)
    _prove_confidence(program.confidence)


def largest_score(program: Program) -> int:
    """The magnitude that no learning can take a taught class's score beyond."""
    reach = program.head.inputs * head_level_max(program.hidden, program.text)
    return reach * program.learning.weight_limit + program.learning.bias_limit


def head_level_max(hidden: tuple[Hidden, ...], text: bool = False) -> int:
    """The largest magnitude that the head's inputs can have."""
    return 1 if text or (hidden and hidden[-1].activation == "sign") else LEVEL_MAX


def _within(what: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        allowed = f"be {low:,}" if low == high else f"lie from {low:,} to {high:,}"
        raise ProofError(f"{what} is {value:,}, and must {allowed}")


def _check_names(program: Program) -> None:
    _within("the number of inputs", len(program.inputs), 1, MAX_FEATURES)
    _within("the number of scales", len(program.stage.scales), *[len(program.inputs)] * 2)
    _within("the number of classes", len(program.labels), 2, MAX_CLASSES)
    if len(set(program.labels)) < len(program.labels):
        raise ProofError("two classes have the same name")
    if any("\0" in label for label in program.labels):
        raise ProofError("a class name holds a NUL character, which would cut it short in C")
    if len({reading.name for reading in program.readings}) < len(program.readings):
        raise ProofError("two inputs have the same name")


def _check_shape(name: str, layer: Dense, width: int) -> None:
    _within(f"the number of rows in {name}", layer.outputs, 1, MAX_FEATURES)
    _within(f"the number of biases in {name}", len(layer.biases), layer.outputs, layer.outputs)
    for row in layer.weights:
        _within(f"the length of a row in {name}", len(row), width, width)


def _prove_stage(stage: InputStage) -> None:
    is_float = stage.input_type == "float"
    lowest, highest = (-FLOAT_VALUE_MAX, FLOAT_VALUE_MAX) if is_float else INTEGER_RANGES["int32"]
    exponents = EXPONENT_RANGE if is_float else (0, 0)
    _within("the input stage's shift", stage.shift, 0, 22)
    for number, scale in enumerate(stage.scales):
        name = f"feature {number}'s"
        _within(f"{name} exponent", scale.exponent, *exponents)
        _within(f"{name} low end", scale.low, lowest, highest)
        _within(f"{name} span", scale.span, 0, min(SMALL_INT_MAX, highest - scale.low))
        _within(f"{name} multiplier", scale.multiplier, 0, SMALL_INT_MAX)
        # With the shift's own bound, this keeps the product below 2**30.
        top_level = (scale.span * scale.multiplier >> stage.shift) + stage.base
        _within(f"{name} top level", top_level, stage.base, LEVEL_MAX)


def _prove_window(window: Window, program: Program) -> None:
    """With these, docs/arithmetic.md bounds each measure's sums, and its result by int16."""
    channels = len(window.channels)
    _within("the number of channels", channels, 1, MAX_CHANNELS)
    _within("the number of channel scales", len(window.stage.scales), channels, channels)
    _within("the number of measures", len(window.measures), *[len(program.inputs)] * 2)
    _prove_stage(window.stage)
    _within("the channels' shift", window.stage.shift, window.bits - 8, 22)
    _within("the window's length", window.length, *WINDOW_LENGTHS)
    if window.hop is not None:
        _within("the hop", window.hop, 1, LONGEST_HOP)
    elif window.length % 2 or window.length // 2 + 1 < SLICES:
        raise ProofError("a recording is thinned out by halves, so its length must be even, from 6")
    if program.text or program.stage.input_type != "int16":
        raise ProofError("a window's features must be int16")
    # Up to 443, a resonator's poles stay complex, at a radius of 0.87.
    options = {"agreement": (0, channels - 1), "slice": (0, SLICES - 1), "band": (-443, 443)}
    for number, measure in enumerate(window.measures):
        _within(f"measure {number}'s channel", measure.channel, 0, channels - 1)
        _within(f"measure {number}'s option", measure.option, *options.get(measure.kind, (0, 0)))


def _prove_confidence(confidence: Confidence) -> None:
    _within("the number of confidences", len(confidence.percents), 0, CONFIDENCE_STEPS)
    for percent in confidence.percents:
        _within("a confidence", percent, 0, 100)
    _within("the confidence's shift", confidence.shift, 0, 30)
    _within("the threshold of being sure", confidence.threshold, 0, SMALL_INT_MAX)


def _text_slots(program: Program) -> int:
    slots = len(program.head.weights[0]) if program.head.weights else 0
    _within("the number of slots for words", slots, *TEXT_SLOTS)
    if slots.bit_count() != 1:
        raise ProofError("a text model's number of slots must be a power of 2")
    if program.stage != WORD_STAGE or program.hidden or program.first_spare < len(program.labels):
        raise ProofError("a text model has no scales, hidden layers or spare classes")
    return slots


def _prove_hidden(name: str, layer: Hidden) -> None:
    _within(f"the shift of {name}", layer.shift, 0, 30)
    _within(f"the largest weight in {name}", layer.largest_weight, 0, 127)
    # A kernel may store each weight plus 128, and take the excess off afterwards.
    largest_sum = layer.inputs * 255 * LEVEL_MAX + max(map(abs, layer.biases))
    _within(f"the largest sum in {name}", largest_sum, 0, SMALL_INT_MAX)


def _prove_head(program: Program) -> None:
    head, learning, untaught = program.head, program.learning, program.untaught
    _within("the gain", learning.gain, 1, WEIGHT_LIMIT_MAX)
    _within("the weight limit", learning.weight_limit, 1, WEIGHT_LIMIT_MAX)
    first_weight = head.largest_weight * learning.gain
    _within("the largest weight times the gain", first_weight, 0, learning.weight_limit)
    first_bias = max(abs(b) for k, b in enumerate(head.biases) if k not in untaught) * learning.gain
    _within("the largest bias times the gain", first_bias, 0, learning.bias_limit)
    largest = largest_score(program)
    _within("the largest score that learning can reach", largest, 0, SCORE_MAX)
    for k in untaught:
        _within("an untaught class's largest weight", max(map(abs, head.weights[k])), 0, 0)
        _within("an untaught class's score", head.biases[k] * learning.gain, -SCORE_MAX, -largest)
    _within("the margin", learning.margin, 0, SMALL_INT_MAX)
    _within("the rate", learning.rate, 0, RATE_MAX)
    # At least 1, so that the shortfall of the lowest lead from the highest margin fits.
    _within("the share shift", learning.share_shift, 1, 30)
    _within("the bias level", learning.bias_level, 0, LEVEL_MAX)
    _within("the recent error rate", learning.pace.recent_errors, 0, ALWAYS)
    _within("the usual error rate", learning.pace.usual_errors, 0, ALWAYS)


def _prove_directions(program: Program) -> None:
    """By Cauchy-Schwarz, a 64th of a direction's product with any levels then fits `int16_t`."""
    directions, width = program.learning.directions, program.head.inputs
    # Damping may widen a level to 127, and kernels for words and votes count on levels of 1.
    is_wide = head_level_max(program.hidden, program.text) == LEVEL_MAX
    _within("the number of directions", len(directions), 0, MAX_DIRECTIONS * is_wide)
    for direction in directions:
        _within("the length of a direction", len(direction), width, width)
        _within("a direction's largest entry", max(map(abs, direction)), 0, LEVEL_MAX)
        _within("a direction's sum of squares", sum(entry**2 for entry in direction), 0, 2**15)


def _prove_spares(program: Program) -> None:
    learning, spares, width = program.learning, program.learning.spares, program.head.inputs
    if not spares.memories:
        return
    _within("the number of trained classes", program.first_spare, 2, MAX_CLASSES)
    _within("the number of centres", len(spares.centres), 1, 16 * MAX_CLASSES)
    _within("the spare classes' rate", spares.rate, 0, RATE_MAX)
    _within("the spare classes' margin", spares.margin, 0, SMALL_INT_MAX)
    _within("the spare classes' guard", spares.guard, 0, SMALL_INT_MAX)
    # MicroPython keeps the memories after the weights, and offsets and restores them alike.
    _within("the weight limit", learning.weight_limit, LEVEL_MAX, WEIGHT_LIMIT_MAX)
    if any(map(any, spares.memories)):
        _within("the gain of a model with a taught spare class", learning.gain, 1, 1)
    for centre in spares.centres:
        _within("a centre's class", centre.owner, 0, program.first_spare - 1)
    for levels in (*(c.levels for c in spares.centres), *(m[1:] for m in spares.memories)):
        _within("the length of a centre", len(levels), width, width)
        _within(
            "a centre's largest level",
            max(map(abs, levels)),
            0,
            head_level_max(program.hidden, program.text),
        )
    for memory in spares.memories:
        _within("a spare class's count of lessons", memory[0], 0, 8)
