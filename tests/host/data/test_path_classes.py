from pathlib import Path

import pytest

from pocketron import PocketronError
from pocketron.data.path_classes import path_classes


def classes(files, source=None, known=()):
    return " ".join(path_classes([Path(file) for file in files.split()], source, known)[0])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("flex.csv punch.csv.gz", "flex punch"),
        ("tea.1657.csv coffee.1658.csv", "tea coffee"),
        ("walk_1.csv walk_2.csv run_1.csv", "walk walk run"),
        ("walk.csv walk(1).csv run.csv", "walk walk run"),
        ("air.csv co.csv co2.csv co2(1).csv", "air co co2 co2"),
        ("ok.csv fault.csv fault_2.csv", "ok fault fault_2"),
        ("air_1.csv no_1.csv no2_1.csv no2_2.csv", "air no no2 no2"),
        ("rpm_20240301_1500.csv rpm_20240301_3000.csv idle_20240301.csv", "rpm_1500 rpm_3000 idle"),
        ("up_20240301_1500.csv up_20240301_1630.csv off_20240301_1700.csv", "up up off"),
        ("up_20240301_150000.csv off_20240301T1700.csv", "up off"),
        ("speed1.csv speed2.csv off.csv", "speed1 speed2 off"),
        ("walk_2024-03-01T10-00.csv 20240302_walk.csv run.csv", "walk walk run"),
        ("walk-2024-03-01_10-00-00/Acc.csv run-2024-03-01_10-05-00/Acc.csv", "walk run"),
        ("class1.csv class2.csv", "class1 class2"),
        ("fan_0/0000.csv fan_1/0000.csv", "fan_0 fan_1"),
        ("walk/monday.csv run/friday.csv", "walk run"),
        ("day1/walk.csv day1/run.csv day2/walk.csv", "walk run walk"),
        ("train/walk.csv test/run.csv", "walk run"),
    ],
)
def test_the_class_is_the_name_that_tells_the_files_apart(files, expected):
    assert classes(files) == expected


def test_the_user_or_the_model_decides_between_file_and_folder():
    files = "ann/walk.csv ann/run.csv bob/walk.csv"
    with pytest.raises(PocketronError, match="--class-from"):
        classes(files)
    assert classes(files, "folder") == "ann ann bob"
    assert classes(files, known=["run", "walk"]) == "walk run walk"


@pytest.mark.parametrize(
    "file", ["walk.csv", "walk_07.csv", "walk/friday.csv", "walk-20240301/a.csv"]
)
def test_a_single_file_finds_its_class_among_a_models(file):
    assert classes(file, known=["run", "walk"]) == "walk"


def test_a_number_that_is_part_of_a_models_class_stays():
    assert classes("co2.csv co(1).csv air_1.csv", known=["air", "co", "co2"]) == "co2 co air"
