"""The diagnosis that goes with a training run."""

from dataclasses import dataclass

from pocketron.data.examples import Examples
from pocketron.data.labels import checked_labels
from pocketron.diagnosis.comparison import Rival, compare
from pocketron.diagnosis.separability import Separability, examine
from pocketron.features import features_of, taken_by
from pocketron.pipeline.holding_out import Split
from pocketron.pipeline.steps import Outcome, Progress

_MOST_ROWS = 2000
_MOST_READINGS = 30_000
"""Up to both, the linear program takes well under a second."""


@dataclass(frozen=True)
class Findings:
    separability: Separability | None
    comparison: tuple[Rival, ...] | None


def diagnose(
    examples: Examples, outcome: Outcome, rivals: bool, seed: int, progress: Progress
) -> Findings:
    """Separability if there are two classes and few examples, and the `rivals` if asked for."""
    separability, program = None, outcome.model.program
    rows, width = outcome.model.training["examples"], len(program.inputs)
    small = program.first_spare == 2 and rows <= _MOST_ROWS and rows * width <= _MOST_READINGS
    if small and not program.text and not any(each.activation == "relu" for each in program.hidden):
        features = features_of(program, taken_by(program, examples))
        separability = examine(features.values, checked_labels(features).indices)
    splits = [
        Split(features_of(each.model.program, each.split.seen), each.features)
        for each in (outcome.judged if rivals else ())
    ]
    return Findings(separability, compare(splits, seed, progress) if splits else None)
