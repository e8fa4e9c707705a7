"""The sample that the slow engine gets of large data."""

from dataclasses import replace

import numpy as np
import pytest

from fronts import text_program, window_program
from pocketron.data.arrays import from_arrays, from_texts
from pocketron.engines import ENGINES, reference
from pocketron.engines.trial import Export
from pocketron.verifying import verify as verifying
from pocketron.verifying.verify import DEFAULT_ENGINES, verify
from programs import ROOM

ROWS = from_arrays(np.random.default_rng(0).integers(200, size=(100, 2)), names=("light", "sound"))


@pytest.fixture(autouse=True)
def _little_work(monkeypatch):
    monkeypatch.setattr(verifying, "_BYTECODE_WORK", 0)


def details(program, examples, names=DEFAULT_ENGINES, **others):
    engines = {name: others.get(name, ENGINES[name]) for name in names}
    return {each.engine: each.detail for each in verify(Export(program), engines, examples)}


def test_only_bytecode_gets_a_sample_and_its_verdict_says_so():
    found = details(ROOM, ROWS)
    assert found["micropython"] == found["c"]
    assert found["c"].startswith("100 of your rows")
    assert found["bytecode"].startswith("20 of your 100 rows")
    assert found["bytecode"].endswith("--on bytecode alone runs them all.")
    assert details(ROOM, ROWS, ["bytecode"])["bytecode"] == found["c"]


def test_a_difference_in_a_sample_is_traced_to_its_row():
    def faulty(export, trial):
        answers = reference.run(export, trial)
        return replace(answers, clipped=answers.clipped + (np.arange(len(answers.clipped)) == 3))

    assert details(ROOM, ROWS, bytecode=faulty)["bytecode"].startswith("predicting row 15:")


def test_samples_of_windows_and_texts_run_in_bytecode():
    windows = window_program(0, 16, 8)
    names = [each.name for each in windows.readings]
    stream = from_arrays(np.random.default_rng(0).integers(99, size=(900, len(names))), names=names)
    texts = from_texts([f"message {'x' * number}" for number in range(60)])
    for program, examples in (windows, stream), (text_program(0, 64, 2), texts):
        assert details(program, examples)["bytecode"].endswith("them all.")
