"""Calibrating a model's confidence on examples that trial models never saw (Platt scaling)."""

import math

import numpy as np
from numpy.typing import NDArray

from pocketron.quantising.ranges import Floats
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import CONFIDENCE_STEPS, Confidence
from pocketron_codegen.proof import SMALL_INT_MAX

_CERTAIN = math.log(199)
"""The log-odds that round to 100%."""


def calibrate_confidence(
    gaps: Floats, right: NDArray[np.bool_], precision: float | None
) -> Confidence:
    """`gaps` are in the units of the model's scores. `right` says which answers were."""
    unit = max(float(gaps.mean()), 1)
    slope, intercept = _platt(gaps / unit, right)

    def chance(gap: Floats) -> Floats:
        return _logistic(slope * gap / unit + intercept)

    # The table ends where it reaches 100, or where there is no more evidence.
    end = min((_CERTAIN - intercept) / slope * unit if slope else 0, gaps.max())
    shift = int(max(end, 0) / (CONFIDENCE_STEPS - 1)).bit_length()
    middles = (np.arange(math.ceil(max(end, 0) / 2**shift) + 1) + 0.5) * 2**shift
    percents = tuple(np.rint(100 * chance(middles)).astype(int).tolist())
    threshold = 0 if precision is None else _threshold(gaps, right, chance(gaps), precision)
    return Confidence(percents, shift, threshold)


def _logistic(log_odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def _platt(gaps: Floats, right: NDArray[np.bool_]) -> tuple[float, float]:
    """The logistic curve of the chance of being right. It never falls."""
    # Platt's targets stop short of 0 and 1, so that a handful of examples is never proof.
    targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
    slope, intercept = _fit(np.column_stack([gaps, np.ones(len(gaps))]), targets)
    if intercept > 0:  # but with no gap, either of two classes is as likely
        (slope,), intercept = _fit(gaps[:, None], targets), 0.0
    if slope <= 0:
        return 0, min(math.log(targets.mean() / (1 - targets.mean())), 0)
    return slope, intercept


def _fit(design: Floats, targets: Floats) -> list[float]:
    """Logistic regression by Newton's method. Importing scikit-learn for it would take a second."""

    def loss(curve: Floats) -> float:
        return float((np.logaddexp(0, design @ curve) - targets * (design @ curve)).sum())

    curve = np.zeros(design.shape[1])
    for _ in range(30):
        chances = _logistic(design @ curve)
        curvature = design.T * (chances * (1 - chances)) @ design + 1e-6 * np.eye(len(curve))
        step = np.linalg.solve(curvature, design.T @ (targets - chances))
        curve = min((curve + step * share for share in (1, 0.5, 0.1, 0)), key=loss)
    return list(map(float, curve))


def _threshold(gaps: Floats, right: NDArray[np.bool_], chances: Floats, precision: float) -> int:
    """The lowest gap above which both the count and the curve show `precision`."""
    order = np.argsort(-gaps, kind="stable")
    answered = np.arange(1, len(gaps) + 1)
    shown = np.minimum(right[order].cumsum(), chances[order].cumsum()) / answered
    # Equal gaps are answered together, so only the last of them can end the answers.
    shown[:-1][np.diff(gaps[order]) == 0] = 0
    if shown.max() < precision:
        raise PocketronError(
            f"the {len(gaps):,} examples held out show a precision of at most "
            f"{math.floor(1000 * shown.max()) / 1000}. Ask for less with --precision, or train on "
            "more examples."
        )
    last = np.flatnonzero(shown >= precision)[-1]
    return 0 if last == len(gaps) - 1 else min(math.ceil(gaps[order[last]]), SMALL_INT_MAX)
