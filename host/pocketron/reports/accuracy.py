"""Plots of how often a model is right."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pocketron.evaluation import percent
from pocketron.reference.forward import head_levels
from pocketron.reference.learner import Learner
from pocketron.reports.drawing import (
    BLUE,
    GREY,
    MOST_NAMED,
    Plot,
    count_along,
    label_columns,
    lettering,
)
from pocketron.reports.subject import NothingToPlot, Subject

_MOST_COUNTED = 12
_MOST_LESSONS = 10_000


def confusion(subject: Subject) -> Plot:
    classes = subject.live_classes
    counts = np.array(subject.evaluation.confusion)[np.ix_(classes, classes)]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    names = lettering([subject.program.labels[k] for k in classes], 16)
    plot = Plot(
        min(1.6 + 0.3 * len(classes) + 0.07 * max(map(len, names)), 4.6),
        "Each cell is shaded by its share of the true class.",
    )
    axes = plot.add_subplot(xlabel="predicted", ylabel="true")
    shading = PowerNorm(0.5, 0, 1)  # or a mistake in a twentieth of a class would not show
    image = axes.imshow(shares, cmap="Blues", norm=shading, aspect="auto", interpolation="none")
    if len(classes) <= MOST_NAMED:
        label_columns(axes, names)
        axes.set_yticks(range(len(names)), names)
        axes.tick_params(length=0, labelsize=10 if len(classes) <= _MOST_COUNTED else 8)
    else:
        plot.caption += " Classes are numbered as in the table."
    if len(classes) > _MOST_COUNTED:
        plot.colorbar(image, ticks=[0, 0.05, 0.2, 0.5, 1], format=PercentFormatter(1, 0))
        return plot
    size = min(10, 380 / len(classes) / len(f"{counts.max():,}"))
    for row, column in np.argwhere(counts).tolist():
        colour = "white" if shares[row, column] > 0.35 else "black"
        count = f"{counts[row, column]:,}"
        axes.text(column, row, count, ha="center", va="center", color=colour, size=size)
    return plot


def rounding(subject: Subject) -> Plot:
    training = subject.model.training
    if subject.model.origin:
        raise NothingToPlot("this model has since learned in integers, so it has no float twin.")
    if "agreement" in training:
        shares = {"same class": training["agreement"]}
        caption = (
            f"The integer model against the {training.get('converted_from')} that it was "
            "converted from, on the examples given then. The file does not keep that model."
        )
    elif None not in (training.get("float_accuracy"), training.get("accuracy")):
        shares = {"float": training["float_accuracy"], "integer": training["accuracy"]}
        caption = (
            "Accuracy before and after the weights were rounded, on the examples that judged "
            "training. Both take the same 8-bit inputs."
        )
    else:
        raise NothingToPlot("training left no accuracy from before the weights were rounded.")
    plot = Plot(0.7 + 0.45 * len(shares), caption)
    axes = plot.chart(xlim=(0, 1))
    bars = axes.barh(list(shares), list(shares.values()), color=[GREY, BLUE][-len(shares) :])
    axes.bar_label(bars, [percent(share) for share in shares.values()], padding=4)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    return plot


def learning_curve(subject: Subject) -> Plot:
    truth, program = subject.truth, subject.program
    # In runs of one class, repeating the last label would pass for learning.
    by_chance = np.square(np.bincount(truth) / len(truth)).sum()
    in_runs = np.sum(truth[1:] == truth[:-1]) / len(truth) > by_chance + (1 - by_chance) / 4
    rows = np.random.default_rng(0).permutation(len(truth)) if in_runs else np.arange(len(truth))
    rows = rows[:_MOST_LESSONS]
    learner = Learner(program)
    lessons = zip(head_levels(program, subject.levels[rows]), truth[rows].tolist(), strict=True)
    answers = {
        "frozen": subject.scores[rows].argmax(axis=1),
        "learning": np.array([learner.learn(*lesson)[0].argmax() for lesson in lessons]),
    }
    order = "shuffled, as they came in runs of one class" if in_runs else "in the given order"
    plot = Plot(
        caption=f"Each example is predicted and then learned, as on the device: {len(rows):,} of "
        f"them, {order}."
    )
    if program.window and program.window.hop:
        plot.caption += " Windows of one recording are alike, which flatters learning."
    axes = plot.chart(xlabel="examples seen", ylabel="accuracy so far")
    seen = np.arange(1, len(rows) + 1)
    shown = slice(len(rows) // 20, None)  # the first few swing too widely to tell anything
    for (name, predicted), colour, width in zip(
        answers.items(), (GREY, BLUE), (3, 1.5), strict=True
    ):
        so_far = np.cumsum(predicted == truth[rows]) / seen
        label = f"{name}: {percent(so_far[-1])}"
        axes.plot(seen[shown], so_far[shown], color=colour, linewidth=width, label=label)
    low, high = axes.get_ylim()
    axes.set(xlim=0, ylim=(max(low - 0.01, -0.002), min(high + 0.01, 1.002)))
    count_along(axes.xaxis)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    plot.key()
    return plot
