"""How the crowd's hot loops are compiled."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from passerby_base.jit import njit

compiled = njit(cache=True, error_model="numpy")
kernel = njit(cache=True, error_model="numpy", _nrt=False)
"""For code that allocates nothing. Without this, numba counts references to every array on every
call, which costs more than the geometry does."""


@intrinsic
def prefetch(_: Any, records: Any, row: Any, offset: Any) -> Any:
    """Start to load a record of a contiguous array, from that byte on, for use a little later."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
        array = context.make_array(records)(context, builder, args[0])
        byte = ir.IntType(8).as_pointer()
        start = builder.add(builder.mul(args[1], array.itemsize), args[2])
        function_type = ir.FunctionType(ir.VoidType(), [byte, *[ir.IntType(32)] * 3])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        address = builder.gep(builder.bitcast(array.data, byte), [start])
        builder.call(function, [address, *map(ir.IntType(32), (0, 3, 1))])

    return types.void(records, types.intp, types.intp), codegen
