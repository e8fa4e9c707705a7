"""The options that say how to read data files, for every command that reads them."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from pocketron.data.layout import ClassSource, DecimalMark, Layout


def _column(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="COL", help=help, rich_help_panel="Columns")


def _layout(metavar: str, help: str, **settings: Any) -> Any:
    return typer.Option(
        metavar=metavar, help=help, rich_help_panel="If a file is ambiguous", **settings
    )


Label = Annotated[str | None, _column("--label", "The column that holds the class.")]
Ignore = Annotated[list[str] | None, _column("--ignore", "Leave a column out. Repeatable.")]
Keep = Annotated[
    list[str] | None, _column("--keep", "Use a column that looks like an id or time. Repeatable.")
]
Group = Annotated[
    str | None, _column("--group", "Rows that share this column stay on one side of every split.")
]
Text = Annotated[str | None, _column("--text", "The column that holds text to classify.")]

_LAYOUT = {
    "separator": Annotated[
        str | None, _layout("CHAR", "Between cells: a character, tab or space.")
    ],
    "decimal": Annotated[DecimalMark | None, _layout("MARK", "The decimal mark: point or comma.")],
    "header": Annotated[int | None, _layout("LINE", "The header's line, or 0 for none.", min=0)],
    "class_from": Annotated[
        ClassSource | None, _layout("NAME", "The class is this name: file or folder.")
    ],
}


def with_layout_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command for Typer, with an option for each field of its `layout`, if it takes one.

    Only a command that takes a `label` has a use for --class-from.
    """
    given = signature(command).parameters
    if "layout" not in given:
        return command
    fields = [name for name in _LAYOUT if name != "class_from" or "label" in given]

    @wraps(command)
    def run(**arguments: Any) -> None:
        layout = Layout(**{name: arguments.pop(name) for name in fields})
        command(**arguments, layout=layout)

    parameters = [each for each in given.values() if each.name != "layout"] + [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_LAYOUT[name])
        for name in fields
    ]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
