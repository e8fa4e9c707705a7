"""Flashing the Unix port and the micro:bit's firmware, each over a pty."""

import json
import os
import select
import subprocess
import sys
import threading
import time
import tty
from contextlib import contextmanager
from dataclasses import replace

import pytest

import pocketron
from fronts import text_program, window_program
from pocketron.boards import micropython
from pocketron.boards.connection import connect
from pocketron.boards.emulator import Emulator
from pocketron.boards.ports import open_serial
from pocketron.boards.trials import check_answers, known_answer_trial
from pocketron.engines.trial import Export
from pocketron.field.pulling import pull
from pocketron.model import Model
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.options import Options
from programs import ROOM, random_program

OTHER = replace(ROOM, labels=("a", "b", "c"), head=replace(ROOM.head, biases=(0, 9000, 0)))


def room(program):
    return Export(program, Options("room"))


def flash(program, port):
    notes = []
    micropython.flash(room(program), port, notes.extend)
    return " ".join(notes)


def run(port, code):
    with connect(port) as board:
        board.reset()
        return board.run(code).strip()


def contents(storage):
    return {path.name: path.read_bytes() for path in storage.iterdir() if path.is_file()}


def test_learning_survives_resets_and_flashes_and_is_pulled(unix, storage):
    (storage / "main.py").write_text("import time\nwhile True: time.sleep(0.01)")
    flash(ROOM, unix)
    run(unix, "import room\nfor _ in range(9): room.learn([240, 10], 'party')\nroom.save()")
    taught = Model(ROOM)
    taught.learn([[240, 10]] * 9, ["party"] * 9)
    state = contents(storage)["room.state0"]

    assert "keeps what it has learned" in flash(ROOM, unix)
    trial = known_answer_trial(ROOM)
    check_answers(room(ROOM), trial, micropython.engine(unix, print)(room(ROOM), trial))
    assert contents(storage)["room.state0"] == state

    assert "pocketron pull OLD.json" in flash(OTHER, unix)
    assert run(unix, "import room; room.load(); print(room.load_status)") == "nothing saved"
    with pytest.raises(PocketronError, match="is another model"):
        micropython.engine(unix, print)(room(ROOM), trial)
    images = micropython.saved_states(ROOM, "room", unix, print)
    assert pull(Model(ROOM), images).program == taught.program

    assert "is back" in flash(ROOM, unix)
    scores = run(unix, "import room; room.load(); room.predict([9, 9]); print(room.scores())")
    assert json.loads(scores) == taught.scores([[9, 9]])[0].tolist()
    assert (storage / "main.py").read_text().endswith("sleep(0.01)")
    assert not [file for file in contents(storage) if "pocketron0" in file or ".state1" in file]


def start(port, storage, program):
    # Written while the board is held, or a restart that is still under way could run it twice.
    with connect(port) as board:
        board.reset()
        (storage / "main.py").write_text(f"import room\n{program}\nopen('up', 'w').close()")
    while not (storage / "up").exists():
        time.sleep(0.01)


def test_what_a_running_program_has_not_saved_is_kept(unix, storage):
    flash(ROOM, unix)
    start(unix, storage, "if not room.load(): room.learn([240, 10], 'party')")
    assert "saved what room had learned" in flash(ROOM, unix)
    assert pull(Model(ROOM), [contents(storage)["room.state0"]]).origin.examples == 1


def test_another_models_learning_is_kept_where_its_program_keeps_it(unix, storage):
    flash(ROOM, unix)
    start(unix, storage, "if not room.load('mine'): room.save('mine'); room.learn([240, 10], 2)")
    micropython.flash(Export(OTHER, Options("hall")), unix, print)
    assert pull(Model(ROOM), [contents(storage)["mine.state1"]]).origin.examples == 1


@contextmanager
def cable(port, most):
    """A pty that leads to `port`, and is unplugged once `most` bytes have gone to the board."""
    near, plug = os.openpty()
    tty.setraw(plug)
    sent, done = [0], threading.Event()

    def carry():
        with open_serial(port) as far:
            while sent[0] < most and not done.is_set():
                ready = select.select([near, far], [], [], 0.05)[0]
                if near in ready:
                    sent[0] += far.write(os.read(near, min(4096, most - sent[0])))
                if far in ready:
                    os.write(near, far.read(far.in_waiting))
        os.close(near)

    thread = threading.Thread(target=carry)
    thread.start()
    try:
        yield os.ttyname(plug), sent
    finally:
        done.set()
        thread.join()
        os.close(plug)


def test_a_cut_link_leaves_the_old_model_or_the_new_one(unix):
    flash(ROOM, unix)
    with cable(unix, 10**9) as (port, sent):
        flash(OTHER, port)
    whole, found = sent[0], []
    working = {
        f"{program.labels[0]} {Model(program).scores([[9, 9]])[0].tolist()}": program
        for program in (ROOM, OTHER)
    }
    for most in 100, whole // 10, whole // 3, whole * 4 // 5, whole - 500, whole - 100:
        flash(ROOM, unix)
        with cable(unix, most) as (port, _), pytest.raises(PocketronError, match="stopped answ"):
            flash(OTHER, port)
        answer = run(
            unix, "import room; room.predict([9, 9]); print(room.LABELS[0], room.scores())"
        )
        found.append(working[answer])
    assert (found[0], found[-1]) == (ROOM, OTHER)


@pytest.mark.parametrize("file", ["room.py", "Room.mpy", "lib/room.py", "room/__init__.py"])
def test_a_module_of_the_users_own_is_never_replaced(unix, storage, file):
    (storage / file).parent.mkdir(exist_ok=True)
    (storage / file).write_text("mine = 1")
    before = contents(storage)
    with pytest.raises(PocketronError, match="is not an earlier room"):
        flash(ROOM, unix)
    assert contents(storage) == before


def test_a_model_that_cannot_fit_is_refused_with_the_figures(storage):
    with Emulator(storage, heap="64k") as small:
        small.start()
        with pytest.raises(PocketronError, match=r"at least [\d,]+ bytes.*has [\d,]+ bytes free"):
            flash(random_program(0, 2000, 12, shared=True), small.port)
    assert not contents(storage)


def test_more_short_readings_than_a_call_can_take_reach_the_board(unix):
    flash(random_program(0, 300, 2, input_type="uint8", shared=True), unix)
    assert run(unix, "import room; print(len(room.new_input()))") == "300"


def test_an_export_installs_with_mip(unix, tmp_path):
    Model(ROOM).export("micropython", tmp_path / "out", "room")
    install = "connect", unix, "mip", "install", tmp_path / "out" / "package.json"
    subprocess.run([sys.executable, "-m", "mpremote", *install], check=True, timeout=60)
    trial = known_answer_trial(ROOM)
    check_answers(room(ROOM), trial, micropython.engine(unix, print)(room(ROOM), trial))


@pytest.mark.parametrize(
    "program", [window_program(0, 16, 8), text_program(0, 64, 3)], ids=["window", "text"]
)
def test_a_model_that_makes_its_own_features_gives_the_known_answers(unix, program):
    flash(program, unix)
    trial = known_answer_trial(program)
    found = micropython.engine(unix, print)(room(program), trial)
    assert found.updated.any() and found.state
    check_answers(room(program), trial, found)


def test_the_demos_64_by_10_model_runs_in_the_heap_of_a_microbit(microbit, command, tmp_path):
    assert command("demo", "-o", "demo").returncode == 0
    program = pocketron.load(tmp_path / "demo" / "digits.json").program
    assert (program.head.inputs, program.head.outputs) == (64, 10)
    flashed = micropython.flash(room(program), microbit, print)
    assert flashed.kernel == "thumb"
    assert 2500 < flashed.free_memory < 9000
    trial = known_answer_trial(program)
    check_answers(room(program), trial, micropython.engine(microbit, print)(room(program), trial))


def test_long_output_arrives_whole_though_a_thread_prints_after_the_prompt(unix, monkeypatch):
    with connect(unix) as board:
        assert board.ask("list(range(5000))") == list(range(5000))
        board.run("import _thread,time\ndef late():time.sleep(0.05);print('late')")
        read = board._outputs
        with monkeypatch.context() as patch:
            patch.setattr(board, "_outputs", lambda: time.sleep(0.3) or read())
            assert board.run("_=_thread.start_new_thread(late,());print(1)").strip() == "1"
        assert board.ask("2") == 2
