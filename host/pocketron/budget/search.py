"""Trying designs on validation data, until the best that fits is found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pocketron.budget.designs import Design, design_size, fit_design, material_for, suits
from pocketron.budget.ranking import rank_features
from pocketron.reference.forward import scores
from pocketron.training import balancing
from pocketron.training.limits import Size
from pocketron.training.loop import Indices
from pocketron.training.material import Material, part_of
from pocketron.training.multilayer import Regimen
from pocketron.training.options import Options
from pocketron.training.tuning import (
    DECAYS,
    TRIAL_EFFORT,
    can_validate,
    sampled,
    tune,
    tune_network,
)
from pocketron_codegen.program import TEXT_SLOTS

Advance = Callable[[float], None]
"""Is told the share of a search that is done."""
_Sizes = Callable[[int], list[Design]]
"""Lists the designs for a number of features, smallest first."""

_USUAL_UNITS = 32
_UNITS = (*range(2, 33), *range(36, 65, 4))
_NARROWING = 0.72
_HOPELESS = 0.03
"""Once features are so few that accuracy is this far under the best, fewer are not tried."""
_USUAL_STEPS = 24


@dataclass(frozen=True)
class Candidate:
    design: Design
    size: Size
    accuracy: float


@dataclass(frozen=True)
class Search:
    """`order` has the features of `material`, most useful first. The best candidate is first."""

    material: Material
    order: Indices
    candidates: tuple[Candidate, ...]


def search(material: Material, options: Options, advance: Advance) -> Search:
    """Not every candidate fits: the usual models are tried too, to show what more room buys."""
    bench = _Bench(material, options, advance)
    if not options.layer_sizes:
        bench.judge(bench.linear)
        _try_widths(bench, lambda width: [replace(bench.linear, width=width)])
    if bench.network:
        _try_networks(bench, bench.network)
    advance(1)
    ranked = sorted(bench.tried, key=bench.merit, reverse=True)
    return Search(material, bench.order, tuple(bench.tried[design] for design in ranked))


def smallest_designs(material: Material, options: Options) -> list[Design]:
    if material.features.texts is not None:
        return [Design(TEXT_SLOTS[0], 0, Regimen((), 0))]
    return _either_width([Design(1, 0, Regimen(options.layer_sizes, 0))])


class _Bench:
    """Validates designs. Each fold ranks the features without the rows that judge it."""

    def __init__(self, material: Material, options: Options, advance: Advance) -> None:
        self.material, self.options, self._advance, self._steps = material, options, advance, 0.0
        self.tried: dict[Design, Candidate] = {}
        stages, self.text = list(material.choices), material.features.texts is not None
        self.width = material.choices[stages[0]].shape[1]

        stage, recipe = tune(material, options)
        self.linear, self.network = Design(self.width, stages.index(stage), recipe), None
        self._step()
        if not self.text:
            stage, regimen = tune_network(material, options.layer_sizes or (_USUAL_UNITS,), options)
            trial = replace(regimen, effort=TRIAL_EFFORT if can_validate(material.folds) else 1)
            self.network = Design(self.width, stages.index(stage), trial)
            self._step(3)

        sample = sampled(material, options)
        self.rows, self.order = len(sample.folds), self._rank(sample)
        self._splits = [(sample, self.order, sample)]  # too few rows to do more than fit them
        if can_validate(sample.folds):
            masks = [sample.folds == number for number in np.unique(sample.folds)]
            pairs = [(part_of(sample, ~held), part_of(sample, held)) for held in masks]
            self._splits = [(seen, self._rank(seen), unseen) for seen, unseen in pairs]

    def largest(self, designs: list[Design]) -> Design | None:
        """The last of `designs` that fits."""
        fitting = (d for d in designs[::-1] if suits(self.material, self.order, d, self.options))
        return next(fitting, None)

    def judge(self, design: Design) -> float:
        """The accuracy of integer models of this design."""
        if design not in self.tried:
            answers = np.hstack([self._answers(design, *split) for split in self._splits])
            truth = np.hstack([unseen.labels.indices for *_, unseen in self._splits])
            size = design_size(self.material, self.order, design, self.options)
            accuracy = balancing.accuracy(answers, truth, self.options.balance)
            self.tried[design] = Candidate(design, size, accuracy)
            self._step(1 if design.hidden else 0.2)
        return self.tried[design].accuracy

    def merit(self, design: Design) -> tuple[float, int]:
        """Among so many narrower models one will be lucky, so they must win by a standard error.

        So must 4-bit weights, which are slower, and less weight decay than tuning chose, which
        strays further on readings unlike those of training.
        """
        accuracy = self.judge(design)
        luck = np.sqrt(accuracy * (1 - accuracy) / self.rows)
        doubts = (design.width < self.width) + design.packed
        doubts += bool(self.network and design.hidden and design.decay < self.network.decay)
        return accuracy - doubts * luck, -self.tried[design].size.flash

    def _answers(self, design: Design, seen: Material, order: Indices, unseen: Material) -> Indices:
        program = fit_design(seen, order, design, self.options).program
        (levels,) = material_for(unseen, order, design).choices.values()
        return np.asarray(scores(program, levels.toarray() if self.text else levels).argmax(axis=1))

    def _rank(self, material: Material) -> Indices:
        if not self.network:
            return np.arange(self.width)
        levels, labels = list(material.choices.values())[self.network.stage], material.labels
        regimen = self.network.trained(hidden=(_USUAL_UNITS,)).method
        assert isinstance(regimen, Regimen)
        order = rank_features(levels, labels.indices, len(labels.names), regimen, self.options)
        self._step()
        return order

    def _step(self, work: float = 1) -> None:
        self._steps += work
        self._advance(min(self._steps / _USUAL_STEPS, 0.99))


def _try_widths(bench: _Bench, sizes: _Sizes) -> Design | None:
    """The best of the largest designs that fit, in 8 bits and then in 4."""
    judged = _narrow_down(bench, sizes)
    if not bench.text:
        judged += _narrow_down(bench, lambda width: _either_width(sizes(width)))
    return max(judged, key=bench.merit, default=None)


def _narrow_down(bench: _Bench, sizes: _Sizes) -> list[Design]:
    """The largest designs that fit, with ever fewer features."""
    judged: list[Design] = []
    for width in _widths(bench, lambda width: bench.largest(sizes(width)[:2]) is not None):
        if design := bench.largest(sizes(width)):
            judged.append(design)
            if bench.judge(design) < max(map(bench.judge, judged)) - _HOPELESS:
                break
    return judged


def _either_width(designs: list[Design]) -> list[Design]:
    """Each after its 4-bit twin."""
    return [replace(design, packed=packed) for design in designs for packed in (True, False)]


def _widths(bench: _Bench, fits: Callable[[int], bool]) -> Iterator[int]:
    """From the most features that fit, down."""
    if bench.text:
        yield from (bench.width >> at for at in range((bench.width // TEXT_SLOTS[0]).bit_length()))
        return
    width = bench.width
    while width > 1 and not fits(width):
        width -= 1 + width // 32
    while width:
        yield width
        width = min(round(width * _NARROWING), width - 1)


def _try_networks(bench: _Bench, usual: Design) -> None:
    fixed = bench.options.layer_sizes

    def sizes(width: int, layers: int = 1) -> list[Design]:
        shapes = [fixed] if fixed else [(units,) * layers for units in _UNITS]
        return [replace(usual.trained(hidden=shape), width=width) for shape in shapes]

    bench.judge(usual)
    best = _try_widths(bench, sizes)
    if best is None:
        return
    if not fixed:
        single, double = sizes(best.width), sizes(best.width, layers=2)
        lists = [single[: max(best.hidden[0] // part - 1, 0)] for part in (2, 4)]
        lists.append(double[: _USUAL_UNITS - 1])
        rivals = (bench.largest(_either_width(each) if best.packed else each) for each in lists)
        best = max([best, *filter(None, rivals)], key=bench.merit)
    for decay in DECAYS:
        bench.judge(best.trained(decay=decay))
