"""Names and numbers as C source. Users' text stays text, whatever it holds."""

import re
from collections.abc import Iterable, Sequence

from pocketron_codegen.program import INTEGER_RANGES, InputStage
from pocketron_codegen.rendering import read_firmware


def firmware(file: str, name: str = "model") -> str:
    """A file of the C firmware, with `name` as its prefix."""
    return with_prefix(read_firmware(f"c/{file}"), name).rstrip()


def with_prefix(code: str, name: str) -> str:
    prefixes = {"model_": f"{name}_", "MODEL_": f"{name.upper()}_"}
    return re.sub(r"\b(model_|MODEL_)", lambda match: prefixes[match[0]], code)


def string(text: str) -> str:
    """A literal in plain ASCII. Octal escapes end after three digits, where hex ones run on."""
    return _quoted(text, r"[^ -~]|[\"\\?]")


def comment(text: str) -> str:
    """The same for a comment, which can show any printable character but must not end early."""
    unprintable = re.escape("".join(sorted(c for c in set(text) if not c.isprintable())))
    return _quoted(text, rf"[\"\\{unprintable}]|(?<=\?)\?|(?<=\*)/|(?<=/)\*")


def identifiers(labels: Sequence[str]) -> list[str]:
    """A distinct piece of a macro's name for each label."""
    taken: dict[str, None] = {}
    for index, label in enumerate(labels):
        signed = re.sub(r"^-(?=\d)", "MINUS_", label)
        word = "_".join(re.findall(r"[A-Z0-9]+", signed.upper())) or f"AT_{index}"
        while word in taken:
            word += f"_AT_{index}"
        taken[word] = None
    return list(taken)


def integer(value: int) -> str:
    """C has no literal for the lowest int32_t."""
    return "(-2147483647 - 1)" if value == -(2**31) else f"({value})" if value < 0 else str(value)


def reading_type(stage: InputStage) -> str:
    return "float" if stage.input_type == "float" else f"{stage.input_type}_t"


def reading_bytes(stage: InputStage) -> int:
    return 4 if stage.input_type == "float" else _type_bytes(stage.input_type)


def narrowest_type(values: Sequence[int]) -> str:
    fitting = (
        name
        for name, (low, high) in reversed(INTEGER_RANGES.items())
        if low <= min(values) and max(values) <= high
    )
    return f"{next(fitting)}_t"


def bytes_each(values: Sequence[int]) -> int:
    return _type_bytes(narrowest_type(values))


def rows(table: Iterable[Sequence[int]]) -> list[str]:
    """The lines of an initialiser, each row starting on a new one."""
    texts = (" ".join(f"{value}," for value in row) for row in table)
    # Up to 96 columns, as textwrap would have it, which is far slower.
    lines = (line for text in texts for line in re.findall(r"\S.{0,94},", text))
    return [line.replace(str(-(2**31)), integer(-(2**31))) for line in lines]


def assembly(source: str) -> str:
    """The text of an asm statement, a string to a line. A macro's name stands as it is."""
    lines = filter(None, source.splitlines())
    return "\n".join(
        " " * 8 + (line if line.startswith("MODEL_") else f'"{line}\\n"') for line in lines
    )


def assembly_macro(name: str, source: str) -> str:
    lines = map(str.strip, assembly(source).splitlines())
    return " \\\n    ".join([f"#define {name}", *lines])


def outputs(names: Sequence[str]) -> str:
    """An asm statement's operands for variables that it only uses as registers."""
    operands = [f'[{name}] "=&r"({name})' for name in names]
    lines = (", ".join(operands[first : first + 4]) for first in range(0, len(operands), 4))
    return (",\n" + " " * 10).join(lines)


def suffixed(source: str, operands: Sequence[str], suffix: str) -> str:
    return re.sub(rf"%\[({'|'.join(operands)})]", rf"%[\1{suffix}]", source)


def immediates(number: int, largest: int) -> list[int]:
    """Parts that add up to `number`, for an instruction that can add only so much."""
    return [min(largest, left) for left in range(number, 0, -largest)]


def _type_bytes(name: str) -> int:
    return int(re.sub(r"\D", "", name)) // 8


def _quoted(text: str, unsafe: str) -> str:
    def escape(match: re.Match[str]) -> str:
        if match[0] in '"\\?':
            return "\\" + match[0]
        return "".join(f"\\{byte:03o}" for byte in match[0].encode())

    return f'"{re.sub(unsafe, escape, text)}"'
