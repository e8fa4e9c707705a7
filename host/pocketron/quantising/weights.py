"""Rounding a layer of floating-point weights to integers, of eight bits by default."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pocketron.quantising.ranges import Floats
from pocketron_codegen.program import Dense

WEIGHT_MAX = 127
BIAS_MAX = 2**26
"""Well inside the proof's bound on scores, so that a bias has room to learn."""

_BLOCK = 128
"""Neighbouring features that make up for each other's rounding. Blocks keep the cost linear."""
_SAMPLE = 10_000


@dataclass(frozen=True)
class FloatLayer:
    """A row of weights over levels, and a bias, for each output."""

    weights: Floats
    biases: Floats

    def sums(self, levels: NDArray[np.int8] | Floats) -> Floats:
        return levels @ self.weights.T + self.biases


def quantise_head(head: FloatLayer, levels: NDArray[np.int8], largest: int = WEIGHT_MAX) -> Dense:
    """An integer head that picks the classes that `head` picks, on examples like `levels`."""
    return quantise_layer(centred(head), levels, largest)[0]


def centred(head: FloatLayer) -> FloatLayer:
    """Less the same amount from every row, which changes no answer.

    With two classes that leaves row 0 all zeros, which kernels skip. With more, it centres each
    feature's weights, to round finer.
    """
    rows = np.column_stack([head.weights, head.biases])
    rows -= rows[0].copy() if len(rows) == 2 else (rows.min(axis=0) + rows.max(axis=0)) / 2
    return FloatLayer(rows[:, :-1], rows[:, -1])


def quantise_layer(
    layer: FloatLayer, levels: NDArray[np.int8], largest: int = WEIGHT_MAX
) -> tuple[Dense, float]:
    """An integer layer, and the factor by which its sums exceed those of `layer`."""
    unit = max(np.abs(layer.weights).max() / largest, np.abs(layer.biases).max() / BIAS_MAX)
    factor = 1 / float(unit) if unit else 1.0
    scaled = FloatLayer(layer.weights * factor, layer.biases * factor)
    return round_layer(scaled, levels, largest), factor


def round_layer(layer: FloatLayer, levels: NDArray[np.int8], largest: int = WEIGHT_MAX) -> Dense:
    """Whole weights within ±`largest`, whose sums are near those of `layer` on these levels."""
    exact = layer.weights
    sample = levels[:: max(1, len(levels) // _SAMPLE)]
    blocks = [slice(start, start + _BLOCK) for start in range(0, exact.shape[1], _BLOCK)]
    weights = np.hstack([_round_together(exact[:, at], sample[:, at], largest) for at in blocks])
    # The bias takes up what rounding does to the average example.
    biases = np.rint(layer.biases + (exact - weights) @ levels.mean(axis=0))
    rows = tuple(map(tuple, weights.astype(int).tolist()))
    return Dense(rows, tuple(biases.astype(int).tolist()))


def _round_together(exact: Floats, levels: NDArray[np.int8], largest: int) -> Floats:
    """Round feature by feature, passing each error on to later features that move with it."""
    covariance = np.atleast_2d(np.cov(levels, rowvar=False, bias=True))
    covariance += np.eye(len(covariance)) * (0.01 * covariance.diagonal().mean() + 1)
    # Row j of this factor is the least-squares way for later features to stand in for feature j.
    stand_ins = np.linalg.cholesky(np.linalg.inv(covariance)).T
    weights = exact.copy()
    for j, row in enumerate(stand_ins):
        rounded = np.rint(weights[:, j]).clip(-largest, largest)
        weights[:, j + 1 :] -= np.outer(weights[:, j] - rounded, row[j + 1 :] / row[j])
        weights[:, j] = rounded
    return weights
