import doctest

import numpy as np
import pytest

import pocketron
from pocketron.diagnosis import separability
from pocketron.diagnosis.separability import Separability


def test_the_docstring_example_runs():
    assert doctest.testmod(separability).failed == 0


def test_xor_is_not_separable_and_gets_a_remedy():
    found = pocketron.separability([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert (found.separable, found.bound) == (False, None)
    assert "hidden layer" in str(found)


def test_the_radius_and_the_margin_count_the_bias_input():
    found = pocketron.separability([[1], [3]], [0, 1])  # the widest boundary is x - 2 = 0
    assert (found.radius, found.margin, found.bound) == pytest.approx((10**0.5, 5**-0.5, 50))


@pytest.mark.parametrize("seed", range(10))
def test_mistakes_never_exceed_the_bound(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(100, 2 + seed))
    y = X @ random.normal(size=2 + seed) > 0.3
    found = pocketron.separability(X, y)
    fitted = pocketron.Perceptron(shuffle=False, tol=None, max_iter=10**5).fit(X, y)
    assert found.converged
    assert found.mistakes == sum(fitted.mistakes_) <= found.bound


def test_a_plain_rule_that_did_not_finish_asks_nothing_of_the_user():
    text = str(Separability(True, 1e3, 1e-3, 1e12, 5000, converged=False))
    assert text.endswith("not finished. That does not hold `train` back: it scales the inputs.")


@pytest.mark.parametrize(("centre", "unit"), [(0, 1e-9), (0, 1e12), (1e9, 1)])
def test_the_size_of_the_readings_does_not_change_the_answer(centre, unit):
    X = centre + unit * np.arange(50.0)[:, None]
    assert pocketron.separability(X, np.arange(50) > 20).separable
    assert not pocketron.separability(X, np.arange(50) == 20).separable


def test_raw_loans_are_separable():
    loans = [(45000, 700), (72000, 750), (55000, 680), (28000, 580), (19000, 520)]
    found = pocketron.separability(loans, [1, 1, 1, 0, 0])
    assert found.separable
    assert found.mistakes <= found.bound


def test_three_classes_are_refused():
    with pytest.raises(pocketron.PocketronError, match="two classes"):
        pocketron.separability([[1], [2], [3]], [0, 1, 2])
