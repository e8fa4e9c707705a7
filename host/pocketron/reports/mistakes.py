"""Plots of the mistakes that training makes."""

import math
import warnings

import numpy as np

from pocketron.reports.drawing import BLUE, RED, Plot, count_along, counted
from pocketron.reports.subject import NothingToPlot, Subject

_MOST_ROWS = 5000
_MOST_READINGS = 50_000
_MOST_VISITS = 2_000_000


def mistakes(subject: Subject) -> Plot:
    updates = subject.model.training.get("updates_by_epoch")
    if not updates:
        raise NothingToPlot(
            "this model has no count of mistakes. Only a perceptron from train keeps one, and "
            "not one that is converted or has --hidden layers."
        )
    plot = Plot(
        caption=f"{counted(sum(updates), 'update')} in all. An example that is right by less "
        "than the margin of training counts as a mistake. Novikoff's bound is not for these."
    )
    axes = plot.chart(xlabel="epoch", ylabel="mistakes in the epoch")
    style = ".-" if len(updates) < 50 else "-"
    axes.plot(range(1, len(updates) + 1), updates, style, color=BLUE, clip_on=False, zorder=3)
    axes.set_ylim(0)
    count_along(axes.xaxis)
    count_along(axes.yaxis)
    return plot


def bound(subject: Subject) -> Plot:
    values = subject.features.values
    classes, truth = np.unique(subject.truth, return_inverse=True)
    if len(classes) != 2:
        raise NothingToPlot(
            f"the bound is for two classes, and these examples have {len(classes)}."
        )
    if subject.program.text or len(values) > _MOST_ROWS or values.size > _MOST_READINGS:
        raise NothingToPlot(
            f"the bound is sought in at most {_MOST_ROWS:,} examples and {_MOST_READINGS:,} "
            "readings, and not in text. pocketron.separability takes more."
        )
    # Numba and scikit-learn are slow to import, and most reports need neither.
    from pocketron.diagnosis.separability import examine
    from pocketron.estimator.perceptron import Perceptron

    found = examine(values, truth)
    if found.bound is None or found.bound == math.inf:
        raise NothingToPlot("no hyperplane separates these examples, so there is no bound.")
    with warnings.catch_warnings(action="ignore"):  # of the cap, which the caption mentions
        epochs = _MOST_VISITS // len(values)
        plain = Perceptron(shuffle=False, tol=None, max_iter=epochs).fit(values, truth)
    so_far = np.cumsum(plain.mistakes_)
    ending = "settled" if plain.stop_reason_ == "separated" else "was stopped, unsettled,"
    plot = Plot(
        caption="This is not the model's own training, but the plain rule from zero weights on "
        f"these examples, unscaled and in order. It {ending} after "
        f"{counted(so_far[-1], 'mistake')}. They are separable, with R = {found.radius:.4g} "
        f"and margin = {found.margin:.4g}."
    )
    axes = plot.chart(xlabel="epoch", ylabel="mistakes so far", yscale="log")
    axes.axhline(found.bound, color=RED, linestyle="--", label=f"bound: {found.bound // 1:,.10g}")
    axes.plot(range(1, len(so_far) + 1), so_far, color=BLUE, label="plain rule")
    axes.set_ylim(0.8, max(found.bound * 2, 12))
    count_along(axes.xaxis)
    plot.key()
    return plot
