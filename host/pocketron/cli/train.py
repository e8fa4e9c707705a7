"""`pocketron train`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from pocketron.cli import data_options
from pocketron.cli.console import AsJson, DataPaths, err, print_json, print_notes
from pocketron.cli.outputs import ModelOutput, check_model_output
from pocketron.data.layout import AUTOMATIC, Layout
from pocketron.training.options import Options
from pocketron.training.variants import DEVICE_VOTERS, Algorithm, Multiclass
from pocketron_codegen.program import InputType

Test = Annotated[
    list[Path] | None,
    typer.Option(metavar="DATA...", help="Judge the saved model on these."),
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same model.")]
Type = Annotated[
    InputType | None,
    typer.Option(
        metavar="TYPE",
        help="A reading on the device: float, int32, int16, uint16, int8 or uint8. "
        "By default, int32 or float.",
    ),
]

SpareClasses = Annotated[
    int, typer.Option(metavar="N", help="Leave room for classes that the device is taught later.")
]
Precision = Annotated[
    float | None,
    typer.Option(metavar="P", help="Be unsure rather than right less often than this, like 0.99."),
]
Hidden = Annotated[
    list[int] | None,
    typer.Option(metavar="N", help="Add a hidden layer of N units. Repeat for more layers."),
]
Balance = Annotated[bool, typer.Option("--balance", help="Make rare classes count as much as any.")]
Compare = Annotated[
    bool, typer.Option("--compare", help="Judge logistic regression, an SVM and an MLP alike.")
]


def _variant(help: str, **settings: Any) -> Any:
    return typer.Option(help=help, rich_help_panel="Other perceptrons", **settings)


AlgorithmName = Annotated[Algorithm, _variant("plain, pocket, averaged or voted.", metavar="NAME")]
MulticlassName = Annotated[
    Multiclass | None,
    _variant("joint, ovr, ovo or ecoc. By default joint, or ovr if voted.", metavar="NAME"),
]
Margin = Annotated[
    float | None, _variant("0 is Rosenblatt's rule. By default, it is tuned.", metavar="M")
]
Voters = Annotated[
    int | None,
    _variant(f"Kept for each boundary, if voted. By default {DEVICE_VOTERS}.", metavar="N"),
]


def _budget(flag: str, help: str, metavar: str) -> Any:
    return typer.Option(
        flag, help=help, metavar=metavar, rich_help_panel="The best model that fits"
    )


Flash = Annotated[str | None, _budget("--flash", "Room for code and weights, like 16k.", "BYTES")]
Ram = Annotated[str | None, _budget("--ram", "Room for the stack and variables.", "BYTES")]
Core = Annotated[
    str | None, _budget("--core", "cortex-m0, cortex-m4, rv32 or avr. By default, any.", "CORE")
]


def _front(flag: str, help: str, metavar: str) -> Any:
    return typer.Option(flag, help=help, metavar=metavar, rich_help_panel="Raw samples")


WindowLength = Annotated[
    str | None, _front("--window", "Samples in a window, or 'recording' for whole ones.", "N")
]
Hop = Annotated[int | None, _front("--hop", "Samples between windows. By default half.", "N")]


def train(
    data: DataPaths,
    output: ModelOutput,
    test: Test = None,
    seed: Seed = 0,
    input_type: Type = None,
    spare_classes: SpareClasses = 0,
    precision: Precision = None,
    hidden: Hidden = None,
    balance: Balance = False,
    flash: Flash = None,
    ram: Ram = None,
    core: Core = None,
    compare: Compare = False,
    as_json: AsJson = False,
    label: data_options.Label = None,
    ignore: data_options.Ignore = None,
    keep: data_options.Keep = None,
    group: data_options.Group = None,
    text: data_options.Text = None,
    window: WindowLength = None,
    hop: Hop = None,
    layout: Layout = AUTOMATIC,
    algorithm: AlgorithmName = "averaged",
    multiclass: MulticlassName = None,
    margin: Margin = None,
    voters: Voters = None,
) -> None:
    """Train an integer perceptron on labelled readings, and say how accurate it is."""
    from pocketron.cli.budget_report import search_bar
    from pocketron.cli.train_report import print_report, report
    from pocketron.data.labels import checked_labels
    from pocketron.data.reading import read_examples, read_inputs
    from pocketron.data.sources import find_files
    from pocketron.diagnosis.findings import diagnose
    from pocketron.pipeline.steps import train_examples

    length: Any = int(window) if window and window.isdecimal() else window
    options = Options(
        seed=seed,
        input_type=input_type,
        algorithm=algorithm,
        multiclass=multiclass,
        margin=margin,
        voters=voters,
        window=length,
        hop=hop,
        spare_classes=spare_classes,
        hidden=hidden,
        balance=balance,
        flash=flash,
        ram=ram,
        core=core,
        precision=precision,
    )
    check_model_output(output, find_files([*data, *(test or ())])[0])
    examples = read_examples(
        _apart(data, test) if test else data,
        label=label,
        ignore=ignore or (),
        keep=keep or (),
        group=group,
        text=text,
        layout=layout,
    )
    print_notes(examples.notes)
    labels = checked_labels(examples)
    unseen = None
    if test:
        unseen = read_inputs(
            test,
            examples.names,
            label=labels.column,
            need_labels=True,
            classes=labels.names,
            text=text,
            layout=layout,
        )
        print_notes(note for note in unseen.notes if note not in examples.notes)

    with search_bar() as advance:
        outcome = train_examples(examples, options, unseen, err.print, advance)
    outcome.model.save(output)
    print_notes(outcome.notes)
    findings = diagnose(examples, outcome, compare, seed, progress=err.print)
    if compare and not outcome.judged:
        print_notes(["--compare needs examples to judge on. Collect more, or give --test."])
    if as_json:
        print_json(report(outcome, findings))
    else:
        print_report(outcome, findings, output)


def _apart(data: list[Path], test: list[Path]) -> list[Path]:
    """The training data without the test files, as in `train logs --test logs/day3`."""
    from pocketron.data.sources import find_files

    files, tested = find_files(data)[0], set(map(Path.resolve, find_files(test)[0]))
    rest = [file for file in files if file.resolve() not in tested]
    if not rest:
        print_notes(["the test data is also trained on, so its figures flatter the model."])
    elif rest != files:
        print_notes(["files that are also named by --test are not trained on."])
        return rest
    return data
