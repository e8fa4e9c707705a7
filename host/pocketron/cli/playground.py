"""`pocketron playground`"""

from contextlib import suppress
from typing import Annotated

import typer

from pocketron.cli.console import err, out

Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1024, max=65535, help="The TCP port. By default, any that is free."
    ),
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def playground(port: Port = None, no_browser: NoBrowser = False) -> None:
    """Place points on a local page, and watch a perceptron learn them."""
    import webbrowser
    from threading import Thread

    from pocketron.playground.server import Playground

    with Playground(port or 0) as server, suppress(KeyboardInterrupt):
        out.print(server.url)
        err.print("Only this computer can reach it. Press Ctrl-C to stop.")
        if not no_browser:  # apart, as some browsers do not return until they are closed
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
