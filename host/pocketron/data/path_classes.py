"""Classes from the names of files or of their folders."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from pocketron.data.layout import ClassSource
from pocketron.data.names import composed, match
from pocketron_codegen.errors import PocketronError

_COPY = re.compile(r" ?\(\d+\)$")
_TAKE = re.compile(r"[-_ ]*\d+$")
_NUMBERING = re.compile(r"[-_ (]*\d[-_ \d)]*$")
# Four digits by themselves, as in rpm_20240301_1500, need not be a time of day.
_TIME = r"T\d{4}|[-T_ ]?[0-2]\d(?:(?:[-_:]?[0-5]\d){2}|[-_:][0-5]\d)"
_DATE = re.compile(rf"[-_ ]*(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?:{_TIME})?(?!\d)[-_ ]*")
_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}


def path_classes(
    files: Sequence[Path], source: ClassSource | None, known: Sequence[str] = ()
) -> tuple[list[str], ClassSource]:
    """Each file's class, and where it came from. `known` are a model's classes, if there is one."""
    stems = [_COPY.sub("", composed(file.name.split(".")[0])) for file in files]
    # Not resolved: a link's own folder is the one that the user sorted it into.
    folders = [composed(Path(os.path.normpath(file.absolute())).parent.name) for file in files]
    readings: list[tuple[list[str], ClassSource]] = [
        (stems, "file"),
        (_undated(stems), "file"),
        (_without_takes(_undated(stems), known), "file"),
        (folders, "folder"),
        (_undated(folders), "folder"),
    ]
    for names, origin in readings:
        if known and source in (None, origin) and None not in match(names, known):
            return names, origin
    if (source or _choose(_undated(stems), folders)) == "folder":
        return _undated(folders), "folder"
    stems = _undated(stems)
    return _without_takes(stems) if _are_takes(stems) else stems, "file"


def _are_takes(stems: list[str]) -> bool:
    """walk1, walk2 and run1 are takes of two classes, but class1 and class2 are two classes."""
    kinds = set(_without_takes(stems))
    return all(map(_TAKE.search, stems)) and 1 < len(kinds) < len(set(stems))


def _without_takes(names: list[str], known: Sequence[str] = ()) -> list[str]:
    return [_TAKE.sub("", name) if match([name], known) == [None] else name for name in names]


def _choose(stems: list[str], folders: list[str]) -> ClassSource:
    if len(set(folders)) == 1:
        return "folder" if len(stems) == 1 and stems[0].isdigit() else "file"
    if _SPLITS.issuperset(folder.lower() for folder in folders):
        return "file"
    if _kinds(stems) == 1:
        return "folder"
    pairs = set(zip(_unnumbered(stems), folders, strict=True))
    if len(pairs) == _kinds(stems):  # No kind of file name is in two folders.
        return "folder"
    if _kinds(folders) == 1:  # day1, day2...
        return "file"
    raise PocketronError(
        f"the class could be the file's name ({stems[0]!r}) or its folder's ({folders[0]!r}). "
        "Say which with --class-from file or --class-from folder."
    )


def _undated(names: list[str]) -> list[str]:
    """Apps and loggers put the date into a name, and that is no part of the class."""
    return ["_".join(filter(None, _DATE.split(name))) or name for name in names]


def _unnumbered(names: list[str]) -> list[str]:
    return [_NUMBERING.sub("", name) for name in names]


def _kinds(names: list[str]) -> int:
    return len(set(_unnumbered(names)))
