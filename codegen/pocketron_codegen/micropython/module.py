"""A Program as a MicroPython module."""

import ast
import re

from pocketron_codegen.micropython.front import render_front
from pocketron_codegen.micropython.kernels import Kernels, render_kernels
from pocketron_codegen.micropython.memory import centre_table, lay_out
from pocketron_codegen.micropython.source import bytes_literal, constants_in, firmware_body
from pocketron_codegen.options import Options
from pocketron_codegen.program import Program
from pocketron_codegen.rendering import input_table, render_template
from pocketron_codegen.state import fingerprint

_JOBS = {"state": "saves and loads", "spares": "teaches spare classes"}
"""The parts that have files of their own, so that a small board compiles one at a time."""


def render_micropython(program: Program, options: Options) -> dict[str, str]:
    memory, name = lay_out(program), options.name
    kernels = Kernels("", {}) if program.text else render_kernels(program, memory, options)
    parts = {
        part: render_template(
            "micropython/companion.py.j2",
            name=name,
            job=_JOBS[part],
            constants=constants_in(code, memory),
            code=code,
        )
        for part, code in _parts(program).items()
    }
    files = kernels.files | {
        f"{name}_{part}.py": code for part, code in parts.items() if not options.single_file
    }
    front = render_front(program, _linked(firmware_body("api.py"), options), memory)
    module = render_template(
        "micropython/module.py.j2",
        name=name,
        program=program,
        memory=memory,
        inputs=input_table(program, repr),
        labels=[ascii(label) for label in program.labels],
        constants=constants_in(front.api + front.kernels, memory),
        kernels=kernels,
        companions=list(files),
        percents=bytes(program.confidence.percents),
        literal=bytes_literal,
        inline={part: _quoted(code) for part, code in parts.items() if options.single_file},
        front=front,
        single_file=options.single_file,
    )
    return {f"{name}.py": module, **files}


def _parts(program: Program) -> dict[str, str]:
    mark = fingerprint(program).to_bytes(4, "little")
    parts = {"state": f"_FINGERPRINT = {mark!r}\n\n{firmware_body('state.py')}"}
    if program.learning.spares.memories:
        # In pieces, since one long literal would need a second copy while it is compiled.
        lines = [f"_centres += {line}" for line in bytes_literal(centre_table(program))]
        parts["spares"] = "\n".join(
            ["_centres = bytearray()", *lines, "\n", firmware_body("spares.py")]
        )
    return parts


def _linked(api: str, options: Options) -> str:
    """Point the imports of `state` at its file, or at its source in the same file."""
    link = '_compile("state")' if options.single_file else rf"from {options.name}_state \1"
    return re.sub(r"from state (import \w+)", link, api)


def _quoted(source: str) -> str:
    """The inside of a triple-quoted literal. It stays in RAM, so it has only what runs."""
    bare = re.sub(r'(?m)^ *""".*"""\n|^\n', "", ast.unparse(ast.parse(source)) + "\n")
    narrow = re.sub(r"(?m)^(    )+", lambda indent: " " * (len(indent[0]) // 4), bare)
    return narrow.replace("\\", "\\\\").replace("'''", r"\'\'\'")
