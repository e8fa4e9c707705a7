"""Stands in for a kernel on the Unix port, and hands each call to an emulated core on the host."""

import sys


def _word(buffer: "str | bytearray") -> str:
    # "x" marks a buffer that the host sends back. A str lies in memory with a zero after it.
    if isinstance(buffer, str):
        return "c" + buffer.encode().hex() + "00"
    return ("c" if isinstance(buffer, bytes) else "x") + bytes(buffer).hex()


def stub(function: int) -> object:
    def call(*arguments: "int | str | bytearray") -> int:
        words = [each if isinstance(each, int) else _word(each) for each in arguments]
        print("call", function, *words)
        result = int(sys.stdin.readline())
        for each in arguments:
            if not isinstance(each, (int, str, bytes)):
                sys.stdin.buffer.readinto(each)  # pyright: ignore
        return result

    return call
