"""Run one trial on each engine, and find the first answer that is not the reference's."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from pocketron.data.examples import Examples
from pocketron.engines import Engine, reference
from pocketron.engines.feeds import rows_of
from pocketron.engines.tools import EngineFailed, EngineUnavailable
from pocketron.engines.trial import Answers, Export, Trial
from pocketron.features import features_of
from pocketron.input_checks import check_input_type
from pocketron.reference import forward
from pocketron.verifying.extremes import MIXED, extreme_rows
from pocketron.windowing import window_spans
from pocketron_codegen.program import Program

DEFAULT_ENGINES = ("micropython", "bytecode", "c")

_BYTECODE_WORK = 5_000_000
_FEWEST_EXAMPLES = 20


@dataclass(frozen=True)
class Verdict:
    """`detail` is what was checked, the first difference, or why the engine did not run."""

    engine: str
    result: Literal["same", "different", "not run"]
    detail: str


@dataclass(frozen=True)
class _Check:
    """A trial of one in `step` of the user's examples, and then of `mixed` and other extremes."""

    export: Export
    examples: Examples | None
    step: int = 1
    mixed: int = MIXED

    @cached_property
    def trial(self) -> Trial:
        return make_trial(self.export.program, self.examples, self.mixed, self.step)

    @cached_property
    def expected(self) -> Answers:
        return reference.run(self.export, self.trial)

    def verdict(self, name: str, answer: Callable[[], Answers]) -> Verdict:
        program = self.export.program
        try:
            difference = first_difference(program, self.trial, self.expected, answer(), self.locate)
        except EngineUnavailable as error:
            return Verdict(name, "not run", str(error))
        except EngineFailed as error:
            return Verdict(name, "different", str(error))
        if difference:
            return Verdict(name, "different", difference)
        own, every = len(self.taken), self.taken.stop
        detail = (
            f"{own:,} of your {f'{every:,} ' if own < every else ''}"
            f"{'windows' if program.window else 'rows'} and "
            f"{len(self.trial.questions) - own} extreme ones, "
            f"predicted and learned ({self.expected.updated.sum():,} updates)"
        )
        hint = f". --on {name} alone runs them all." if own < every else ""
        return Verdict(name, "same", detail + hint)

    @property
    def taken(self) -> range:
        return range(0, _count(self.export.program, self.examples), self.step)

    def locate(self, row: int) -> str:
        if self.examples is not None and row < len(self.taken):
            return features_of(self.export.program, self.examples).locate(self.taken[row])
        if self.trial.feeds:
            return f"extreme input {row - len(self.taken) + 1}"
        shown = np.array2string(self.trial.questions[row], threshold=12, max_line_width=200)
        return f"the extreme input {shown}"


def verify(
    export: Export, engines: Mapping[str, Engine], examples: Examples | None
) -> Iterator[Verdict]:
    """Predict and learn the user's examples, if any, and then extreme ones.

    Among the default engines, the slow bytecode gets a sample of large data. Its verdict says so.
    """
    checks = dict.fromkeys(engines, _Check(export, examples))
    if tuple(engines) == DEFAULT_ENGINES:
        affordable = _affordable_in_bytecode(export.program)
        step = math.ceil(_count(export.program, examples) / affordable)
        if step > 1 or affordable < MIXED:
            checks["bytecode"] = _Check(export, examples, max(step, 1), min(affordable, MIXED))
    with ThreadPoolExecutor() as pool:
        # These wait for other programs, so they run together while the reference is worked out.
        # A board or an emulated core stays on this thread, where Ctrl-C reaches it.
        answers = {name: partial(run, export, checks[name].trial) for name, run in engines.items()}
        started = {name: pool.submit(answers[name]) for name in DEFAULT_ENGINES if name in engines}
        for name, check in checks.items():
            yield check.verdict(name, started[name].result if name in started else answers[name])


def _count(program: Program, examples: Examples | None) -> int:
    if examples is not None and (window := program.window):
        return len(window_spans(window.length, window.hop, examples).starts)
    return 0 if examples is None else len(examples.values)


def _affordable_in_bytecode(program: Program) -> int:
    """The examples that take about two seconds on a PC. Work is counted in weights."""
    work = 100 + sum(layer.inputs * (layer.outputs + 8) for layer in program.layers)
    if window := program.window:
        work += window.length * (len(window.measures) + 10 * len(window.channels))
    elif program.text:  # whose words meet few of the weights
        work //= 30
    return max(_BYTECODE_WORK // work, _FEWEST_EXAMPLES)


def passed(verdicts: Iterable[Verdict], *, every: bool) -> bool:
    """Whether no engine differed, and `every` engine ran or else at least one."""
    results = {verdict.result for verdict in verdicts}
    return results == {"same"} or (not every and results == {"same", "not run"})


def make_trial(
    program: Program, examples: Examples | None, mixed: int = MIXED, step: int = 1
) -> Trial:
    """Each row is taught as its predicted class or, one time in four, as a class drawn at random.

    That needs no labels, and gives both outcomes of `learn` whatever the model's accuracy.
    """
    random = np.random.default_rng(0)
    rows = extreme_rows(program, mixed)
    if examples is not None:
        check_input_type(program, examples)
        if examples.texts:  # as much of each as the smallest engine's driver holds
            examples = replace(examples, texts=tuple(text[:255] for text in examples.texts))
        rows = rows_of(program, examples, step) + rows
    levels = forward.input_levels(program.stage, rows.values)[0]
    predicted = forward.scores(program, levels).argmax(axis=1)
    drawn = random.integers(len(program.labels), size=len(levels))
    classes = np.where(random.random(len(levels)) < 0.25, drawn, predicted)
    return Trial(rows.values, rows.values, classes, rows.feeds * 2)


def first_difference(
    program: Program,
    trial: Trial,
    expected: Answers,
    found: Answers,
    locate: Callable[[int], str] = "row {}".format,
) -> str | None:
    """Describe where `found` first departs from `expected`, if it does."""
    scored = [f"the score of {label!r}" for label in program.labels]
    fields = ["the count of clipped readings", *scored, "the class"]
    fields += ["the confidence", "the class if sure", "whether it made an update"]
    theirs, ours = (
        np.column_stack([a.clipped, a.scores, a.classes, a.confidences, a.sure_classes, a.updated])
        for a in (found, expected)
    )
    for step, field in np.argwhere(theirs != ours)[:1]:
        asked = len(trial.questions)
        doing = f"predicting {locate(step)}" if step < asked else f"learning {locate(step - asked)}"
        return f"{doing}: {fields[field]} is {theirs[step, field]}, not {ours[step, field]}"
    for k, j in np.argwhere(found.weights != expected.weights)[:1]:
        which = "the bias" if j == program.head.inputs else f"weight {j}"
        return (
            f"after learning: {which} of {program.labels[k]!r} is {found.weights[k, j]}, "
            f"not {expected.weights[k, j]}"
        )
    # A board with no memory left to save with gives no state.
    for at, (byte, due) in enumerate(zip(found.state, expected.state, strict=bool(found.state))):
        if byte != due:
            return f"after saving: byte {at} of the state is {byte}, not {due}"
    return None
