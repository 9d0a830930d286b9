"""All that is said on a link. docs/protocol.md describes the conversation.

A message is a MessagePack array: its tag, and then its fields in order. A later version may add
messages, and fields at the end. A reader passes over both.
"""

from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from passerby.net.limits import CHUNK, LARGEST_WORLD, MOST_FILES
from passerby.recording.format import Tick, WorldRecord
from worlds.world_file import MAX_LOOSE, Coordinate

VERSION = 1
LONGEST_WORDS = 2000
TRY_AGAIN, REFUSED, ENDED = 1013, 4001, 4002
"""Close codes."""

Role: TypeAlias = Literal["guest", "relay", "operator"]
Number: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]
Count: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]
Token: TypeAlias = Annotated[bytes, Meta(max_length=64)]
Digest: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Key: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
Words: TypeAlias = Annotated[str, Meta(max_length=LONGEST_WORDS)]
Name: TypeAlias = Annotated[str, Meta(max_length=200)]
Size: TypeAlias = Annotated[int, Meta(ge=0, le=LARGEST_WORLD)]
Place: TypeAlias = tuple[Coordinate, Coordinate, Coordinate]
Unit: TypeAlias = Annotated[float, Meta(ge=-1.001, le=1.001)]
Turn: TypeAlias = tuple[Unit, Unit, Unit, Unit]


class Message(Struct, array_like=True, tag=str.lower):
    pass


class Seatwise(Message):
    key: Number
    """Which of this link's own seats is meant. No link has a way to name another's."""


# To the server


class Hello(Message):
    version: int
    role: Role
    secret: Token
    ticket: Token = b""


class Sit(Seatwise):
    name: Name
    spectating: bool
    ticket: Token = b""
    heard: Count = 0
    """With a ticket: `News.told` of the last news that arrived."""


class Leave(Seatwise):
    for_good: bool


class Input(Seatwise):
    scene: Number
    count: Count
    """How many frames this seat has sent on this link, with these."""
    frames: Annotated[list[Annotated[bytes, Meta(max_length=1000)]], Meta(max_length=64)]


class Shout(Seatwise):
    loudness: Annotated[float, Meta(ge=0, le=120)]
    name: Name | None


class Wear(Seatwise):
    worn: dict[str, Any]


class Push(Seatwise):
    scene: Number
    props: Annotated[dict[Number, tuple[Place, Turn]], Meta(max_length=MAX_LOOSE)]


class Pong(Message):
    stamp: Count
    token: Token
    """From the last echo that came by UDP. Empty asks for pieces by TCP."""


class Probe(Message):
    stamp: Count


class Fetch(Message):
    digest: Digest
    offset: Size


class Order(Message):
    words: Annotated[list[Words], Meta(max_length=100)]


# From the server


class Welcome(Message):
    version: int
    lane: Number
    up: Key
    down: Key


class Ping(Message):
    stamp: Count


class Echo(Message):
    stamp: Count
    token: Token


class Chunk(Message):
    content: Annotated[bytes, Meta(max_length=CHUNK)] | None
    """None if the world has changed, and the file is no longer to be had."""


class Reply(Message):
    done: bool
    text: str


class Scene(Struct):
    number: Number
    world: WorldRecord
    files: Annotated[dict[str, tuple[Digest, Size]], Meta(max_length=MOST_FILES)]


class Member(Struct, array_like=True):
    number: Number
    name: Name
    worn: dict[str, Any] | None


class News(Message):
    """What has changed since the last. What is None has not."""

    tick: Tick
    told: Count
    """How many events there have been, with these."""
    events: list[bytes] = []
    scene: Scene | None = None
    """News that has one is whole: it takes the place of all that was known."""
    came: bytes | None = None
    """A recording's `/people` message, compressed with Zstandard."""
    rows: bytes | None = None
    """Where those are."""
    went: list[Number] | None = None
    joined: list[Member] | None = None
    """Users who are new, or newly dressed."""
    parted: list[Number] | None = None
    captions: dict[Number, Words] | None = None
    """One that is empty has ended."""
    obstacles: dict[str, tuple[str, Annotated[float, Meta(ge=0, le=1000)]] | None] | None = None
    """The WKT and height of each that has changed. One that is None is gone."""
    happenings: list[tuple[str, str, Place, Coordinate, Coordinate, Coordinate]] | None = None
    loose: dict[Number, tuple[Place, Turn]] | None = None


class Seated(Seatwise):
    number: Number
    name: Name
    ticket: Token
    news: News


class Unseated(Seatwise):
    code: int
    reason: Words


class UserRow(Struct, array_like=True):
    number: Number
    frame: bytes
    target: Number | None
    ruled_out: Name | None
    dwell: Annotated[int, Meta(ge=0, le=100)]
    engaged: bool


class Piece(Message):
    """Some of the people or users at one tick. It needs no other piece."""

    scene: Number
    tick: Tick
    near: bytes = b""
    far: bytes = b""
    users: list[UserRow] = []


Up: TypeAlias = Hello | Sit | Leave | Input | Shout | Wear | Push | Pong | Probe | Fetch | Order
Down: TypeAlias = Welcome | Ping | Echo | Chunk | Reply | News | Seated | Unseated | Piece

encode = msgspec.msgpack.Encoder().encode
_UP, _DOWN = msgspec.msgpack.Decoder(Up), msgspec.msgpack.Decoder(Down)


def decode_up(content: bytes | str) -> Up | None:
    """None for what is malformed, or unknown to this version."""
    return _decoded(_UP, content)


def decode_down(content: bytes | str) -> Down | None:
    return _decoded(_DOWN, content)


def _decoded(decoder: msgspec.msgpack.Decoder[Any], content: bytes | str) -> Any:
    try:
        return decoder.decode(content) if isinstance(content, bytes) else None
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError):
        return None
