"""Logs as serial monitors save them."""

import io

import pytest

from pocketron import PocketronError
from pocketron.boards.recording import Recording
from pocketron.data.layout import Layout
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
    "Heat index: {} *C  Humidity: {}%": ("Heat index (*C)", "Humidity (%)"),
    "X: {} m/s^2, Y: {} g": ("X (m/s^2)", "Y (g)"),
}


def read(save, contents, **layout):
    return read_examples([save(contents)], need_labels=False, layout=Layout(**layout))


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


@pytest.mark.parametrize(
    ("early", "late", "cause"),
    [
        ("U: 950 mV", "U: 1.2 V", r"line 1 has 'U \(mV\)' where line 16 has 'U \(V\)'"),
        ("R: 470", "R: 4.7k", r"'R' where line 16 has 'R \(k\)'"),
        ("adc=1A", "adc=2F", r"'adc \(A\)' where"),
        ("ax:1 ay:2 run", "ax:1 ay:2 sit", r"'ay \(run\)' where"),
        ("ax:1 ay:2 walk", "ax:1 ay:2 run", "line 1 has 'ax:1 ay:2 walk' where"),
        ("walk ax:1 ay:2", "run ax:1 ay:2", "line 1 has 'walk ax', 'ay' where"),
    ],
)
def test_a_change_of_unit_or_name_is_refused(save, early, late, cause):
    with pytest.raises(PocketronError, match=cause):
        read(save, f"{early}\n" * 15 + f"{late}\n" * 25)


def test_a_log_with_no_usual_unit_is_refused(save):
    with pytest.raises(PocketronError, match="same names and units"):
        read(save, "R: 470\nR: 4.7k\nR: 1M\n")


def test_logs_in_different_units_are_not_joined(save):
    with pytest.raises(PocketronError, match=r"high.log has column 'U \(V\)'"):
        read_examples([save("U: 950 mV\n" * 3, "low.log"), save("U: 1.2 V\n" * 3, "high.log")])


def test_a_comma_in_a_reading_is_read_as_in_any_table(save):
    log = "lux: 950; T: 20.5\nlux: 1,250; T: 28.5\n"
    with pytest.raises(PocketronError, match=r"line 2.*fraction or thousands"):
        read(save, log)
    assert read(save, log, decimal="point").values.tolist() == [[950, 20.5], [1250, 28.5]]
    assert read(save, "a: 0,5; b: 1,250\n" * 2).values.tolist() == [[0.5, 1.25]] * 2


def test_a_time_and_a_pair_of_numbers_may_be_a_fraction(save):
    log = "12:00:01 73,5\n" * 3
    with pytest.raises(PocketronError, match="--separator space"):
        read(save, log)
    assert read(save, log, separator="space").values.tolist() == [[73.5]] * 3
    assert read(save, log, separator="comma").values.tolist() == [[73, 5]] * 3
    assert read(save, "12:00:00 a,b\n" + log).names == ("a", "b")


def test_a_name_that_stands_twice_is_refused_with_its_line(save):
    with pytest.raises(PocketronError, match="line 2: more than one column is called 'Y'"):
        read(save, "Ready\n" + "Acc X:1 Y:2 Gyro X:3 Y:4\n" * 3)


@pytest.mark.parametrize("kind", [list, tuple])
@pytest.mark.parametrize("order", [1, -1])
def test_printed_lists_may_hold_names_and_classes(save, kind, order):
    rows = ["a", "b (g)", "label"], [1, 2, "on"], [3, 4, "off"], [5, 6, "it's on"]
    examples = read(save, "".join(f" {kind(row[::order])} \r\n" for row in rows))
    assert examples.names == ("a", "b (g)")[::order]
    assert examples.labels.names == ("it's on", "off", "on")
