"""What `pocketron train` says, as text and as JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pocketron.cli.budget_report import print_budget
from pocketron.cli.console import out, print_table
from pocketron.cli.evaluate import print_evaluation
from pocketron.diagnosis.comparison import Rival
from pocketron.diagnosis.findings import Findings
from pocketron.pipeline.steps import Outcome
from pocketron_codegen.program import Program

_JUDGED_ON = {
    "stretches": "the last fifth of each class",
    "recordings": "whole recordings",
    "groups": "whole groups",
}


def report(outcome: Outcome, findings: Findings) -> dict[str, Any]:
    training, program = outcome.model.training, outcome.model.program
    return {
        **(asdict(outcome.evaluation) if outcome.evaluation else {"accuracy": None}),
        "judged_on": training["judged_on"],
        "refitted": training["refitted"],
        "trained_on": training["examples"],
        "inputs": outcome.model.input_names,
        "input_type": "text" if program.text else program.reading_stage.input_type,
        "parameter_bytes": program.parameter_bytes,
        **{name: training.get(name) for name in ("algorithm", "multiclass", "margin", "voters")},
        "hidden": [layer.outputs for layer in program.hidden],
        "budget": training.get("budget"),
        "advice": training["advice"],
        **asdict(findings),
    }


def print_report(outcome: Outcome, findings: Findings, output: Path) -> None:
    training, program = outcome.model.training, outcome.model.program
    rows = f"all {training['examples']:,} training examples"
    if outcome.evaluation:
        print_evaluation(outcome.evaluation)
    if training["refitted"]:
        held, turns = _JUDGED_ON[training["judged_on"]], len(outcome.judged)
        if turns > 1:
            held = f"{turns} sets of {training['judged_on']}, each in turn"
        out.print(f"These figures are for {held}, held out.")
        out.print(f"The saved model was then refitted on {rows}.")
    elif outcome.evaluation:
        out.print(f"These figures are for the test data. The saved model was fitted on {rows}.")
    else:
        out.print(f"Accuracy: unknown. The saved model was fitted on {rows}.")
    if voters := training.get("voters"):
        out.print(
            f"Keeping the heaviest {voters['kept']:,} of {voters['all']:,} voters took the "
            f"{'' if outcome.evaluation else 'training '}accuracy from "
            f"{voters['accuracy_with_all']:.1%} to {voters['accuracy_with_kept']:.1%}, "
            "before rounding."
        )
    if findings.separability:
        out.print(str(findings.separability))
    if findings.comparison and outcome.evaluation:
        ours = Rival("Pocketron, in integers", outcome.evaluation.accuracy, program.parameter_bytes)
        print_table(
            ("on the same split", "accuracy", "bytes"),
            (
                (each.name, f"{each.accuracy:.1%}", f"{each.parameter_bytes:,}")
                for each in (ours, *findings.comparison)
            ),
        )
    out.print(
        f"Saved {output}: {_describe_inputs(program)}, "
        f"{len(program.labels)} classes, {program.parameter_bytes:,} bytes of weights and biases."
    )
    if budget := training.get("budget"):
        print_budget(budget, outcome.model.input_names, output)
    for advice in training["advice"]:
        out.print(advice)


def _describe_inputs(program: Program) -> str:
    if program.text:
        return f"words in {program.head.inputs:,} slots"
    readings = f"{len(program.readings):,} {program.reading_stage.input_type}"
    if program.window:
        return f"{len(program.inputs)} features of {readings} channels"
    return f"{readings} inputs"
