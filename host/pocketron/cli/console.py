"""How commands speak: results on stdout, progress and notes on stderr.

Users' text is printed as it is, never as Rich markup.
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from pocketron_codegen.errors import PocketronError

out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def _not_data(path: Path) -> Path:
    if path.is_dir() or path.suffix.lower() in (".csv", ".tsv", ".gz"):
        raise PocketronError(f"{path} is not a model. Give the file that `train` wrote first.")
    return path


def model_argument(help: str) -> Any:
    return typer.Argument(metavar="MODEL", help=help, callback=_not_data)


ModelPath = Annotated[Path, model_argument("A model file from `train`.")]
DataPaths = Annotated[list[Path], typer.Argument(metavar="DATA...", help="CSV files or folders.")]
AnyData = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[DATA...]", help="CSV files or folders, to run beside made-up inputs."),
]
Name = Annotated[
    str,
    typer.Option(
        "--name", metavar="NAME", help="The module's name, or the header's name and prefix."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        err.print(f"note: {note}", style="yellow")


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a table with names in its first column and figures in the others."""
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    out.print(table)
