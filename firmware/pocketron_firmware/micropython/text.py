"""What a text model has in place of api.py's calls for readings."""

from api import _rival
from tables import _CLASSES, _WEIGHT_LIMIT, _is_viper, _levels, _mark_words, _weights, _work

_marked = b""
_slots = 0


def predict(text: str) -> int:
    """The index in LABELS of the class of this text."""
    global _marked, _slots
    if type(text) is not str:
        raise TypeError("this model takes a str")
    # Going over the last text again is quicker than clearing every slot.
    if _marked:
        _mark_words(_weights, _marked, _levels, _work, 128)
    # Viper reads a str where it lies, up to the zero that follows it.
    _marked = text if _is_viper else text.encode() + b"\0"
    _slots = _mark_words(_weights, _marked, _levels, _work, 129)
    return _rival(-1)


def scores() -> list:
    """Each class's score in the last predict, or in the last learn before its update."""
    return [_work[k] - _slots * _WEIGHT_LIMIT for k in range(_CLASSES)]
