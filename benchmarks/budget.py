"""Test accuracy within a budget, and the sizes of a real build out of those estimated.

    python benchmarks/budget.py FOLDER --flash 2k --ram 256 --core avr [--only NAME]...

FOLDER is as for accuracy.py. The portable code of `--core any` is built for AVR.
"""

import time
import warnings
from pathlib import Path

import numpy as np
import typer
from accuracy import tables

import pocketron
from pocketron.profiling import profile
from pocketron_codegen.options import Options


def main(
    folder: Path,
    flash: str = "16k",
    ram: str | None = None,
    core: str = "any",
    seeds: int = 1,
    only: list[str] = typer.Option([]),  # noqa: B008
) -> None:
    warnings.simplefilter("ignore", UserWarning)
    accuracies = []
    print("| Set | Seed | Accuracy | Features | Units | Bits | Flash | RAM | Seconds |")
    for name, train, (X, y) in (each for each in tables(folder) if not only or each[0] in only):
        for seed in range(seeds):
            start = time.perf_counter()
            model = pocketron.train(*train, flash=flash, ram=ram, core=core, seed=seed)
            seconds = time.perf_counter() - start
            readings = X[:, [int(each.removeprefix("x")) for each in model.input_names]]
            accuracies.append(model.evaluate(readings, y).accuracy)
            chip, estimate = core.replace("any", "avr"), model.training["budget"]["predicting"]
            real = profile(model.program, chip, Options(core=core), readings[:1]).predict
            program = model.program
            cells = (
                name,
                seed,
                f"{100 * accuracies[-1]:.1f}",
                f"{readings.shape[1]} of {X.shape[1]}",
                " + ".join(str(layer.outputs) for layer in program.hidden) or "linear",
                program.weight_bits(program.head),
                f"{real.flash:,} of {estimate['flash']:,}",
                f"{real.static_ram + real.stack:,} of {estimate['ram']:,}",
                f"{seconds:.0f}",
            )
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"mean: {np.mean(accuracies):.2%}")


if __name__ == "__main__":
    typer.run(main)
