import json
import re

import pytest

import pocketron


@pytest.fixture
def train(command, tmp_path):
    """Run `pocketron train` in a folder that holds room.csv."""
    rows = (
        f"{n * 37 % 100 / 4},{n % 3},{'warm' if n * 37 % 100 >= 50 else 'cool'}" for n in range(100)
    )
    (tmp_path / "room.csv").write_text("heat,door,label\n" + "\n".join(rows))

    return lambda arguments: command("train", *arguments.split())


def test_results_go_to_stdout_and_progress_to_stderr(train, tmp_path):
    result = train("room.csv -o room.json")
    for expected in ("Accuracy", "recall", "refitted on all 100", "bytes"):
        assert expected in result.stdout
    assert "training" in result.stderr
    assert pocketron.load(tmp_path / "room.json").predict([[24.0, 1]]).tolist() == ["warm"]


def test_json_says_what_the_figure_comes_from(train):
    result = train("room.csv -o room.json --test room.csv --json")
    report = json.loads(result.stdout)
    assert "is also trained on" in result.stderr
    assert report["accuracy"] > 0.95
    assert (report["judged_on"], report["refitted"]) == ("test", False)


@pytest.mark.parametrize(
    ("arguments", "tested"),
    [
        ("room.csv --test a.csv b.csv", 200),
        ("--test a.csv room.csv", 100),
        (". --test a.csv b.csv", 200),
        ("room.csv --test=a.csv b.csv", 200),
    ],
)
def test_no_test_file_is_trained_on(train, tmp_path, arguments, tested):
    for name in "a.csv", "b.csv":
        (tmp_path / name).write_text((tmp_path / "room.csv").read_text())
    report = json.loads(train(f"{arguments} -o room.json --json").stdout)
    assert (report["trained_on"], report["examples"]) == (100, tested)


def test_two_runs_write_the_same_bytes(train, tmp_path):
    train("room.csv -o a.json --seed 3")
    train("room.csv -o b.json --seed 3")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("room.csv -o room.csv", "would be lost"),
        (". -o room.csv", "would be lost"),
        ("room.csv -o room.h", "pocketron export"),
        ("room.csv -o .", "folder"),
        ("room.csv -o room.json --test absent.csv", "absent.csv"),
        ("--test room.csv room.csv room.csv -o room.json", "training data first"),
        ("room.csv -o room.json --input-type int16", "'heat'"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(train, tmp_path, arguments, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = train(arguments)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_voted_model_is_diagnosed_and_compared(train):
    said = train("room.csv -o room.json --algorithm voted --voters 3 --compare").stdout
    for expected in ("heaviest 3 of", "are linearly separable", "Novikoff", "linear SVM", "MLP"):
        assert expected in said


def test_training_is_spared_the_import_of_scikit_learn(train, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = train("room.csv -o room.json --json")
    assert json.loads(result.stdout)["separability"]["separable"]
    assert "numba" in result.stderr
    assert "sklearn" not in result.stderr


def test_a_budget_shows_its_trade_off_and_the_inputs_that_are_left(train):
    command = "room.csv -o room.json --test room.csv --core avr "
    least = re.search(r"needs (--flash \d+)", train(command + "--flash 100").stderr)[1]
    result = train(command + least)
    for expected in ("validation", "saved", "Learning would add", "in this order: 'heat'."):
        assert expected in result.stdout
    assert "Searching" in result.stderr
