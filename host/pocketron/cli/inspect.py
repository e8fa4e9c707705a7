"""`pocketron inspect`"""

from dataclasses import asdict
from typing import TYPE_CHECKING

from pocketron.cli import data_options
from pocketron.cli.console import AsJson, DataPaths, out, print_json, print_notes, print_table
from pocketron.data.layout import AUTOMATIC, Layout

if TYPE_CHECKING:
    from pocketron.data.summary import Summary

_CHANNELS_SHOWN = 32


def inspect(
    data: DataPaths,
    label: data_options.Label = None,
    ignore: data_options.Ignore = None,
    keep: data_options.Keep = None,
    group: data_options.Group = None,
    text: data_options.Text = None,
    layout: Layout = AUTOMATIC,
    as_json: AsJson = False,
) -> None:
    """Show how data files are read: examples, channels, ranges, classes and recordings."""
    from pocketron.data.reading import read_examples
    from pocketron.data.summary import summarise

    examples = read_examples(
        data,
        label=label,
        ignore=ignore or (),
        keep=keep or (),
        group=group,
        text=text,
        need_labels=False,
        layout=layout,
    )
    summary = summarise(examples)
    print_notes(summary.notes)
    if as_json:
        print_json(asdict(summary))
    else:
        _print_summary(summary)


def _print_summary(summary: "Summary") -> None:
    recordings = summary.recordings
    out.print(f"Examples: {summary.examples:,}")
    if recordings.count > 1:
        lengths = dict.fromkeys((f"{recordings.shortest:,}", f"{recordings.longest:,}"))
        out.print(f"Recordings: {recordings.count:,}, of {' to '.join(lengths)} rows")
    if summary.groups:
        out.print(f"Groups: {summary.groups:,}")
    if summary.channels:
        out.print(f"\nChannels: {len(summary.channels):,}")
        print_table(
            ("channel", "minimum", "maximum", "numbers"),
            (
                (
                    each.name,
                    f"{each.minimum:.7g}",
                    f"{each.maximum:.7g}",
                    "whole" if each.whole_numbers else "fractions",
                )
                for each in summary.channels[:_CHANNELS_SHOWN]
            ),
        )
        if len(summary.channels) > _CHANNELS_SHOWN:
            out.print(f"and {len(summary.channels) - _CHANNELS_SHOWN:,} more, which --json lists")
    if summary.classes:
        source = f", from column {summary.label_column!r}" if summary.label_column else ""
        out.print(f"\nClasses: {len(summary.classes)}{source}")
        shown = 3 if recordings.count > 1 else 2
        print_table(
            ("class", "examples", "recordings")[:shown],
            (
                (each.label, f"{each.examples:,}", f"{each.recordings:,}")[:shown]
                for each in summary.classes
            ),
        )
