"""Joining the halves: the module's kernels become stubs, whose calls come here through a pipe."""

import ast
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pocketron.engines import unix_port
from pocketron.engines.emulated_board.mpy import machine_code
from pocketron.engines.emulation.building import check_emulators
from pocketron.engines.emulation.machine import Call
from pocketron.engines.tools import EngineFailed, EngineUnavailable
from pocketron.engines.trial import Answers, Export, Trial
from pocketron_codegen.rendering import read_firmware

FRONT_SOURCE = re.compile(r"^_source = r'''(.*?)'''", re.DOTALL | re.MULTILINE)
"""A window's or a text's kernels, which are a string in the module for the board to compile."""


@dataclass(frozen=True)
class Board:
    """An engine for the "thumb" or "viper" kernels. `calls` gathers each function's costs.

    With "viper", the kernels of a window or a text run on the core too.
    """

    core: str
    kind: str
    compiler: Path | None = None
    calls: dict[int, list[Call]] = field(default_factory=lambda: defaultdict(list))

    def __call__(self, export: Export, trial: Trial) -> Answers:
        check_emulators()
        from pocketron.engines.emulated_board.kernels import Kernels

        sources, functions = self._with_stubs(export)
        kernels = Kernels(self.core, self.kind, functions)

        def serve(*command: str | Path, cwd: Path) -> str:
            pipe, printed = subprocess.PIPE, b""
            with subprocess.Popen(
                command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
            ) as module:
                assert module.stdin and module.stdout
                for line in module.stdout:
                    if not line.startswith(b"call "):
                        printed += line
                        continue
                    function, arguments = _parse(line)
                    self.calls[function].append(call := kernels.call(function, arguments))
                    buffers = (each for each in arguments if isinstance(each, bytearray))
                    module.stdin.write(b"%d\n%s" % (call.result, b"".join(buffers)))
                    module.stdin.flush()
            if module.returncode:
                raise EngineFailed(f"the module failed:\n{printed.decode(errors='replace')}")
            return printed.decode()

        answers, kernel = unix_port.run_driver(export, sources, trial, serve)
        if kernel != self.kind:
            raise EngineFailed(f"its {self.kind} kernels failed their check at import")
        return answers

    def _with_stubs(self, export: Export) -> tuple[dict[str, str], list[bytes]]:
        """The module's files, and the machine code that their stubs stand for."""
        program, name = export.program, export.options.name
        sources, functions = dict(export.sources("micropython")), list[bytes]()
        file, main = f"{name}_{self.kind}.py", f"{name}.py"

        def stubbed(source: str) -> str:
            stubs, native = _split(source, first=len(functions))
            functions.extend(machine_code(native, self.core, self.compiler))
            return read_firmware("micropython/stub.py") + stubs

        if file in sources:
            sources[file] = stubbed(sources[file])
        elif not program.text:
            raise EngineUnavailable(f"only kernels in a file of their own, {file}, can be emulated")
        elif self.kind == "thumb":
            raise EngineUnavailable("a text model has no assembly kernels")
        if self.kind == "viper" and (program.text or program.window):
            sources[main] = FRONT_SOURCE.sub(
                lambda found: f"_source = {stubbed(found[1])!r}", sources[main]
            )
            sources[main] += "assert _is_viper, 'its window or word kernels failed their check'\n"
        return sources, functions


def _split(source: str, first: int) -> tuple[str, str]:
    """`source` with stubs numbered from `first` for its machine code, and without its bytecode."""
    stubs, native, numbers = [], [], count(first)
    for node in ast.parse(source).body:
        code = ast.unparse(node)
        if not isinstance(node, ast.FunctionDef):
            stubs.append(code)
            native.append(code)
        elif node.decorator_list:
            stubs.append(f"{node.name} = stub({next(numbers)})")
            native.append(code)
        else:
            stubs.append(code)
    return "\n".join(stubs), "\n".join(native)


def _parse(line: bytes) -> tuple[int, list[int | bytes | bytearray]]:
    _, function, *words = line.decode().split()
    types: dict[str, type[bytes | bytearray]] = {"x": bytearray, "c": bytes}
    return int(function), [types[w[0]].fromhex(w[1:]) if w[0] in types else int(w) for w in words]
