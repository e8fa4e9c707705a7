"""A multilayer perceptron over levels, trained by scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from pocketron.quantising.network import layer_sums
from pocketron.quantising.ranges import Floats
from pocketron.quantising.weights import FloatLayer
from pocketron.reference.forward import Levels
from pocketron.training.balancing import class_weights, repeat_rare_classes
from pocketron.training.linear import standardise
from pocketron.training.loop import Indices
from pocketron.training.options import Options

Layers = tuple[FloatLayer, ...]

_BATCH = 256
_PHASES = ((0.06, 0.5), (0.015, 0.3), (0.002, 0.2))
"""Adam's step size, and the share of training that is spent at it."""
_FEW_INPUTS, _FEW_UNITS = 8, 32
"""A larger network takes smaller steps, as its sums move further with each."""
_EPOCHS = 200
_STEPS = (300, 2400)
_MOST_WORK = 40_000_000
"""Weights times steps. A large network learns in fewer steps, and each takes longer."""
_NEVER = 20
"""In log odds."""


@dataclass(frozen=True)
class Regimen:
    """`decay` is the penalty on squared weights. An `effort` under 1 cuts training short."""

    hidden: tuple[int, ...]
    decay: float
    effort: float = 1


def fit_layers(
    levels: Levels, classes: Indices, count: int, regimen: Regimen, options: Options
) -> Layers:
    """Floating-point layers over `levels`. The last has a row for each of `count` classes."""
    data = standardise(levels, alike=levels.min() >= 0)
    length = np.sqrt(min(levels.shape[1], 128))
    rows = repeat_rare_classes(np.arange(len(classes)), classes, options.balance)
    lesson = (
        data.features[rows] * np.float32(length),
        classes[rows],
        class_weights(classes[rows], True).astype(np.float32) if options.balance else None,
    )
    # A narrow layer often starts badly, with units that never fire.
    tries = 3 if regimen.effort >= 1 and min(regimen.hidden, default=0) < _FEW_UNITS // 2 else 1
    seeds = np.random.default_rng(options.seed).integers(2**32, size=tries).tolist()
    best = min((_descend(*lesson, regimen, seed) for seed in seeds), key=lambda each: each.loss_)

    first, *rest = (
        FloatLayer(weights.T.astype(float), biases.astype(float))
        for weights, biases in zip(best.coefs_, best.intercepts_, strict=True)
    )
    weights = first.weights * length / data.spread
    *body, last = FloatLayer(weights, first.biases - weights @ data.mean), *rest
    return *body, _for_every_class(last, best.classes_, count)


def scores(layers: Layers, levels: Levels | Floats) -> Floats:
    return layer_sums(layers, levels)[-1]


def _descend(features: Any, classes: Indices, weights: Any, regimen: Regimen, seed: int) -> Any:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    count, width = features.shape
    sizes = (width, *regimen.hidden, classes.max() + 1)
    batch = min(count, _BATCH)
    batches = -(-count // batch)
    fewest, most = _STEPS
    affordable = _MOST_WORK // int(np.dot(sizes[:-1], sizes[1:]))
    steps = regimen.effort * max(min(_EPOCHS * batches, most, affordable), fewest)
    bulk = max(1, width / _FEW_INPUTS, *(units / _FEW_UNITS for units in regimen.hidden))
    bulk *= len(regimen.hidden)
    network = MLPClassifier(
        regimen.hidden,
        alpha=regimen.decay * batch,
        batch_size=batch,
        n_iter_no_change=most,
        random_state=np.random.RandomState(seed),
        shuffle=False,  # picking out each batch would take longer than learning from it
        warm_start=True,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # scikit-learn would swallow Ctrl-C, and hand back a half-trained network.
        warnings.filterwarnings("error", "Training interrupted")
        for rate, share in _PHASES:
            network.learning_rate_init = rate / bulk**0.5
            network.max_iter = max(1, round(share * steps / batches))
            rows = network.random_state.permutation(count)
            try:
                network.fit(
                    features[rows], classes[rows], None if weights is None else weights[rows]
                )
            except UserWarning:
                raise KeyboardInterrupt from None
    return network


def _for_every_class(last: FloatLayer, present: Indices, count: int) -> FloatLayer:
    """scikit-learn has one output for two classes, and none for a class that a fold lacks."""
    weights, biases = np.zeros((count, last.weights.shape[1])), np.zeros(count)
    if len(present) > 1:
        rows = present[-len(last.biases) :]
        weights[rows], biases[rows] = last.weights, last.biases
    # It trails another class. A bias below every score would leave the weights no precision.
    absent = np.setdiff1d(np.arange(count), present)
    weights[absent], biases[absent] = weights[present[0]], biases[present[0]] - _NEVER
    return FloatLayer(weights, biases)
