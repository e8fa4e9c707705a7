"""`pocketron export`"""

from pathlib import Path
from typing import Annotated

import typer

from pocketron.cli.console import ModelPath, Name, out, print_notes
from pocketron.cli.outputs import check_folder_output

Target = Annotated[
    str, typer.Option("--target", metavar="TARGET", help="micropython, c or arduino.")
]
Folder = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")
]
SingleFile = Annotated[
    bool,
    typer.Option("--single-file", help="One MicroPython file, to paste into Thonny or to freeze."),
]
Core = Annotated[
    str | None,
    typer.Option(
        "--core", metavar="CORE", help="Tune the C for cortex-m0, cortex-m4, rv32 or avr."
    ),
]
Optimize = Annotated[str, typer.Option(metavar="GOAL", help="Tune the C for speed or size.")]


def export(
    model_path: ModelPath,
    target: Target,
    output: Folder,
    name: Name = "model",
    single_file: SingleFile = False,
    core: Core = None,
    optimize: Optimize = "speed",
) -> None:
    """Write a model as MicroPython, a C header or an Arduino library."""
    from pocketron.model import load

    check_folder_output(output)
    if target == "micropython" and (core or optimize != "speed"):
        print_notes(["--core and --optimize are for C. MicroPython picks its kernel on the board."])
    if target != "micropython" and single_file:
        print_notes(["--single-file is for MicroPython. A C header is always one file."])
    model = load(model_path)
    options = {"single_file": single_file, "core": core, "optimize": optimize}
    for path in model.export(target, output, name, **options):
        out.print(str(path))
    if (target, core, optimize) == ("c", None, "speed") and "budget" not in model.training:
        print_notes(["this header is portable. With --core, it can be twice as fast."])
