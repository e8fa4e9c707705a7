"""Perceptrons that predict and keep learning on microcontrollers, bit for bit as on the PC."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pocketron_codegen.errors import PocketronError

if TYPE_CHECKING:
    from pocketron.conversion.api import convert
    from pocketron.diagnosis.separability import separability
    from pocketron.estimator.perceptron import Perceptron
    from pocketron.model import Model, load
    from pocketron.pipeline.api import train

__all__ = ["Model", "Perceptron", "PocketronError", "convert", "load", "separability", "train"]

# Imported on first use: scikit-learn and Numba take a second, which `pocketron predict` is spared.
_HOMES = {
    "Model": "pocketron.model",
    "Perceptron": "pocketron.estimator.perceptron",
    "convert": "pocketron.conversion.api",
    "load": "pocketron.model",
    "separability": "pocketron.diagnosis.separability",
    "train": "pocketron.pipeline.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pocketron' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
