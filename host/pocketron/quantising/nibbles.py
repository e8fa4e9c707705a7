"""From floating-point layers with ReLU between them to 4-bit weights.

Rounding so coarsely all at once costs several points of accuracy. So the weights nearest to whole
numbers are rounded a few at a time, while the others are trained to give the original's answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from pocketron.quantising.network import layer_sums, sample_rows
from pocketron.quantising.ranges import Floats
from pocketron.quantising.weights import BIAS_MAX, FloatLayer, centred
from pocketron.reference.forward import Levels
from pocketron_codegen.program import LEVEL_MAX, NIBBLE_MAX, Dense, Hidden

Singles = NDArray[np.float32]

_UNCLIPPED = 0.98
"""The share of weights, and of a layer's peaks, that the scales leave within range."""
_TYPICAL_GAP = 5.0
"""In log odds. A perceptron's scores have no scale of their own to take chances from."""
_BATCH = 256
_STEPS = 16
_RATE = 0.1
_SHARES = (0, 0, *(1 - np.linspace(1, 0, 16)[1:] ** 2).tolist(), 1, 1, 1)
"""Of the weights, how many are whole in each round of `_STEPS`. The last rounds tune the biases."""


def quantise_to_nibbles(
    layers: Sequence[FloatLayer], levels: Levels, seed: int
) -> tuple[tuple[Hidden, ...], Dense]:
    """Hidden layers and a head that answer as `layers` do, on examples like `levels`."""
    scores = layer_sums(layers, levels)[-1]
    wanted = softmax(scores * _sharpness(scores), axis=1).astype(np.float32)
    answers = scores.argmax(axis=1)
    odds = np.bincount(answers)[answers] ** -0.5  # so that a rare class is not rounded away
    rounds = np.random.default_rng(seed).choice(
        len(levels), (len(_SHARES), _STEPS, _BATCH), p=odds / odds.sum()
    )

    pupils, sharpness = _scaled(layers, levels[sample_rows(len(levels))].astype(np.float64))
    for number, (share, batches) in enumerate(zip(_SHARES, rounds, strict=True)):
        for pupil in pupils:
            pupil.round_off(share)
        rate = _RATE * min(1, (len(_SHARES) - number) / 4)
        for rows in batches:
            _descend(pupils, levels[rows].astype(np.float32), wanted[rows], sharpness, rate)
    *body, head = pupils
    hidden = tuple(Hidden(*pupil.integers(), "relu", pupil.shift) for pupil in body)
    return hidden, Dense(*head.integers())


@dataclass
class _Pupil:
    """A layer in training, by Adam. Inputs are taken from their `mean`, and the last column of
    `table` is the bias in units of `spread`, so that one rate suits weights and biases alike.
    """

    table: Singles
    mean: Singles
    spread: float
    shift: int

    @classmethod
    def of(cls, layer: FloatLayer, inputs: Floats, shift: int = 0) -> "_Pupil":
        mean, spread = inputs.mean(axis=0), float(inputs.var(axis=0).sum() ** 0.5 / 2 + 1)
        weights = layer.weights.clip(-NIBBLE_MAX, NIBBLE_MAX)
        table = np.column_stack([weights, layer.sums(mean) / spread]).astype(np.float32)
        return cls(table, mean.astype(np.float32), spread, shift)

    def __post_init__(self) -> None:
        self.weights = self.table[:, :-1]
        self._free = np.ones_like(self.table, dtype=bool)
        self._free[~self.weights.any(axis=1)] = False  # kernels skip a row of zeros
        self._slope, self._square = np.zeros_like(self.table), np.zeros_like(self.table)
        self._steps = 0

    def sums(self, inputs: Singles) -> Singles:
        sums: Singles = (inputs - self.mean) @ self.weights.T + self.table[:, -1] * self.spread
        return sums

    def round_off(self, share: float) -> None:
        """Fix so many of the weights: those that rounding moves least."""
        if share:
            moves = np.abs(self.weights - np.rint(self.weights))
            nearest = moves <= np.quantile(moves, share)
            self.weights[nearest] = np.rint(self.weights[nearest])
            self._free[:, :-1] &= ~nearest

    def learn(self, inputs: Singles, errors: Singles, rate: float) -> None:
        slope = np.column_stack([errors.T @ (inputs - self.mean), errors.sum(axis=0)])
        self._steps += 1
        self._slope += (slope - self._slope) * max(0.1, 1 / self._steps)
        self._square += (slope**2 - self._square) * max(0.01, 1 / self._steps)
        self.table -= rate * self._free * self._slope / (np.sqrt(self._square) + 1e-12)
        self.weights.clip(-NIBBLE_MAX, NIBBLE_MAX, out=self.weights)

    def integers(self) -> tuple[tuple[tuple[int, ...], ...], tuple[int, ...]]:
        half = 2**self.shift // 2  # turns the shift's rounding down into rounding to the nearest
        biases = np.rint(self.sums(np.zeros_like(self.mean)) + half).clip(-BIAS_MAX, BIAS_MAX)
        rows = tuple(map(tuple, self.weights.astype(int).tolist()))
        return rows, tuple(biases.astype(int).tolist())


def _scaled(layers: Sequence[FloatLayer], inputs: Floats) -> tuple[list[_Pupil], float]:
    """The same network with weights that fill four bits, and the sharpness of its scores.

    ReLU lets each unit have a scale of its own, which the next layer undoes.
    """
    pupils, layer = [], layers[0]
    for following in layers[1:]:
        sizes = np.maximum(np.abs(layer.weights).max(axis=1), 1e-30)
        # Weight decay leaves some units all but dead, and those must not set any scale.
        worth = layer.sums(inputs).clip(0).std(axis=0) * np.abs(following.weights).max(axis=0)
        useful = worth >= worth.max() / 10
        steps = sizes * (_step((layer.weights / sizes[:, None])[useful]) or 1)
        layer = FloatLayer(layer.weights / steps[:, None], layer.biases / steps)
        sums = layer.sums(inputs)
        peak = np.quantile(sums[:, useful].max(axis=1), _UNCLIPPED)
        shift = int(np.ceil(np.log2(max(peak / LEVEL_MAX, 1))))
        pupils.append(_Pupil.of(layer, inputs, shift))
        inputs = (sums / 2**shift).clip(0, LEVEL_MAX)
        layer = FloatLayer(following.weights * steps * 2**shift, following.biases)
    head = centred(layer)
    step = max(_step(head.weights[head.weights != 0]), np.abs(head.biases).max() / BIAS_MAX) or 1
    head = FloatLayer(head.weights / step, head.biases / step)
    return [*pupils, _Pupil.of(head, inputs)], _sharpness(head.sums(inputs))


def _step(weights: Floats) -> float:
    """What a weight of 1 stands for."""
    return float(weights.size and np.quantile(np.abs(weights), _UNCLIPPED) / NIBBLE_MAX)


def _sharpness(scores: Floats) -> float:
    """What turns these scores into log odds."""
    gaps = np.ptp(np.sort(scores, axis=1)[:, -2:], axis=1)
    return _TYPICAL_GAP / (float(np.median(gaps)) or 1)


def _descend(
    pupils: list[_Pupil], levels: Singles, wanted: Singles, sharpness: float, rate: float
) -> None:
    """One step down the cross-entropy between the pupils' chances and those `wanted`."""
    inputs = [levels]
    for pupil in pupils[:-1]:
        inputs.append((pupil.sums(inputs[-1]) / 2**pupil.shift).clip(0, LEVEL_MAX))
    errors = softmax(pupils[-1].sums(inputs[-1]) * sharpness, axis=1) - wanted
    for pupil, given in zip(pupils[:0:-1], inputs[:0:-1], strict=True):
        earlier = errors @ pupil.weights * ((given > 0) & (given < LEVEL_MAX))
        pupil.learn(given, errors, rate)
        errors = earlier
    pupils[0].learn(levels, errors, rate)
