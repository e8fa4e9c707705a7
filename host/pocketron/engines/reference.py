"""The reference as an engine, which the others are compared with."""

import numpy as np

from pocketron.engines.trial import Answers, Export, Trial
from pocketron.reference import forward
from pocketron.reference.confidence import NO_ANSWER, confidences, is_sure
from pocketron.reference.learner import Learner
from pocketron.reference.state import encode


def run(export: Export, trial: Trial) -> Answers:
    program, asked = export.program, len(trial.questions)
    readings = np.concatenate([trial.questions, trial.lessons])
    levels, clipped = forward.input_levels(program.stage, readings)
    scores = forward.scores(program, levels)
    updated = np.zeros(len(readings), np.int64)
    learner = Learner(program)
    lessons = zip(forward.head_levels(program, levels[asked:]), trial.classes, strict=True)
    for step, lesson in enumerate(lessons, asked):
        scores[step], updated[step] = learner.learn(*lesson)
    weights = np.column_stack([learner.weights, learner.biases])
    classes = scores.argmax(axis=1)
    counts = np.array([feed.clipped for feed in trial.feeds]) if trial.feeds else clipped.sum(1)
    sure = np.where(is_sure(program, scores), classes, NO_ANSWER)
    percents = confidences(program, scores)
    return Answers(classes, counts, scores, percents, sure, updated, weights, encode(learner))
