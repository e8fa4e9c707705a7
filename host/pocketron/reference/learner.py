"""The learning rule of the device: a margin perceptron in saturating integers."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pocketron.reference.forward import Integers, Levels
from pocketron_codegen.program import ALWAYS, LEVEL_MAX, Centre, Dense, Pace, Program
from pocketron_codegen.proof import EXAMPLES_MAX

SHARES = 256
"""The parts into which a full step is cut."""
DIRECTION_LENGTH = 128

_CALM_SHARES = 8
_OUTLIER_SHARES = 2
_LOWEST = np.iinfo(np.int64).min
_SWEEPS = 4
_LESSONS_MAX = 8


class Learner:
    """A head that learns from one example at a time. It takes `forward.head_levels`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._rule = program.learning
        self.weights = np.array(program.head.weights, np.int64) * self._rule.gain
        self.biases = np.array(program.head.biases, np.int64) * self._rule.gain
        self.pace = self._rule.pace
        self.examples = 0
        self._directions = np.array(self._rule.directions, np.int64)
        memories = np.array(self._rule.spares.memories, np.int64)
        self.memories = memories.reshape(-1, 1 + program.head.inputs)

    def scores(self, levels: Levels) -> Integers:
        return self.weights @ levels + self.biases

    def learn(self, levels: Levels, true_class: int) -> tuple[Integers, bool]:
        """Learn one example. Returns its scores from before, and whether an update was made."""
        scores = self.scores(levels)
        best = rival = int(scores.argmax())
        if best == true_class:
            others = scores.copy()
            others[true_class] = _LOWEST
            rival = int(others.argmax())
        self.examples = min(self.examples + 1, EXAMPLES_MAX)
        if true_class >= self.program.first_spare:
            return scores, self._teach(levels, true_class, rival)
        self.pace = _next_pace(self.pace, mistake=best != true_class)
        rate = self._rate(scores.item(true_class) - scores.item(rival))
        if rate is None:
            return scores, False
        levels = damped(levels, self._directions)
        self._move(true_class, levels, rate, 1)
        self._move(rival, levels, rate, -1)
        return scores, True

    def frozen(self) -> Program:
        """A Program that scores as this learner does now, and learns on from here."""
        head = Dense(tuple(map(tuple, self.weights.tolist())), tuple(self.biases.tolist()))
        spares = replace(self._rule.spares, memories=tuple(map(tuple, self.memories.tolist())))
        learning = replace(self._rule, gain=1, pace=self.pace, spares=spares)
        return replace(self.program, head=head, learning=learning)

    def _rate(self, lead: int) -> int | None:
        """The rate of the update that this lead calls for, if any."""
        rule = self._rule
        surprise = max(self.pace.recent_errors - 2 * self.pace.usual_errors, 0)
        shortfall = (rule.margin >> rule.share_shift) + (surprise >> 8) - (lead >> rule.share_shift)
        if shortfall <= 0:
            return None
        is_outlier = lead >> 1 < -rule.margin  # or mislabelled
        most = (_OUTLIER_SHARES if is_outlier else _CALM_SHARES) + (surprise >> 7)
        return min(shortfall, most) * rule.rate // SHARES

    def _move(self, row: int, levels: ArrayLike, rate: int, sign: int) -> None:
        rule = self._rule
        moved = self.weights[row] + sign * ((np.asarray(levels, np.int64) * rate + 128) >> 8)
        self.weights[row] = _saturated(moved, rule.weight_limit)
        bias_step = rule.bias_level * ((rule.bias_level * rate + 128) >> 8)
        bias = self.biases.item(row) + sign * bias_step
        self.biases[row] = max(-rule.bias_limit, min(bias, rule.bias_limit))

    def _teach(self, levels: Levels, spare: int, rival: int) -> bool:
        """Move a spare class's row toward the example, while the others' centres push it back."""
        rule, first = self._rule.spares, self.program.first_spare
        memory = self.memories[spare - first]
        if memory[0] == 0:
            self.weights[spare], self.biases[spare] = self.weights[rival], self.biases[rival]
        memory[0] = min(memory[0] + 1, _LESSONS_MAX)
        shift = int(memory[0]).bit_length() - 1
        memory[1:] += (levels - memory[1:] + (1 << shift >> 1)) >> shift
        taught = [
            Centre(k, tuple(mean))
            for k, (lessons, *mean) in enumerate(self.memories.tolist(), first)
            if lessons and k != spare
        ]

        def lead(k: int, other: int, at: ArrayLike) -> int:
            weighted = (self.weights[k] - self.weights[other]) @ at
            return int(weighted + self.biases[k] - self.biases[other])

        def attract() -> bool:
            if behind := lead(spare, rival, levels) <= rule.margin:
                self._move(spare, levels, rule.rate, 1)
            return behind

        for sweep in range(_SWEEPS):
            moved = attract()
            for centre in (*rule.centres, *taught):
                if lead(centre.owner, spare, centre.levels) <= rule.guard:
                    self._move(spare, centre.levels, rule.rate, -1)
                    attract()
                    moved = True
            if not moved:
                return sweep > 0
        return True


def damped(levels: Levels, directions: ArrayLike) -> Levels:
    """One example's levels or many, less most of what they have along each direction."""
    for direction in np.asarray(directions, np.int64):
        along = (levels @ direction + 32) >> 6
        rest = levels - ((np.multiply.outer(along, direction) + 128) >> 8)
        levels = _saturated(rest, LEVEL_MAX).astype(np.int8)
    return levels


def _saturated(values: Integers, limit: int) -> Integers:
    """`clip` takes several times as long over one row."""
    return np.maximum(np.minimum(values, limit), -limit)


def _next_pace(pace: Pace, mistake: bool) -> Pace:
    error = ALWAYS if mistake else 0
    recent, usual = pace.recent_errors, pace.usual_errors
    return Pace(recent + ((error - recent) >> 5), usual + ((error - usual) >> 8))
