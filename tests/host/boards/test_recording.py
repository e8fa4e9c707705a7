"""Recording what a board prints."""

import io
import os
import threading
import tty

import pytest

from pocketron.boards.recording import Recording, record
from pocketron_codegen.errors import PocketronError

SENSOR = """
import random
random.seed(1)
print("boot: 3 sensors")
while True:
    print(({} + random.randint(0, 20), random.randint(0, 99) / 4))
"""


def test_a_recording_trains_a_model_that_is_flashed(command, storage):
    for label, level in ("dark", 10), ("bright", 200):
        (storage / "main.py").write_text(SENSOR.format(level))
        options = "--label", label, "-o", f"{label}.csv", "--rows", 40
        result = command("record", "--port", "emulator:flash", *options)
        assert "Wrote 40 rows" in result.stdout, result.stderr
        assert "as noise or torn: 1." in result.stdout
    assert command("train", "dark.csv", "bright.csv", "-o", "light.json").returncode == 0
    result = command("flash", "light.json", "--port", "emulator:flash")
    assert "the board gives the same answers" in result.stdout, result.stderr


@pytest.mark.parametrize("ending", ["unplugged", "interrupted"])
def test_whole_lines_are_kept_however_it_ends(tmp_path, ending):
    printed = (
        b"\xff\xfeload:0x3f\r\n7\n"
        + b"a:1, b: -2.5\r\n" * 5
        + b"a:3\na:nan,b:1\n\na:4,b:5\na:6,b:7"
    )
    board, plug = os.openpty()
    tty.setraw(plug)
    started = threading.Event()

    def act(so_far):
        if not started.is_set():
            started.set()
            os.write(board, printed)
        elif so_far.rows == 6 and ending == "unplugged":
            os.close(board)
        elif so_far.rows == 6:
            os.close(board)
            raise KeyboardInterrupt

    made = record(os.ttyname(plug), 'a,"b', tmp_path / "take.csv", progress=act)
    os.close(plug)
    expected = "a,b,label\n" + '1,-2.5,"a,""b"\n' * 5 + '\n4,5,"a,""b"\n'
    assert (tmp_path / "take.csv").read_text() == expected
    assert (made.skipped, made.unplugged) == (5, ending == "unplugged")


def test_no_recording_is_overwritten_and_no_empty_one_is_left(tmp_path, storage):
    (tmp_path / "wave.csv").write_text("1,2")
    with pytest.raises(PocketronError, match=r"wave_2\.csv"):
        record(f"emulator:{storage}", "wave", tmp_path / "wave.csv")
    with pytest.raises(PocketronError, match="printed only lines such as"):
        record(f"emulator:{storage}", "wave", tmp_path / "wave_2.csv", seconds=1)
    assert [path.read_text() for path in tmp_path.glob("*.csv")] == ["1,2"]


def recorded(lines):
    recording = Recording(io.StringIO(), "a")
    for line in lines:
        recording.take(line)
    return recording.file.getvalue().splitlines(), recording.skipped


def test_noise_that_looks_like_readings_gives_way_to_the_real_ones():
    lines = [*(f"retry: {n}" for n in range(6)), *(f"{n},7" for n in range(30))]
    assert recorded(lines) == (["x0,x1,label", *(f"{n},7,a" for n in range(30))], 6)


def test_between_semicolons_a_comma_is_left_for_the_reader_to_judge():
    assert recorded(["0,5;1,250"] * 5)[0][1] == '"0,5","1,250",a'


@pytest.mark.parametrize(("before", "kept"), [(1, ""), (6, "U (mV),label\n" + "950,a\n" * 6)])
def test_a_change_of_unit_stops_the_recording(before, kept):
    recording = Recording(io.StringIO(), "a")
    for _ in range(before):
        recording.take("U: 950 mV")
    with pytest.raises(PocketronError, match=r"'U \(mV\)' and then 'U \(V\)'"):
        recording.take("U: 1.2 V")
    assert recording.file.getvalue() == kept
