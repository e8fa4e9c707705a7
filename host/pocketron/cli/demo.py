"""`pocketron demo`"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from pocketron.cli.console import err, out
from pocketron.cli.export import export
from pocketron.cli.train import train
from pocketron.cli.verify import verify
from pocketron_codegen.errors import PocketronError

Folder = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR", help="Keep the files, in this new folder."),
]


def demo(output: Folder = None) -> None:
    """Do the whole job on handwritten digits: train, export, and verify under MicroPython."""
    if output is None:
        with TemporaryDirectory() as folder:
            _run(Path(folder))
    else:
        if output.exists() and (output.is_file() or any(output.iterdir())):
            raise PocketronError(f"{output} exists, and is kept. Give -o a new or empty folder.")
        output.mkdir(parents=True, exist_ok=True)
        _run(output)


def _run(folder: Path) -> None:
    from contextlib import chdir

    training, test, model, exported = map(Path, ("train.csv", "test.csv", "digits.json", "out"))
    with chdir(folder):
        _write_digits(training, test)
        _announce(f"train {training} --test {test} -o {model}")
        train([training], model, [test])
        for target in ("c", "micropython"):
            _announce(f"export {model} --target {target} -o {exported} --name digits")
            export(model, target, exported, "digits")
        _announce(f"verify {model} {test} --exported {exported} --name digits --on micropython")
        verify(model, [test], ["micropython"], exported=exported, name="digits")


def _write_digits(training: Path, test: Path) -> None:
    import polars as pl
    from sklearn.datasets import load_digits

    err.print("The data: 8 x 8 pixel digits by E. Alpaydin and C. Kaynak, from scikit-learn.")
    digits = load_digits()
    table = pl.DataFrame(digits.data.astype(int), digits.feature_names, orient="row")
    table = table.with_columns(label=digits.target)
    table[:1400].write_csv(training)
    table[1400:].write_csv(test)


def _announce(command: str) -> None:
    out.print(f"\n$ pocketron {command}", style="bold")
