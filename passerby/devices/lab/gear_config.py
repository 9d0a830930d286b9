"""A gear file, read and checked: what is plugged in where."""

import re
from dataclasses import dataclass
from ipaddress import IPv6Address
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from npc.body.skeleton import INDEX
from passerby.devices.lab import gear_file
from passerby.devices.lab.gear_file import AnalogTable, ButtonTable, SensorTable, UbiiTable
from passerby.devices.lab.space import Space
from passerby.devices.lab.vrpn.log import check_log
from passerby_base.spelling import find_name, fold, no_such
from worlds.errors import WorldError, located
from worlds.files.reading import read_text, resolve_path
from worlds.files.toml_tables import as_table, parse_toml

VRPN_PORT, UBII_PORT = 3883, 8102


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Origin(NamedTuple):
    """Where a source's readings come from, a server or a log, and how its axes lie."""

    location: Address | Path
    loops: bool
    space: Space


@dataclass(frozen=True)
class GearConfig:
    """A checked gear file. Every table in it names its source, as `origins` does."""

    origins: dict[str, Origin]
    sensors: dict[str, SensorTable]
    """By "head", "left_hand", "right_hand", or the name of a bone."""
    buttons: dict[str, ButtonTable]
    analogs: dict[str, AnalogTable]
    stale: float
    ubii: UbiiTable | None = None
    master: Address | None = None

    def devices_of(self, source: str) -> list[str]:
        wired = (*self.sensors.values(), *self.buttons.values(), *self.analogs.values())
        return list(dict.fromkeys(table.device for table in wired if table.source == source))


def read_gear_config(path: Path) -> GearConfig:
    """Read and check a gear file, without connecting to anything. Raises WorldError."""
    with located(str(path)):
        written = as_table(parse_toml(read_text(path)), gear_file.GearFile)
        if not (written.source or written.ubii):
            raise WorldError('it names no gear. Add [[source]] with server = "HOST", or [ubii].')
        with located("space"):
            space = Space(written.space)
        origins: dict[str, Origin] = {}
        for number, table in enumerate(written.source, 1):
            with located(f"source {number}"):
                name = table.name.strip()
                if len(written.source) > 1 and (not name or find_name(name, origins)):
                    raise WorldError("there are several sources, so give each a name of its own.")
                origins[name] = _origin(table, path.parent, space)
        sources = list(origins)
        trackers = _add_sources("trackers", asdict(written.trackers), sources)
        return GearConfig(
            origins,
            trackers | _add_sources("bones", _by_bone(written.bones), sources),
            _add_sources("buttons", asdict(written.buttons), sources),
            _add_sources("analogs", asdict(written.analogs), sources),
            written.stale,
            written.ubii,
            _master(written.ubii) if written.ubii else None,
        )


def config_of_log(path: Path) -> GearConfig:
    """A config that plays one log, with nothing mapped. Raises WorldError."""
    with located(str(path)):
        check_log(path)
    usual = gear_file.GearFile()
    return GearConfig({"": Origin(path, False, Space(usual.space))}, {}, {}, {}, usual.stale)


def parse_address(text: str, usual_port: int) -> Address:
    if "@" in text:
        device, _, rest = text.strip()[:200].partition("@")
        raise WorldError(f'write only "{rest}" here, and device = "{device}" with each sensor.')
    host = r"([\w-]{1,63}(?:\.[\w-]{1,63})*\.?)|\[([0-9a-f:.]+)\]"
    pattern = rf"(?:(?:tcp|http)://)?(?:{host})(?:\s*:\s*(\d{{1,5}}))?(?:/|/services(?:/json)?)?"
    found = re.fullmatch(pattern, text.strip().lower(), re.ASCII)
    port = int(found[3] or usual_port) if found else 0
    if not (found and 0 < port < 2**16 and (found[1] or _is_ipv6(found[2]))):
        raise WorldError(
            f'"{text[:100]}" is no address. Write a host and a port from 1 to 65535, '
            f'as in "localhost:{usual_port}".'
        )
    return Address(found[1] or found[2], port)


def _is_ipv6(text: str) -> bool:
    try:
        IPv6Address(text)
    except ValueError:
        return False
    return True


def _origin(table: gear_file.SourceTable, folder: Path, space: Space) -> Origin:
    if table.space:
        with located("space"):
            space = Space(table.space)
    if table.server is not None and table.log is None:
        if table.loop:
            raise WorldError("only a log can loop. Remove loop.")
        with located("server"):
            return Origin(parse_address(table.server, VRPN_PORT), False, space)
    if table.log is None or table.server is not None:
        raise WorldError('give either server = "HOST:PORT" or log = "FILE.vrpn".')
    with located(table.log):
        check_log(log := resolve_path(folder, table.log))
    return Origin(log, table.loop, space)


def _by_bone(tables: dict[str, SensorTable]) -> dict[str, SensorTable]:
    known = {fold(bone): bone for bone in INDEX}
    by_bone = {}
    for key, table in tables.items():
        if (bone := known.get(fold(key).replace(" ", ""))) is None:
            raise WorldError(f"bones: {no_such(key, INDEX, 'bone')}")
        if bone in by_bone:
            raise WorldError(f'bones: "{bone}" is given twice. Remove one.')
        by_bone[bone] = table
    return by_bone


def _add_sources(heading: str, tables: dict[str, Any], sources: list[str]) -> dict[str, Any]:
    wired = {}
    for key, table in tables.items():
        if table:
            with located(f"{heading}, {key}"):
                wired[key] = _with_source(table, sources)
    return wired


def _with_source(table: gear_file.DeviceTable, sources: list[str]) -> gear_file.DeviceTable:
    device = table.device.strip()
    if not device or "@" in device:
        raise WorldError('give the device\'s name alone, as in device = "Tracker0".')
    if isinstance(table, AnalogTable) and abs(table.full - table.rest) < 1e-9:
        raise WorldError("rest and full are the same. Give what the channel reads at each.")
    if not sources:
        raise WorldError("there is no [[source]] for it to come from. Add one.")
    if table.source is None and len(sources) > 1:
        raise WorldError(f'there are several sources. Say which, as in source = "{sources[0]}".')
    source = sources[0] if table.source is None else find_name(table.source, sources)
    if source is None:
        unnamed = "the one source has no name. Remove source here."
        raise WorldError(no_such(table.source or "", sources, "source") if sources[0] else unnamed)
    return replace(table, device=device, source=source)


def _master(table: UbiiTable) -> Address:
    with located("ubii"):
        if not (table.publish or table.take):
            raise WorldError('name a stage to publish or to take, as in publish = ["targets"].')
        if both := [stage for stage in table.publish if stage in table.take]:
            raise WorldError(f'"{both[0]}" is both published and taken. Choose one.')
        if "velocities" in table.take and "pose" not in table.publish:
            raise WorldError('a peer needs the pose to work out velocities. Add "pose" to publish.')
        for stage, topic in asdict(table.topics).items():
            if topic is not None and not re.fullmatch(r"/\S{1,255}", topic.strip()):
                raise WorldError(f'topics, {stage}: write a topic, as in "/avatar/ik_targets".')
        with located("master"):
            return parse_address(table.master, UBII_PORT)
