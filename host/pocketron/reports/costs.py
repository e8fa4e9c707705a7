"""What a model costs on each core, as rows of a table."""

from dataclasses import dataclass

from pocketron import profiling
from pocketron.engines.tools import EngineUnavailable
from pocketron.reports.subject import Subject
from pocketron_codegen.cores import CORES
from pocketron_codegen.options import Options


@dataclass(frozen=True)
class Row:
    """`mean` and `worst` are times, in `unit`."""

    core: str
    call: str
    flash: int
    ram: int
    mean: int
    worst: int
    unit: str


@dataclass(frozen=True)
class Costs:
    """`notes` say what could not be run, and why."""

    rows: list[Row]
    notes: list[str]


def measure(subject: Subject) -> Costs:
    program, costs = subject.program, Costs([], [])
    values = profiling.rows_for(program, subject.examples)
    for core in sorted(CORES):
        try:
            profile = profiling.profile(program, core, Options(core=core), values)
        except EngineUnavailable as error:
            costs.notes.append(f"{core} was not run: {error}")
            continue
        costs.rows.extend(_row(core, call, cost) for call, cost in profile.costs.items())
        if not profile.learn:
            costs.notes.append(f"{core} has no room for this model's learner.")
    return costs


def _row(core: str, call: str, cost: profiling.Cost) -> Row:
    mean = cost.mean_cycles or cost.mean_instructions
    worst = cost.worst_cycles or cost.worst_instructions
    ram = cost.static_ram + cost.stack
    return Row(core, call, cost.flash, ram, mean, worst, profiling.UNITS[core])
