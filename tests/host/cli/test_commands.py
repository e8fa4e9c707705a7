"""predict, evaluate, export, verify and demo, as a user runs them."""

import json
import shutil
from dataclasses import replace

import pytest

from pocketron import Model
from pocketron.engines.interpreter import find_micropython
from programs import ROOM


@pytest.fixture(autouse=True)
def room(tmp_path):
    Model(ROOM, label_column="label").save(tmp_path / "room.json")
    (tmp_path / "rows.csv").write_text(
        "sound,label,light\n127,party,137\n5,empty,10\n20,empty,240\n"
    )


@pytest.mark.parametrize("engine", ["reference", "micropython", "thumb", "c"])
def test_predict_prints_one_class_a_line(command, engine):
    result = command("predict", "room.json", "rows.csv", "--on", engine)
    assert (result.stdout, result.returncode) == ("party\nempty\nbusy\n", 0)


def test_evaluate_learns_only_when_asked_and_saves_nothing(command, tmp_path):
    (tmp_path / "new.csv").write_text("light,sound,label\n" + "137,127,empty\n" * 40)
    saved = (tmp_path / "room.json").read_bytes()
    frozen, learning = (
        json.loads(command("evaluate", "room.json", "new.csv", "--json", *flag).stdout)["accuracy"]
        for flag in ([], ["--learn"])
    )
    assert frozen == 0
    assert 0.8 < learning < 1
    assert (tmp_path / "room.json").read_bytes() == saved


@pytest.mark.parametrize("name", ["predict", "evaluate"])
def test_a_wrong_unit_is_reported(command, tmp_path, name):
    (tmp_path / "milli.csv").write_text("light,sound,label\n137000,60,party\n20000,9,empty\n")
    assert "clipped: 'light' is 2e+04 to 1.37e+05" in command(name, "room.json", "milli.csv").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("predict absent.json rows.csv", "absent.json: No such file"),
        ("predict rows.csv room.json", "rows.csv is not a model"),
        ("predict room.json rows.csv --on z80", "no engine 'z80'"),
        ("export room.json --target rust -o out", "no target 'rust'"),
        ("export room.json --target c -o out --name time", "built-in module"),
        ("export room.json --target c -o rows.csv", "Give -o a folder"),
        ("export room.json --target c -o room.h", "Give -o a folder"),
        ("evaluate room.json rows.csv --label kind", "no column 'kind'"),
        ("evaluate room.json rows.csv --label label --class-from file", "Give one"),
        ("pull room.json room.json -o .", "is a folder"),
        ("pull room.json room.json -o new.json --rename wave", "OLD=NEW"),
        ("demo -o .", "new or empty folder"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(command, tmp_path, arguments, cause):
    result = command(*arguments.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["room.json", "rows.csv"]


def test_the_layout_options_reach_the_reader(command, tmp_path):
    (tmp_path / "party.csv").write_text("rate:9\nlight:sound\n137,000:127\n")
    layout = "--separator", ":", "--header", "2", "--decimal", "comma", "--class-from", "file"
    assert "100.0% of 1" in command("evaluate", "room.json", "party.csv", *layout).stdout


def test_a_class_reaches_a_pipe_whatever_its_encoding(command, tmp_path):
    Model(replace(ROOM, labels=("忙", "空", "宴"))).save(tmp_path / "room.json")
    result = command("predict", "room.json", "rows.csv", PYTHONIOENCODING="cp1252")
    assert result.stdout == "宴\n空\n忙\n"


def test_verify_passes_on_every_engine(command):
    result = command("verify", "room.json", "rows.csv", "--json")
    verdicts = {each["engine"]: each["result"] for each in json.loads(result.stdout)["engines"]}
    assert {"micropython": "same", "bytecode": "same", "c": "same"}.items() <= verdicts.items()
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("target", "file", "old", "new", "difference"),
    [
        ("c", "model.h", "50, -60,", "51, -60,", "line 2: the score of 'busy' is -7720, not -7760"),
        ("micropython", "model.py", r"\xb2D", r"\xb3D", "line 2: the score of 'busy' is -7720"),
        ("c", "model.h", "RATE 600", "RATE 660", "different: learning"),
        ("micropython", "model_viper.py", "def update", "def", "do not compile"),
    ],
)
def test_verify_shows_the_first_difference(command, tmp_path, target, file, old, new, difference):
    command("export", "room.json", "--target", target, "-o", "out")
    path = tmp_path / "out" / file
    path.write_text(path.read_text().replace(old, new))
    result = command("verify", "room.json", "rows.csv", "--exported", "out")
    assert difference in result.stdout
    assert result.returncode == 1


def test_verify_says_what_to_install_and_fails_if_that_engine_was_asked_for(command):
    found = {"PATH": "", "CC": "", "POCKETRON_MICROPYTHON": str(find_micropython())}
    result = command("verify", "room.json", **found)
    assert "not run: cc is not on PATH (on Debian and Ubuntu: apt install gcc)" in result.stdout
    assert result.returncode == 0
    assert command("verify", "room.json", "--on", "c", **found).returncode == 1


def test_verify_fails_when_no_engine_could_run(command):
    result = command(
        "verify", "room.json", PATH="", CC="", POCKETRON_MICROPYTHON=shutil.which("true")
    )
    assert "which is not MicroPython" in result.stdout
    assert result.returncode == 1


def test_help_does_not_import_what_is_slow(command):
    imports = command("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imports
    assert not [name for name in ("numpy", "numba", "sklearn", "polars") if name in imports]


def test_export_points_to_the_tuned_header_unless_a_core_was_named(command):
    plain = "export", "room.json", "--target", "c", "-o", "out"
    assert "--core" in command(*plain).stderr
    assert command(*plain, "--core", "any").stderr == ""
