import pytest

from footprints import SHAPES, real_learning, real_size, shaped_program
from pocketron.budget.sizes import learning_size, predicting_size
from pocketron_codegen.cores import CORES
from programs import random_program

REFIT = "After a change to the C, run: python tests/footprints.py"


@pytest.mark.parametrize("seed", range(SHAPES, SHAPES + 8))
@pytest.mark.parametrize("chip", CORES)
def test_estimates_cover_real_builds_of_unseen_shapes_closely(chip, seed):
    program = shaped_program(seed)
    real, estimate = real_size(program, chip, chip), predicting_size(program, chip)
    slack = 1.5 if program.window else 1.25
    assert real.flash <= estimate.flash <= slack * real.flash + 400, REFIT
    assert real.ram <= estimate.ram <= slack * real.ram + 100, REFIT


@pytest.mark.parametrize("chip", CORES)
@pytest.mark.parametrize("classes", [20, 32, 36, 64, 250])
def test_estimates_cover_many_classes(chip, classes):
    program = random_program(4, 8, classes)
    assert real_size(program, chip, chip).flash <= predicting_size(program, chip).flash, REFIT


@pytest.mark.parametrize("chip", CORES)
def test_a_budget_for_any_core_covers_the_portable_code_on_each(chip):
    for seed in range(SHAPES + 8, SHAPES + 11):
        program = shaped_program(seed)
        real = real_size(program, chip, "any", "-Os" if seed % 2 else "-O2")
        estimate = predicting_size(program, "any")
        assert real.flash <= estimate.flash, REFIT
        assert real.ram <= estimate.ram, REFIT


@pytest.mark.parametrize("chip", CORES)
def test_the_cost_of_learning_is_about_right(chip):
    program = shaped_program(SHAPES + 2)
    real, estimate = real_learning(program, chip, chip), learning_size(program, chip)
    assert estimate.flash == pytest.approx(real.flash, rel=0.4), REFIT
    assert estimate.ram == pytest.approx(real.ram, abs=16), REFIT
