"""The wall time of each command on each workload.

    python benchmarks/commands.py TABLES [--only WORKLOAD] [--cpu]

The workload `widest` takes over a minute, and runs only if it is named.
On a busy machine, --cpu gives the CPU time of the command and of the programs that it starts.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer
from workloads import Only, Workload, best_seconds, print_columns, workloads

from pocketron.engines.tools import scratch

COMMANDS = {
    "inspect": "data.csv",
    "train": "data.csv -o model.json",
    "predict": "model.json data.csv",
    "evaluate": "model.json data.csv",
    "evaluate --learn": "model.json data.csv",
    "export --target c": "model.json -o out",
    "export --target micropython": "model.json -o out",
    "verify": "model.json data.csv",
    "profile": "model.json data.csv",
    "flash --port emulator": "model.json",
    "report": "model.json data.csv -o report.html",
}
PATIENCE = 0.5
"""Seconds after which a command is not run again."""


def run(line: str, folder: Path | None = None) -> None:
    arguments = [sys.executable, "-m", "pocketron", *line.split()]
    result = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"pocketron {line} failed:\n{result.stdout}{result.stderr}")


def seconds(workload: Workload, clock: Callable[[], float]) -> dict[str, float]:
    options = "".join(f" --{name} {value}" for name, value in workload.options.items())
    lines = {command: f"{command} {arguments}" for command, arguments in COMMANDS.items()}
    lines["train"] += options
    if "text" in workload.table.columns:
        lines["train"] += " --text text"
        lines["inspect"] += " --text text"
    with scratch({"data.csv": workload.table.write_csv()}) as folder:
        return {
            f"`{command}`": best_seconds(partial(run, line, folder), PATIENCE, clock)
            for command, line in lines.items()
        }


def main(tables: Path, only: Only = None, cpu: bool = False) -> None:
    clock = (lambda: sum(os.times()[2:4])) if cpu else time.perf_counter
    print(f"`--help` takes {best_seconds(partial(run, '--help'), PATIENCE, clock):.2f} s.\n")
    chosen = (each for each in workloads(tables, only) if only or each.name != "widest")
    print_columns("Seconds", {each.name: seconds(each, clock) for each in chosen})


if __name__ == "__main__":
    typer.run(main)
