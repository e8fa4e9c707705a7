"""An option that takes every word after it, as a shell's wildcard needs."""

from typing import Any

from typer.core import TyperCommand

from pocketron_codegen.errors import PocketronError


class SeveralTestFiles(TyperCommand):
    """`train a/* --test b/*` would otherwise test on the first of b, and train on the rest."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            follows = spread[-2:-1] == ["--test"] or "".join(spread[-1:]).startswith("--test=")
            if follows and not word.startswith("-"):
                spread.append("--test")
            spread.append(word)
        data = self.make_parser(ctx).parse_args(list(spread))[0].get("data")
        if isinstance(data, tuple) and data:
            return super().parse_args(ctx, spread)
        # In `train --test b a`, only the last word can be the training data.
        if len(spread) > len(args) + 1:
            raise PocketronError(
                "it is unclear which of the files after --test are for training. Name the "
                "training data first: pocketron train DATA... --test DATA... -o MODEL"
            )
        return super().parse_args(ctx, args)
