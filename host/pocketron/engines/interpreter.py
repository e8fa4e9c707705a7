"""Finding the Unix port of MicroPython, or installing it into the user's cache."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from pocketron.engines.tools import EngineFailed, EngineUnavailable, run_tool

OVERRIDE = "POCKETRON_MICROPYTHON"
_OLDEST = (1, 23)
_PACKAGE = "micropython >=1.28,<2"
_FINDING = Lock()


def find_micropython() -> Path:
    """The one that $POCKETRON_MICROPYTHON names, else the one on PATH, else conda-forge's."""
    with _FINDING:  # or engines that start together would each install it
        return _find()


@cache
def _find() -> Path:
    if chosen := os.environ.get(OVERRIDE):
        if path := _usable(chosen):
            return path
        raise EngineUnavailable(f"{OVERRIDE} is {chosen!r}, which is not MicroPython 1.23 or later")
    if path := _usable("micropython"):
        return path

    from platformdirs import user_cache_path

    prefix = user_cache_path("pocketron") / "micropython"
    installed = prefix / "bin" / "micropython"
    if not installed.exists():
        print(
            f"note: there is no MicroPython 1.23 or later on PATH. Installing conda-forge's into "
            f"{prefix} (set {OVERRIDE} to use another).",
            file=sys.stderr,
        )
        _install(prefix)
    return installed


def _usable(command: str) -> Path | None:
    if not (path := shutil.which(command)):
        return None
    question = (
        "import sys; v = sys.implementation; "
        f"print(v.name == 'micropython' and v.version[:2] >= {_OLDEST})"
    )
    try:
        return Path(path).absolute() if run_tool(path, "-c", question).strip() == "True" else None
    except (EngineFailed, OSError):
        return None


def _install(prefix: Path) -> None:
    """Install beside `prefix` and rename, so that an interrupted or parallel run does no harm."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=prefix.parent) as folder, ThreadPoolExecutor() as thread:
            # In a thread of its own, because a notebook already runs an event loop in this one.
            thread.submit(asyncio.run, _download(Path(folder))).result()
            Path(folder, "prefix").rename(prefix)
    except Exception as error:  # rattler's errors have no common base
        if not (prefix / "bin" / "micropython").exists():
            raise EngineUnavailable(
                f"MicroPython could not be installed from conda-forge ({error}). Put version 1.23 "
                f"or later of its Unix port on PATH, or name it in {OVERRIDE}"
            ) from error


async def _download(folder: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [_PACKAGE],
        gateway=rattler.Gateway(cache_dir=folder / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, folder / "prefix", cache_dir=folder / "packages", show_progress=False
    )
