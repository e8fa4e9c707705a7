"""Giving a model the confidence that its trial models earned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pocketron.data.examples import Examples
from pocketron.features import features_of, taken_by
from pocketron.model import Model
from pocketron.pipeline.judging import Judged
from pocketron.quantising.confidence import calibrate_confidence
from pocketron.reference.confidence import gaps
from pocketron.reference.windows import Spans
from pocketron.windowing import window_examples, window_spans
from pocketron_codegen.errors import PocketronError

_SAMPLE = 5000


def with_confidence(
    model: Model, examples: Examples, judged: Sequence[Judged], precision: float | None
) -> Model:
    """`judged` has models like `model`, each with examples that it never saw."""
    if not judged:
        if precision is not None:
            raise PocketronError("--precision needs examples to hold out, and there are too few.")
        return model

    def typical_gap(each: Model) -> float:
        return max(float(gaps(each.feature_scores(_sample(each, examples))).mean()), 1)

    # Each model's scores have a unit of their own. On the same examples, gaps are alike.
    unit = typical_gap(model)
    found = [gaps(each.scores) * (unit / typical_gap(each.model)) for each in judged]
    right = [each.scores.argmax(axis=1) == each.truth for each in judged]
    confidence = calibrate_confidence(np.hstack(found), np.hstack(right), precision)
    return replace(model, program=replace(model.program, confidence=confidence))


def _sample(model: Model, examples: Examples) -> Examples:
    examples = taken_by(model.program, examples)
    if examples.texts:
        texts = examples.texts[:: len(examples.texts) // _SAMPLE + 1]
        return features_of(model.program, replace(examples, texts=texts))
    if window := model.program.window:
        spans = window_spans(window.length, window.hop, examples)
        step = len(spans.starts) // _SAMPLE + 1
        return window_examples(window, examples, Spans(spans.starts[::step], spans.ends[::step]))
    return replace(examples, values=examples.values[:: len(examples.values) // _SAMPLE + 1])
