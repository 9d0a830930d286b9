"""A world as a record and named files, and back."""

from collections.abc import Mapping
from dataclasses import astuple, replace

import msgspec
import zstandard

from gestures.templates import read_template
from passerby.codec import redaction
from passerby.codec.records import PropRecord, WorldRecord, pack, unpack
from worlds import World, WorldError
from worlds.files.file_store import WorldFiles
from worlds.files.reading import as_text
from worlds.loading.loader import load_stored
from worlds.model.gesture_set import as_gesture_set
from worlds.model.props import Prop

WORLD = "world.toml"
FILES = "files/"
PERSONALITIES = "personalities/"
OWN_GESTURES = "gestures/own/"
SHIPPED_GESTURES = "gestures/shipped.msgpack.zst"
"""The text of each template. Compressed, since they would be most of a short recording."""
LOOSE_GESTURES = "gestures/shipped/"
"""Where the first release stored them."""


def pack_world(world: World, clips: tuple[str, ...]) -> tuple[WorldRecord, dict[str, bytes]]:
    """A world's record and files, with no absolute path in any of them."""
    record = WorldRecord(
        name=world.name,
        count=world.count,
        changes=redaction.redacted_table(world.source.changes),
        scripts=world.scripts,
        start=(float(world.start[0]), float(world.start[1])),
        start_heading=float(world.start_heading),
        origin=world.origin,
        gestures=world.gestures.names,
        clips=clips,
        props=tuple(PropRecord(*astuple(prop)) for prop in world.props),
        edition=world.source.edition,
    )
    groups = {
        FILES: redaction.redacted_files(world.source.files),
        PERSONALITIES: redaction.redacted_personalities(world.personality_files),
        OWN_GESTURES: {name: text.encode() for name, text in world.gestures.files.items()},
    }
    files = {prefix + name: group[name] for prefix, group in groups.items() for name in group}
    shipped = [msgspec.json.encode(template).decode() for template in world.gestures.shipped]
    files[SHIPPED_GESTURES] = pack(shipped, zstandard.ZstdCompressor())
    return record, {WORLD: redaction.redacted_toml(world.source.text).encode(), **files}


def unpack_world(record: WorldRecord, files: Mapping[str, bytes], *, scripts: bool) -> World:
    """The world that `pack_world` was given. It reads no file, whatever the world's text names."""
    if WORLD not in files:
        raise WorldError("its own file is missing.")
    own = {name: as_text(content) for name, content in within(files, OWN_GESTURES).items()}
    shipped = (read_template(text, "a shipped gesture") for text in _shipped_gestures(files))
    gestures = replace(as_gesture_set(own, record.gestures), shipped=tuple(shipped))
    text, named = as_text(files[WORLD]), within(files, FILES)
    source = WorldFiles(text=text, changes=record.changes, files=named, edition=record.edition)
    personalities = within(files, PERSONALITIES)
    world = load_stored(record.name, source, gestures, personalities, record.count, scripts)
    props = tuple(Prop(*msgspec.structs.astuple(prop)) for prop in record.props)
    return replace(
        world,
        start=record.start,
        start_heading=record.start_heading,
        origin=record.origin,
        props=props,
    )


def _shipped_gestures(files: Mapping[str, bytes]) -> list[str]:
    if SHIPPED_GESTURES not in files:
        return list(map(as_text, within(files, LOOSE_GESTURES).values()))
    try:
        return unpack(files[SHIPPED_GESTURES], list[str])
    except ValueError as cause:
        raise WorldError(f"its shipped gestures are damaged: {cause}.") from None


def within(files: Mapping[str, bytes], prefix: str) -> dict[str, bytes]:
    """The files whose names have that prefix, named without it."""
    return {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}
