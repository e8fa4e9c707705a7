"""`pocketron evaluate`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from pocketron.cli import data_options
from pocketron.cli.console import AsJson, DataPaths, ModelPath, out, print_json, print_table
from pocketron.cli.inputs import read_for
from pocketron.data.layout import AUTOMATIC, Layout

if TYPE_CHECKING:
    from pocketron.evaluation import Evaluation

Learn = Annotated[
    bool,
    typer.Option(
        "--learn", help="Predict each row and then learn it, as a device would. Saves nothing."
    ),
]


def evaluate(
    model_path: ModelPath,
    data: DataPaths,
    learn: Learn = False,
    as_json: AsJson = False,
    label: data_options.Label = None,
    layout: Layout = AUTOMATIC,
) -> None:
    """Measure the integer model's accuracy, and each class's recall, on labelled examples."""
    from pocketron.model import load

    model = load(model_path)
    examples = read_for(model, data, layout, need_labels=True, label=label)
    evaluation = model.learn_examples(examples) if learn else model.evaluate_examples(examples)
    if as_json:
        print_json(asdict(evaluation))
    else:
        print_evaluation(evaluation)


def print_evaluation(evaluation: "Evaluation") -> None:
    from pocketron.evaluation import percent

    out.print(f"Accuracy: {percent(evaluation.accuracy)} of {evaluation.examples:,} examples")
    print_table(
        ("class", "examples", "recall"),
        ((each.label, f"{each.examples:,}", percent(each.recall)) for each in evaluation.classes),
    )
    if evaluation.coverage is not None:
        out.print(
            f"Coverage: sure of {percent(evaluation.coverage)} of the examples. "
            f"Precision: right on {percent(evaluation.precision)} of those."
        )
