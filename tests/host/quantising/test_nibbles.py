import numpy as np
import pytest

from pocketron.quantising.network import layer_sums
from pocketron.quantising.nibbles import quantise_to_nibbles
from pocketron.quantising.weights import FloatLayer, quantise_head
from pocketron.reference.forward import sums


def make_levels(seed, width=12):
    """Columns that move together and lean to one side, as sensors' do."""
    mixing = np.random.default_rng(0).normal(size=(width, width)) + 1
    values = np.random.default_rng(seed).normal(size=(2000, width)) @ mixing
    return (7 * values + 20).clip(-127, 127).astype(np.int8)


def make_layers(*sizes):
    random, inputs, layers = np.random.default_rng(3), make_levels(0, sizes[0]), []
    for size in sizes[1:]:
        weights = random.normal(size=(size, inputs.shape[1]))
        layers.append(FloatLayer(weights, -weights @ inputs.mean(axis=0)))
        inputs = layers[-1].sums(inputs).clip(0)
    return layers


def answers(hidden, head, levels):
    for layer in hidden:
        levels = (sums(layer, levels) >> layer.shift).clip(0, 127).astype(np.int8)
    return sums(head, levels).argmax(axis=1)


def agreement(layers, hidden, head):
    unseen = make_levels(1)
    return (answers(hidden, head, unseen) == layer_sums(layers, unseen)[-1].argmax(axis=1)).mean()


@pytest.mark.parametrize("sizes", [(12, 2), (12, 5), (12, 10, 2), (12, 10, 10, 4)])
def test_weights_fit_four_bits_and_keep_the_answers_on_unseen_rows(sizes):
    layers = make_layers(*sizes)
    hidden, head = quantise_to_nibbles(layers, make_levels(0), 0)
    assert {layer.largest_weight for layer in (*hidden, head)} == {7}
    assert agreement(layers, hidden, head) > 0.9
    assert any(head.weights[0]) == (sizes[-1] > 2)


def test_tuning_keeps_more_answers_than_rounding_each_weight():
    (layer,), levels = make_layers(12, 5), make_levels(0)
    rounded = quantise_head(layer, levels[:1], 7)  # one row shows nothing to make up errors with
    tuned = quantise_to_nibbles([layer], levels, 0)
    assert agreement([layer], *tuned) > agreement([layer], (), rounded) + 0.01


def test_a_rare_class_is_not_rounded_away():
    (layer,), levels = make_layers(12, 3), make_levels(0)
    scores = layer.sums(levels)
    layer.biases[2] -= np.quantile(scores[:, 2] - scores[:, :2].max(axis=1), 0.995)
    rare = layer.sums(levels).argmax(axis=1) == 2
    assert (answers(*quantise_to_nibbles([layer], levels, 0), levels[rare]) == 2).mean() > 0.7


@pytest.mark.filterwarnings("error")
def test_dead_units_do_no_harm():
    layers = make_layers(12, 10, 4)
    layers[0].weights[:2] *= [[0], [1e-25]]
    assert agreement(layers, *quantise_to_nibbles(layers, make_levels(0), 0)) > 0.9


@pytest.mark.filterwarnings("error")
def test_a_model_that_ignores_its_inputs_keeps_its_one_answer():
    levels = make_levels(0)
    layers = [
        FloatLayer(np.zeros((3, 12)), np.zeros(3)),
        FloatLayer(np.zeros((2, 3)), np.arange(2) / 10),
    ]
    assert answers(*quantise_to_nibbles(layers, levels, 0), levels).all()
