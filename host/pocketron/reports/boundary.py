"""The integer model's answers across the plane of two features."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps

from pocketron.data.names import find_columns
from pocketron.quantising.ranges import Floats
from pocketron.reference import forward
from pocketron.reports.drawing import MOST_NAMED, Plot, lettering
from pocketron.reports.subject import NothingToPlot, Subject
from pocketron.reports.weights import picture_side
from pocketron_codegen.errors import PocketronError

_SIDE = 240
_MOST_POINTS = 1500
_MOST_FEATURES = 64
_MARKERS = "os^Dv<>phX"


def boundary(subject: Subject, features: Sequence[str] | None = None) -> Plot:
    program, values, truth = subject.program, subject.features.values, subject.truth
    names = [each.name for each in program.inputs]
    if program.text or not 2 <= len(names) <= _MOST_FEATURES or picture_side(subject):
        raise NothingToPlot(
            f"a plane is drawn for 2 to {_MOST_FEATURES} features, and not for text or pictures."
        )
    classes = subject.live_classes
    if len(classes) > MOST_NAMED:
        raise NothingToPlot(f"colours cannot tell more than {MOST_NAMED} classes apart.")
    if features is not None and len(set(features)) != 2:
        raise PocketronError(f"features is {features!r}. Give the names of two.")
    pair = list(find_columns(features, names, "the model")) if features else _telling_pair(subject)

    rows = np.random.default_rng(0).permutation(len(truth))[:_MOST_POINTS]
    low, high = values[rows][:, pair].min(axis=0), values[rows][:, pair].max(axis=0)
    border = np.where(high > low, (high - low) / 20, np.maximum(np.abs(low), 1) / 2)
    across, up = np.linspace(low - border, high + border, _SIDE).T
    plane = _plane(values, pair, np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2))
    regions = np.array([_answers(subject, row) for row in np.split(plane, _SIDE // 20)])

    palette = colormaps["tab10" if len(classes) <= 10 else "tab20"]
    colours = palette(np.arange(len(program.labels)) % palette.N)[:, :3]
    plot = Plot(
        4.4 + len(classes) // 10,
        "The shading is the integer model's answer, and the points are the examples.",
    )
    if len(names) > 2:
        plot.caption += (
            f" It is one slice through {len(names)} features, in which the rest follow these two "
            "by least squares, so a point on another colour may yet be right."
        )
    labels = lettering([names[j] for j in pair], 44)
    axes = plot.add_subplot(xlabel=labels[0], ylabel=labels[1])
    extent = across[0], across[-1], up[0], up[-1]
    tints = 0.78 + 0.22 * colours[regions.reshape(_SIDE, _SIDE)]
    axes.imshow(tints, origin="lower", extent=extent, aspect="auto", interpolation="none")
    marks = [
        axes.scatter(
            values[rows[truth[rows] == k], pair[0]],
            values[rows[truth[rows] == k], pair[1]],
            s=22 if len(rows) < 300 else 10,
            color=colours[k],
            marker=_MARKERS[k % len(_MARKERS)],
            edgecolors="white",
            linewidths=0.3,
            rasterized=len(rows) > 300,
        )
        for k in classes
    ]
    # With a space in front, as Matplotlib hides a label that starts with an underscore.
    keys = [f" {name}" for name in lettering([program.labels[k] for k in classes], 14)]
    columns = 50 // (max(map(len, keys)) + 4)
    plot.key(marks, keys, ncols=columns, handletextpad=0, columnspacing=0.8, markerscale=1.5)
    return plot


def _plane(values: Floats, pair: list[int], points: Floats) -> Floats:
    """Whole rows for points of the pair. Held still, the rest would make unreal examples."""
    mean, spread = values.mean(axis=0), values[:, pair].std(axis=0)
    spread[spread == 0] = 1
    slopes = np.linalg.lstsq((values - mean)[:, pair] / spread, values - mean)[0]
    rows: Floats = mean + (points - mean[pair]) / spread @ slopes
    rows[:, pair] = points
    return rows


def _answers(subject: Subject, values: Floats) -> forward.Integers:
    levels = forward.input_levels(subject.program.stage, values)[0]
    answers: forward.Integers = forward.scores(subject.program, levels).argmax(axis=1)
    return answers


def _telling_pair(subject: Subject) -> list[int]:
    """The feature whose classes lie furthest apart, and the next best that is not its echo."""
    centred = subject.levels - subject.levels.mean(axis=0)
    scaled = centred / np.maximum(centred.std(axis=0), 1e-9)
    members = (scaled[subject.truth == k] for k in np.unique(subject.truth))
    apart = sum(len(each) * each.mean(axis=0) ** 2 for each in members)
    first = int(np.argmax(apart))
    adds = apart * (1 - (scaled[:, first] @ scaled / len(scaled)) ** 2)
    adds[first] = -np.inf
    return sorted([first, int(adds.argmax())])
