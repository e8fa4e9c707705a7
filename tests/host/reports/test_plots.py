import doctest
from copy import copy

import numpy as np
import pytest
from sklearn.datasets import load_digits

import pocketron
from pocketron import Model, PocketronError
from pocketron.reports import api, report
from programs import ROOM

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(5, 120, (300, 2))
Y = Model(ROOM).predict(X)
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def rows_of(plot):
    return [label.get_text() for label in plot.axes[0].get_yticklabels()]


def test_the_docstrings_example_runs():
    assert doctest.testmod(api) == (0, 5)


def test_the_confusion_matrix_has_a_row_for_each_true_class():
    plot = report(Model(ROOM), [[137, 127]] * 3, ["party", "busy", "busy"]).confusion()
    cells = {text.get_position(): text.get_text() for text in plot.axes[0].texts}
    assert (rows_of(plot), cells) == (["busy", "empty", "party"], {(2, 0): "2", (2, 2): "1"})
    assert "<svg" in plot._repr_svg_()


def test_the_boundary_is_shaded_with_the_models_answers():
    axes = report(Model(ROOM), X * [2, 1], Y).boundary(["sound", "light"]).axes[0]
    left, right, bottom, top = axes.images[0].get_extent()
    picture = np.asarray(axes.images[0].get_array())
    sound, light = np.meshgrid(*np.linspace([left, bottom], [right, top], len(picture)).T)
    answers = Model(ROOM).predict(np.column_stack([light.ravel(), sound.ravel()]).astype(int))
    shades = picture.sum(axis=2).ravel()
    assert len(set(zip(answers, shades, strict=True))) == len(set(shades)) == 3


def test_a_boundary_names_every_class_or_is_not_drawn():
    def boundary(classes):
        model = pocketron.convert((RANDOM.normal(size=(classes, 2)), np.zeros(classes)), X)
        return report(model, X, model.predict(X)).boundary()

    assert len(boundary(20).legends[0].texts) == 20
    with pytest.raises(PocketronError, match="more than 20 classes"):
        boundary(21)


def test_the_learning_curve_ends_where_learn_does_and_leaves_the_model_alone():
    model, swapped = Model(ROOM), np.where(X[:, 0] > X[:, 1], "party", "busy")
    frozen, learning = report(model, X, swapped).learning_curve().axes[0].lines
    assert frozen.get_ydata()[-1] == model.evaluate(X, swapped).accuracy
    assert learning.get_ydata()[-1] == copy(model).learn(X, swapped).accuracy > 0.7
    assert model.program == ROOM


def test_examples_in_runs_of_one_class_are_shuffled_before_they_are_learned():
    assert (
        "shuffled"
        in report(Model(ROOM), X, sorted(RANDOM.choice(ROOM.labels, 300))).learning_curve().caption
    )


def test_the_bound_is_drawn_against_the_plain_rule_and_only_where_there_is_one():
    model = pocketron.convert(([1.0, 1.0], -1.5), CORNERS)
    bound, climb = report(model, CORNERS, [0, 0, 0, 1]).bound().axes[0].lines
    assert (round(bound.get_ydata()[0]), climb.get_ydata()[-1]) == (51, 18)
    with pytest.raises(PocketronError, match="no hyperplane"):
        report(model, CORNERS, [0, 1, 1, 0]).bound()


def test_trainings_own_figures_are_plotted():
    figures = {"updates_by_epoch": [9, 4, 1], "float_accuracy": 0.9, "accuracy": 0.8}
    found = report(Model(ROOM, training=figures), X, Y)
    assert found.mistakes().axes[0].lines[0].get_ydata().tolist() == [9, 4, 1]
    plot = found.rounding()
    widths = [bar.get_width() for bar in plot.axes[0].patches]
    assert (rows_of(plot), widths) == (["float", "integer"], [0.9, 0.8])


def test_weights_are_pictures_only_if_the_inputs_are():
    pixels, digits = load_digits(return_X_y=True)
    model = pocketron.convert((RANDOM.normal(size=(10, 64)), np.zeros(10)), pixels)
    pictures = report(model, pixels, digits).weights().axes
    assert [axes.images[0].get_array().shape for axes in pictures] == [(8, 8)] * 10
    spectra = RANDOM.integers(0, 2, pixels.shape).cumsum(axis=1) // 3
    assert len(rows_of(report(model, spectra, digits).weights())) == 20


def test_a_text_models_weights_are_named_by_word():
    texts = [f"{verb} the {thing}" for verb in ("open", "shut") for thing in "abcdefgh"]
    classes = [text[:4] for text in texts]
    words = rows_of(report(pocketron.train(texts, classes), texts, classes).weights())
    assert (words[0], words[-1]) == ("shut", "open")
