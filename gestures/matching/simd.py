"""For compiled code: a row of 32 floats as one value, worked on by vector instructions.

numba vectorises loops this short badly, which would make matching five times as slow. LLVM splits
these vectors into whatever the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 32
_VECTOR, _INT = ir.VectorType(ir.FloatType(), WIDTH), ir.IntType(32)


class _RowType(types.Type):  # type: ignore[misc]
    pass


_ROW = _RowType("Row")
register_model(_RowType)(lambda manager, row: models.PrimitiveModel(manager, row, _VECTOR))


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """`array[row]`, of a contiguous (n, 32) float32 array."""
    return _ROW(array, types.intp), lambda *args: args[1].load(_address(*args), align=4)


@intrinsic
def store(_: Any, array: Any, row: Any, values: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, _ROW), codegen


@intrinsic
def broadcast(_: Any, number: Any) -> Any:
    return _ROW(types.float32), lambda _, builder, __, args: _broadcast(builder, args[0])


@intrinsic
def subtract(_: Any, a: Any, b: Any) -> Any:
    return _ROW(_ROW, _ROW), lambda _, builder, __, args: builder.fsub(*args)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    return _ROW(_ROW, _ROW, _ROW), lambda _, builder, __, args: _call(builder, "fmuladd", args)


@intrinsic
def sqrt(_: Any, a: Any) -> Any:
    return _ROW(_ROW), lambda _, builder, __, args: _call(builder, "sqrt", args)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    return _ROW(_ROW, _ROW), lambda _, builder, __, args: _minimum(builder, *args)


@intrinsic
def reduce_min(_: Any, a: Any) -> Any:
    return types.float32(_ROW), lambda _, builder, __, args: _reduce(builder, args[0], _minimum)


@intrinsic
def reduce_add(_: Any, a: Any) -> Any:
    add = ir.IRBuilder.fadd
    return types.float32(_ROW), lambda _, builder, __, args: _reduce(builder, args[0], add)


@intrinsic
def replace_first(_: Any, a: Any, searched: Any, sought: Any, by: Any) -> Any:
    """`a`, with `by` in the first lane where `searched` has `sought`."""

    def codegen(_: Any, builder: Any, __: Any, args: Any) -> Any:
        equal = builder.fcmp_ordered("==", args[1], _broadcast(builder, args[2]))
        lane = builder.cttz(builder.bitcast(equal, _INT), ir.IntType(1)(0))
        lanes = ir.Constant(ir.VectorType(_INT, WIDTH), list(range(WIDTH)))
        there = builder.icmp_signed("==", lanes, _broadcast(builder, lane))
        return builder.select(there, _broadcast(builder, args[3]), args[0])

    return _ROW(_ROW, _ROW, types.float32, types.float32), codegen


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


def _broadcast(builder: Any, number: Any) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, WIDTH)(None), number, _INT(0))
    return _shuffle(builder, one, [0] * WIDTH)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _reduce(builder: Any, vector: Any, combine: Any) -> Any:
    while (half := vector.type.count // 2) >= 1:
        halves = (_shuffle(builder, vector, list(range(at, at + half))) for at in (0, half))
        vector = combine(builder, *halves)
    return builder.extract_element(vector, _INT(0))


def _call(builder: Any, name: str, args: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(args))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, args)
