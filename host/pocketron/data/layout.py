"""What the user can say about files that the reader cannot work out."""

from dataclasses import dataclass
from typing import Literal

from pocketron_codegen.errors import PocketronError

DecimalMark = Literal["point", "comma"]
ClassSource = Literal["file", "folder"]

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}


@dataclass(frozen=True)
class Layout:
    """None means "work it out". `header` is the line that names the columns, or 0 if none does."""

    separator: str | None = None
    decimal: DecimalMark | None = None
    header: int | None = None
    class_from: ClassSource | None = None

    @property
    def separator_character(self) -> str | None:
        if self.separator is None:
            return None
        character = SEPARATORS.get(self.separator, self.separator).replace(r"\t", "\t")
        if len(character) != 1 or not character.isascii() or character in '"\r\n':
            raise PocketronError(
                f"--separator cannot be {self.separator!r}. Give one ASCII character other than a "
                f"quote, or one of: {', '.join(SEPARATORS)}."
            )
        return character

    def check_label(self, label: str | None) -> None:
        if label is not None and self.class_from:
            raise PocketronError("--label and --class-from both say where the class is. Give one.")


AUTOMATIC = Layout()
