import json
import re
from dataclasses import replace

import numpy as np
import pytest

from fronts import window_program
from pocketron import profiling
from pocketron.model import Model
from pocketron.profiling import profile
from pocketron_codegen.options import Options
from programs import ROOM, random_program

IMAGE = random_program(2, 64, 10, shared=True, base=0, input_type="uint8")


@pytest.fixture(autouse=True)
def model_file(tmp_path):
    Model(ROOM).save(tmp_path / "room.json")


def test_profile_reports_each_core_and_what_is_estimated(command):
    result = command("profile", "room.json", "--json")
    assert result.returncode == 0, result.stderr
    cores = {each["core"]: each for each in json.loads(result.stdout)}
    assert cores["cortex-m4"]["unit"] == "estimated cycles"
    assert cores["rv32"]["predict"]["mean_cycles"] is None
    for each in cores.values():
        predict, learn = each["predict"], each["learn"]
        assert predict["static_ram"] == 0
        assert learn["static_ram"] >= 3 * 4 + 6 * 2
        assert 20 < predict["mean_instructions"] <= predict["worst_instructions"]
        assert predict["mean_instructions"] < learn["mean_instructions"]


def test_profile_says_when_a_learner_outgrows_an_uno(command, tmp_path):
    Model(random_program(1, 120, 10)).save(tmp_path / "large.json")
    result = command("profile", "large.json", "--core", "avr")
    assert "avr predict" in result.stdout
    assert "learn does not fit" in result.stderr
    assert "predict does not fit" not in result.stderr


def test_six_digit_figures_fit_80_columns(command, tmp_path):
    Model(random_program(1, 1500, 12)).save(tmp_path / "large.json")
    result = command("profile", "large.json", "--core", "cortex-m0")
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    assert re.fullmatch(r"cortex-m0 learn +([\d,]+ +){5}~\d{3},\d{3} +~\d{3},\d{3}", lines[2])
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("option", ["--core=z80", "--optimize=fun"])
def test_an_unknown_choice_is_refused(command, option):
    for arguments in ["profile"], ["export", "--target=c", "-o", "out"]:
        result = command(*arguments, "room.json", option)
        assert result.returncode == 1
        assert "Choose" in result.stderr


def test_speed_and_size_each_win_at_their_own_game():
    fast, small = (
        profile(IMAGE, "cortex-m0", Options(core="cortex-m0", optimize=goal), None).predict
        for goal in ("speed", "size")
    )
    assert fast.mean_cycles < small.mean_cycles
    assert 640 < small.flash < fast.flash


def test_the_means_follow_the_rows_given():
    scale = IMAGE.stage.scales[0]
    dark, bright = (
        profile(IMAGE, "avr", Options(core="avr"), np.full((3, 64), reading)).predict
        for reading in (scale.low, scale.low + scale.span)
    )
    assert dark.mean_cycles < bright.mean_cycles <= dark.worst_cycles


@pytest.mark.parametrize(("features", "rows"), [(64, 100), (2000, 49)])
def test_a_large_model_is_timed_on_fewer_rows(monkeypatch, features, rows):
    averaged = []
    monkeypatch.setattr(profiling, "_cost", lambda image, calls, usual: averaged.append(usual))
    program = random_program(1, features, 10, shared=True, base=0, input_type="uint8")
    profile(program, "rv32", Options(core="rv32"), np.zeros((200, features)))
    assert averaged == [rows, rows]


@pytest.mark.parametrize(("hop", "pushes"), [(8, 8), (50, 50), (None, 32)])
def test_a_window_model_is_measured_from_its_samples(hop, pushes):
    program, options = window_program(0, 32, hop), Options(core="avr")
    whole = profile(program, "avr", options, np.full((2, 32, 2), 5))
    bare = profile(replace(program, window=None), "avr", options, None)
    stream = 2 * len(program.inputs) + 3 * 2 + 2 * 32
    assert whole.predict.static_ram == stream
    assert whole.learn.static_ram == bare.learn.static_ram + stream
    assert whole.predict.flash > bare.predict.flash + 1000
    finish = whole.predict.mean_cycles - pushes * whole.push.mean_cycles
    assert abs(finish) <= pushes if hop else finish > 5 * bare.predict.worst_cycles
    assert whole.learn.mean_cycles > whole.predict.mean_cycles > 5 * bare.predict.worst_cycles


def test_profile_says_when_a_stream_outgrows_an_uno(command, tmp_path):
    Model(window_program(0, 512, 256, bits=12)).save(tmp_path / "long.json")
    (tmp_path / "rows.csv").write_text("a,b\n" + "1,2\n" * 600)
    result = command("profile", "long.json", "rows.csv", "--core", "avr")
    assert "avr push" in result.stdout
    assert "predict does not fit" in result.stderr
