"""Short float32 vectors for compiled code.

The auto-vectoriser gives up on loops as short as a network's layers, so the forward pass names its
vectors. LLVM maps them onto whatever registers the processor has. In every operation a plain number
stands for a vector that holds it in each lane.
"""

# mypy: disallow-untyped-decorators=False, disallow-subclassing-any=False
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes: TypeAlias = Any

LANES = 8
_FLOAT, _INTEGER = ir.FloatType(), ir.IntType(32)


class LanesType(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Lanes{width}")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(_FLOAT, lanes.width))


def _spread(context: Any, builder: Any, value: Any, given: Any, lanes: LanesType) -> Any:
    if isinstance(given, LanesType):
        return value
    empty = context.get_value_type(lanes)(None)
    first = builder.insert_element(empty, context.cast(builder, value, given, types.float32), _INTEGER(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INTEGER, lanes.width)(None))


def _call(builder: Any, name: str, result: Any, *args: Any, flags: tuple[str, ...] = ()) -> Any:
    shape = ir.FunctionType(result, [arg.type for arg in args])
    function = get_or_insert_function(builder.module, shape, f"llvm.{name}.v{args[-1].type.count}f32")
    return builder.call(function, args, fastmath=flags)


def _lanewise(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Teach numba `function` of two operands, at least one of them a vector."""

    @type_callable(function)
    def infer(context: Any) -> Any:
        return lambda left, right: next((x for x in (left, right) if isinstance(x, LanesType)), None)

    @lower_builtin(function, LanesType, LanesType)
    @lower_builtin(function, LanesType, types.Number)
    @lower_builtin(function, types.Number, LanesType)
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = zip(args, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, *x, signature.return_type) for x in operands))


_lanewise(operator.add, lambda builder, a, b: builder.fadd(a, b))
_lanewise(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_lanewise(operator.mul, lambda builder, a, b: builder.fmul(a, b))
_lanewise(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))


def _limiter(keep_if: str) -> Any:
    def define(typing_context: Any, lanes: Any, limit: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            bound = _spread(context, builder, args[1], limit, lanes)
            return builder.select(builder.fcmp_ordered(keep_if, args[0], bound), args[0], bound)

        return lanes(lanes, limit), emit

    return intrinsic(define)


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = context.get_value_type(signature.return_type)
    return builder.load(builder.bitcast(args[0], vector.as_pointer()), align=4)


def _loader(width: int) -> Any:
    def define(typing_context: Any, pointer: Any) -> Any:
        return LanesType(width)(pointer), _emit_load

    return intrinsic(define)


at_least, at_most = _limiter(">"), _limiter("<")
load, load_two, load_four = _loader(LANES), _loader(2 * LANES), _loader(4 * LANES)


@intrinsic
def load_like(typing_context: Any, pointer: Any, lanes: Any) -> Any:
    """A vector as wide as `lanes`."""
    return lanes(pointer, lanes), _emit_load


@intrinsic
def load_column(typing_context: Any, pointer: Any, pitch: Any) -> Any:
    """One value from each of eight rows that lie `pitch` floats apart."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        column = ir.VectorType(_FLOAT, LANES)(None)
        for row in range(LANES):
            cell = builder.gep(args[0], [builder.mul(args[1], args[1].type(row))])
            column = builder.insert_element(column, builder.load(cell), _INTEGER(row))
        return column

    return LanesType(LANES)(pointer, types.int64), emit


@intrinsic
def store(typing_context: Any, pointer: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[1], builder.bitcast(args[0], args[1].type.as_pointer()), align=4)

    return types.void(pointer, lanes), emit


@intrinsic
def multiply_add(typing_context: Any, lanes: Any, factor: Any, addend: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = (_spread(context, builder, *x, lanes) for x in zip(args, signature.args, strict=True))
        return _call(builder, "fmuladd", args[0].type, *operands)

    return lanes(lanes, factor, addend), emit


@intrinsic
def sum_lanes(typing_context: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, "vector.reduce.fadd", _FLOAT, _FLOAT(-0.0), args[0], flags=("reassoc",))

    return types.float32(lanes), emit


@intrinsic
def low_bits_as_exponent(typing_context: Any, lanes: Any) -> Any:
    """Shift each float's lowest bits into its exponent field."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        integers = ir.VectorType(_INTEGER, lanes.width)
        shifted = builder.shl(builder.bitcast(args[0], integers), integers([23] * lanes.width))
        return builder.bitcast(shifted, args[0].type)

    return lanes(lanes), emit
