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
register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """`array[row]`, of a contiguous (n, 32) float32 array."""
    return _ROW(array, types.intp), lambda *given: given[1].load(_address(*given), align=4)


@intrinsic
def store(_: Any, array: Any, row: Any, values: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[2], _address(context, builder, signature, given), align=4)

    return types.void(array, types.intp, _ROW), build


@intrinsic
def filled(_: Any, number: Any) -> Any:
    return _ROW(types.float32), lambda _, builder, __, given: _spread(builder, given[0])


@intrinsic
def minus(_: Any, a: Any, b: Any) -> Any:
    return _ROW(_ROW, _ROW), lambda _, builder, __, given: builder.fsub(*given)


@intrinsic
def times_plus(_: Any, a: Any, b: Any, c: Any) -> Any:
    return _ROW(_ROW, _ROW, _ROW), lambda _, builder, __, given: _call(builder, "fmuladd", given)


@intrinsic
def roots(_: Any, a: Any) -> Any:
    return _ROW(_ROW), lambda _, builder, __, given: _call(builder, "sqrt", given)


@intrinsic
def lesser(_: Any, a: Any, b: Any) -> Any:
    return _ROW(_ROW, _ROW), lambda _, builder, __, given: _lesser(builder, *given)


@intrinsic
def least(_: Any, a: Any) -> Any:
    return types.float32(_ROW), lambda _, builder, __, given: _fold(builder, given[0], _lesser)


@intrinsic
def total(_: Any, a: Any) -> Any:
    add = ir.IRBuilder.fadd
    return types.float32(_ROW), lambda _, builder, __, given: _fold(builder, given[0], add)


@intrinsic
def first_replaced(_: Any, a: Any, searched: Any, sought: Any, by: Any) -> Any:
    """`a`, with `by` at the first place where `searched` has `sought`."""

    def build(_: Any, builder: Any, __: Any, given: Any) -> Any:
        equal = builder.fcmp_ordered("==", given[1], _spread(builder, given[2]))
        place = builder.cttz(builder.bitcast(equal, _INT), ir.IntType(1)(0))
        places = ir.Constant(ir.VectorType(_INT, WIDTH), list(range(WIDTH)))
        there = builder.icmp_signed("==", places, _spread(builder, place))
        return builder.select(there, _spread(builder, given[3]), given[0])

    return _ROW(_ROW, _ROW, types.float32, types.float32), build


def _address(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, given[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [given[1]])


def _spread(builder: Any, number: Any) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, WIDTH)(None), number, _INT(0))
    return _pick(builder, one, [0] * WIDTH)


def _pick(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(places))(places))


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _fold(builder: Any, vector: Any, join: Any) -> Any:
    while (half := vector.type.count // 2) >= 1:
        halves = (_pick(builder, vector, list(range(at, at + half))) for at in (0, half))
        vector = join(builder, *halves)
    return builder.extract_element(vector, _INT(0))


def _call(builder: Any, name: str, given: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(given))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, given)
