"""The kinds of value that a world file's keys take, with their limits."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta

MAX_PEOPLE = 50_000
Coordinate: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Point: TypeAlias = tuple[Coordinate, Coordinate]
Height: TypeAlias = Annotated[float, Meta(ge=0, le=1000)]
Weight: TypeAlias = Annotated[float, Meta(ge=1e-9, le=1e9)]
Amount: TypeAlias = Annotated[float, Meta(ge=0, le=1e6)]
Span: TypeAlias = float | tuple[float, float]
"""One number, or the least and the most. msgspec crashes on bounds within such a union."""
SPAN_HINTS = {"of length 2": "expected a number, or the least and the most, as in [2, 9]"}
OptionalSpan: TypeAlias = Annotated[Span | None, Meta(extra={"hints": SPAN_HINTS})]
Weights: TypeAlias = dict[str, Annotated[float, Meta(ge=0, le=1e9)]]
_DOT_HINTS = {"got a table": 'put a name with a dot in quotes, as in { "shy.toml" = 1 }'}
FileWeights: TypeAlias = Annotated[Weights, Meta(extra={"hints": _DOT_HINTS})]
Scale: TypeAlias = Annotated[float, Meta(ge=1e-6, le=1e6)]
Rate: TypeAlias = Annotated[float, Meta(ge=1e-3, le=10_000)]
Name: TypeAlias = Annotated[str, Meta(max_length=64)]
Variable: TypeAlias = Annotated[
    Any, Meta(extra_json_schema={"type": ["boolean", "number", "string"]})
]
"""It is checked later, since msgspec would not say which key is wrong."""
