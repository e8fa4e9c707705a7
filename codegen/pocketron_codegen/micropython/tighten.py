"""Source in few bytes and few names, for where a board must keep it in memory as text."""

import ast
import re
from collections.abc import Mapping
from string import ascii_letters


def tighten(code: str, constants: Mapping[str, int]) -> str:
    """With values for constants, letters for locals, and no comments or spare spaces.

    The code may have no nested function, no keyword argument and no space inside a string.
    """
    values = {name: f"({value})" for name, value in constants.items()}
    tree = ast.parse(re.sub(r"\w+", lambda word: values.get(word[0], word[0]), code))
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            shorten(function)
    text = ast.unparse(tree).replace("\n\n", "\n").replace("    ", "\t")
    return re.sub(r"(?<=\W) | (?=\W)", "", text).replace("\t", " ")


def shorten(function: ast.FunctionDef, keep_arguments: bool = False) -> None:
    """Give its locals the same few names as every other function's, and drop its annotations."""
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    arguments = [node for node in nodes if isinstance(node, ast.arg)]
    kept = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    kept |= {"r0", "r1", "r2", "r3"}  # on which the assembler insists
    if keep_arguments:
        kept |= {argument.arg for argument in arguments}
    stored = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    own = dict.fromkeys(n for n in [*(a.arg for a in arguments), *stored] if n not in kept)
    taken = {name.id for name in names if name.id not in own} | kept
    letters = (letter for letter in ascii_letters if letter not in taken)
    short = {name: next(letters) for name in own}
    for name in names:
        name.id = short.get(name.id, name.id)
    for argument in arguments:
        argument.arg = short.get(argument.arg, argument.arg)
    if not function.decorator_list:  # viper's annotations are its types
        function.returns = None
        for argument in arguments:
            argument.annotation = None
