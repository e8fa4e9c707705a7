# mypy: disable-error-code="untyped-decorator"
"""The training loop's arithmetic on dense examples, a cache line at a time.

Left to itself, the compiler spends longer entering and leaving a loop over sixteen features than
inside it. So these give LLVM the vectors outright, and it maps them to whatever the processor has.

Numba's cache does not watch this file: after changing it, touch kernel.py.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

_LINE = 64
_INT = ir.IntType(32)


def padded_rows(rows: int, width: int, dtype: Any) -> NDArray[Any]:
    """Zeros, in rows of whole cache lines. Weights must be stored so, but examples need not."""
    size = np.dtype(dtype).itemsize
    stride = -(-width // 16) * 16  # a line of float32, which a row of float64 may have to follow
    memory = np.zeros(rows * stride + _LINE // size, dtype)
    skip = -memory.ctypes.data % _LINE // size
    return memory[skip : skip + rows * stride].reshape(rows, stride)


@intrinsic
def dots(typing: Any, rows: Any, x: Any, later: Any) -> Any:
    """The products of `x` with each of a tuple of padded rows and then with itself.

    Sums are taken in any order. Meanwhile, the example `later` is sent for from memory.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lines = _Lines(context, builder, x, arguments[1])
        each_row = cgutils.unpack_tuple(builder, arguments[0])
        starts = [lines.start(*pair) for pair in zip(rows, each_row, strict=True)]
        coming = lines.start(later, arguments[2])

        def factors(at: Any, line: Any) -> list[Any]:
            _prefetch(builder, coming, at)
            return [*(lines.load(start, at) for start in starts), line]

        _prefetch(builder, coming, lines.count)
        sums = lines.sums(factors, len(starts) + 1)
        return context.make_tuple(builder, signature.return_type, sums)

    return types.UniTuple(x.dtype, len(rows) + 1)(rows, x, later), emit


@intrinsic
def add_scaled(typing: Any, row: Any, x: Any, factor: Any) -> Any:
    """`row += x * factor`, rounded as that expression is, for a padded row."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lines = _Lines(context, builder, x, arguments[1])
        start = lines.start(row, arguments[0])
        factors = splat(
            builder, context.cast(builder, arguments[2], factor, row.dtype), lines.lanes
        )

        def add(at: Any, line: Any) -> None:
            line = line if row.dtype == x.dtype else builder.fpext(line, factors.type)
            total = builder.fadd(lines.load(start, at), builder.fmul(line, factors))
            builder.store(total, lines.address(start, at), align=1)

        lines.each(add)

    return types.void(row, x, factor), emit


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        _prefetch(builder, start, arguments[1])

    return types.void(array, index), emit


def splat(builder: Any, value: Any, lanes: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _INT(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, lanes)(None))


def _prefetch(builder: Any, start: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(start, [index]), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _never_unrolled(module: Any) -> Any:
    """Unrolling would cost short examples more than it saves long ones, and slow compiling."""
    loop = ir.MDValue(module, [], name=str(len(module.metadata)))
    loop.operands = (loop, module.add_metadata(["llvm.loop.unroll.disable"]))
    return loop


class _Lines:
    """Writes loops over an example, with zeros past its end."""

    def __init__(self, context: Any, builder: Any, kind: Any, x: Any) -> None:
        self._context, self._builder = context, builder
        self._x = context.make_array(kind)(context, builder, x)
        self._element = context.get_value_type(kind.dtype)
        self.lanes = 8 * _LINE // kind.dtype.bitwidth
        self._vector = ir.VectorType(self._element, self.lanes)
        self._suffix = f"v{self.lanes}f{kind.dtype.bitwidth}"
        self.count = builder.extract_value(self._x.shape, 0)

    def start(self, kind: Any, array: Any) -> Any:
        return self._context.make_array(kind)(self._context, self._builder, array).data

    def address(self, start: Any, at: Any) -> Any:
        vector = ir.VectorType(start.type.pointee, self.lanes)
        return self._builder.bitcast(self._builder.gep(start, [at]), vector.as_pointer())

    def load(self, start: Any, at: Any) -> Any:
        return self._builder.load(self.address(start, at), align=1)

    def each(self, body: Callable[[Any, Any], None]) -> None:
        builder, index = self._builder, self.count.type
        whole = builder.and_(self.count, index(-self.lanes))
        with cgutils.for_range_slice(builder, index(0), whole, index(self.lanes)) as (at, _):
            body(at, self.load(self._x.data, at))
            last = builder.block
        last.terminator.set_metadata("llvm.loop", _never_unrolled(builder.module))
        with builder.if_then(builder.icmp_signed("<", whole, self.count)):
            left = splat(builder, builder.trunc(builder.sub(self.count, whole), _INT), self.lanes)
            inside = builder.icmp_signed("<", left.type(list(range(self.lanes))), left)
            arguments = (self.address(self._x.data, whole), _INT(1), inside, self._vector(None))
            name = f"llvm.masked.load.{self._suffix}.p0"
            body(whole, _call(builder, name, self._vector, *arguments))

    def sums(self, factors: Callable[[Any, Any], list[Any]], count: int) -> list[Any]:
        """Sum the example's products with each of the `count` vectors that `factors` gives."""
        builder, loosely = self._builder, ("reassoc", "contract", "nsz")
        totals = [cgutils.alloca_once_value(builder, self._vector(None)) for _ in range(count)]

        def add(at: Any, line: Any) -> None:
            for total, factor in zip(totals, factors(at, line), strict=True):
                product = builder.fmul(factor, line, flags=loosely)
                builder.store(builder.fadd(builder.load(total), product, flags=loosely), total)

        self.each(add)
        name, zero = f"llvm.vector.reduce.fadd.{self._suffix}", self._element(0)
        sums = [_call(builder, name, self._element, zero, builder.load(each)) for each in totals]
        for call in sums:
            call.fastmath.update(loosely)
        return sums
