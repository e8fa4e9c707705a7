"""Machine code for ARM boards, linked from the ready-assembled pieces of the firmware's thumb.S."""

import json
import struct
from functools import cache
from typing import Any

from pocketron_codegen.micropython.memory import Memory, Place
from pocketron_codegen.program import Hidden, InputStage
from pocketron_codegen.rendering import read_firmware, render_template

_SUMS = 10
"""How many fit in registers."""

Halfwords = tuple[int, ...]


def render_thumb(stage: InputStage, memory: Memory, dark: bool) -> str:
    return render_template(
        "micropython/thumb.py.j2",
        forward=_forward(stage, memory, dark),
        update=_update(memory),
    )


def _forward(stage: InputStage, memory: Memory, dark: bool) -> Halfwords:
    names = {
        "scales": 4 * memory.constants["_SCALES"],
        "scale_bytes": 4 * memory.constants["_SCALE_STRIDE"],
        "clipped": 4 * memory.constants["_CLIPPED"],
        "shift": stage.shift,
        "shift_to_top": 24 - stage.shift,
        "lowest_level": stage.base + 128,
    }
    code, source = _link(["enter"], names), _stage_source(stage, dark)
    for place in (*memory.hidden, memory.head):
        code += _layer(place, source, names | _layer_names(place))
        source = "from_levels"
    return code + _link(["argmax"], names | _layer_names(memory.head))


def _update(memory: Memory) -> Halfwords:
    damped, source = memory.constants["_DAMPED"], memory.head.levels
    names = _layer_names(memory.head)
    names |= {"levels": damped, "top_weight": 2 * memory.constants["_WEIGHT_LIMIT"]}
    code: Halfwords = ()
    for number in range(1, 1 + memory.constants["_DIRECTIONS"]):
        direction = damped + number * memory.head.layer.inputs
        code += _link(["damp"], names | {"source": source, "direction": direction})
        source = damped
    return code + _link(["update"], names)


def _stage_source(stage: InputStage, dark: bool) -> str:
    readings = "floats" if stage.input_type == "float" else "integers"
    if dark and readings == "integers" and stage.shared_scale and len(stage.scales) >= 16:
        return "from_image"
    return f"from_dark_{readings}" if dark else f"from_{readings}"


def _layer(place: Place, source: str, names: dict[str, int]) -> Halfwords:
    layer = place.layer
    kind = "hidden" if isinstance(layer, Hidden) else "head"
    sums = ["tally"] if isinstance(layer, Hidden) else []
    sums.append(f"sums_{kind}_{_first_outputs(place)}")
    if layer.outputs > _SUMS:
        sums.append(f"more_sums_{kind}")

    pieces = [f"start_{kind}", source, *sums, "again"]
    leftovers = layer.inputs % 4 if source == "from_image" else 0
    if leftovers:
        pieces += ["leftovers", "from_dark_integers", *sums, "again"]
    if isinstance(layer, Hidden):
        pieces.append(layer.activation)
    return _link(pieces, names | {"inputs": layer.inputs - leftovers, "leftovers": leftovers})


def _first_outputs(place: Place) -> int:
    return (place.layer.outputs - 1) % _SUMS + 1


def _layer_names(place: Place) -> dict[str, int]:
    layer = place.layer
    return {
        "levels": place.levels,
        "inputs": layer.inputs,
        "weights": place.weights,
        "row_bytes": layer.outputs * (1 if isinstance(layer, Hidden) else 2),
        "biases": 4 * place.biases,
        "sum_bytes": 4 * layer.outputs,
        "first_outputs": _first_outputs(place),
        "layer_shift": layer.shift if isinstance(layer, Hidden) else 0,
    }


def _link(pieces: list[str], names: dict[str, int]) -> Halfwords:
    """The pieces end to end, with the bytes of each name's value where the assembler left gaps."""
    linked = bytearray()
    for piece in map(_pieces().__getitem__, pieces):
        code = bytearray.fromhex(piece["code"])
        for name, gaps in piece["gaps"].items():
            for at, byte in gaps:
                code[at] = names[name] >> 8 * byte & 255
        linked += code
    return struct.unpack(f"<{len(linked) // 2}H", linked)


@cache
def _pieces() -> dict[str, Any]:
    pieces: dict[str, Any] = json.loads(read_firmware("micropython/thumb.json"))
    return pieces
