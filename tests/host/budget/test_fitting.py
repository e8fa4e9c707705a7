import re

import numpy as np
import pytest

import pocketron
from footprints import real_size
from pocketron.budget.ranking import rank_features
from pocketron.training import multilayer
from pocketron.training.limits import byte_count
from pocketron.training.options import Options
from pocketron_codegen.errors import PocketronError


def quadrants(seed, count=300, width=12):
    """Only columns 1 and 4 matter, and no line separates the classes."""
    X = np.random.default_rng(seed).integers(-500, 500, (count, width))
    return X, X[:, 1] * X[:, 4] > 0


def assert_fits(model, flash, ram):
    real = real_size(model.program, "avr", "avr")
    assert real.flash <= flash
    assert real.ram <= ram


def test_the_search_finds_the_features_that_matter_and_says_which():
    with pytest.warns(UserWarning, match=r"only 2 of the 12 columns.*\[1, 4\]"):
        model = pocketron.train(*quadrants(0), flash=1400, ram=128, core="avr", spare_classes=1)
    X, y = quadrants(1)
    assert model.input_names == ("x1", "x4")
    assert model.evaluate(X[:, [1, 4]], y).accuracy > 0.9
    assert_fits(model, 1400, 128)
    assert model.predict(X).tolist() == model.predict(X[:, [1, 4]]).tolist()
    with pytest.raises(PocketronError, match="5 columns"):
        model.predict(X[:, :5])


@pytest.mark.filterwarnings("ignore:the model takes only")
def test_a_refusal_names_a_budget_that_works():
    with pytest.raises(PocketronError, match="nothing fits") as refusal:
        pocketron.train(*quadrants(0), flash=100, core="avr")
    flash, ram = map(int, re.search(r"--flash (\d+) --ram (\d+)", str(refusal.value)).groups())
    assert_fits(pocketron.train(*quadrants(0), flash=flash, ram=ram, core="avr"), flash, ram)


def test_a_window_computes_only_the_features_that_are_kept():
    fast = np.arange(2400) // 200 % 2
    noise = np.random.default_rng(0).normal(size=(2400, 2))
    X = np.rint(100 * np.sin(np.arange(2400) * (0.2 + fast))[:, None] + 20 * noise)
    model = pocketron.train(X, fast, window=16, hop=16, hidden=2, flash=4000, core="avr")
    assert len(model.program.window.measures) == len(model.program.inputs) < 8
    assert model.input_names == ("x0", "x1")
    assert model.training["accuracy"] > 0.9
    assert_fits(model, 4000, 256)


def test_a_text_model_gets_fewer_slots():
    texts = [f"{'stop' if n % 2 else 'go'} now word{n}" for n in range(200)]
    model = pocketron.train(texts, np.arange(200) % 2, flash=900, core="avr")
    assert model.program.head.inputs <= 256
    assert model.predict(["stop now", "go now"]).tolist() == [1, 0]
    assert_fits(model, 900, 256)


def test_a_copy_of_a_useful_feature_ranks_below_another_useful_one():
    X, _ = quadrants(0)
    levels = (X[:, [0, 0, 1, 2]] // 4).astype(np.int8)
    classes = (3 * X[:, 0] + X[:, 1] > 0).astype(np.int64)
    order = rank_features(levels, classes, 2, multilayer.Regimen((16,), 1e-3), Options())
    assert order[0] in (0, 1)
    assert order[1] == 2


@pytest.mark.parametrize(
    ("size", "count"), [(256, 256), ("2k", 2048), ("16 KiB", 16384), ("1.5MB", 1572864), ("9B", 9)]
)
def test_sizes_take_units(size, count):
    assert byte_count("flash", size) == count


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"flash": size}, "number of bytes") for size in (0, -5, "", "k", "2g", "0.5", True)),
        ({"core": "avr"}, "Add --flash"),
        ({"ram": 256, "core": "z80"}, "cortex-m0"),
        ({"ram": 256, "algorithm": "voted"}, "Leave them out"),
    ],
)
def test_a_senseless_budget_is_refused(options, cause):
    with pytest.raises(PocketronError, match=cause):
        Options(**options)


def test_four_bit_weights_are_chosen_where_they_keep_features_that_eight_would_drop():
    def images(seed):
        classes = np.arange(600) % 6
        shapes = np.random.default_rng(0).integers(-1, 2, (6, 200))
        return (np.random.default_rng(seed).normal(shapes[classes], 3.5) * 30).clip(0, 99).astype(
            int
        ), classes

    model = pocketron.train(*images(1), flash=1500, core="cortex-m0")
    (chosen,) = (each for each in model.training["budget"]["trade_off"] if each["chosen"])
    assert chosen["weight_bits"] == model.program.weight_bits(model.program.head) == 4
    assert real_size(model.program, "cortex-m0", "cortex-m0").flash <= 1500
    assert model.evaluate(*images(2)).accuracy > 0.6


def test_weights_keep_eight_bits_where_there_is_room():
    model = pocketron.train(*quadrants(0, width=5), flash="16k", core="avr")
    assert {each["weight_bits"] for each in model.training["budget"]["trade_off"]} == {8}
