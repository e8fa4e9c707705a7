"""The steps from labelled examples to a proved Program."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pocketron.data.examples import Examples, Labels
from pocketron.quantising.assembly import assemble
from pocketron.quantising.network import quantise_network
from pocketron.quantising.nibbles import quantise_to_nibbles
from pocketron.quantising.ranges import Floats
from pocketron.reference.forward import Levels
from pocketron.training.layers import check_hidden_size, check_size, linear_layer, quantise_machine
from pocketron.training.linear import Recipe, fit_machine, standardise
from pocketron.training.machine import Machine
from pocketron.training.material import Material, prepare
from pocketron.training.multiclass import make_scheme
from pocketron.training.multilayer import Regimen, fit_layers, scores
from pocketron.training.options import Options
from pocketron.training.tuning import tune, tune_network
from pocketron_codegen.program import InputStage, InputType, Program

Scores = Callable[[Levels], Floats]

_DENSE_TEXTS = 4000
"""Enough to round and calibrate by."""


@dataclass(frozen=True)
class Fit:
    """`summary` says how the Program was trained, for people to read.

    `unrounded` scores the Program's levels in floating point. A perceptron's `machine` does too,
    and still has all its voters.
    """

    program: Program
    summary: dict[str, Any]
    unrounded: Scores
    machine: Machine | None = None


def fit_program(examples: Examples, labels: Labels, input_type: InputType, options: Options) -> Fit:
    """A Program that has seen these examples and no others."""
    material = prepare(examples, labels, input_type, options)
    width, count = len(material.features.names), len(labels.names)
    if options.layer_sizes:
        check_hidden_size((width, *options.layer_sizes, count))
        return fit_network(material, *tune_network(material, options.layer_sizes, options), options)
    voters = options.most_voters if options.algorithm == "voted" else None
    check_size(options.scheme_name, count, width, voters)
    return fit_perceptron(material, *tune(material, options), options)


def fit_perceptron(
    material: Material, stage: InputStage, recipe: Recipe, options: Options, packed: bool = False
) -> Fit:
    """A `packed` model has 4-bit weights, and must be a plain linear one."""
    names, classes = material.labels.names, material.labels.indices
    scheme = make_scheme(options.scheme_name, len(names))
    levels, rows = material.choices[stage], np.arange(len(classes))
    machine = fit_machine(standardise(levels), classes, scheme, rows, recipe, options)
    if not isinstance(levels, np.ndarray):
        levels = levels[:: len(classes) // _DENSE_TEXTS + 1].toarray()
    kept = machine.heaviest(options.most_voters)
    if packed:
        hidden, head = quantise_to_nibbles([linear_layer(kept)], levels, options.seed)
    else:
        hidden, head = quantise_machine(kept, levels)
    program = assemble(material.features, names, stage, hidden, head, levels, material.window)
    summary = {"examples": len(classes), **asdict(recipe), "multiclass": scheme.name}
    summary["updates_by_epoch"] = list(machine.updates)
    return Fit(replace(program, packed=packed), summary, kept.scores, machine)


def fit_network(
    material: Material, stage: InputStage, regimen: Regimen, options: Options, packed: bool = False
) -> Fit:
    names, classes = material.labels.names, material.labels.indices
    levels = material.choices[stage]
    layers = fit_layers(levels, classes, len(names), regimen, options)
    if packed:
        hidden, head = quantise_to_nibbles(layers, levels, options.seed)
    else:
        network = quantise_network(layers, levels)
        hidden, head = network.hidden, network.head
    program = assemble(material.features, names, stage, hidden, head, levels, material.window)
    summary = {"examples": len(classes), "hidden": list(regimen.hidden), "decay": regimen.decay}
    return Fit(replace(program, packed=packed), summary, partial(scores, layers))
