"""`Event`, and the base of the classes that each declare one kind of event."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

import msgspec


@dataclass(frozen=True)
class Event:
    """Something that happened during a step.

    A note, or an event that this version does not know, is of this class itself.
    """

    time: float
    kind: str
    user: str | None
    npc: str | None
    detail: Mapping[str, Any] = field(default_factory=dict)

    def __eq__(self, other: object) -> bool:
        # A dataclass's own would tell a typed event from the plain one that says the same.
        return vars(self) == vars(other) if isinstance(other, Event) else NotImplemented


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(msgspec.field,))
@dataclass(frozen=True, init=False, repr=False, eq=False)
class TypedEvent(Event):
    """An event of a declared kind. A subclass's fields are typed views of its `detail`.

        class Said(TypedEvent, kind="said"):
            text: str
            sound: str | None = None

        Said(1.5, "me", "ada", text="Hello!").detail == {"text": "Hello!"}

    The detail has the keys in the order declared, without those that are at their default. A field
    that is added to a kind needs a default, so that earlier recordings still fit. A `__post_init__`
    may raise ValueError, to refuse values that contradict each other.
    """

    if TYPE_CHECKING:  # a subclass is not given these two
        kind: str = field(init=False, default="")
        detail: Mapping[str, Any] = field(init=False)

    detail_type: ClassVar[type[msgspec.Struct]]
    """The subclass's fields, as msgspec checks them."""
    _keys: ClassVar[list[tuple[str, str, Any]]]
    """Each field's name, its key in the detail, and its default."""

    def __init_subclass__(cls, kind: str) -> None:
        own = vars(cls)
        declared = [
            (name, annotation, own.get(name, msgspec.field()))
            for name, annotation in inspect.get_annotations(cls).items()
        ]
        check = {"__post_init__": own["__post_init__"]} if "__post_init__" in own else {}
        cls.kind = kind
        cls.detail_type = msgspec.defstruct(cls.__name__, declared, kw_only=True, namespace=check)
        fields = msgspec.structs.fields(cls.detail_type)
        cls._keys = [(info.name, info.encode_name, info.default) for info in fields]
        for name, key, default in cls._keys:
            setattr(cls, name, _detail_view(key, default))

    def __new__(cls, *args: Any, **fields: Any) -> Any:
        # `dataclasses.replace` passes the five fields of `Event`, which may no longer fit.
        if "detail" in fields and not cls._fits(plain := Event(**fields)):
            return plain
        return object.__new__(cls)

    def __init__(self, time: float, user: str | None, npc: str | None, **fields: Any) -> None:
        if (detail := fields.get("detail")) is None:
            record = self.detail_type(**fields)
            detail = {
                key: value
                for name, key, default in self._keys
                if (value := getattr(record, name)) != default
            }
        vars(self).update(time=time, kind=self.kind, user=user, npc=npc, detail=detail)

    def describe(self, user: str | None) -> str:
        """The event in plain words, which call its user `user`."""
        return self.kind

    @classmethod
    def _fits(cls, event: Event) -> bool:
        try:
            msgspec.convert(event.detail, cls.detail_type)
        except (msgspec.ValidationError, ValueError, OverflowError):
            return False
        return event.kind == cls.kind


def _detail_view(key: str, default: Any) -> property:
    return property(lambda event: event.detail.get(key, default))
