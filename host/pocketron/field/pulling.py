"""From a device's saved state to a model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pocketron.model import OUTDATED_BY_LEARNING, Model
from pocketron.model_file import Origin
from pocketron.reference.learner import Learner
from pocketron.reference.state import SLOT_SUFFIXES, decode
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.state import fingerprint


def pull(model: Model, images: Iterable[bytes], source: str = "the device") -> Model:
    """The model as a device has it now, from the bytes of its slots or a dump that holds them.

    `model` is what the device's code was exported from. `source` names the device in errors.
    """
    return descendant(model, decode(model.program, images, source))


def descendant(model: Model, learner: Learner) -> Model:
    """`model` after what `learner` has learned. Its accuracy in training no longer describes it."""
    return replace(
        model,
        program=learner.frozen(),
        training={**model.training, **OUTDATED_BY_LEARNING},
        origin=Origin(fingerprint(model.program), learner.examples),
    )


def slot_files(path: Path) -> tuple[Path, ...]:
    """One device's files: `path`, with its twin if it is a slot, or the slots in that folder."""
    if path.is_dir():
        found = [file for file in sorted(path.iterdir()) if file.suffix in SLOT_SUFFIXES]
        if not found:
            raise PocketronError(
                f"{path} has no file that ends in {' or '.join(SLOT_SUFFIXES)}. Name the state."
            )
        return tuple(found)
    if path.suffix in SLOT_SUFFIXES and path.exists():
        return tuple(filter(Path.exists, map(path.with_suffix, SLOT_SUFFIXES)))
    return (path,)


def pull_file(model: Model, path: Path) -> Model:
    return pull(model, [file.read_bytes() for file in slot_files(path)], str(path))


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse to replace the model or a state: the devices' states mean nothing without it."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise PocketronError(f"{output} is also an input, and would be lost. Choose another -o.")
