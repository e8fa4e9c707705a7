import doctest

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits

import pocketron
from pocketron.pipeline import api


def test_the_docstring_example_runs():
    assert doctest.testmod(api).failed == 0


@pytest.mark.parametrize("seed", range(3))
def test_five_loans_are_all_right_and_get_no_figure(seed):
    loans = [(45000, 700), (72000, 750), (55000, 680), (28000, 580), (19000, 520)]
    approved = [True, True, True, False, False]
    with pytest.warns(UserWarning, match="too few examples"):
        model = pocketron.train(loans, approved, seed=seed)
    assert model.predict(loans).tolist() == approved
    assert model.training["accuracy"] is None


@pytest.mark.parametrize("deviations", [20, -1000, 1e9])
def test_a_rare_fault_with_extreme_readings_is_recalled(deviations):
    def machine(seed):
        readings = np.random.default_rng(seed).normal(size=(12_000, 4))
        faulty = np.arange(12_000) % 2000 == 0
        readings[faulty, 2] += deviations
        return readings, faulty

    healthy, faulty = pocketron.train(*machine(0)).evaluate(*machine(1)).classes
    assert faulty.recall == 1
    assert healthy.recall > 0.999


@pytest.mark.filterwarnings("ignore:there are too few")
def test_one_example_of_a_fault_is_enough_beside_overlapping_classes():
    def machine(seed, faults):
        random = np.random.default_rng(seed)
        classes = np.append(random.integers(3, size=10_000), [3] * faults)
        readings = random.normal(size=(len(classes), 12))
        readings[:, :2] += np.array([[0, 0], [2, 0], [4, 0], [2, 100]])[classes]
        return readings, classes

    assert pocketron.train(*machine(0, 1)).evaluate(*machine(1, 50)).classes[3].recall > 0.9


@pytest.mark.filterwarnings("ignore:there are too few")
def test_a_far_fault_does_not_blur_the_healthy_classes():
    classes = np.where(np.arange(6000) % 1500 == 0, 2, np.arange(6000) % 2)
    noise = np.random.default_rng(0).normal(size=(6000, 2))
    readings = np.array([[10, 0], [16, 0], [1e6, 0]])[classes] + noise
    evaluation = pocketron.train(readings, classes).evaluate(readings, classes)
    assert min(each.recall for each in evaluation.classes) > 0.99


@pytest.mark.parametrize(
    ("centre", "unit"), [(0, 1e30), (0, 1e-30), (2e9, 1), (2**31 - 11, 1), (0, 2e8)]
)
def test_the_size_of_the_readings_does_not_matter(centre, unit):
    steps = np.random.default_rng(0).integers(-10, 11, size=300)
    readings = np.column_stack([centre + unit * steps, np.full(300, 7)])
    assert pocketron.train(readings, steps > 2).evaluate(readings, steps > 2).accuracy == 1


def test_heavy_tails_do_not_hide_the_boundary():
    readings = np.random.default_rng(0).standard_cauchy(size=(3000, 3))
    assert pocketron.train(readings, readings[:, 0] > 0.5).training["accuracy"] > 0.96


def test_examples_that_no_line_can_fit_do_not_drag_the_boundary():
    readings = np.random.default_rng(0).normal(size=(3000, 2))
    classes = readings[:, 0] > 0
    readings[::12], classes[::12] = (2, 3), False
    model = pocketron.train(readings, classes)
    assert model.training["skip_hopeless"]
    assert model.training["accuracy"] > 0.89


def test_constant_readings_give_the_commonest_class():
    model = pocketron.train(np.ones((100, 2)), ["a"] * 20 + ["b"] * 80)
    assert model.predict([[1, 1]]).tolist() == ["b"]


def test_digits_get_a_shared_scale_and_keep_their_zeros():
    model = pocketron.train(*load_digits(return_X_y=True))
    assert model.program.stage.shared_scale is not None
    assert model.program.stage.base == 0
    assert model.training["accuracy"] > 0.88


def test_the_same_seed_gives_the_same_model():
    X, y = load_breast_cancer(return_X_y=True)
    first, again, other = (pocketron.train(X, y, seed=seed).program for seed in (1, 1, 2))
    assert first == again != other


def sittings():
    """A hundred sittings of near twins, whose classes can be memorised but not learned."""
    random = np.random.default_rng(0)
    sitting = np.repeat(np.arange(100), 8)
    readings = random.normal(size=(100, 150))[sitting] + 0.05 * random.normal(size=(800, 150))
    return readings, sitting % 2, sitting


def test_neighbours_in_time_do_not_flatter():
    readings, classes, _ = sittings()
    assert pocketron.train(readings, classes).training["accuracy"] < 0.8


def test_groups_do_not_flatter():
    order = np.random.default_rng(1).permutation(800)
    readings, classes, sitting = (each[order] for each in sittings())
    assert pocketron.train(readings, classes).training["accuracy"] == 1
    assert pocketron.train(readings, classes, groups=sitting).training["accuracy"] < 0.8


def test_one_group_for_each_class_gives_no_figure():
    readings, classes, _ = sittings()
    with pytest.warns(UserWarning, match="too few examples or groups"):
        assert pocketron.train(readings, classes, groups=classes).training["accuracy"] is None


def test_a_class_too_small_to_hold_out_is_named():
    with pytest.warns(UserWarning, match="too few examples of 'jam'"):
        pocketron.train(np.arange(202)[:, None], ["idle"] * 100 + ["run"] * 100 + ["jam"] * 2)


def test_one_class_is_refused():
    with pytest.raises(pocketron.PocketronError, match="second class"):
        pocketron.train([[1], [2]], ["on", "on"])


def test_copied_rows_do_not_flatter_the_accuracy():
    random = np.random.default_rng(0)
    noise, classes = random.normal(size=(80, 100)), random.integers(2, size=80)
    model = pocketron.train(np.tile(noise, (2, 1)), np.tile(classes, 2))
    assert model.training["accuracy"] < 0.75


def test_repeats_of_coarse_readings_are_no_copies():
    switches = np.random.default_rng(0).integers(2, size=(200, 2))
    assert pocketron.train(switches, switches.max(axis=1)).training["accuracy"] == 1


def test_a_reading_that_spans_decades_is_resolved_where_the_classes_meet():
    lux = (10 ** np.random.default_rng(0).uniform(0, 5, (600, 1))).round()
    assert pocketron.train(lux, lux[:, 0] > 30).training["accuracy"] > 0.97


def test_options_may_be_numpys_numbers_but_not_text(tmp_path):
    rows = [[1], [2], [8], [9]], [0, 0, 1, 1]
    pocketron.train(*rows, seed=np.int64(1), balance=np.True_).save(tmp_path / "m.json")
    assert pocketron.load(tmp_path / "m.json").training["seed"] == 1
    with pytest.raises(pocketron.PocketronError, match="must be a number"):
        pocketron.train(*rows, precision="0.9")
