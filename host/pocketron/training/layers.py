"""From a trained machine to a Program's layers. Whatever votes becomes a layer of signs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.quantising.ranges import Floats
from pocketron.quantising.weights import WEIGHT_MAX, FloatLayer, quantise_head, quantise_layer
from pocketron.reference.forward import Levels, sums
from pocketron.training.machine import Machine
from pocketron.training.multiclass import pair_signs
from pocketron.training.variants import Multiclass
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import MAX_FEATURES, Dense, Hidden

_MOST_WEIGHTS = 2**21
_SAMPLE = 10_000
_GAINS = (1, 2, 4, 8)
"""Saturating a few large weights, on features that rarely stir, lets the rest round finer."""


def check_size(multiclass: Multiclass, classes: int, width: int, voters: int | None) -> None:
    """Refuse, before training, a variant whose sign layers no device could hold."""
    if voters is None and multiclass in ("joint", "ovr"):
        return
    pairs = classes * (classes - 1) // 2
    boundaries = {"ovr": classes, "ecoc": min(2 * classes + 15, 2 ** (classes - 1) - 1)}
    units = boundaries.get(multiclass, pairs) * (voters or 1)
    following = {"joint": classes * (voters or 1), "ovo": pairs if voters else classes}
    weights = units * (width + following.get(multiclass, classes))
    if units > MAX_FEATURES or weights > _MOST_WEIGHTS:
        raise PocketronError(
            f"this variant needs about {units:,} hidden units and {weights:,} weights for "
            f"{classes} classes, and the limits are {MAX_FEATURES:,} and {_MOST_WEIGHTS:,}. "
            f"Use {'fewer --voters, or ' if voters else ''}another --multiclass."
        )


def check_hidden_size(sizes: tuple[int, ...]) -> None:
    """Refuse a network that no device could hold. `sizes` run from the inputs to the classes."""
    if (weights := int(np.dot(sizes[:-1], sizes[1:]))) > _MOST_WEIGHTS:
        raise PocketronError(
            f"these hidden layers need {weights:,} weights, and the limit is {_MOST_WEIGHTS:,}. "
            "Give --hidden fewer units."
        )


def linear_layer(machine: Machine) -> FloatLayer:
    """A row for each class, of a machine that has no votes or codes."""
    scheme = machine.scheme
    rows = (machine.rows * scheme.signs if scheme.rows == 1 else machine.rows).astype(float)
    return FloatLayer(rows[:, :-1], rows[:, -1])


def quantise_machine(machine: Machine, levels: Levels) -> tuple[tuple[Hidden, ...], Dense]:
    """The hidden layers and head for a machine over `levels`."""
    scheme, votes = machine.scheme, machine.votes
    if votes is None and not scheme.coded:
        return (), quantise_head(linear_layer(machine), levels)

    boundaries = machine.weights
    tallies: list[tuple[NDArray[Any], int]]  # the later layers' weights, and a bias for all rows
    if votes is None:
        tallies = [(scheme.signs, 0)]
    elif scheme.joint:
        # A voter picks the class that wins all its pairs. A tied pair goes to the earlier class.
        classes, pairs = scheme.rows, pair_signs(scheme.rows)
        boundaries = pairs.T @ boundaries
        picks = np.kron(np.eye(votes.shape[1]), pairs)
        tallies = [(picks, 1 - classes), (np.kron(_rounded(votes), np.eye(classes)), 0)]
    else:
        rivals = scheme.rows > 1 and not scheme.coded
        ballots = _rounded_alike(votes) if rivals else _rounded(votes)
        balances = (np.eye(scheme.rows)[:, :, None] * ballots).reshape(scheme.rows, -1)
        if scheme.rows == 1:
            balances = balances * [[0], [1]]
        tallies = [(balances, 0), (scheme.signs, 0)] if scheme.coded else [(balances, 0)]

    levels = levels[:: max(1, len(levels) // _SAMPLE)]
    layers = [_boundaries(boundaries.reshape(-1, boundaries.shape[-1]), levels)]
    for weights, bias in tallies:
        layers.append(
            Dense(tuple(map(tuple, weights.astype(int).tolist())), (bias,) * len(weights))
        )
    hidden = tuple(Hidden(layer.weights, layer.biases, "sign") for layer in layers[:-1])
    return hidden, layers[-1]


def _boundaries(rows: Floats, levels: Levels) -> Dense:
    """Only a boundary's sign counts, so each can use the whole range of a weight."""
    sizes = np.abs(rows[:, :-1]).max(axis=1, keepdims=True)
    rows = rows / np.where(sizes > 0, sizes, np.maximum(np.abs(rows[:, -1:]), 1e-300))
    exact = FloatLayer(rows[:, :-1], rows[:, -1]).sums(levels)
    # Signs flip too seldom to choose by, so errors are measured, most of all near the boundary.
    near = np.maximum(np.median(np.abs(exact), axis=0) / 2, 1e-9)
    wanted, layers, errors = np.tanh(exact / near), [], []
    for gain in _GAINS:
        layer, factor = _saturated(rows * gain, levels)
        layers.append(layer)
        errors.append(np.abs(np.tanh(sums(layer, levels) / (factor * gain * near)) - wanted).sum(0))
    chosen = list(enumerate(layers[best] for best in np.argmin(errors, axis=0)))
    return Dense(
        tuple(layer.weights[row] for row, layer in chosen),
        tuple(layer.biases[row] for row, layer in chosen),
    )


def _saturated(rows: Floats, levels: Levels) -> tuple[Dense, float]:
    """Rounded, with weights cut to ±1. The bias makes up for that on the typical example."""
    weights = rows[:, :-1].clip(-1, 1)
    biases = rows[:, -1] + (rows[:, :-1] - weights) @ np.median(levels, axis=0)
    # Past this, no input changes the sign, and a larger bias would cost the others precision.
    reach = 128.0 * rows.shape[1]
    return quantise_layer(FloatLayer(weights, biases.clip(-reach, reach)), levels)


def _rounded(votes: Floats) -> Floats:
    """Votes as weights. Those that fit are kept exactly, and with them every close majority."""
    largest = np.maximum(votes.max(axis=1, keepdims=True), WEIGHT_MAX)
    rounded: Floats = np.rint(votes * WEIGHT_MAX / largest)
    return rounded


def _rounded_alike(votes: Floats) -> Floats:
    """Votes as weights, with the same total for each part, so that unanimous parts still tie."""
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
    total = (WEIGHT_MAX - 1) // shares.max()
    rounded: Floats = np.diff(np.rint(shares.cumsum(axis=1) * total), axis=1, prepend=0)
    return rounded
