"""The tables of a gear file, as people write them."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from worlds.files.toml_tables import Table

Axis: TypeAlias = Literal["x", "y", "z", "-x", "-y", "-z"]
Stage: TypeAlias = Literal["targets", "velocities", "pose"]
Metres = Annotated[float, Meta(ge=-1000, le=1000)]
Near = Annotated[float, Meta(ge=-2, le=2)]
Degrees = Annotated[float, Meta(ge=-360, le=360)]
Level = Annotated[float, Meta(ge=-1e9, le=1e9)]
Gain = Annotated[float, Meta(gt=0, le=100)]
MOST_SOURCES, MOST_BUTTONS, MOST_CHANNELS = 8, 256, 128
"""The last two are VRPN's own."""


class SpaceTable(Table, frozen=True, kw_only=True):
    up: Axis = "z"
    """The tracking system's axis that points up."""
    forward: Axis = "x"
    """Its axis along which an unrotated sensor faces."""
    handedness: Literal["right", "left"] = "right"
    """Of its axes."""
    units: Literal["m", "cm", "mm", "in", "ft"] = "m"
    """Of its positions."""
    turn: Degrees = 0.0
    """Degrees by which it is turned to the left in the room."""
    offset: tuple[Metres, Metres, Metres] = (0.0, 0.0, 0.0)
    """Metres from the middle of the room's floor to its origin: forward, left and up."""


class SourceTable(Table, frozen=True, kw_only=True):
    name: str = ""
    """For sensors, buttons and analogs to name, if there are several sources."""
    server: str | None = None
    """A VRPN server, as host or host:port. The usual port is 3883."""
    log: str | None = None
    """A .vrpn log, to play in place of a server."""
    loop: bool = False
    """Whether the log begins again when it ends."""
    space: SpaceTable | None = None
    """In place of the file's own."""


class DeviceTable(Table, frozen=True, kw_only=True):
    device: str
    """Its name on the server."""
    source: str | None = None
    """The source's name, if there are several."""


class SensorTable(DeviceTable, frozen=True, kw_only=True):
    sensor: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    """Its number on the device."""
    rotation: tuple[Degrees, Degrees, Degrees] = (0.0, 0.0, 0.0)
    """Degrees from the sensor to the part: to the left, then nose up, then rolled to the right."""
    offset: tuple[Near, Near, Near] = (0.0, 0.0, 0.0)
    """Metres from the sensor to the part, along the part's own forward, left and up."""


class ButtonTable(DeviceTable, frozen=True, kw_only=True):
    button: Annotated[int, Meta(ge=0, lt=MOST_BUTTONS)] = 0
    """Its number on the device."""


class AnalogTable(DeviceTable, frozen=True, kw_only=True):
    channel: Annotated[int, Meta(ge=0, lt=MOST_CHANNELS)] = 0
    """Its number on the device."""
    rest: Level = 0.0
    """What it reads when left alone."""
    full: Level = 1.0
    """What it reads when fully pulled, or pushed forward or to the right."""
    dead_zone: Annotated[float, Meta(ge=0, le=0.9)] = 0.1
    """The share of its travel that counts for nothing."""


class TrackersTable(Table, frozen=True, kw_only=True):
    head: SensorTable | None = None
    """Between the eyes."""
    left_hand: SensorTable | None = None
    """The palm. Unrotated, it points forward with the thumb on top."""
    right_hand: SensorTable | None = None
    """The palm. Unrotated, it points forward with the thumb on top."""


class ButtonsTable(Table, frozen=True, kw_only=True):
    gesture_left: ButtonTable | None = None
    """While it is held, the left hand draws."""
    gesture_right: ButtonTable | None = None
    """While it is held, the right hand draws."""
    grip_left: ButtonTable | None = None
    """Closes the left hand."""
    grip_right: ButtonTable | None = None
    """Closes the right hand."""
    walk: ButtonTable | None = None
    """Walks the way that the head faces."""
    call: ButtonTable | None = None
    """Calls out."""
    menu: ButtonTable | None = None
    """Opens and closes the menu."""


class AnalogsTable(Table, frozen=True, kw_only=True):
    trigger_left: AnalogTable | None = None
    """Curls the left index finger, and draws when pulled."""
    trigger_right: AnalogTable | None = None
    """Curls the right index finger, and draws when pulled."""
    grip_left: AnalogTable | None = None
    """Closes the left hand."""
    grip_right: AnalogTable | None = None
    """Closes the right hand."""
    walk: AnalogTable | None = None
    """Forward and back."""
    sidestep: AnalogTable | None = None
    """Right and left."""
    turn: AnalogTable | None = None
    """Right and left."""


class TopicsTable(Table, frozen=True, kw_only=True):
    targets: str | None = None
    """The topic of the first stage."""
    velocities: str | None = None
    """The topic of the second stage."""
    pose: str | None = None
    """The topic of the third stage."""


class UbiiTable(Table, frozen=True, kw_only=True):
    master: str
    """The master node's HTTP services, as host or host:port. The usual port is 8102."""
    publish: tuple[Stage, ...] = ()
    """The stages whose results are sent."""
    take: tuple[Stage, ...] = ()
    """The stages that a peer does in our place."""
    rate: Annotated[float, Meta(ge=1, le=250)] = 90.0
    """The most messages a second that are sent on each topic."""
    gain: Gain = 10.0
    """A published velocity is this many times the way left to go, each second."""
    taken_gain: Gain = 1.0
    """Velocities that are taken are multiplied by this."""
    turn: Degrees = 0.0
    """Degrees by which the peers' space is turned to the left."""
    offset: tuple[Metres, Metres, Metres] = (0.0, 0.0, 0.0)
    """Metres to the peers' origin: forward, left and up."""
    topics: TopicsTable = TopicsTable()
    """Exact topics, in place of those that are found by tag."""


class GearFile(Table, frozen=True, kw_only=True):
    version: int = 1
    """The file's format."""
    stale: Annotated[float, Meta(ge=0.02, le=60)] = 0.25
    """Seconds of silence after which a sensor or a peer counts as lost."""
    source: Annotated[tuple[SourceTable, ...], Meta(max_length=MOST_SOURCES)] = ()
    """VRPN servers and logs."""
    space: SpaceTable = SpaceTable()
    """How the tracking system's axes lie in the room."""
    trackers: TrackersTable = TrackersTable()
    """Sensors for the head and hands."""
    bones: dict[str, SensorTable] = field(default_factory=dict)
    """Sensors by bone. Each is at the bone's joint, and unrotated in a T pose."""
    buttons: ButtonsTable = ButtonsTable()
    """What buttons do."""
    analogs: AnalogsTable = AnalogsTable()
    """What analog channels do."""
    ubii: UbiiTable | None = None
    """A Ubi-Interact master node."""
