"""A module's files in the best form for one board.

A board has two slots for a model. The files of a slot are named after it, so that a new model can
be written and tested beside the old one. Then its main file takes the model's name.
"""

import ast
import re
from dataclasses import dataclass, replace
from zlib import crc32

from pocketron.boards.facts import Facts
from pocketron.engines.tools import EngineFailed, run_tool, scratch
from pocketron.engines.trial import Export
from pocketron_codegen.errors import PocketronError
from pocketron_codegen.micropython.kernels import render_kernels
from pocketron_codegen.micropython.memory import lay_out
from pocketron_codegen.micropython.shrinking import bare_kernel, in_pieces
from pocketron_codegen.rendering import MARK
from pocketron_codegen.state import fingerprint

_ARCHITECTURES = """
    - x86 x64 armv6 armv6m armv7m armv7em armv7emsp armv7emdp xtensa xtensawin rv32imc rv64imc
"""
_KERNELS = ("thumb", "viper", "bytecode")
_ROOMY_HEAP = 40_000
"""With less, compiling a whole file of source may take more memory than there is."""


@dataclass(frozen=True)
class Image:
    """`files` starts with the main one, which imports as `module`."""

    module: str
    files: dict[str, bytes]
    form: str

    @property
    def main(self) -> str:
        return next(iter(self.files))

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))


@dataclass(frozen=True)
class Stamp:
    """What the start of a flashed main file says."""

    slot: int
    fingerprint: int

    def __str__(self) -> str:
        return f"{MARK}, slot {self.slot}, model {self.fingerprint:08x}"

    @classmethod
    def find(cls, head: bytes) -> "Stamp | None":
        found = re.search(MARK.encode() + rb", slot (\d), model (\w{8})", head)
        return cls(int(found[1]), int(found[2], 16)) if found else None


def prefix(name: str) -> str:
    """What starts the name of each file that flashing makes for its own ends."""
    return f"{name if len(name) <= 21 else f'{name[:13]}{crc32(name.encode()):08x}'}_pocketron"


def build_image(export: Export, facts: Facts, slot: int) -> Image:
    name = export.options.name
    module = f"{prefix(name)}{slot}"
    stamp = Stamp(slot, fingerprint(export.program))
    program, options = export.program, replace(export.options, name=module)
    sources = Export(program, options).sources("micropython")
    # Saved states go by the model's own name, whichever slot it is in.
    main = f"{module}.py"
    sources[main] = sources[main].replace(f'\n_NAME = "{module}"\n', f'\n_NAME = "{name}"\n')
    cramped = facts.heap < _ROOMY_HEAP and not facts.mpy
    if cramped:
        del sources[f"{module}_state.py"]
    if cramped and not program.text:
        kernels = {kind: sources.pop(f"{module}_{kind}.py") for kind in _KERNELS}
        kind = next(kind for kind in kernels if _emitters(kernels[kind]) <= facts.emitters)
        choice = render_kernels(program, lay_out(program), options).choice
        sources[main] = sources[main].replace(choice, bare_kernel(kind, kernels[kind]))

    files: dict[str, bytes] = {}
    for file, text in sources.items():
        stem, title = file.removesuffix(".py"), f"{file.replace(module, name)} ({stamp})"
        emitters = _emitters(text)
        if compiled := _compiled(text, title, facts.mpy, native=bool(emitters)):
            files[f"{stem}.mpy"] = compiled
        elif not emitters <= facts.emitters:
            continue
        elif not cramped:
            files[file] = f"# {title}\n{text}".encode()
        else:
            loader, pieces = in_pieces(text, f"{stem}.bin")
            files |= {file: f"# {stamp}\n{loader}".encode(), f"{stem}.bin": pieces}
    form = "precompiled" if f"{module}.mpy" in files else "as source"
    return Image(module, files, form)


def _emitters(source: str) -> set[str]:
    functions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    decorators = (ast.unparse(each) for function in functions for each in function.decorator_list)
    return {each.removeprefix("micropython.") for each in decorators}


def _compiled(source: str, title: str, mpy: int, native: bool) -> bytes | None:
    """The .mpy file, if mpy-cross makes one that this board loads."""
    from mpy_cross import mpy_cross

    architectures, index = _ARCHITECTURES.split(), mpy >> 10 & 15
    if not mpy or (native and not 0 < index < len(architectures)):
        return None
    options = [f"-march={architectures[index]}"] if native else []
    with scratch({"module.py": source}) as folder:
        try:
            run_tool(mpy_cross, *options, "-X", "heapsize=64M", "-s", title, folder / "module.py")
        except EngineFailed:  # such as Arm's machine code, for another chip
            return None
        compiled = (folder / "module.mpy").read_bytes()
    # Machine code must match the minor version too.
    matches = compiled[1] == mpy & 255 and (not native or compiled[2] & 3 == mpy >> 8 & 3)
    return compiled if matches else None


def check_fit(export: Export, image: Image, facts: Facts) -> None:
    """Refuse what cannot fit. The memory is a lower bound: only importing shows the rest."""
    program = replace(export.program, packed=False)  # only C packs weights
    memory = program.parameter_bytes + 2 * program.head.inputs * program.head.outputs
    if image.main.endswith(".mpy"):
        memory += len(image.files[image.main]) - program.parameter_bytes
    storage = sum(-(-len(data) // facts.block) * facts.block for data in image.files.values())
    if memory > facts.heap:
        raise PocketronError(too_large(f"at least {memory:,} bytes of memory", facts))
    if storage > facts.storage:
        raise PocketronError(
            f"the model needs {storage:,} bytes of the board's storage, and {facts.storage:,} are "
            "free. Remove some files, or train a smaller model. Nothing was changed."
        )


def too_large(need: str, facts: Facts) -> str:
    return (
        f"the model needs {need}, and the board has {facts.heap:,} bytes free. Train a smaller "
        "one, or export it to C, which keeps its weights in flash. Nothing was changed."
    )
