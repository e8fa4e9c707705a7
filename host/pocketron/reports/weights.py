"""Plots of a model's first layer: by feature, by word, or as pictures."""

import math
import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocketron.reference.words import word_slots
from pocketron.reports.drawing import (
    BLUE,
    MOST_NAMED,
    ORANGE,
    WIDTH,
    Plot,
    label_columns,
    lettering,
)
from pocketron.reports.subject import NothingToPlot, Subject

_MOST_FEATURES = 20
_MOST_PICTURES = 30
_SMALLEST_PICTURE = 6
_COLOURS = "RdBu_r"


def weights(subject: Subject) -> Plot:
    rows, names, caption = _rows(subject)
    # A large weight on an input that hardly stirs, like a corner pixel or a rare word, does little.
    sway = rows * (subject.levels[:: len(subject.truth) // 2000 + 1].std(axis=0) + 1e-6)
    if side := picture_side(subject):
        caption += " Each is multiplied by its pixel's spread here. Red is above zero."
        if len(rows) > _MOST_PICTURES:
            caption += f" These are the first {_MOST_PICTURES} of {len(rows):,}."
        pictures = sway[:_MOST_PICTURES].reshape(-1, side, side)
        return _pictures(pictures, lettering(names[:_MOST_PICTURES], 12), caption)

    program = subject.program
    features = _words(subject) if program.text else dict(enumerate(x.name for x in program.inputs))
    sizes = np.abs(sway).max(axis=0)
    if program.text:
        caption += " Words share slots, each named for its commonest word here. # is any digit."
    shown = sorted(features, key=lambda j: -sizes[j])[:_MOST_FEATURES]
    if len(shown) < len(features):
        caption += (
            f" The {len(shown)} inputs that sway the scores most are shown, of {len(features):,}."
        )
    plot = Plot((0.9 if len(rows) == 1 else 1.5) + 0.19 * len(shown), caption)
    if len(rows) == 1:
        axes = plot.chart(xlabel=f"weight toward {lettering(names)[0]}")
        shown.sort(key=lambda j: -rows[0, j])
        row = rows[0, shown]
        axes.barh(range(len(shown)), row, color=np.where(row > 0, ORANGE, BLUE).tolist())
        axes.set_ylim(len(shown) - 0.4, -0.6)
    else:
        axes = plot.add_subplot()
        image = axes.imshow(rows[:, shown].T, aspect="auto", **_colouring(rows[:, shown]))
        plot.colorbar(image)
        axes.set_xlabel("hidden unit" if program.hidden else "class")
        if len(rows) <= MOST_NAMED:
            label_columns(axes, lettering(names, 16), room=28)
        elif not program.hidden:
            plot.caption += " Classes are numbered as in the table."
    axes.set_yticks(range(len(shown)), lettering([features[j] for j in shown]))
    axes.tick_params(labelsize=9)
    return plot


def picture_side(subject: Subject) -> int | None:
    """The side of the square picture that the inputs are, if each is like the one a row below."""
    side = math.isqrt(len(subject.program.inputs))
    plain = not subject.program.text and not subject.program.window
    if not plain or side < _SMALLEST_PICTURE or side * side != len(subject.program.inputs):
        return None
    values = subject.features.values[:: len(subject.truth) // 500 + 1].astype(float)
    below, aside = (np.abs(values[:, lag:] - values[:, :-lag]).mean() for lag in (side, side // 2))
    return side if below < 0.8 * aside else None


def _rows(subject: Subject) -> tuple[NDArray[Any], list[str], str]:
    """The weights on the inputs, a name for each row of them, and what they mean."""
    program = subject.program
    rows = np.array(program.layers[0].weights, float)
    if program.hidden:
        units = [str(unit) for unit in range(len(rows))]
        return rows, units, "The first hidden layer's weights on the scaled inputs, by unit."
    classes = [k for k in range(len(rows)) if k not in program.untaught]
    rows, names = rows[classes], [program.labels[k] for k in classes]
    if len(rows) == 2:
        caption = f"Weights on the scaled inputs: above zero for {names[1]}, below for {names[0]}."
        return rows[1:] - rows[:1], names[1:], caption
    # Adding the same to every class changes no answer, so only the differences mean anything.
    caption = "Each class's weights on the scaled inputs, less the mean of all classes."
    return rows - rows.mean(axis=0), names, caption


def _words(subject: Subject) -> dict[int, str]:
    """The commonest of the examples' words in each slot. A text model keeps no words itself."""
    text = " ".join(subject.examples.texts or ()).lower()
    named: dict[int, str] = {}
    for word, _ in Counter(re.findall(r"[^\W_]+|[^\w\s]", text)).most_common():
        for slot in word_slots(word, subject.program.head.inputs):
            named.setdefault(slot, re.sub("[0-9]", "#", word))
    if not named:
        raise NothingToPlot("these examples have no words by which to name the weights.")
    return named


def _pictures(pictures: NDArray[Any], names: list[str], caption: str) -> Plot:
    across = min(len(pictures), 5)
    down = -(-len(pictures) // across)
    plot = Plot(down * (min(WIDTH / across, 3) + 0.25), caption)
    for place, (picture, name) in enumerate(zip(pictures, names, strict=True), 1):
        axes = plot.add_subplot(down, across, place, xticks=[], yticks=[])
        axes.imshow(picture, **_colouring(pictures))
        axes.set_title(name, size=9)
    return plot


def _colouring(values: NDArray[Any]) -> dict[str, Any]:
    limit = np.abs(values).max() or 1
    return {"cmap": _COLOURS, "vmin": -limit, "vmax": limit, "interpolation": "none"}
