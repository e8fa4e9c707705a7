"""The kinds of model that the timing scripts try, and the table that each script prints."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import polars as pl
import typer
from sklearn.datasets import make_classification

import pocketron

Only = Annotated[list[str] | None, typer.Option(metavar="WORKLOAD", help="Repeatable.")]


@dataclass(frozen=True)
class Workload:
    """`table` has the class in its column `label`. `options` are those of `train`."""

    name: str
    table: pl.DataFrame
    options: dict[str, Any] = field(default_factory=dict)

    def arrays(self) -> tuple[Any, Any]:
        X, y = self.table.drop("label"), self.table["label"].to_numpy()
        if "text" in X.columns:
            return X["text"].to_list(), y
        return np.ascontiguousarray(X.to_numpy(), float), y

    def train(self) -> pocketron.Model:
        return pocketron.train(*self.arrays(), **self.options)


def workloads(tables: Path, only: Sequence[str] | None) -> list[Workload]:
    def read(name: str) -> pl.DataFrame:
        return pl.read_csv(tables / f"{name}.csv.gz", infer_schema_length=None)

    beans = read("dry_bean.train")
    # Training would see through exact copies, and do less.
    copies = pl.concat(beans.with_columns(pl.col("Perimeter") + at / 7) for at in range(10))
    every = [
        Workload("usual", beans),
        Workload("tall", copies),
        Workload("wide", read("mnist5k.train")),
        Workload("widest", synthetic(500, 8000, 10)),
        Workload("classes", synthetic(10_000, 16, 100)),
        Workload("network", beans, {"hidden": 32}),
        Workload(
            "window", read("watch_exercises.imu").drop("recording", "subject"), {"window": 100}
        ),
        Workload("text", read("sms_spam.text.train")),
    ]
    return [each for each in every if not only or each.name in only]


def synthetic(rows: int, features: int, classes: int) -> pl.DataFrame:
    X, y = make_classification(
        rows, features, n_informative=12, n_classes=classes, n_clusters_per_class=1, random_state=0
    )
    return pl.DataFrame(X.round(3)).with_columns(label=y)


def best_seconds(
    call: Callable[[], object], patience: float, clock: Callable[[], float] = time.process_time
) -> float:
    """The least of as many runs as start within `patience` seconds."""
    best, end = math.inf, clock() + patience
    while (start := clock()) < end or best == math.inf:
        call()
        best = min(best, clock() - start)
    return best


def print_columns(corner: str, columns: Mapping[str, Mapping[str, float]]) -> None:
    """A row for each call, with two significant figures."""

    def cell(value: float | None) -> str:
        return "" if value is None else f"{float(f'{value:.2g}'):,.10g}"

    calls = dict.fromkeys(call for column in columns.values() for call in column)
    rows = ([call, *(cell(column.get(call)) for column in columns.values())] for call in calls)
    print_markdown([corner, *columns], rows)


def print_markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()
