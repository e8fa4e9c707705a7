"""`pocketron report`"""

from pathlib import Path
from typing import Annotated

import typer

from pocketron.cli import data_options
from pocketron.cli.console import DataPaths, ModelPath, err, out
from pocketron.cli.inputs import read_for
from pocketron.data.layout import AUTOMATIC, Layout

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")]


def report(
    model_path: ModelPath,
    data: DataPaths,
    output: Output = Path("report.html"),
    label: data_options.Label = None,
    layout: Layout = AUTOMATIC,
) -> None:
    """Write one page of a model's accuracy, weights and costs, for a design review."""
    from pocketron.model import load
    from pocketron.reports import Report
    from pocketron.reports.page import check_replaceable

    check_replaceable(output)
    model = load(model_path)
    examples = read_for(model, data, layout, need_labels=True, label=label)
    names = data[0].resolve().name + (f" and {len(data) - 1:,} more" if data[1:] else "")
    err.print("Drawing the plots, and running the model on each emulated core")
    Report(model, examples).save(output, model_path.name, names)
    out.print(str(output))
