"""What -o may name. Each command checks before it starts work.

A model replaces an earlier model, an export an earlier export, and a report an earlier report.
Nothing else is ever replaced.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from pocketron_codegen.errors import PocketronError

ModelOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="The model file to write.")
]

_SOURCE_SUFFIXES = (".c", ".h", ".hpp", ".ino", ".mpy", ".py")


def check_model_output(output: Path, inputs: Iterable[Path]) -> None:
    from pocketron.field.pulling import check_output
    from pocketron.model_file import check_replaceable

    if output.is_dir():
        raise PocketronError(f"{output} is a folder. Give -o a file, such as model.json.")
    if output.suffix in _SOURCE_SUFFIXES:
        raise PocketronError(
            f"a model is JSON, and {output} would be source. Give -o a name such as model.json, "
            "and then run `pocketron export`."
        )
    check_output(output, inputs)
    check_replaceable(output)


def check_folder_output(output: Path) -> None:
    if not output.is_dir() and (output.exists() or output.suffix in _SOURCE_SUFFIXES):
        raise PocketronError(f"{output} is a file's name. Give -o a folder, such as out.")
