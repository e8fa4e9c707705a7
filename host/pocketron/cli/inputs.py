"""Reading a model's examples, for each command that takes MODEL and DATA."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pocketron.cli.console import print_notes
from pocketron.data.layout import Layout
from pocketron.data.names import match
from pocketron_codegen.errors import PocketronError

if TYPE_CHECKING:
    from pocketron.data.examples import Examples
    from pocketron.model import Model


def read_for(
    model: "Model",
    data: Sequence[Path],
    layout: Layout,
    *,
    need_labels: bool = False,
    label: str | None = None,
) -> "Examples":
    """Read the model's columns, and print what the user should know about them."""
    from pocketron.data.reading import read_inputs

    layout.check_label(label)
    examples = read_inputs(
        data,
        model.input_names,
        label=label or model.label_column,
        need_labels=need_labels,
        classes=model.program.labels,
        text=model.input_names[0] if model.program.text else None,
        windowed=model.program.window is not None,
        layout=layout,
    )
    # The reader falls back on a column called "label", which suits the model's name but not a slip.
    if label and examples.labels and match([label], [examples.labels.column or ""]) == [None]:
        raise PocketronError(f"{data[0]} has no column {label!r}. Check the spelling of --label.")
    print_notes([*examples.notes, *model.input_notes(examples)])
    return examples
