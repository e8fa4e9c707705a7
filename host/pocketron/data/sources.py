"""Finding the files that the user means, and getting their text."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from pocketron.data.limits import MAX_BYTES
from pocketron.data.names import listing
from pocketron_codegen.errors import PocketronError

_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".dat", ".data")
_HIDDEN = (".", "__MACOSX", "~$")  # the last is Excel's, while a file is open
_PAPERWORK = ("readme", "license", "licence")


def find_files(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """The files named and those in the folders named, with notes on any passed over."""
    if not paths:
        raise PocketronError("no data was given. Name a file or a folder.")
    files: list[Path] = []
    notes = []
    for path in paths:
        if not path.exists():
            raise PocketronError(f"{path}: no such file or folder. Check the path.")
        if not path.is_dir():
            files.append(path)
            continue
        inside = sorted(_walk(path))
        if not any(map(_is_data, inside)):
            raise PocketronError(
                f"{path} has no data files ({', '.join(_SUFFIXES)}, or those with .gz). "
                "Export the data as CSV, or name files of text that end otherwise."
            )
        files += filter(_is_data, inside)
        if others := [file.name for file in inside if not _is_data(file)]:
            notes.append(f"{path}: passed over {listing(others)}. To read such a file, name it.")
    # A file read twice would put the same rows on both sides of a validation split.
    distinct = list({file.resolve(): file for file in files}.values())
    if len(distinct) < len(files):
        notes.append("a file that was named more than once was read once.")
    return distinct, notes


def read_texts(files: Sequence[Path], limit: int = MAX_BYTES) -> Iterator[str]:
    """Each file's text, so long as they come to no more than `limit` bytes."""
    room = limit
    for file in files:
        data = None if file.stat().st_size > room else _read(file, room + 1)
        if data is None or len(data) > room:
            raise PocketronError(
                f"{file} takes the data past {limit / 2**20:g} MB uncompressed, which is the "
                "limit. Use a sample of the rows."
            )
        room -= len(data)
        yield _decode(file, data)


def _walk(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        hidden = any(part.startswith(_HIDDEN) for part in file.relative_to(folder).parts)
        if not hidden and (file.is_file() or file.is_symlink()):
            yield file


def _is_data(file: Path) -> bool:
    name = file.name.lower().removesuffix(".gz")
    return name.endswith(_SUFFIXES) and not name.startswith(_PAPERWORK)


def _read(file: Path, most: int) -> bytes:
    try:
        with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
            return stream.read(most)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise PocketronError(
            f"{file} is not a whole gzip file. Compress or copy it again."
        ) from None
    except OSError as error:
        raise PocketronError(f"{file} cannot be read: {error.strerror}.") from None


def _decode(file: Path, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
        fault = data.find(b"\0")
    except UnicodeDecodeError as error:
        fault = error.start
    if fault >= 0:
        line = data.count(b"\n", 0, fault) + 1
        raise PocketronError(
            f"{file}, line {line}: this is not UTF-8 text. If it is a spreadsheet or in another "
            'encoding, save it as "CSV UTF-8". If it is a log, remove the garbled line.'
        )
    # Old Macs and some serial terminals end lines with a bare CR. In quotes, one may be content.
    if '"' not in text or "\n" not in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text
