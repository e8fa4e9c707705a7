"""Calibrating how a head learns on the device."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pocketron.reference.forward import Levels, sums
from pocketron.reference.learner import DIRECTION_LENGTH, SHARES, damped
from pocketron_codegen.program import LEVEL_MAX, MAX_DIRECTIONS, Dense, Hidden, Learning
from pocketron_codegen.proof import RATE_MAX, SCORE_MAX, WEIGHT_LIMIT_MAX, head_level_max

# Both are shares of the typical gap: the median lead of the best score over the second best.
_MARGIN = 0.5
_STEP = 4.0
"""How far a full update moves the gap of a typical example."""
_CLOSING = 0.5
"""The part of its shortfall from the margin that a smaller update makes up."""
_BIAS_LEVEL = 1.5
"""In typical levels. Readings that drift together call for a bias that keeps up."""

_GROWTH = 2
"""How many times over the largest weight and bias can grow before they saturate."""
_BIAS_LIMIT = SCORE_MAX // 4
_LEAST_RATE = 32
"""A calm learner takes a 32nd of its rate, which must not be zero."""
_SAMPLE = 10_000

Directions = tuple[tuple[int, ...], ...]
_MOST_DAMPED_INPUTS = 512
"""With more, a direction's entries are too small to round."""
_STRONGEST_DAMPING = 32


@dataclass(frozen=True)
class Typical:
    """A typical training example: its gap, the bias's level, and its squared length.

    The length is the product of its levels with those that an update adds.
    """

    gap: float
    level: int
    length: float

    @classmethod
    def of(cls, head: Dense, gain: int, levels: Levels, directions: Directions = ()) -> "Typical":
        sample = levels[:: max(1, len(levels) // _SAMPLE)]
        scores = np.sort(sums(head, sample), axis=1)
        gap = gain * max(float(np.median(scores[:, -1] - scores[:, -2])), 1)
        mean_square = float(np.square(sample, dtype=np.int16).mean())
        level = min(max(1, round(_BIAS_LEVEL * mean_square**0.5)), LEVEL_MAX)
        products = np.multiply(sample, damped(sample, directions), dtype=np.int16)
        return cls(gap, level, head.inputs * float(products.mean()) + level**2)

    def move(self, rate: int) -> float:
        """How far an update moves the gap: by `rate` / 256 of the length, for each of two rows."""
        return rate * self.length / 128

    def rate(self, step: float) -> int:
        """The rate at which an update moves the gap by `step` times its size."""
        return min(max(round(step * self.gap / self.move(1)), _LEAST_RATE), RATE_MAX)


def calibrate_learning(
    head: Dense, levels: Levels, hidden: tuple[Hidden, ...] = (), text: bool = False
) -> Learning:
    """Size the learner's steps to this head. `levels` are the head's inputs in training."""
    level_max = head_level_max(hidden, text)
    directions = _main_directions(levels, _most_directions(levels, hidden) if level_max > 1 else 0)
    weight_room = (SCORE_MAX - _BIAS_LIMIT) // (head.inputs * level_max)
    weight_limit = min(weight_room, WEIGHT_LIMIT_MAX)
    # The gain adds bits below the trained weights, so that small steps are not rounded away.
    gain_for_weights = weight_limit // (_GROWTH * max(head.largest_weight, 1))
    gain_for_biases = _BIAS_LIMIT // (_GROWTH * max(*map(abs, head.biases), 1))
    # Words and votes have levels of 1, and too fine a weight would outgrow the largest rate.
    ungained = Typical.of(head, 1, levels, directions)
    gain_for_rate = int(ungained.move(RATE_MAX) / (_STEP * ungained.gap))
    gain = max(1, min(gain_for_weights, gain_for_biases, gain_for_rate))
    # The device divides a shortfall by a power of two. Up to half the gain goes to make that exact.
    excess = math.log2(_STEP * gain * ungained.gap / SHARES / _CLOSING) % 1
    gain = round(gain / 2**excess) or 1

    typical = replace(ungained, gap=gain * ungained.gap)
    rate = typical.rate(_STEP)
    return Learning(
        gain=gain,
        weight_limit=weight_limit,
        bias_limit=_BIAS_LIMIT,
        margin=round(_MARGIN * typical.gap),
        rate=rate,
        bias_level=typical.level,
        share_shift=max(1, round(math.log2(typical.move(rate) / SHARES / _CLOSING))),
        directions=directions,
    )


def _most_directions(levels: Levels, hidden: tuple[Hidden, ...]) -> int:
    """Each slows an update: by most in a linear model that is small, or that could skip zeros."""
    rows, width = levels.shape
    if not 2 * MAX_DIRECTIONS <= width <= min(rows, _MOST_DAMPED_INPUTS):
        return 0
    if hidden:
        return MAX_DIRECTIONS // 2
    return MAX_DIRECTIONS if width >= 32 and np.count_nonzero(levels) >= 0.75 * levels.size else 0


def _main_directions(levels: Levels, most: int) -> Directions:
    """The few directions that hold most of the levels' squared length, if there are such.

    A step along one moves the scores of every example, so each is damped to the strength of the
    next after them.
    """
    if most == 0:
        return ()
    sample = levels[:: max(1, len(levels) // _SAMPLE)]
    strengths, axes = np.linalg.eigh(sample.T.astype(np.float64) @ sample)
    strengths, axes = strengths[::-1], axes.T[::-1]
    if strengths[:most].sum() <= strengths.sum() / 2:
        return ()
    rest = max(strengths[most], strengths[0] / _STRONGEST_DAMPING)
    main = strengths > 1.5 * rest
    lengths = DIRECTION_LENGTH * np.sqrt(1 - rest / strengths[main])
    return tuple(map(tuple, np.rint(lengths[:, None] * axes[main]).astype(int).tolist()))
