"""The Program: a trained model as plain integers, which every target runs alike.

    readings -> input stage -> hidden layers -> head -> argmax

docs/arithmetic.md says what each number does, and `proof.prove` which values are allowed.
"""

from dataclasses import dataclass
from typing import Literal

MAX_FEATURES = 8192
MAX_CLASSES = 256

MAX_CHANNELS = 32
WINDOW_LENGTHS = (4, 1024)
LONGEST_HOP = 2**15 - 1
SLICES = 4
WIDEST_STRIDE = 2**14
"""A recording is thinned out no further. Past that, its samples are ignored."""
CONFIDENCE_STEPS = 48
TEXT_SLOTS = (64, MAX_FEATURES)

LEVEL_MAX = 127
"""The input stage and the hidden layers give *levels*: integers of at most this magnitude."""

NIBBLE_MAX = 7
"""The largest 4-bit weight."""

ALWAYS = 1 << 14
"""An error rate of 100%."""
MAX_DIRECTIONS = 4

InputType = Literal["float", "int32", "int16", "uint16", "int8", "uint8"]

INTEGER_RANGES: dict[InputType, tuple[int, int]] = {
    "int32": (-(2**31), 2**31 - 1),
    "int16": (-(2**15), 2**15 - 1),
    "uint16": (0, 2**16 - 1),
    "int8": (-(2**7), 2**7 - 1),
    "uint8": (0, 2**8 - 1),
}


@dataclass(frozen=True)
class Input:
    """A reading that the user supplies, and the range that it had in training."""

    name: str
    minimum: float
    maximum: float


@dataclass(frozen=True)
class Scale:
    """How one feature becomes a level: `((value - low) * multiplier >> shift) + base`.

    The value is the reading itself or, for floats, `trunc(reading * 2**exponent)`. It is
    clipped to `low ... low + span` first.
    """

    low: int
    span: int
    multiplier: int
    exponent: int = 0


@dataclass(frozen=True)
class InputStage:
    """The scaler. `base` is 0 where it keeps idle inputs at zero, which kernels then skip."""

    input_type: InputType
    scales: tuple[Scale, ...]
    shift: int
    base: Literal[0, -127]

    @property
    def shared_scale(self) -> Scale | None:
        """The scale of every feature, if they have only one. Targets then need no table."""
        return self.scales[0] if len(set(self.scales)) == 1 else None


WORD_STAGE = InputStage("uint8", (Scale(0, 1, 1),), shift=0, base=0)
"""A text model's stage. A slot's level is 1 if a word of the text hashes to it, and else 0."""

MeasureKind = Literal[
    "mean", "minimum", "maximum", "spread", "log_spread", "roughness",
    "crossings", "agreement", "slice", "band",
]  # fmt: skip


@dataclass(frozen=True)
class Measure:
    """A feature of one channel in a window.

    `option` is the other channel of an agreement, the number of a slice, or a band's tuning.
    """

    kind: MeasureKind
    channel: int
    option: int = 0


@dataclass(frozen=True)
class Window:
    """How a stream of samples becomes the Program's inputs, one for each of `measures`.

    A window is `length` samples, and the next starts `hop` later. With no hop it is a whole
    recording, thinned out to at most `length`. `stage` turns each channel's reading into a sample
    of `bits` bits, with no base.
    """

    length: int
    hop: int | None
    channels: tuple[Input, ...]
    stage: InputStage
    bits: Literal[8, 12]
    measures: tuple[Measure, ...]

    @property
    def sample_shift(self) -> int:
        return self.stage.shift - (self.bits - 8)


@dataclass(frozen=True)
class Dense:
    """A row of weights and a bias for each output."""

    weights: tuple[tuple[int, ...], ...]
    biases: tuple[int, ...]

    @property
    def inputs(self) -> int:
        return len(self.weights[0])

    @property
    def outputs(self) -> int:
        return len(self.weights)

    @property
    def largest_weight(self) -> int:
        return max(max(max(row), -min(row)) for row in self.weights)

    @property
    def weight_bytes(self) -> int:
        """Bytes a weight. Only a head can need two, as it does once it has learned."""
        return 1 if self.largest_weight <= 127 else 2


@dataclass(frozen=True)
class Hidden(Dense):
    """A layer of `clip(sum >> shift, 0, 127)` for "relu", or of -1 and +1 for "sign"."""

    activation: Literal["relu", "sign"]
    shift: int = 0


@dataclass(frozen=True)
class Pace:
    """A learner's running error rates, of which `ALWAYS` is 100%. They size its next step.

    A new learner starts as if it had just erred often, since its world may well be new.
    """

    recent_errors: int = 3 * ALWAYS // 8
    usual_errors: int = 0


@dataclass(frozen=True)
class Centre:
    """The mean of a cluster of training examples of one class, as the head's inputs."""

    owner: int
    levels: tuple[int, ...]


@dataclass(frozen=True)
class Spares:
    """The last classes of a Program, which are first taught on the device.

    A lesson moves the class's own row at `rate`: toward the example unless it leads there by more
    than `margin`, and away from each centre whose owner does not lead it by more than `guard`.
    Each spare class has a memory: how many lessons it has had, up to 8, and then their running
    mean, which is its own centre. Until its first lesson its bias is below every reachable score.
    """

    rate: int = 0
    margin: int = 0
    guard: int = 0
    centres: tuple[Centre, ...] = ()
    memories: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class Learning:
    """How the head learns on the device.

    A learner starts from the head's weights and biases times `gain`, and saturates them at
    `weight_limit` and `bias_limit`. It updates unless the true class leads by `margin`, which
    widens while errors are unusually frequent.
    A full step adds `rate` / 256 of each level to a weight, and treats the bias as the weight of
    a constant level, `bias_level`. An update takes a 256th of that step for each
    2**`share_shift` by which the lead falls short of the margin, as far as its pace allows.
    First, the levels lose most of what they have along each of `directions`, in which all
    examples vary most. A direction of length 128 would take it all.
    """

    gain: int
    weight_limit: int
    bias_limit: int
    margin: int
    rate: int
    bias_level: int
    pace: Pace = Pace()
    spares: Spares = Spares()
    share_shift: int = 1
    directions: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class Confidence:
    """The chance of being right is `percents[gap >> shift]`, or the last of them for a wider gap.

    The gap is the lead of the best score. Below `threshold`, the model is unsure. A model that was
    never calibrated has no percents.
    """

    percents: tuple[int, ...] = ()
    shift: int = 0
    threshold: int = 0


@dataclass(frozen=True)
class Program:
    """A whole model. Its scores are the head's sums times `learning.gain`.

    A `packed` one trades speed for flash: C gives its layers 4 bits a weight where that is enough.
    """

    inputs: tuple[Input, ...]
    labels: tuple[str, ...]
    stage: InputStage
    hidden: tuple[Hidden, ...]
    head: Dense
    learning: Learning
    window: Window | None = None
    text: bool = False
    confidence: Confidence = Confidence()
    packed: bool = False

    @property
    def readings(self) -> tuple[Input, ...]:
        """What the user supplies: the inputs, a window's channels, or the one text."""
        return self.window.channels if self.window else self.inputs

    @property
    def reading_stage(self) -> InputStage:
        return self.window.stage if self.window else self.stage

    @property
    def layers(self) -> tuple[Dense, ...]:
        return (*self.hidden, self.head)

    @property
    def first_spare(self) -> int:
        """The index of the first spare class, which is the number of trained ones."""
        return len(self.labels) - len(self.learning.spares.memories)

    @property
    def untaught(self) -> tuple[int, ...]:
        """The spare classes that have had no lesson, and so are never predicted."""
        memories = enumerate(self.learning.spares.memories, self.first_spare)
        return tuple(k for k, memory in memories if not memory[0])

    def weight_bits(self, layer: Dense) -> int:
        """The bits that one of the layer's weights needs in C."""
        packs = self.packed and not self.text and layer.largest_weight <= NIBBLE_MAX
        return 4 if packs else 8 * layer.weight_bytes

    @property
    def parameter_bytes(self) -> int:
        """The size of the weights and biases. C leaves out a first row of zeros, so this does."""
        rows = [layer.outputs for layer in self.layers]
        rows[-1] -= not any(self.head.weights[0])
        return sum(
            layer.inputs * -(-count * self.weight_bits(layer) // 8) + 4 * layer.outputs
            for layer, count in zip(self.layers, rows, strict=True)
        )
