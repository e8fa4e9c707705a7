"""Logs as serial monitors save them."""

import io

import pytest

from pocketron import PocketronError
from pocketron.boards.recording import Recording
from pocketron.data.reading import read_examples

VALUES = [[1.5, -20], [2.25, 30], [3.5, 4000]]
STAMPS = [
    "",
    "12:00:01.250 -> ",
    "12:00:01.250 > ",
    "12:00:01.250 ",
    "[12:00:01.250] ",
    "[2024-03-01 12:00:01.250] ",
    "2024-03-01 12:00:01\t",
]
LINES = {
    "{},{}": ("x0", "x1"),
    "({}, {})": ("x0", "x1"),
    "[{}, {}]": ("x0", "x1"),
    "a:{},b:{}": ("a", "b"),
    "(a:{}, b:{})": ("a", "b"),
    "a={}\tb={}": ("a", "b"),
    "Heat index: {} *C  Humidity: {}%": ("Heat index", "Humidity"),
    "X: {} m/s^2, Y: {} g": ("X", "Y"),
}


def read(save, contents):
    return read_examples([save(contents)], need_labels=False)


@pytest.mark.parametrize("stamp", STAMPS)
@pytest.mark.parametrize("line", LINES)
def test_a_log_reads_as_its_numbers(save, stamp, line):
    rows = "".join(f"{stamp}{line.format(*row)}\r\n" for row in VALUES)
    examples = read(save, f"{stamp}Sensor found!\r\n{rows}")
    assert (examples.names, examples.values.tolist()) == (LINES[line], VALUES)
    assert examples.locate(0) == "data.csv, line 2"


@pytest.mark.parametrize("stamp", STAMPS)
@pytest.mark.parametrize("line", LINES)
def test_recording_takes_whatever_a_log_may_hold(stamp, line):
    recording = Recording(io.StringIO(), "up")
    for text in "Sensor found!", *(line.format(*row) for row in VALUES), "1,,3", "1e39,2":
        recording.take(stamp + text)
    recording.settle()
    header, *rows = recording.file.getvalue().splitlines()
    assert (header, recording.skipped) == (",".join([*LINES[line], "label"]), 3)
    assert rows == ["1.5,-20,up", "2.25,30,up", "3.5,4000,up"]


@pytest.mark.parametrize(
    "row", ["{} +0100,1.5", "{} -0500,1.5", "{} PM,1.5", "{}\t1,5", "{} 1.5", "{};1,5"]
)
def test_a_column_of_times_is_not_taken_for_a_monitors(save, row):
    assert read(save, f"{row.format('12:00:01')}\n" * 3).values.tolist() == [[1.5]] * 3


@pytest.mark.parametrize("odd", ["b:1,a:2", "a:1", "a:1,b:nan"])
def test_a_line_with_other_names_is_not_read_by_position(save, odd):
    with pytest.raises(PocketronError, match="line 2"):
        read(save, f"a:1,b:2\n{odd}\n" + "a:3,b:4\n" * 4)
