"""What the exporter defines for a model. In the files beside this one, it replaces everything up
to and including the import from here.

The kernels work in three buffers:

- `weights`, an array("H"): the head's weights plus `_WEIGHT_LIMIT`, feature by feature. Viper loads
  only unsigned values. The excess is the same for every class, so it cannot change the winner.
  From `_MEMORIES` on come the spare classes' memories, with the same excess.
- `levels`, a bytearray of values plus 128: the levels of the input stage and of each hidden layer,
  then any damped copy of the head's inputs and the directions to damp, then the hidden weights.
- `work`, an array("i"): a layer's sums, then the slots named below.
"""

from array import array
from collections.abc import Callable

LABELS: tuple[str, ...]

_FEATURES: int
_CLASSES: int
_FLOAT: int  # 1 for float32 readings, 0 for integers
_SHIFT: int
_BASE: int
_SCALE_STRIDE: int  # 0 where all features share one scale

_HEAD_INPUTS: int
_HEAD_LEVELS: int  # where the head's inputs start in `levels`
_DIRECTIONS: int  # how many
_DAMPED: int  # where the levels that an update adds start: `_HEAD_LEVELS`, with no directions
_WIDE_HEAD: int  # 1 if `_HEAD` has two bytes a weight

_GAIN: int
_WEIGHT_LIMIT: int
_BIAS_LIMIT: int
_MARGIN: int
_RATE: int
_SHARE_SHIFT: int
_BIAS_LEVEL: int
_EXAMPLES_MAX: int

_FIRST_SPARE: int
_MEMORIES: int
_SPARE_RATE: int
_SPARE_MARGIN: int
_SPARE_GUARD: int

_NAME: str
_FINGERPRINT: bytes
_PADDING: int  # the zero bytes before a state's checksum

_CONFIDENCE_SHIFT: int
_THRESHOLD: int
_PERCENTS: bytes
_NO_SCORE: int  # the first sum, while there is no prediction to ask about

# Slots of `work`.
_CLIPPED: int
_BIASES: int
_RECENT_ERRORS: int
_USUAL_ERRORS: int
_EXAMPLES: int
_SCALES: int  # low, span, multiplier and, for floats, the exponent field that needs no shift

_HEAD: bytes  # the exported weights, plus half their type's range
_START: tuple[int, ...]  # the exported biases and counters, as they stand in `work`
# For each hidden layer: where its inputs start and end in `levels`, its outputs, where its weights
# start in `levels` and its biases in `work`, and its shift, which is -1 for a sign layer.
_HIDDEN: tuple[tuple[int, int, int, int, int, int], ...]

_weights: array
_levels: bytearray
_work: array
# Rows of a class and its levels plus 128: the example, the stored centres, the spare classes' own.
_centres: bytearray
_teach: Callable[[int, int], bool]
_forward: Callable[[array, array, bytearray, array], int]
_update: Callable[[array, bytearray, int, int, int], None]

# Of a window model.
_CHANNELS: int
_FLOAT_SAMPLES: int
_SAMPLE_SHIFT: int
_WINDOW: int
_ROW: int  # the places that a channel has in the buffer of samples
_HOP: int  # 0 for whole recordings
_CHANNEL_SCALES: array  # -1, and then each channel's scale as in `work`
_MEASURES: tuple[tuple[Callable[[array, int, int, int], int], int, int], ...]
_store: Callable[[array, array, array, int], int]
_keep: Callable[[array, int, int, int], int]

# Of a text model.
_SLOT_SHIFT: int
_mark_words: Callable[[array, str | bytes, bytearray, array, int], int]

_is_viper: bool  # whether those kernels compiled as viper
