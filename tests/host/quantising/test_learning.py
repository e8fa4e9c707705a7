from dataclasses import replace

import numpy as np
import pytest

import pocketron
from pocketron.quantising.learning import Typical, calibrate_learning
from pocketron.quantising.weights import BIAS_MAX
from pocketron.reference.learner import damped
from pocketron_codegen.program import MAX_FEATURES, Dense, Hidden, Input, InputStage, Program, Scale
from pocketron_codegen.proof import prove


def clusters(rows, seed, drift=0.0):
    centres = np.random.default_rng(0).normal(size=(2, 4, 12))
    random = np.random.default_rng(seed)
    classes = random.integers(4, size=rows)
    return (centres[0] + drift * centres[1])[classes] + random.normal(size=(rows, 12)), classes


@pytest.mark.parametrize("activation", [None, "relu", "sign"])
@pytest.mark.parametrize("bias", [0, BIAS_MAX])
@pytest.mark.parametrize("width", [1, 784, MAX_FEATURES])
def test_learning_is_proved_at_any_width(width, bias, activation):
    hidden = (Hidden(((1,),) * width, (0,) * width, activation),) if activation else ()
    features = 1 if hidden else width
    head = Dense(((127,) * width, (-127,) * width), (bias, -bias))
    learning = calibrate_learning(head, np.ones((3, width), np.int8), hidden)
    inputs = tuple(Input(str(j), 0, 1) for j in range(features))
    stage = InputStage("int32", (Scale(0, 1, 1),) * features, shift=0, base=0)
    prove(Program(inputs, ("a", "b"), stage, hidden, head, learning))


@pytest.mark.parametrize("spread", [20, 30, 45, 70])
def test_a_small_update_closes_the_same_part_of_its_shortfall_at_any_scale(spread):
    levels = np.random.default_rng(0).integers(-spread, spread, (200, 3), np.int8)
    head = Dense(((127, 5, -40), (-20, 90, 3)), (0, 0))
    rule = calibrate_learning(head, levels)
    share = Typical.of(head, rule.gain, levels).move(rule.rate) / 256
    assert share / 2**rule.share_shift == pytest.approx(0.5, rel=0.03)


def shared_causes(rows, width, strength):
    """Levels that two hidden causes move together, as warmth and damp move an array of sensors."""
    random = np.random.default_rng(0)
    causes = np.linalg.qr(random.normal(size=(width, 2)))[0].T
    levels = strength * random.normal(size=(rows, 2)) @ causes + random.normal(0, 15, (rows, width))
    return levels.round().clip(-127, 127).astype(np.int8), causes


def directions_for(levels):
    width = levels.shape[1]
    return calibrate_learning(Dense(((0,) * width, (9,) * width), (0, 0)), levels).directions


def test_what_moves_all_inputs_together_is_damped_to_the_strength_of_the_rest():
    levels, causes = shared_causes(2000, 40, strength=75)
    directions = directions_for(levels)
    products = (levels @ causes.T) * (damped(levels, directions) @ causes.T)
    assert len(directions) == 2
    assert products.mean(axis=0) == pytest.approx([15**2] * 2, rel=0.4)


@pytest.mark.parametrize(
    ("rows", "width", "strength"), [(2000, 40, 30), (2000, 16, 75), (30, 40, 75)]
)
def test_nothing_is_damped_with_no_main_direction_or_few_inputs_or_few_rows(rows, width, strength):
    assert directions_for(shared_causes(rows, width, strength)[0]) == ()


def test_mostly_zero_levels_are_damped_only_after_a_hidden_layer():
    levels = shared_causes(2000, 40, strength=150)[0].clip(0)
    head, relu = Dense(((0,) * 40, (9,) * 40), (0, 0)), Hidden(((1,),) * 40, (0,) * 40, "relu")
    assert calibrate_learning(head, levels, (relu,)).directions
    assert not calibrate_learning(head, levels).directions


def test_the_first_examples_of_an_unchanged_world_cost_little():
    model, fresh = pocketron.train(*clusters(600, seed=1)), clusters(2000, seed=2)
    learners = [replace(model) for _ in range(10)]
    for seed, learner in enumerate(learners, 3):
        learner.learn(*clusters(10, seed))
    after = np.mean([learner.evaluate(*fresh).accuracy for learner in learners])
    assert after > model.evaluate(*fresh).accuracy - 0.015


def accuracy_before_and_after_learning(drift):
    model = pocketron.train(*clusters(600, seed=1))
    fresh = clusters(2000, seed=2, drift=drift)
    before = model.evaluate(*fresh).accuracy
    model.learn(*clusters(1500, seed=3, drift=drift))
    return before, model.evaluate(*fresh).accuracy


def test_learning_recovers_from_drift():
    before, after = accuracy_before_and_after_learning(drift=1.5)
    assert after > before + 0.1


def test_learning_does_little_harm_when_nothing_has_changed():
    before, after = accuracy_before_and_after_learning(drift=0)
    assert after > before - 0.02
