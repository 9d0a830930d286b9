"""All that is said on a connection. docs/protocol.md describes the conversation.

A message is a MessagePack array: its tag, and then its fields in order. A later version may add
messages, and fields at the end. A reader passes over both.
"""

from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from passerby.codec.questions import Phrase, QuestionRecord, Things
from passerby.codec.records import Tick, WorldRecord
from passerby.net.protocol.limits import CHUNK, LARGEST_WORLD, MOST_FILES
from worlds.files.value_types import Coordinate
from worlds.files.world_file import MAX_LOOSE

VERSION = 2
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
Position: TypeAlias = tuple[Coordinate, Coordinate, Coordinate]
Unit: TypeAlias = Annotated[float, Meta(ge=-1.001, le=1.001)]
Rotation: TypeAlias = tuple[Unit, Unit, Unit, Unit]


class Message(Struct, array_like=True):
    """A message. Its tag is part of the protocol, so each class spells its own out."""


class UserMessage(Message):
    key: Number
    """Which of this connection's own slots is meant. None has a way to name another's."""


# To the server


class Hello(Message, tag="hello"):
    """A client's first message, which gives its credentials."""

    version: int
    role: Role
    secret: Token
    ticket: Token = b""


class Join(UserMessage, tag="sit"):
    """Asks for a user's slot, or with a ticket for the same one again."""

    name: Name
    spectating: bool
    ticket: Token = b""
    events_seen: Count = 0
    """With a ticket: the `event_count` of the last update that arrived."""


class Leave(UserMessage, tag="leave"):
    for_good: bool


class Input(UserMessage, tag="input"):
    """A user's newest frames."""

    world_number: Number
    count: Count
    """How many frames this slot has sent on this connection, with these."""
    frames: Annotated[list[Annotated[bytes, Meta(max_length=1000)]], Meta(max_length=64)]


class CallOut(UserMessage, tag="shout"):
    loudness: Annotated[float, Meta(ge=0, le=120)]
    name: Name | None


class Answer(UserMessage, tag="answer"):
    reply: Phrase


class SetAvatar(UserMessage, tag="wear"):
    avatar: dict[str, Any]


class PushProps(UserMessage, tag="push"):
    """Where a user's body has moved loose props."""

    world_number: Number
    props: Annotated[dict[Number, tuple[Position, Rotation]], Meta(max_length=MAX_LOOSE)]


class Pong(Message, tag="pong"):
    stamp: Count
    token: Token
    """From the last echo that came by UDP. Empty asks for parts by TCP."""


class Probe(Message, tag="probe"):
    """Asks for an `Echo`, by the way that it came."""

    stamp: Count


class Fetch(Message, tag="fetch"):
    """Asks for a `Chunk` of one of the world's files."""

    digest: Digest
    offset: Size


class ConsoleCommand(Message, tag="order"):
    words: Annotated[list[Words], Meta(max_length=100)]


# From the server


class Welcome(Message, tag="welcome"):
    """Answers `Hello`, with the number and keys of the UDP channel."""

    version: int
    channel: Number
    key_to_server: Key
    key_to_client: Key


class Ping(Message, tag="ping"):
    stamp: Count


class Echo(Message, tag="echo"):
    stamp: Count
    token: Token


class Chunk(Message, tag="chunk"):
    content: Annotated[bytes, Meta(max_length=CHUNK)] | None
    """None if the world has changed, and the file is no longer to be had."""


class Reply(Message, tag="reply"):
    """Answers a `ConsoleCommand`."""

    done: bool
    text: str


class WorldManifest(Struct):
    """A world's record, and a list of its files. Its number is drawn anew for each world."""

    number: Number
    world: WorldRecord
    files: Annotated[dict[str, tuple[Digest, Size]], Meta(max_length=MOST_FILES)]


class UserInfo(Struct, array_like=True):
    """Who a user is."""

    number: Number
    name: Name
    avatar: dict[str, Any] | None


class StateUpdate(Message, tag="news"):
    """What has changed since the last update. A field that is None has not."""

    tick: Tick
    event_count: Count
    """How many events there have been, with these."""
    events: list[bytes] = []
    manifest: WorldManifest | None = None
    """An update that has one is whole: it takes the place of all that was known."""
    new_npcs: bytes | None = None
    """A recording's `/people` message, compressed with Zstandard."""
    new_rows: bytes | None = None
    """A near row for each of those."""
    removed_npcs: list[Number] | None = None
    joined: list[UserInfo] | None = None
    """Users who are new, or have changed their avatar."""
    left: list[Number] | None = None
    captions: dict[Number, Words] | None = None
    """One that is empty has ended."""
    obstacles: dict[str, tuple[str, Annotated[float, Meta(ge=0, le=1000)]] | None] | None = None
    """The WKT and height of each that has changed. One that is None is gone."""
    world_events: list[tuple[str, str, Position, Coordinate, Coordinate, Coordinate]] | None = None
    loose: dict[Number, tuple[Position, Rotation]] | None = None


class Joined(UserMessage, tag="seated"):
    number: Number
    name: Name
    ticket: Token
    update: StateUpdate


class Removed(UserMessage, tag="unseated"):
    """A user's slot was refused or is lost. The code is a close code."""

    code: int
    reason: Words


class OwnState(UserMessage, tag="own"):
    """What is sent to one user alone, whenever it changes."""

    question: QuestionRecord | None = None
    has: Things = ()


class UserRow(Struct, array_like=True):
    """One user in a snapshot. The dwell is in percent."""

    number: Number
    frame: bytes
    target: Number | None
    ruled_out: Name | None
    dwell: Annotated[int, Meta(ge=0, le=100)]
    engaged: bool


class SnapshotPart(Message, tag="piece"):
    """Some of the NPCs or users at one tick. It needs no other part."""

    world_number: Number
    tick: Tick
    near: bytes = b""
    far: bytes = b""
    users: list[UserRow] = []


_FromUser: TypeAlias = Join | Leave | Input | CallOut | Answer | SetAvatar | PushProps
ToServer: TypeAlias = Hello | Pong | Probe | Fetch | ConsoleCommand | _FromUser
_ToUser: TypeAlias = Joined | Removed | OwnState
ToClient: TypeAlias = Welcome | Ping | Echo | Chunk | Reply | StateUpdate | SnapshotPart | _ToUser

encode = msgspec.msgpack.Encoder().encode
_TO_SERVER = msgspec.msgpack.Decoder(ToServer)
_TO_CLIENT = msgspec.msgpack.Decoder(ToClient)


def decode_to_server(content: bytes | str) -> ToServer | None:
    """The message, or None for what is malformed or unknown to this version."""
    return _decoded(_TO_SERVER, content)


def decode_to_client(content: bytes | str) -> ToClient | None:
    return _decoded(_TO_CLIENT, content)


def _decoded(decoder: msgspec.msgpack.Decoder[Any], content: bytes | str) -> Any:
    try:
        return decoder.decode(content) if isinstance(content, bytes) else None
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.DecodeError):
        return None
