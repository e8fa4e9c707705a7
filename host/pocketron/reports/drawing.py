"""What all the plots share."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

BLUE, ORANGE, GREY, RED = "#1f6fb5", "#d9650f", "#8a94a1", "#c0223b"
WIDTH = 5.0
"""In inches: narrow enough that the lettering can be read on a phone."""
MOST_NAMED = 20
"""More classes than this go by their numbers in the page's table."""


class Plot(Figure):
    """A Matplotlib figure that a notebook shows with no help from pyplot.

    Its `caption` says how to read it.
    """

    def __init__(self, height: float = 3.2, caption: str = "") -> None:
        super().__init__(figsize=(WIDTH, height), layout="constrained")
        self.caption = caption

    def chart(self, **settings: Any) -> Axes:
        axes: Axes = self.add_subplot(**settings)
        axes.spines[["top", "right"]].set_visible(False)
        return axes

    def key(self, *entries: Any, ncols: int = 2, **settings: Any) -> None:
        """A legend above the axes, where it hides nothing."""
        self.legend(*entries, loc="outside upper center", ncols=ncols, frameon=False, **settings)

    def svg(self) -> bytes:
        """Lettering stays text, since a browser has fonts for scripts that Matplotlib lacks."""
        settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "pocketron"}
        with matplotlib.rc_context(settings), warnings.catch_warnings(), BytesIO() as file:
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            self.savefig(file, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
            return file.getvalue()

    def _repr_svg_(self) -> str:
        return self.svg().decode()


def lettering(names: Sequence[str], longest: int = 32) -> list[str]:
    """Users' names as short labels, with nothing that XML forbids or Matplotlib reads as maths."""
    half = longest // 2
    short = (
        name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}" for name in names
    )
    printable = ("".join(c if c.isprintable() else "�" for c in name) for name in short)
    return [name.replace("$", r"\$") for name in printable]


def label_columns(axes: Axes, labels: Sequence[str], room: int = 40) -> None:
    """Slanted, if side by side they would take more than `room` characters."""
    longest = max(map(len, labels))
    crowded = longest > 2 and len(labels) * (longest + 1) > room
    slant: Any = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(len(labels)), labels, **slant)


def count_along(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter("{x:,.0f}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
