from dataclasses import replace

import numpy as np
import pytest

from pocketron.reference.learner import Learner, damped
from pocketron_codegen.program import Pace
from programs import ROOM

LEVELS = np.array([10, 127], np.int8)  # "party" leads, and "busy" is second


def room(**changes):
    return Learner(replace(ROOM, learning=replace(ROOM.learning, **changes)))


def test_a_mistake_moves_the_true_class_and_its_rival_only():
    learner = Learner(ROOM)  # this mistake gets 51 shares of its rate of 600
    _, updated = learner.learn(LEVELS, 1)
    assert updated
    assert learner.weights.tolist() == [[200, -80], [-240 + 5, -120 + 59], [40 - 5, 360 - 59]]
    assert learner.biases.tolist() == [400, 760, -800 - 760]


def test_a_lead_beyond_the_margin_changes_nothing():
    learner = Learner(ROOM)
    _, updated = learner.learn(LEVELS, 2)
    assert not updated
    assert learner.weights.tolist() == Learner(ROOM).weights.tolist()


def test_weights_and_biases_saturate():
    learner = room(margin=10**9, rate=4096)
    for _ in range(4000):
        learner.learn(LEVELS, 1)
    assert learner.weights.max() == 1000 == -learner.weights.min()
    assert learner.biases.max() == 50_000 == -learner.biases.min()


def step(learner, k):
    """The shares of a full step that class k takes. At a rate of 516, each adds 1 to a weight."""
    before = learner.weights[k, 1]
    learner.learn(LEVELS, k)
    return learner.weights[k, 1] - before


def test_the_step_shrinks_while_answers_are_right_and_grows_with_mistakes():
    learner = room(margin=10**9, rate=516, weight_limit=16_000, bias_limit=10**6)
    calming = [step(learner, 2) for _ in range(200)]
    assert (calming[0], calming[20], calming[-1]) == (54, 32, 8)
    assert [step(learner, 1) for _ in range(4)] == [11, 13, 16, 19]


@pytest.mark.parametrize(("margin", "shares"), [(31_480, 8), (31_479, 2)])
def test_an_example_over_two_margins_behind_is_doubted_but_never_ignored(margin, shares):
    learner = room(margin=margin, rate=516, pace=Pace(2**14, 2**14))
    assert learner.scores(LEVELS) @ [0, 1, -1] == -62_960
    assert step(learner, 1) == shares


def test_a_frozen_learner_goes_on_as_the_learner_would():
    learner = Learner(ROOM)
    learner.learn(LEVELS, 1)
    successor = Learner(learner.frozen())
    for each in learner, successor:
        each.learn(LEVELS, 0)
    assert successor.frozen() == learner.frozen()


@pytest.mark.parametrize(
    ("recent", "margin", "shares"),
    [(0, 103, 0), (0, 108, 5), (0, 999, 8), (2**14, 41, 0), (2**14, 103, 62), (2**14, 999, 132)],
)
def test_the_step_follows_the_shortfall_from_a_margin_that_errors_widen(recent, margin, shares):
    learner = room(margin=margin << 9, share_shift=9, rate=516, pace=Pace(recent, 0))
    assert learner.scores(LEVELS) @ [-1, 0, 1] >> 9 == 103
    assert step(learner, 2) == shares


def test_damping_takes_a_share_along_each_direction_and_saturates():
    assert damped(np.array([100, -40], np.int8), [(64, 0)]).tolist() == [75, -40]
    assert damped(np.array([100, -40], np.int8), [(64, 0), (0, -127)]).tolist() == [75, -1]
    assert damped(np.array([127, -127], np.int8), [(30, 120)]).tolist() == [127, -43]


def test_an_update_adds_the_damped_levels():
    learner = room(directions=((0, 64),))
    learner.learn(LEVELS, 1)
    assert learner.weights[1].tolist() == [-240 + 5, -120 + 44]
