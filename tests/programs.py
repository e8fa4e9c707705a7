"""Programs for tests: one small enough to follow by hand, and random ones at the proof's limits."""

from dataclasses import replace

import numpy as np

from pocketron_codegen import proof
from pocketron_codegen.program import (
    INTEGER_RANGES,
    NIBBLE_MAX,
    Confidence,
    Dense,
    Hidden,
    Input,
    InputStage,
    Learning,
    Pace,
    Program,
    Scale,
)

# A level is the reading minus 127 for "light", and twice the reading minus 127 for "sound".
ROOM = Program(
    inputs=(Input("light", 10, 240), Input("sound", 5, 120)),
    labels=("busy", "empty", "party"),
    stage=InputStage("int32", (Scale(0, 254, 256), Scale(0, 127, 512)), shift=8, base=-127),
    hidden=(),
    head=Dense(((50, -20), (-60, -30), (10, 90)), (100, 0, -200)),
    learning=Learning(
        gain=4, weight_limit=1000, bias_limit=50_000, margin=500, rate=600, bias_level=40
    ),
)


def random_program(
    seed, features, classes, hidden=(), input_type="int32", shared=False, base=-127, wide=False
):
    """`hidden` is a sequence of (outputs, activation). A `wide` head has 16-bit weights."""
    random = np.random.default_rng(seed)
    shift = 16 if input_type == "float" else int(random.choice([0, 8, 16, 22]))
    scales = [_scale(random, input_type, shift, base) for _ in range(1 if shared else features)]
    layers, width = [], features
    for outputs, activation in hidden:
        dense = _dense(random, width, outputs, 127, 300 * width)
        layers.append(Hidden(dense.weights, dense.biases, activation, int(random.integers(6, 9))))
        width = outputs

    reach = width * proof.head_level_max(tuple(layers))
    limit = min(int(random.choice([300, 4000, proof.WEIGHT_LIMIT_MAX])), 2**29 // reach - 1)
    gain = 1 if wide else int(random.integers(1, limit // 127 + 1))
    bias_limit = proof.SCORE_MAX - reach * limit if seed % 2 else reach * gain * 4
    head = _dense(random, width, classes, limit if wide else 127, reach * 4)
    if classes == 2 and not wide:  # as training makes them
        head = Dense(((0,) * width, head.weights[1]), (0, head.biases[1]))
    learning = Learning(
        gain,
        limit,
        bias_limit,
        margin=int(random.integers(reach * gain * 4)),
        rate=int(random.choice([40, 700, proof.RATE_MAX])),
        bias_level=int(random.integers(1, 128)),
        pace=Pace(500, 900) if wide else Pace(),
    )
    return Program(
        tuple(Input(f"x{j}", 0, 1) for j in range(features)),
        tuple(f"class {k}" for k in range(classes)),
        InputStage(input_type, tuple(scales * (features if shared else 1)), shift, base),
        tuple(layers),
        head,
        learning,
        confidence=Confidence(tuple(range(40, 101, 2)), (reach * gain).bit_length(), reach * gain),
    )


def packed(program):
    """The same shape with 4-bit weights, and hidden layers that still use their levels."""

    def narrowed(layer):
        weights = np.rint(np.array(layer.weights) * NIBBLE_MAX / 127).astype(int).tolist()
        biases = tuple(bias // 16 for bias in layer.biases)
        return replace(layer, weights=tuple(map(tuple, weights)), biases=biases)

    hidden = tuple(replace(narrowed(layer), shift=layer.shift - 4) for layer in program.hidden)
    return replace(program, hidden=hidden, head=narrowed(program.head), packed=True)


def _dense(random, inputs, outputs, largest, largest_bias):
    weights = random.integers(-largest * 5 // 4, largest * 5 // 4 + 1, (outputs, inputs))
    biases = random.integers(-largest_bias, largest_bias + 1, outputs)
    return Dense(
        tuple(map(tuple, weights.clip(-largest, largest).tolist())), tuple(biases.tolist())
    )


def _scale(random, input_type, shift, base):
    exponent = 0
    if input_type == "float":
        lowest, highest = -proof.FLOAT_VALUE_MAX, proof.FLOAT_VALUE_MAX
        exponent = int(random.choice([*proof.EXPONENT_RANGE, -3, 0, 9, 20]))
    else:
        lowest, highest = INTEGER_RANGES[input_type]
    top = ((128 - base) << shift) - 1
    span = int(random.integers(1, min(top, highest - lowest) + 1) >> random.integers(8)) or 1
    low = random.choice([0, -span // 2, lowest, highest - span, random.integers(lowest, highest)])
    return Scale(int(np.clip(low, lowest, highest - span)), span, top // span, exponent)
