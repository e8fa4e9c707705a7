import numpy as np
import pytest

import pocketron

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(600, 2))
QUADRANTS = POINTS.prod(axis=1) > 0
SORTED = np.argsort(QUADRANTS, kind="stable")
FAST = np.arange(600) // 150 % 2
WAVES = np.sin(np.arange(600) * (0.2 + 1.4 * FAST))[:, None]


@pytest.mark.filterwarnings("ignore:there are too few")
@pytest.mark.parametrize(
    ("X", "y", "options", "expected"),
    [
        (POINTS, POINTS[:, 0] > 0, {}, []),
        (POINTS, QUADRANTS, {}, ["--hidden"]),
        (POINTS[SORTED], QUADRANTS[SORTED], {}, ["--hidden"]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], {}, ["--hidden"]),
        (WAVES, FAST, {}, ["--window"]),
        (WAVES, FAST, {"window": 16}, []),
        (POINTS, np.arange(600) % 30 == 0, {}, ["--balance"]),
    ],
)
def test_advice_names_the_option_that_would_help(X, y, options, expected):
    advice = pocketron.train(X, y, **options).training["advice"]
    assert [line.split("Try ")[1].split()[0].rstrip(",") for line in advice] == expected
