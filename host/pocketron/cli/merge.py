"""`pocketron merge`"""

from pathlib import Path
from typing import Annotated

import typer

from pocketron.cli.console import AsJson, print_notes
from pocketron.cli.outputs import ModelOutput, check_model_output
from pocketron.cli.pull import GivenModel, save_learned

States = Annotated[
    list[Path],
    typer.Argument(
        metavar="STATE...", help="For each device, its saved state or its pulled .json model."
    ),
]


def merge(
    model_path: GivenModel, states: States, output: ModelOutput, as_json: AsJson = False
) -> None:
    """Average what several devices learned from one model, weighted by their examples."""
    from pocketron.field import merging, pulling
    from pocketron.model import load

    files = [file for state in states for file in pulling.slot_files(state)]
    check_model_output(output, [model_path, *files])
    model = load(model_path)
    devices = merging.read_devices(model, states)
    merged = merging.merge(model, devices, lambda note: print_notes([note]))
    save_learned(merged, output, as_json, len(devices))
