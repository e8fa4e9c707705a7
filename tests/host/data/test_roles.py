import numpy as np
import pytest

from pocketron.data.roles import role_of_numbers, role_of_text

FIVE = [21_000, 34_000, 48_500, 52_000, 90_000]
NOISE = np.random.default_rng(0).integers(0, 40, 50)
SHUFFLED = np.random.default_rng(0).permutation(50)


def role(name, values):
    return role_of_numbers(name, np.array(values, dtype=float), first=True)


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("ID", FIVE, "an id"),
        ("PassengerId", FIVE, "an id"),
        ("subject", NOISE, "an id"),
        ("", [7, 3, 9], "a row number"),
        ("index", [0, 1, 2], "a row number"),
        ("No.", [1, 2, 3], "a row number"),
        ("anything", SHUFFLED, "a row number"),
        ("Time (s)", [0.1, 0.2], "time"),
        ("timestamp_ms", FIVE, "time"),
        ("t", np.cumsum(NOISE + 0.5), "time"),
        (None, np.arange(1000, 1500, 10), "time"),
        ("Temps", np.cumsum(NOISE + 0.5), "time"),
        ("Čas (s)", np.arange(50) / 8, "time"),
        ("SampleTimeFine", np.arange(50) * 16667, "time"),
        ("recording", [0, 0, 1], "the recording"),
    ],
)
def test_bookkeeping_is_recognised(name, values, expected):
    assert role(name, values) == expected


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", FIVE),
        ("rooms", [1, 2, 3, 4, 5]),
        ("width", NOISE),
        ("humidity", np.arange(30, 80)),
        ("reaction_time", np.sort(NOISE)),
        ("tempo", np.arange(60, 180, 4)),
        ("Echo (us)", NOISE),
        ("uv_index", NOISE),
        ("index", NOISE),
        ("line", NOISE % 2),
        ("Id", NOISE / 8),
        ("T", np.cumsum(NOISE + 0.5)),
        (None, FIVE),
    ],
)
def test_a_measurement_is_not_mistaken_for_bookkeeping(name, values):
    assert role(name, values) is None


def test_dates_are_time_whatever_their_column_is_called():
    assert role_of_text("when", ["2024-03-01 10:00", "1/3/2024", "10:00:05", "10:01"]) == "time"
    assert role_of_text("colour", ["red"]) is None
