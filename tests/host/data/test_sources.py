import gzip
from pathlib import Path

import pytest

from pocketron import PocketronError
from pocketron.data.sources import find_files, read_texts


def test_a_folder_gives_its_data_files_in_order_and_notes_the_rest(save):
    for name in (
        "b.TXT",
        "a.csv.gz",
        "deep/c.csv",
        "README.txt",
        ".hidden/d.csv",
        "plot.png",
        "~$b.csv",
    ):
        save("1", f"logs/{name}")
    files, notes = find_files([Path("logs")])
    assert [file.name for file in files] == ["a.csv.gz", "b.TXT", "c.csv"]
    assert "'README.txt', 'plot.png'" in notes[0]


def test_a_file_named_twice_is_read_once(save):
    path = save("1", "logs/a.csv")
    assert find_files([path, path.parent])[0] == [path]


def test_a_wrong_path_or_a_folder_without_data_is_refused(save):
    with pytest.raises(PocketronError, match="no such file"):
        find_files([Path("absent.csv")])
    with pytest.raises(PocketronError, match="no data files"):
        find_files([save("", "logs/plot.png").parent])


def test_gzip_is_expanded(save):
    assert list(read_texts([save(gzip.compress(b"1,2\n"), "a.csv.gz")])) == ["1,2\n"]


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.xlsx", b"PK\x03\x04\x00\x00", "spreadsheet"),
        ("a.csv", "a\n25 °C\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.csv", "a,b\n".encode("utf-16-le"), "not UTF-8"),
        ("a.csv.gz", gzip.compress(b"1,2\n")[:-6], "not a whole gzip file"),
    ],
    ids=["xlsx", "cp1252", "utf-16", "cut gzip"],
)
def test_what_is_not_text_is_refused(save, name, contents, message):
    with pytest.raises(PocketronError, match=message):
        list(read_texts([save(contents, name)]))


def test_the_size_limit_counts_all_files_once_expanded(save):
    files = [save(gzip.compress(b"1\n" * 300), name) for name in ("a.csv.gz", "b.csv.gz")]
    with pytest.raises(PocketronError, match=r"b\.csv\.gz takes the data past"):
        list(read_texts(files, limit=1000))
