from dataclasses import replace

import pytest

from devices import exported
from fronts import window_program
from pocketron_codegen.program import Dense, Hidden, Scale
from pocketron_codegen.proof import ProofError, prove
from programs import ROOM, random_program


def with_learning(program=ROOM, **changes):
    return replace(program, learning=replace(program.learning, **changes))


def with_scale(scale, **changes):
    return replace(ROOM, stage=replace(ROOM.stage, scales=(scale, scale), **changes))


def with_hidden(weight, bias):
    return replace(ROOM, hidden=(Hidden(((weight, 0), (0, 0)), (bias, 0), "relu"),))


FAULTS = {
    "largest score": with_learning(random_program(0, 784, 2), weight_limit=16383),
    "learning can reach": with_learning(bias_limit=2**29),
    "weight limit": with_learning(weight_limit=2**14),
    "largest weight times": with_learning(gain=12),
    "largest bias times": with_learning(bias_limit=799),
    "rate": with_learning(rate=2**15),
    "sum of squares": with_learning(random_program(0, 3, 2), directions=((105, 105, 105),)),
    "length of a direction": with_learning(directions=((1, 2, 3),)),
    "number of directions": with_learning(
        random_program(0, 3, 2, [(2, "sign")]), directions=((1, 2),)
    ),
    "top level": with_scale(Scale(0, 255, 256)),
    "span": with_scale(Scale(2**31 - 10, 10, 1)),
    "exponent": with_scale(Scale(0, 1, 1, exponent=127), input_type="float"),
    "low end": with_scale(Scale(2**24, 0, 0), input_type="float"),
    "largest weight in hidden": with_hidden(-128, 0),
    "largest sum in hidden": with_hidden(1, 2**30),
    "length of a row": replace(ROOM, head=Dense(((1, 2), (3,), (4, 5)), (0, 0, 0))),
    "rows in the head": replace(ROOM, labels=("a", "b")),
    "thinned out": window_program(0, 4, None),
    "same name": replace(ROOM, labels=("a", "b", "a")),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_model_that_could_overflow_or_is_malformed_is_rejected(cause):
    with pytest.raises(ProofError, match=cause):
        prove(FAULTS[cause])


@pytest.mark.parametrize("target", ["c", "micropython"])
def test_nothing_is_exported_without_the_proof(target):
    with pytest.raises(ProofError):
        exported(FAULTS["largest score"], target)
