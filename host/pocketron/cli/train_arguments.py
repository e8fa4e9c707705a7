"""An option that takes every word after it, as a shell's wildcard needs."""

from typing import Any

from typer.core import TyperCommand


class SeveralTestFiles(TyperCommand):
    """`train a/* --test b/*` would otherwise test on the first of b, and train on the rest."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            if spread[-2:-1] == ["--test"] and not word.startswith("-"):
                spread.append("--test")
            spread.append(word)
        # In `train --test b a`, the last word is the training data after all.
        data = self.make_parser(ctx).parse_args(list(spread))[0].get("data")
        return super().parse_args(ctx, spread if isinstance(data, tuple) and data else args)
