"""The models that a search can choose from, and their sizes before they are trained."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from pocketron.budget.sizes import predicting_size
from pocketron.training.fitting import Fit, fit_network, fit_perceptron
from pocketron.training.limits import Size
from pocketron.training.linear import Recipe
from pocketron.training.loop import Indices
from pocketron.training.material import Material, narrowed
from pocketron.training.multilayer import Regimen
from pocketron.training.options import Options
from pocketron_codegen.program import Dense, Hidden, InputStage, Learning, Program

_SPARES_CODE = 64
"""At most, for the loop that gives spare classes their scores."""


@dataclass(frozen=True)
class Design:
    """A model over the `width` most useful features. `stage` counts among the material's.

    A `packed` one has 4-bit weights.
    """

    width: int
    stage: int
    method: Recipe | Regimen
    packed: bool = False

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.method.hidden if isinstance(self.method, Regimen) else ()

    @property
    def decay(self) -> float:
        return self.method.decay if isinstance(self.method, Regimen) else 0

    def trained(self, **changes: Any) -> "Design":
        """The same, but for these changes to a network's regimen."""
        return replace(self, method=replace(self.method, **changes)) if self.hidden else self


def fit_design(material: Material, order: Indices, design: Design, options: Options) -> Fit:
    """`order` has the features, most useful first."""
    material = material_for(material, order, design)
    (stage,) = material.choices
    if isinstance(design.method, Regimen):
        return fit_network(material, stage, design.method, options, design.packed)
    return fit_perceptron(material, stage, design.method, options, design.packed)


def suits(material: Material, order: Indices, design: Design, options: Options) -> bool:
    """Whether it fits the budget. 4-bit weights are slower, and suit only for lack of flash."""
    budget = options.budget
    assert budget
    if not budget.holds(design_size(material, order, design, options)):
        return False
    if not design.packed:
        return True
    unpacked = design_size(material, order, replace(design, packed=False), options)
    return not budget.holds(replace(unpacked, ram=0))


def design_size(material: Material, order: Indices, design: Design, options: Options) -> Size:
    """The size of a blank Program of this design."""
    stage, window = list(material.choices)[design.stage], material.window
    names, text = material.labels.names, material.features.texts is not None
    if not text:
        columns = _columns(order, design)
        stage = replace(stage, scales=tuple(stage.scales[j] for j in columns))
        window = window and replace(window, measures=tuple(window.measures[j] for j in columns))
    sizes = (design.width, *design.hidden, len(names))
    *body, last = (
        (((1,) * inputs,) * outputs, (0,) * outputs) for inputs, outputs in pairwise(sizes)
    )
    head = Dense(*last)
    if len(names) == 2:
        head = replace(head, weights=((0,) * head.inputs, head.weights[1]))
    hidden = tuple(Hidden(*layer, "relu", 7) for layer in body)
    blank = Program((), names, stage, hidden, head, Learning(1, 0, 0, 0, 0, 0), window, text)
    return size_of(replace(blank, packed=design.packed), options)


def size_of(program: Program, options: Options) -> Size:
    """With the rows that its spare classes will add."""
    assert options.budget
    head, spares = program.head, options.spare_classes
    head = Dense(head.weights + ((0,) * head.inputs,) * spares, head.biases + (0,) * spares)
    size = predicting_size(replace(program, head=head), options.budget.core)
    return replace(size, flash=size.flash + _SPARES_CODE * bool(spares))


def stage_like(stage: InputStage, before: Material, after: Material) -> int:
    """The stage of `after` that is of the same kind as this one of `before`, or else centred."""
    alike = [at for at, each in enumerate(after.choices) if each.base == stage.base]
    rank = [each for each in before.choices if each.base == stage.base].index(stage)
    return alike[min(rank, len(alike) - 1)] if alike else 0


def material_for(material: Material, order: Indices, design: Design) -> Material:
    return narrowed(material, list(material.choices)[design.stage], _columns(order, design))


def _columns(order: Indices, design: Design) -> Indices:
    """In the user's order."""
    return np.sort(order[: design.width])
