"""Training within a budget."""

from dataclasses import asdict, astuple, replace
from typing import Any

import numpy as np

from pocketron.budget.designs import design_size, fit_design, size_of, stage_like, suits
from pocketron.budget.search import Advance, Candidate, Search, search, smallest_designs
from pocketron.budget.sizes import learning_size
from pocketron.data.examples import Examples, Labels
from pocketron.training.fitting import Fit
from pocketron.training.layers import check_hidden_size
from pocketron.training.limits import Size
from pocketron.training.material import Material, prepare
from pocketron.training.options import Options
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.program import InputType, Program

_FINAL_EFFORT = 2


def fit_within_budget(
    examples: Examples,
    labels: Labels,
    input_type: InputType,
    options: Options,
    advance: Advance,
    earlier: Search | None = None,
) -> tuple[Fit, Search]:
    """The best Program that fits. With an `earlier` search, its choice is trained again."""
    budget = options.budget
    assert budget
    window = earlier.material.window if earlier else None
    material = prepare(examples, labels, input_type, options, window)
    check_hidden_size((len(material.features.names), *options.layer_sizes, len(labels.names)))
    if earlier is None:
        _check_room(material, options)
    found = earlier or search(material, options, advance)

    # More examples can widen a table, so each size is checked again.
    for candidate in (each for each in found.candidates if budget.holds(each.size)):
        design = candidate.design
        stage = stage_like(list(found.material.choices)[design.stage], found.material, material)
        design = replace(design.trained(effort=_FINAL_EFFORT), stage=stage)
        fit = fit_design(material, found.order, design, options)
        if budget.holds(size_of(fit.program, options)):
            summary = _summary(found, candidate, fit.program, examples, options)
            return replace(fit, summary={**fit.summary, "budget": summary}), found
    raise _no_room(min((each.size for each in found.candidates), key=astuple), options)


def _check_room(material: Material, options: Options) -> None:
    """Refuse before any training. It is not known yet which feature is best, so any must fit."""
    assert options.budget
    features = len(material.window.measures) if material.window else 1
    orders, needs = np.arange(features)[:, None], []
    for design in smallest_designs(material, options):
        if all(suits(material, order, design, options) for order in orders):
            return
        sizes = [design_size(material, order, design, options) for order in orders]
        needs.append(Size(max(each.flash for each in sizes), max(each.ram for each in sizes)))
    raise _no_room(min(needs, key=astuple), options)


def _no_room(need: Size, options: Options) -> PocketronError:
    remedies = ["Give it more room"]
    remedies += ["name your chip's --core"] * (options.core in (None, "any"))
    remedies += ["leave out --hidden"] * bool(options.layer_sizes)
    remedies += ["shorten the --window"] * isinstance(options.window, int)
    return PocketronError(
        f"nothing fits: the smallest model needs --flash {need.flash} --ram {need.ram}, and an "
        f"accurate one may need more. {', or '.join(remedies)}."
    )


def _summary(
    found: Search, chosen: Candidate, program: Program, examples: Examples, options: Options
) -> dict[str, Any]:
    budget = options.budget
    assert budget
    # The trade-off: each model that is more accurate than all smaller ones.
    worthwhile: list[Candidate] = []
    for each in sorted(found.candidates, key=lambda each: (each.size.flash, -each.accuracy)):
        if each is chosen or all(each.accuracy > other.accuracy for other in worthwhile):
            worthwhile.append(each)
    taken = {reading.name for reading in program.readings}
    return {
        **asdict(budget),
        "predicting": asdict(size_of(program, options)),
        "learning_adds": asdict(learning_size(program, budget.core)),
        "dropped": [name for name in examples.names if name not in taken],
        "trade_off": [
            {
                "features": each.design.width,
                "hidden": list(each.design.hidden),
                "weight_bits": 4 if each.design.packed else 8,
                **asdict(each.size),
                "validation_accuracy": each.accuracy,
                "fits": budget.holds(each.size),
                "chosen": each is chosen,
            }
            for each in worthwhile
        ],
    }
