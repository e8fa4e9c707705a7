"""`pocketron verify`"""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pocketron.cli.board_options import Port, chosen_engines
from pocketron.cli.console import AnyData, AsJson, ModelPath, Name, out, print_json
from pocketron.cli.export import Optimize
from pocketron.cli.inputs import read_for
from pocketron.data.layout import AUTOMATIC, Layout

if TYPE_CHECKING:
    from pocketron.verifying.verify import Verdict

On = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ENGINE",
        help="Only this: micropython, bytecode, thumb, c or a core, such as avr. Repeatable.",
    ),
]
Exported = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Check the files in DIR, not a fresh export.")
]

_STYLES = {"same": "green", "different": "red", "not run": "yellow"}


def verify(
    model_path: ModelPath,
    data: AnyData = None,
    on: On = None,
    port: Port = None,
    exported: Exported = None,
    name: Name = "model",
    optimize: Optimize = "speed",
    as_json: AsJson = False,
    layout: Layout = AUTOMATIC,
) -> None:
    """Run the exported code, and check that it predicts and learns as the PC does, bit for bit."""
    from pocketron.engines.trial import Export
    from pocketron.model import load
    from pocketron.verifying import verify as verifying
    from pocketron_codegen.options import Options

    model = load(model_path)
    examples = read_for(model, data, layout) if data else None
    export = Export(model.program, Options(name, optimize=optimize), exported)
    asked = chosen_engines(on or (), port)
    engines = asked or chosen_engines(verifying.DEFAULT_ENGINES, None)
    running = verifying.verify(export, engines, examples)
    verdicts = list(running) if as_json else print_verdicts(running)
    passed = verifying.passed(verdicts, every=bool(asked))
    if as_json:
        print_json({"same": passed, "engines": [asdict(verdict) for verdict in verdicts]})
    raise typer.Exit(0 if passed else 1)


def print_verdicts(running: Iterable["Verdict"]) -> list["Verdict"]:
    """Print each verdict as it arrives."""
    verdicts = []
    for verdict in running:
        out.print(
            f"{verdict.engine:<12} {verdict.result}: {verdict.detail}",
            style=_STYLES[verdict.result],
        )
        verdicts.append(verdict)
    return verdicts
