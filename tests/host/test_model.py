import doctest
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pocketron
from devices import run_micropython
from pocketron import Model, PocketronError
from pocketron.input_checks import range_notes
from programs import ROOM, random_program

X = np.array([[137, 127], [10, 5], [240, 20]])


def test_a_frames_columns_are_matched_by_name():
    frame = pd.DataFrame({"note": "x", "sound": X[:, 1], "light": X[:, 0]})
    assert Model(ROOM).predict(frame).tolist() == ["party", "empty", "busy"]


@pytest.mark.parametrize("y", [[3, 3, 10, 10], ["3", "3", "10", "10"], [False, False, True, True]])
def test_classes_come_back_as_they_were_given(y, tmp_path):
    readings = [[1], [2], [8], [9]]
    pocketron.train(readings, y).save(tmp_path / "m.json")
    predicted = pocketron.load(tmp_path / "m.json").predict(readings).tolist()
    assert [(type(each), each) for each in predicted] == [(type(each), each) for each in y]


def test_what_was_learned_is_saved_and_exported(tmp_path):
    model = Model(ROOM)
    model.learn(X[[0] * 30], ["empty"] * 30)
    model.save(tmp_path / "m.json")
    loaded = pocketron.load(tmp_path / "m.json")
    assert loaded == model
    assert loaded.predict(X[:1]).tolist() == ["empty"]
    files = {path.name: path.read_text() for path in loaded.export("micropython", tmp_path, "room")}
    script = "import room; room.predict([137, 127]); print(room.scores())"
    assert json.loads(run_micropython(files, script)) == model.scores(X[:1])[0].tolist()


def test_a_failed_learn_changes_nothing():
    model = Model(ROOM)
    with pytest.raises(PocketronError, match="dance"):
        model.learn(X, ["empty", "busy", "dance"])
    assert model.program == ROOM


def test_an_integer_model_refuses_fractions_and_readings_that_would_wrap():
    with pytest.raises(PocketronError, match=r"'sound'.*2\.5.*--input-type"):
        Model(ROOM).predict([[1, 2.5]])
    with pytest.raises(PocketronError, match="uint8 readings, and 256"):
        Model(random_program(0, 2, 2, input_type="uint8")).predict([[1, 256]])


@pytest.mark.parametrize(("factor", "warning"), [(1000, "clipped"), (0.001, "far smaller")])
def test_a_wrong_unit_is_noticed(factor, warning):
    readings = np.random.default_rng(0).normal(0, 1, (200, 3)) + np.array([0, 0, 9.8])
    model = pocketron.train(readings, readings[:, 0] > 0)
    with pytest.warns(UserWarning, match=warning):
        model.predict(readings * factor)


@pytest.mark.filterwarnings("error")
def test_fresh_readings_in_the_right_unit_pass_without_a_warning():
    readings = np.random.default_rng(0).lognormal(0, 1, (2000, 3))
    model = pocketron.train(readings[:1000], readings[:1000, 0] > 1)
    assert model.evaluate(readings[1000:], readings[1000:, 0] > 1).accuracy > 0.95


def test_export_replaces_an_earlier_export_but_not_the_users_file(tmp_path):
    Model(ROOM).export("c", tmp_path, "room")
    Model(ROOM).export("c", tmp_path, "room")
    (tmp_path / "room.py").write_text("print('mine')")
    with pytest.raises(PocketronError, match="not an earlier export"):
        Model(ROOM).export("micropython", tmp_path, "room")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["room.h", "room.py"]
    assert (tmp_path / "room.py").read_text() == "print('mine')"


def test_the_docstrings_example_runs():
    assert doctest.testmod(pocketron.model) == (0, 3)


def test_one_column_in_a_smaller_unit_is_noticed_in_a_few_rows():
    readings = np.random.default_rng(0).normal(0, 500, (200, 6))
    model = pocketron.train(readings, readings[:, 0] > 200)
    with pytest.warns(UserWarning, match="far smaller than in training: 'x0'"):
        model.predict(readings[:12] / [1000, 1, 1, 1, 1, 1])


@pytest.mark.parametrize(("signs", "most"), [([1], 0), ([-1], 0), ([-1, 1], 3)])
def test_a_few_rows_from_under_a_heavy_tail_are_not_taken_for_a_smaller_unit(signs, most):
    random = np.random.default_rng(0)
    readings = random.lognormal(0, 3, (3400, 1)) * random.choice(signs, (3400, 1))
    model = pocketron.train(readings[:1000], random.integers(0, 2, 1000))
    notes = [range_notes(model.program, rows) for rows in readings[1000:].reshape(300, 8, 1)]
    assert str(notes).count("far smaller") <= most


def test_saving_never_replaces_a_file_that_is_not_a_model(tmp_path):
    (tmp_path / "data.csv").write_text("a,label\n1,x\n")
    with pytest.raises(PocketronError, match="is not a model"):
        Model(ROOM).save(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "a,label\n1,x\n"


def test_learning_outdates_the_accuracy_of_training():
    model = Model(ROOM, training={"accuracy": 1.0, "seed": 3})
    model.learn(X, ["empty"] * 3)
    assert (model.training["accuracy"], model.training["seed"]) == (None, 3)


def test_a_model_that_dropped_columns_takes_any_matrix_and_refuses_what_is_none():
    model = Model(ROOM, training={"columns": ["light", "spare", "sound"]})
    full = np.insert(X, 1, 0, axis=1)
    for given in X, full, full.tolist(), sparse.coo_matrix(full):
        assert model.predict(given).tolist() == ["party", "empty", "busy"]
    with pytest.raises(PocketronError, match="needs a row for each example"):
        model.predict(5)
