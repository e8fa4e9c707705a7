"""`pocketron predict`"""

from typing import Annotated

import typer

from pocketron.cli.board_options import Port, chosen_engines
from pocketron.cli.console import AsJson, DataPaths, ModelPath, Name, print_json
from pocketron.cli.inputs import read_for
from pocketron.data.layout import AUTOMATIC, Layout
from pocketron_codegen.errors import PocketronError

On = Annotated[
    str | None,
    typer.Option(
        metavar="ENGINE",
        help="Run the exported code: micropython, bytecode, thumb, c or a core, such as avr.",
    ),
]
Confidence = Annotated[
    bool, typer.Option("--confidence", help="Add the chance in percent, and 'unsure' if it is.")
]


def predict(
    model_path: ModelPath,
    data: DataPaths,
    on: On = None,
    port: Port = None,
    name: Name = "model",
    confidence: Confidence = False,
    as_json: AsJson = False,
    layout: Layout = AUTOMATIC,
) -> None:
    """Print the class of each example, one to a line."""
    from pocketron.model import load
    from pocketron.reference.confidence import calibrated, confidences, is_sure

    if on and port:
        raise PocketronError("--on and --port both say where to run the model. Give one.")
    model = load(model_path)
    examples = read_for(model, data, layout)
    program = calibrated(model.program) if confidence else model.program
    (engine,) = chosen_engines([on] if on else (), port).values() or (None,)
    scores = model.example_scores(examples, engine, name)
    labels = [program.labels[k] for k in scores.argmax(axis=1).tolist()]
    if not confidence:
        print_json(labels) if as_json else print("\n".join(labels))
        return
    percents, sure = confidences(program, scores).tolist(), is_sure(program, scores).tolist()
    rows = list(zip(labels, percents, sure, strict=True))
    if as_json:
        print_json([dict(zip(("class", "confidence", "sure"), row, strict=True)) for row in rows])
    else:
        print("\n".join(f"{k}\t{percent}" + "\tunsure" * (not ok) for k, percent, ok in rows))
