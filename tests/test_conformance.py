"""One suite for every engine: the same classes, scores and weights as the reference."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from devices import SANITISERS, STRICT
from pocketron.engines import ENGINES, host_c, reference
from pocketron.engines.trial import Export, Trial
from pocketron.reference.forward import device_readings
from pocketron.verifying.extremes import extreme_readings
from pocketron.verifying.verify import first_difference, make_trial
from pocketron_codegen import proof
from pocketron_codegen.options import Options
from pocketron_codegen.program import Dense, Input, InputStage, Learning, Program, Scale
from programs import ROOM, packed, random_program

RUNS = {**ENGINES, "c": partial(host_c.run, flags=(*STRICT, *SANITISERS))}
del RUNS["reference"], RUNS["thumb"]  # firmware/test_kernels.py runs that one
on_every_engine = pytest.mark.parametrize("engine", RUNS)

SHAPES = {
    "one input": (1, 2, {}),
    "two classes of floats": (16, 2, {"input_type": "float"}),
    "image": (64, 10, {"shared": True, "base": 0}),
    "shared floats": (9, 3, {"input_type": "float", "shared": True}),
    "alphabet": (17, 26, {"input_type": "int16"}),
    "bytes": (33, 7, {"input_type": "uint8", "base": 0}),
    "learned head": (12, 5, {"wide": True, "input_type": "float", "base": 0}),
    "relu": (13, 4, {"hidden": [(37, "relu")]}),
    "votes": (5, 2, {"hidden": [(11, "sign")], "input_type": "float"}),
    "deep": (8, 18, {"hidden": [(16, "relu"), (5, "relu")], "input_type": "int8"}),
}


def assert_conforms(engine, export, trial):
    expected = reference.run(export, trial)
    assert first_difference(export.program, trial, expected, RUNS[engine](export, trial)) is None
    return expected


@on_every_engine
@pytest.mark.parametrize("shape", SHAPES)
def test_each_kind_of_model_conforms_on_extreme_inputs(engine, shape):
    features, classes, options = SHAPES[shape]
    program = random_program(list(SHAPES).index(shape), features, classes, **options)
    answers = assert_conforms(engine, Export(program), make_trial(program, None, mixed=60))
    assert answers.updated.any()
    assert len(set(answers.classes)) > 1


@on_every_engine
@pytest.mark.parametrize("seed", range(100, 106))
def test_random_shapes_conform(engine, seed):
    random = np.random.default_rng(seed)
    program = random_program(
        seed,
        features=int(random.integers(1, 40)),
        classes=int(random.integers(2, 13)),
        hidden=[(int(random.integers(1, 20)), "relu")] * int(random.integers(2)),
        input_type=str(random.choice(["float", "int32", "uint16"])),
        shared=bool(random.integers(2)),
        base=int(random.choice([0, -127])),
    )
    assert_conforms(engine, Export(program), make_trial(program, None, mixed=40))


@on_every_engine
@pytest.mark.parametrize("shape", ["two classes of floats", "bytes", "deep"])
def test_four_bit_weights_conform(engine, shape):
    features, classes, options = SHAPES[shape]
    program = packed(random_program(1, features, classes, **options))
    answers = assert_conforms(engine, Export(program), make_trial(program, None, mixed=40))
    assert len(set(answers.classes)) > 1


@on_every_engine
def test_a_long_life_of_calm_and_upheaval_conforms(engine):
    random = np.random.default_rng(1)
    rows = device_readings(ROOM.stage, random.integers(0, 128, (4000, 2)) * [2, 1])
    calm = reference.run(Export(ROOM), Trial.asking(rows)).classes
    classes = np.where(np.arange(4000) // 1300 == 1, (calm + 1) % 3, calm)
    assert_conforms(engine, Export(ROOM), Trial(rows[:0], rows, classes))


@on_every_engine
def test_the_largest_scores_that_the_proof_allows_conform(engine):
    width, limit = 250, proof.WEIGHT_LIMIT_MAX
    bias_limit = proof.SCORE_MAX - width * 127 * limit
    program = Program(
        tuple(Input(f"x{j}", 0, 1) for j in range(width)),
        ("down", "up"),
        InputStage("int32", (Scale(-127, 254, 1),) * width, 0, -127),
        (),
        Dense(((-limit,) * width, (limit,) * width), (-bias_limit, bias_limit)),
        Learning(1, limit, bias_limit, proof.SMALL_INT_MAX, proof.RATE_MAX, 127),
    )
    rows = extreme_readings(program, 0, np.random.default_rng(0))
    answers = assert_conforms(
        engine, Export(program), Trial(rows, rows, np.arange(len(rows)) // 5 % 2)
    )
    assert answers.scores.max() == proof.SCORE_MAX == -answers.scores.min()


@on_every_engine
def test_a_tie_goes_to_the_lowest_index(engine):
    program = replace(ROOM, head=Dense(((1, 1), (5, 5), (5, 5)), (0, 0, 0)))
    rows = device_readings(program.stage, [[200, 100]] * 2)
    answers = assert_conforms(engine, Export(program), Trial(rows, rows, np.array([2, 2])))
    assert answers.classes.tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize("engine", ["micropython", "bytecode"])
def test_the_single_file_conforms(engine):
    program = random_program(3, 6, 3, [(4, "relu")], "float")
    export = Export(program, Options(single_file=True))
    assert list(export.sources("micropython")) == ["model.py"]
    assert_conforms(engine, export, make_trial(program, None))
