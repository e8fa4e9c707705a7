"""`pocketron record`"""

from pathlib import Path
from typing import Annotated

import typer

from pocketron.cli.board_options import Port
from pocketron.cli.console import AsJson, err, out, print_json, print_notes

Label = Annotated[str, typer.Option(metavar="CLASS", help="The class of all that is recorded.")]
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="The CSV file to create.")
]
Columns = Annotated[str, typer.Option(metavar="A,B,...", help="Names for the numbers in a line.")]
Rows = Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many rows.")]
Seconds = Annotated[float | None, typer.Option(min=0, metavar="S", help="Stop after this long.")]
Baud = Annotated[int, typer.Option(min=1, metavar="RATE", help="The serial port's speed.")]


def record(
    label: Label,
    output: Output,
    port: Port = None,
    columns: Columns = "",
    rows: Rows = None,
    seconds: Seconds = None,
    baud: Baud = 115_200,
    as_json: AsJson = False,
) -> None:
    """Capture the lines of numbers that a board prints, as examples of one class."""
    from pocketron.boards import recording
    from pocketron.boards.ports import find_port

    names = [name.strip() for name in columns.split(",")] if columns else []
    with err.status("Waiting for readings. Ctrl-C stops.") as status:

        def show(so_far: recording.Recording) -> None:
            counts = f"{so_far.rows:,} rows, {so_far.skipped:,} lines skipped. Ctrl-C stops."
            status.update(counts)

        made = recording.record(
            find_port(port),
            label,
            output,
            names=names,
            rows=rows,
            seconds=seconds,
            baud=baud,
            progress=show,
        )
    print_notes(made.notes())
    if as_json:
        print_json({"file": str(output), "rows": made.rows, "skipped": made.skipped})
    else:
        skipped = f" Lines skipped as noise or torn: {made.skipped:,}." if made.skipped else ""
        out.print(f"Wrote {made.rows:,} rows of {label!r} to {output}.{skipped}")
