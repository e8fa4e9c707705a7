"""Training a model, and judging it on examples that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pocketron.budget.fitting import fit_within_budget
from pocketron.budget.search import Advance, Search
from pocketron.data.examples import Examples
from pocketron.data.labels import checked_labels
from pocketron.evaluation import Evaluation
from pocketron.features import features_of, taken_by
from pocketron.model import Model
from pocketron.pipeline.advice import advise
from pocketron.pipeline.calibrating import with_confidence
from pocketron.pipeline.holding_out import Split, hold_out, hold_out_notes, overlap_notes
from pocketron.pipeline.judging import Judged, float_accuracy, pooled_evaluation, voter_cost
from pocketron.quantising.input_type import choose_input_type, resolution_notes
from pocketron.quantising.spares import with_spare_classes
from pocketron.reference.forward import input_levels
from pocketron.training.fitting import Fit, fit_program
from pocketron.training.options import Options
from pocketron.training.windows import window_notes
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import WORD_STAGE, Program

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Outcome:
    """`evaluation` pools the `judged`, and is None without any. `notes` are for the user."""

    model: Model
    evaluation: Evaluation | None
    judged: tuple[Judged, ...]
    notes: tuple[str, ...]


@np.errstate(all="warn", under="ignore")  # NumPy's defaults, which importing emlearn changes
def train_examples(
    examples: Examples,
    options: Options,
    test: Examples | None = None,
    progress: Progress = lambda step: None,
    advance: Advance = lambda share: None,
) -> Outcome:
    """Train on all of `examples`. The figure is from `test`, or else from a trial model."""
    labels = checked_labels(examples)
    if examples.texts is None:
        # The type is the device's interface and no fitted value, so it may depend on every row.
        input_type = choose_input_type(examples, options.input_type)
        notes = resolution_notes(examples, input_type)
    else:
        _check_text_options(options)
        input_type, notes = WORD_STAGE.input_type, []
    if options.window:
        notes += window_notes(examples, labels, options)

    searches: list[Search] = []

    def advance_among_all(share: float) -> None:
        advance((len(searches) + share) / max(len(splits), 1))

    def fit(part: Examples, earlier: Search | None = None) -> tuple[Model, Fit]:
        progress(f"Tuning and training on {len(part.values):,} rows")
        task = part, checked_labels(part), input_type, options
        if options.budget:
            fitted, search = fit_within_budget(*task, advance_among_all, earlier)
            searches.append(search)
        else:
            fitted = fit_program(*task)
        summary = {"seed": options.seed, "balanced": options.balance, **fitted.summary}
        return Model(fitted.program, labels.class_type, labels.column, summary), fitted

    # Even with `test`, confidence is calibrated on a hold-out: no setting is chosen on test data.
    splits, judged_on = hold_out(examples, labels, options)
    judged = tuple(Judged.on(*fit(split.seen), split) for split in splits)
    # The saved model has the first trial's design, so that the trial speaks for it.
    model, fitted = fit(examples, next(iter(searches), None))
    model = with_confidence(model, examples, judged, options.precision)
    if len(model.input_names) < len(examples.names):
        model.training["columns"] = list(examples.names)
    examples = taken_by(model.program, examples)
    if test:
        judged, judged_on = (Judged.on(model, fitted, Split(examples, test)),), "test"
        test = judged[0].split.unseen
        notes += overlap_notes(examples, test) + model.input_notes(test)
    evaluation = pooled_evaluation(judged)
    if not test:
        notes += hold_out_notes(evaluation, judged_on)

    model.training |= {
        "accuracy": evaluation.accuracy if evaluation else None,
        "float_accuracy": float_accuracy(judged) if evaluation else None,
        "judged_on": judged_on if evaluation else None,
        "refitted": test is None and evaluation is not None,
        "advice": advise(examples, evaluation or model.evaluate_examples(examples), options),
    }
    if options.algorithm == "voted":
        trial = judged[0] if judged else Judged(model, fitted, Split(examples, examples))
        model.training["voters"] = voter_cost(trial, options.most_voters)
    if options.spare_classes:
        model = replace(model, program=_with_spares(model, examples, options.spare_classes))
    return Outcome(model, evaluation, judged, tuple(notes))


def _with_spares(model: Model, examples: Examples, count: int) -> Program:
    features = features_of(model.program, examples)
    levels = input_levels(model.program.stage, features.values)[0]
    return with_spare_classes(model.program, levels, model.true_classes(features), count)


def _check_text_options(options: Options) -> None:
    if options.window or options.input_type or options.spare_classes:
        raise PocketronError("--window, --input-type and --spare-classes do not go with --text.")
    if not options.is_plain:
        raise PocketronError(
            "a --text model is linear: it cannot be voted, ovo or ecoc, or have --hidden layers."
        )
