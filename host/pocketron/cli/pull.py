"""`pocketron pull`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pocketron.cli.board_options import Port
from pocketron.cli.console import AsJson, Name, model_argument, out, print_json, print_notes
from pocketron.cli.outputs import ModelOutput, check_model_output
from pocketron_codegen.errors import PocketronError

if TYPE_CHECKING:
    from pocketron.model import Model

GivenModel = Annotated[Path, model_argument("The model file that the device was given.")]
State = Annotated[
    Path | None,
    typer.Argument(
        metavar="[STATE]", help="A saved state, a folder that holds one, or a dump of the storage."
    ),
]
Rename = Annotated[
    list[str] | None,
    typer.Option(metavar="OLD=NEW", help="Name a spare class: 'spare 1=wave'. Repeatable."),
]


def pull(
    model_path: GivenModel,
    output: ModelOutput,
    state: State = None,
    port: Port = None,
    name: Name = "model",
    rename: Rename = None,
    as_json: AsJson = False,
) -> None:
    """Turn what a device has learned into a model file."""
    from pocketron.field import pulling
    from pocketron.model import load

    if (state is None) == (port is None):
        raise PocketronError("give either a saved STATE or the board's --port.")
    if unpaired := [pair for pair in rename or () if "=" not in pair]:
        raise PocketronError(f"--rename {unpaired[0]!r} is not OLD=NEW, as in 'spare 1=wave'.")
    check_model_output(output, [model_path, *(pulling.slot_files(state) if state else ())])
    model = load(model_path)
    if state:
        model = pulling.pull_file(model, state)
    else:
        from pocketron.boards.micropython import saved_states

        images = saved_states(model.program, name, str(port), print_notes)
        model = pulling.pull(model, images, f"{name} on {port}")
    model.rename(dict(pair.partition("=")[::2] for pair in rename or ()))
    save_learned(model, output, as_json)


def save_learned(model: "Model", output: Path, as_json: bool, devices: int = 1) -> None:
    model.save(output)
    examples = model.origin.examples if model.origin else 0
    if as_json:
        print_json({"model": str(output), "examples": examples, "devices": devices})
    else:
        learners = "the device" if devices == 1 else f"{devices:,} devices"
        out.print(f"Wrote {output}, with what {learners} learned from {examples:,} examples.")
