"""The `pocketron` command. Each command imports what is slow only when it runs."""

import gc
import sys
from importlib import import_module
from typing import Annotated

import typer

from pocketron.cli.console import err, out
from pocketron.cli.data_options import with_layout_options
from pocketron.cli.train_arguments import SeveralTestFiles
from pocketron_codegen.errors import PocketronError

_COMMANDS = {
    "demo": ("Start", "-o digits"),
    "playground": ("Start", ""),
    "record": ("Train", "--label wave -o wave.csv"),
    "inspect": ("Train", "logs/"),
    "train": ("Train", "room.csv -o room.json"),
    "predict": ("Judge", "room.json new.csv"),
    "evaluate": ("Judge", "room.json test.csv"),
    "report": ("Judge", "room.json test.csv -o report.html"),
    "export": ("Deploy", "room.json --target c -o out --name room"),
    "verify": ("Deploy", "room.json test.csv"),
    "profile": ("Deploy", "room.json --core avr"),
    "flash": ("Deploy", "room.json --name room"),
    "pull": ("Bring home", "room.json room.state0 -o learned.json"),
    "merge": ("Bring home", "room.json hall.json attic.json -o fleet.json"),
}
"""Each command's place in the help, and the arguments of its example."""


def main() -> None:
    # Imports make many objects and little garbage, so early collections only cost time.
    gc.set_threshold(200_000)
    # Into a pipe, Windows would write a code page that lacks most classes' names.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        _application(sys.argv[1:2])(prog_name="pocketron")
    except PocketronError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    finally:
        gc.freeze()  # and so does the one at exit


def _application(asked: list[str]) -> typer.Typer:
    """The command that was asked for or, for help and for suggestions, all of them."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_pocketron)
    for name in _COMMANDS.keys() & asked or _COMMANDS:
        panel, example = _COMMANDS[name]
        register = app.command(
            name,
            rich_help_panel=panel,
            epilog=f"Example: pocketron {name} {example}",
            cls=SeveralTestFiles if name == "train" else None,
        )
        register(with_layout_options(getattr(import_module(f"pocketron.cli.{name}"), name)))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        out.print(f"pocketron {version('pocketron')}")
        raise typer.Exit


_Version = Annotated[
    bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
]


def _pocketron(version: _Version = False) -> None:
    """Train perceptrons that predict and keep learning on microcontrollers."""


def _fail(message: str) -> None:
    err.print(f"error: {message}", style="red")
    sys.exit(1)
