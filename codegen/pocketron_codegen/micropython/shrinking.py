"""Source for a board with a few kilobytes of memory, such as the micro:bit.

The compiler holds the parse tree of a whole file, and every name that it has met stays in memory.
So names are cut short, and the board compiles one statement at a time.
This knows api.py's `reset`, `save` and `load`, and the template's `_HEAD`, by name.
Definitions run first and in any order, so a module must not define a name twice.
"""

import ast
import re

from pocketron_codegen.micropython.tighten import shorten

_LONG_LITERAL = 32
_STRING_OR_PADDING = (
    r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    r"|(?<=[,=*<>+&]) |(?<=\S) (?=[=*<>+&])"
)
_NAMES_IN_FIRMWARE = """
    get pop copy find join keys sort args send clear count index items lower upper split strip
    rfind throw close append extend insert remove rsplit rstrip lstrip rindex values update
"""
"""Those of built-in methods, which MicroPython has in its flash."""
_LOADER = """\
import gc
_f=open({!r},'rb')
_f.read({})
while _f:
 gc.collect()
 exec(_f.read(int(_f.read(8))))
"""


def in_pieces(source: str, file: str) -> tuple[str, bytes]:
    """A short module, and the contents of `file`, from which it runs `source`.

    Each piece is eight digits of length, a statement, and any bytes that the statement reads.
    """
    body = _shrunk(source)
    pieces = exported = _take_exported_weights(body, file)
    _shorten_globals(body)
    # The longest compile first, while there is most room. Then come the buffers, before small
    # things are strewn over the heap. What does anything else comes last, all at once.
    early = sorted(filter(_is_definition, body), key=_turn)
    first = 1 + next(at for at, each in enumerate(early) if isinstance(each, ast.FunctionDef))
    early[first:first] = filter(_is_buffer, body)
    late = [each for each in body if each not in early] + ast.parse("_f=_f.close()").body
    for statements in (*([each] for each in early), late):
        tables = _Tables()
        code = "\n".join(_text(tables.visit(each)) for each in statements).encode()
        pieces += b"%8d" % len(code) + code + tables.data
    return _LOADER.format(file, len(exported)), pieces


def bare_kernel(kind: str, kernel: str) -> str:
    """One kernel, to stand in a module in place of its choice among them at import.

    A micro:bit's stack has no room for one import within another.
    """
    tree = ast.parse(kernel)
    own = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.name = f"_{node.name}"
        elif isinstance(node, ast.Name) and node.id in own:
            node.id = f"_{node.id}"
    return f"KERNEL = {kind!r}\n{ast.unparse(tree)}"


def _shrunk(source: str) -> list[ast.stmt]:
    module: ast.Module = _Stripped().visit(ast.parse(source))
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            is_public = not node.name.startswith("_")  # its callers may name the arguments
            shorten(node, keep_arguments=is_public)
    return module.body


def _take_exported_weights(body: list[ast.stmt], file: str) -> bytes:
    """Only `reset` needs them, once each and in order, so it reads them from the file's start."""
    weights = b""
    for statement in list(body):
        match statement:
            case ast.Assign([ast.Name("_HEAD")], ast.Constant(bytes(weights))):
                body.remove(statement)
            case ast.FunctionDef("reset"):
                code = re.sub(r"_HEAD\[.*?]", "f.read(1)[0]", ast.unparse(statement))
                code = code.replace(":\n", f":\n    f = open({file!r}, 'rb')\n", 1)
                body[body.index(statement)] = ast.parse(code).body[0]
    return weights


def _shorten_globals(body: list[ast.stmt]) -> None:
    """Give the private ones names that cost no memory, for as long as those last."""
    nodes = list(ast.walk(ast.Module(body, [])))
    definitions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = [each.name for each in definitions]
    own += [name.id for name in names if isinstance(name.ctx, ast.Store)]
    private = dict.fromkeys(name for name in own if name.startswith("_"))
    unused = (name for name in _NAMES_IN_FIRMWARE.split() if name not in {n.id for n in names})
    short = dict(zip(private, unused, strict=False))
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.name = short.get(node.name, node.name)
        elif isinstance(node, ast.Name):
            node.id = short.get(node.id, node.id)
        elif isinstance(node, ast.Global):
            node.names = [short.get(name, name) for name in node.names]


def _is_definition(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Constant(str()) | ast.Tuple()):
            return not any(
                isinstance(node, ast.Call | ast.Name) for node in ast.walk(statement.value)
            )
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _is_buffer(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Call(ast.Name("array" | "bytearray")) as call):
            names = {node.id for node in ast.walk(call) if isinstance(node, ast.Name)}
            return names <= {"array", "bytearray", "bytes", "range"}
    return False


def _turn(statement: ast.stmt) -> tuple[bool, int]:
    """Imports and constants, which a definition may need, and then the longest."""
    return isinstance(statement, ast.FunctionDef | ast.ClassDef), -len(_text(statement))


def _text(statement: ast.stmt) -> str:
    code = re.sub(_STRING_OR_PADDING, lambda found: found[1] or "", ast.unparse(statement))
    lines = ((line, line.lstrip(" ")) for line in code.split("\n"))
    return "\n".join(" " * ((len(line) - len(rest)) // 4) + rest for line, rest in lines if rest)


class _Stripped(ast.NodeTransformer):
    """Without docstrings, messages and saving, and with each `const` written out."""

    def __init__(self) -> None:
        self._constants: dict[str, ast.expr] = {}

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("const"), [value])):
                if name.startswith("_"):
                    self._constants[name] = self.visit(value)
                    return None
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._constants.get(node.id, node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func) if isinstance(node.exc, ast.Call) else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module in ("typing", "micropython") else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name in ("save", "load"):
            node.body = ast.parse("raise MemoryError").body
        return self.generic_visit(node)


class _Tables(ast.NodeTransformer):
    """Long bytes literals, as reads. Compiling one takes several times its size."""

    def __init__(self) -> None:
        self.data = b""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, bytes) or len(node.value) < _LONG_LITERAL:
            return node
        self.data += node.value
        return ast.parse(f"_f.read({len(node.value)})", mode="eval").body
