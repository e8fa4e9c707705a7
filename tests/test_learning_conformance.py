"""Spare classes, saved states and long lives: every engine against the reference."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from devices import SANITISERS, STRICT, exported, run_c, run_micropython
from learners import with_directions, with_spares
from pocketron.engines import ENGINES, host_c, reference
from pocketron.engines.trial import Export, Trial
from pocketron.reference.forward import device_readings
from pocketron.reference.learner import Learner
from pocketron.reference.state import decode, encode
from pocketron.verifying.extremes import extreme_readings
from pocketron.verifying.verify import first_difference, make_trial
from pocketron_codegen.options import Options
from pocketron_codegen.program import Pace
from pocketron_codegen.proof import EXAMPLES_MAX, RATE_MAX
from programs import ROOM, random_program

RUNS = {**ENGINES, "c": partial(host_c.run, flags=(*STRICT, *SANITISERS))}
del RUNS["reference"], RUNS["thumb"]  # firmware/test_kernels.py runs that one
SHAPES = {
    "two classes": (random_program(1, 6, 2, input_type="float"), 1),
    "image": (random_program(2, 21, 5, shared=True, base=0, input_type="uint8"), 3),
    "relu": (random_program(3, 5, 3, [(9, "relu")]), 2),
    "damped": (with_directions(random_program(5, 35, 3), 3), 1),
    "damped to the limit": (with_directions(random_program(7, 5, 3, [(9, "relu")]), 4), 1),
    "votes": (random_program(4, 5, 3, [(11, "sign")]), 2),
}


def conforming(engine, program, trial, **options):
    export = Export(program, Options(**options))
    expected = reference.run(export, trial)
    assert first_difference(program, trial, expected, RUNS[engine](export, trial)) is None
    return expected


@pytest.mark.parametrize("engine", RUNS)
@pytest.mark.parametrize("shape", SHAPES)
def test_spare_classes_conform_and_are_predicted_only_once_taught(engine, shape):
    program = with_spares(*SHAPES[shape])
    trial = make_trial(program, None, mixed=60)
    answers = conforming(engine, program, trial)
    assert answers.classes[: len(trial.questions)].max() < program.first_spare
    assert answers.classes.max() >= program.first_spare


@pytest.mark.parametrize("engine", RUNS)
def test_a_pulled_model_goes_on_exactly_where_the_device_stood(engine):
    program = with_spares(replace(ROOM, learning=replace(ROOM.learning, share_shift=9)), 2)
    rows = extreme_readings(program, 60, np.random.default_rng(1))
    classes = np.arange(len(rows)) % np.where(np.arange(len(rows)) < 40, 4, 5)
    whole = reference.run(Export(program), Trial(rows[:0], rows, classes))
    first = reference.run(Export(program), Trial(rows[:0], rows[:40], classes[:40]))
    pulled = decode(program, [first.state]).frozen()
    rest = conforming(engine, pulled, Trial(rows[:0], rows[40:], classes[40:]))
    assert pulled.untaught == (4,)
    assert (rest.scores == whole.scores[40:]).all()


@pytest.mark.parametrize("engine", RUNS)
def test_a_settled_learner_conforms_among_wrong_labels(engine):
    rule = replace(ROOM.learning, margin=30_000, pace=Pace(0, 2**14))
    program, random = replace(ROOM, learning=rule), np.random.default_rng(2)
    rows = extreme_readings(program, 200, random)
    conforming(engine, program, Trial(rows[:0], rows, random.integers(3, size=len(rows))))


def test_spare_classes_conform_in_the_single_file():
    program = with_spares(*SHAPES["image"])
    conforming("micropython", program, make_trial(program, None, mixed=30), single_file=True)


def test_a_state_that_differs_is_reported():
    trial = make_trial(ROOM, None, mixed=1)
    expected = reference.run(Export(ROOM), trial)
    found = replace(expected, state=b"Q" + expected.state[1:])
    assert "byte 0 of the state" in first_difference(ROOM, trial, expected, found)


def test_a_million_contradictory_updates_overflow_nothing():
    """C runs under the sanitisers. MicroPython's arrays would wrap, and then its state differ."""
    program = with_spares(ROOM, 1)
    rule = replace(program.learning, margin=2**30 - 1, rate=RATE_MAX, bias_level=127)
    program = replace(program, learning=rule)
    rows = device_readings(program.stage, [[-(2**31), 2**31 - 1], [2**31 - 1] * 2, [-9, -9]])
    count = np.arange(1_002_000)
    classes = np.where(count % 1000, count // 7 % 3, 3)
    trial = Trial(rows[:0], rows[count // 50 % 3], classes)
    in_c, in_micropython = (RUNS[engine](Export(program), trial) for engine in ("c", "micropython"))
    assert first_difference(program, trial, in_c, in_micropython) is None
    assert in_c.updated.sum() >= 1_000_000
    assert decode(program, [in_c.state]).examples == len(count)  # and it passes the range proof


def test_the_count_of_examples_stops_at_its_limit():
    learner = Learner(ROOM)
    learner.examples = EXAMPLES_MAX - 1
    script = """
        import room
        room.load()
        for _ in range(3):
            room.learn([137, 127], 0)
        room.save()
        print(open("room.state1", "rb").read().hex())
    """
    files = {**exported(ROOM, "micropython"), "room.state0": encode(learner)}
    assert decode(ROOM, [bytes.fromhex(run_micropython(files, script))]).examples == EXAMPLES_MAX
    main = f"""
        #include <stdio.h>
        #include "room.h"
        int main(void) {{
            room_learner_t learner;
            room_input_t x[] = {{137, 127}};
            room_learner_init(&learner);
            learner.examples = {learner.examples};
            for (int n = 0; n < 3; n++) room_learner_learn(&learner, x, 0);
            printf("%ld", (long)learner.examples);
        }}
    """
    assert int(run_c({**exported(ROOM, "c"), "main.c": main})) == EXAMPLES_MAX
    for _ in range(3):
        learner.learn(np.array([10, 127], np.int8), 0)
    assert learner.examples == EXAMPLES_MAX
