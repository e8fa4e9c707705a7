"""What `pocketron train` shows of a search within a budget."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pocketron.cli.console import err, out, print_table


@contextmanager
def search_bar() -> Iterator[Callable[[float], None]]:
    """A progress bar, which appears when it is first told a share."""
    from rich.progress import Progress

    bar = Progress(console=err, redirect_stdout=False)
    task = bar.add_task("Searching", total=1)

    def advance(share: float) -> None:
        bar.start()
        bar.update(task, completed=share)

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def print_budget(budget: dict[str, Any], inputs: tuple[str, ...], output: Path) -> None:
    print_table(
        ("model", "features", "bits", "flash", "RAM", "validation", ""),
        map(_row, budget["trade_off"]),
    )
    core, predicting, learning = budget["core"], budget["predicting"], budget["learning_adds"]
    out.print(
        f"On {'any core' if core == 'any' else core}, predicting should take at most "
        f"{predicting['flash']:,} bytes of flash and {predicting['ram']:,} of RAM. Learning would "
        f"add about {learning['flash']:,} and {learning['ram']:,}."
    )
    out.print(
        f"Those sizes are for: pocketron export {shlex.quote(str(output))} --target c "
        f"--core {core} -o DIR"
    )
    if dropped := budget["dropped"]:
        out.print(
            f"The model takes only {len(inputs):,} of your {len(inputs) + len(dropped):,} columns. "
            f"The device must give it no others, in this order: {', '.join(map(repr, inputs))}.",
            style="bold",
        )


def _row(model: dict[str, Any]) -> tuple[str, ...]:
    units = " + ".join(map(str, model["hidden"]))
    return (
        f"{units} hidden" if units else "linear",
        *(f"{model[name]:,}" for name in ("features", "weight_bits", "flash", "ram")),
        f"{model['validation_accuracy']:.1%}",
        "saved" if model["chosen"] else "" if model["fits"] else "too large",
    )
