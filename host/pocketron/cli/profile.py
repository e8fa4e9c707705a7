"""`pocketron profile`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from pocketron.cli.console import (
    AnyData,
    AsJson,
    ModelPath,
    out,
    print_json,
    print_notes,
    print_table,
)
from pocketron.cli.export import Optimize
from pocketron.cli.inputs import read_for
from pocketron.data.layout import AUTOMATIC, Layout
from pocketron_codegen.cores import CORES
from pocketron_codegen.errors import PocketronError

if TYPE_CHECKING:
    from pocketron.profiling import Cost, Profile

Cores = Annotated[
    list[str] | None,
    typer.Option(
        "--core",
        metavar="CORE",
        help="Only this: cortex-m0, cortex-m4, rv32 or avr. Repeatable. "
        "With any, the cores run the portable header.",
    ),
]

_METHOD = """
Sizes are bytes. RAM is static, and the stack leaves out your array of readings.
Sizes, instructions and AVR's cycles are counted on an emulator. Cycles marked ~
are estimated from Arm's published timings, with no wait states. "Worst" is the
worst seen, extreme inputs included. Learning includes its prediction."""
_STREAM = "\nPush is one sample; predict and learn are all the calls between two answers."
_UNO_FLASH, _UNO_RAM = 32_256, 2048


def profile(
    model_path: ModelPath,
    data: AnyData = None,
    cores: Cores = None,
    optimize: Optimize = "speed",
    as_json: AsJson = False,
    layout: Layout = AUTOMATIC,
) -> None:
    """Measure the C header's flash, RAM and cycles on emulated cores."""
    from pocketron import profiling
    from pocketron.engines.tools import EngineUnavailable
    from pocketron.model import load
    from pocketron_codegen.options import Options

    model, values = load(model_path), None
    if data:
        examples = read_for(model, data, layout)
        values = profiling.rows_for(model.program, examples)
    named = [core for core in dict.fromkeys(cores or ()) if Options(core=core).core != "any"]
    profiles = []
    for core in named or CORES:
        options = Options(core="any" if "any" in (cores or ()) else core, optimize=optimize)
        try:
            profiles.append(profiling.profile(model.program, core, options, values))
        except EngineUnavailable as error:
            if named:
                raise
            print_notes([f"{core} was not run: {error}"])
    if not profiles:
        raise PocketronError("no core could be run. Install what the notes above name.")
    readings = 0 if model.program.text else profiling.input_bytes(model.program)
    print_notes(note for each in profiles if each.core == "avr" for note in _uno(each, readings))
    if as_json:
        print_json([{**asdict(each), "unit": profiling.UNITS[each.core]} for each in profiles])
        return
    headings = "flash", "RAM", "stack", "instr.", "worst", "cycles", "worst"
    rows = [
        (f"{each.core} {call}", *_figures(cost, "" if each.core == "avr" else "~"))
        for each in profiles
        for call, cost in each.costs.items()
    ]
    print_table(("", *headings), rows)
    out.print(_METHOD + _STREAM * bool(model.program.window))


def _figures(cost: "Cost", mark: str) -> list[str]:
    *counted, mean, worst = asdict(cost).values()
    cycles = ["" if figure is None else f"{mark}{figure:,}" for figure in (mean, worst)]
    return [f"{figure:,}" for figure in counted] + cycles


def _uno(profile: "Profile", readings: int) -> list[str]:
    return [
        f"{call} does not fit an Uno's ATmega328P, with 32 kB of flash and 2 kB of RAM"
        for call, cost in (("predict", profile.predict), ("learn", profile.learn))
        if not cost or cost.flash > _UNO_FLASH or cost.static_ram + cost.stack + readings > _UNO_RAM
    ]
