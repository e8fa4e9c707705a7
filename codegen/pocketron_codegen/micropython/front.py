"""What stands between the user's data and the input stage: nothing, a window, or hashed words."""

import re
from dataclasses import dataclass
from itertools import chain

from pocketron_codegen.micropython.known_answer import fresh_buffers, front_answer, known_samples
from pocketron_codegen.micropython.memory import Memory
from pocketron_codegen.micropython.source import firmware_body
from pocketron_codegen.program import Program, Window
from pocketron_codegen.rendering import render_template, top_exponent

_FOR_READINGS = ("_Input", "new_input", "predict", "scores", "_checked", "_int32")


@dataclass(frozen=True)
class Front:
    """`api` is the module's calls. `kernels` follows it, and binds what they need."""

    api: str
    kernels: str = ""


def render_front(program: Program, api: str, memory: Memory) -> Front:
    if program.text:
        api = f"{firmware_body('text.py')}\n\n\n{_without(api, _FOR_READINGS)}"
        return Front(api, _word_kernels(program, memory))
    if window := program.window:
        api = api.replace("def predict(", "def _predict_features(")
        api = f"{_without(api, ('new_input',))}\n\n\n{firmware_body('stream.py')}"
        return Front(api, _window_kernels(window, memory))
    return Front(api)


def _word_kernels(program: Program, memory: Memory) -> str:
    source, arguments = _source("words.py", [], memory), "_weights, _levels, _work"
    return render_template(
        "micropython/front.py.j2",
        source=source,
        bound=["mark_words", "update"],
        arguments=arguments,
        digest=front_answer(source, arguments, fresh_buffers(program, memory)),
        measures=[],
        undo=_definitions(firmware_body("check.py"))["_undo"],
    ).rstrip()


def _window_kernels(window: Window, memory: Memory) -> str:
    row = memory.constants["_ROW"]
    measures = [(each.kind, each.channel * row, each.option) for each in window.measures]
    one_of_each = {measure[0]: measure for measure in measures}
    source = _source("measures.py", list(one_of_each), memory)
    rows = ((s.low, s.span, s.multiplier, top_exponent(s)) for s in window.stage.scales)
    scales = (-1, *chain.from_iterable(rows))
    arguments = (
        "\n        _samples,\n        _CHANNEL_SCALES,"
        f'\n        [array("i", row) for row in {known_samples(window)}],'
        f"\n        {list(one_of_each.values())},\n    "
    )
    buffers = {"_samples": [0] * row * len(window.channels), "_CHANNEL_SCALES": scales}
    return render_template(
        "micropython/front.py.j2",
        source=source,
        bound=["store", "keep"],
        arguments=arguments,
        digest=front_answer(source, arguments, buffers),
        measures=measures,
        scales=scales,
    ).rstrip()


def _source(file: str, kinds: list[str], memory: Memory) -> str:
    """A firmware file's `check`, its `kinds` and what they call, with values for constants."""
    functions, wanted = _definitions(firmware_body(file)), ["check", *kinds]
    for name in wanted:  # the list grows as it is walked
        called = re.findall(r"(\w+)\(", functions[name])
        wanted += [each for each in dict.fromkeys(called) if each in functions.keys() - wanted]
    code = "\n\n".join(text for name, text in functions.items() if name in wanted)
    return re.sub(r"\w+", lambda word: str(memory.constants.get(word[0], word[0])), code)


def _definitions(code: str) -> dict[str, str]:
    """Each top-level block by the name that it defines, or else by its own text."""
    blocks = code.split("\n\n\n")
    names = (re.search(r"(?m)^(?:def|class) (\w+)", block) for block in blocks)
    return {name[1] if name else block: block for name, block in zip(names, blocks, strict=True)}


def _without(code: str, names: tuple[str, ...]) -> str:
    return "\n\n\n".join(text for name, text in _definitions(code).items() if name not in names)
