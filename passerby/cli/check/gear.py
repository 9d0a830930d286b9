"""What a gear file maps, and what a VRPN log holds. Nothing is connected to."""

from collections.abc import Iterator
from pathlib import Path

from passerby.devices.lab.gear_config import GearConfig, read_gear_config
from passerby.devices.lab.link import cause_of
from passerby.devices.lab.vrpn.log import check_log, slices
from passerby.devices.lab.vrpn.messages import Decoder
from passerby.devices.lab.vrpn.readings import Readings
from passerby_base.spelling import find_name, fold, no_such
from worlds.errors import WorldError, located


def describe_gear(file: str) -> str:
    config = read_gear_config(Path(file))
    lines = [f"{file}: lab gear"]
    for name, origin in config.origins.items():
        kind = "log" if isinstance(origin.location, Path) else "server"
        axes = origin.space.table
        looped = ", looped" if origin.loops else ""
        lines.append(
            f"  {name or 'source'}: the VRPN {kind} {origin.location}{looped}; "
            f"{axes.up} up, {axes.forward} forward, {axes.handedness}-handed, in {axes.units}"
        )
        if isinstance(origin.location, Path):
            with located(f"{file}: {origin.location.name}"):
                _check_mapping(config, name, _read_log(origin.location)[0])
    lines += (f"  {part:<24} {source}" for part, source in mappings(config))
    if ubii := config.ubii:
        publish, take = (", ".join(stages) or "nothing" for stages in (ubii.publish, ubii.take))
        lines.append(f"  the Ubi-Interact master at {config.master}")
        lines.append(f"  publishes {publish}; takes {take}")
    return "\n".join([*lines, f"  To see what arrives: passerby gear {file}"])


def mappings(config: GearConfig) -> Iterator[tuple[str, str]]:
    """Each thing that is mapped, with where it comes from: sensors, buttons and then analogs."""
    kinds = ("sensor", config.sensors), ("button", config.buttons), ("channel", config.analogs)
    for kind, tables in kinds:
        for part, table in tables.items():
            source = f" on {table.source}" if len(config.origins) > 1 else ""
            yield part, f"{table.device}{source}, {kind} {getattr(table, kind)}"


def describe_log(file: str) -> str:
    with located(file):
        readings, seconds, dropped, damage = _read_log(Path(file))
    now = readings.newest
    lines = [f"{file}: a VRPN log of {seconds:,.2f} s"]
    for device, name in readings.names.items():
        holds = []
        if counts := {k: n for (owner, k), n in readings.counts.items() if owner == device}:
            rate = f", at {(max(counts.values()) - 1) / seconds:,.0f} Hz" if seconds else ""
            holds.append(f"sensors: {_ranges(sorted(counts))}{rate}")
        if buttons := sorted(k for owner, k in now.down if owner == device):
            holds.append(f"buttons: {_ranges(buttons)}")
        if device in now.channels:
            holds.append(f"channels: {_ranges(list(range(len(now.channels[device]))))}")
        if device in readings.said:
            holds.append(f'last said "{readings.said[device][:60]}"')
        lines.append(f"  {name:<16} {'; '.join(holds)}")
    if not readings.names:
        lines.append("  No tracker, button or analog speaks in it.")
    if dropped:
        lines.append(f"  Malformed messages, which will be dropped: {dropped:,}")
    if damage:
        lines.append(f"  It plays only so far, because {damage}")
    return "\n".join(lines)


def _read_log(path: Path) -> tuple[Readings, float, int, str | None]:
    """The log's readings, its seconds, how many messages were dropped, and any damage.

    A logger that was killed leaves a log cut short, which is still worth playing.
    """
    check_log(path)
    readings = Readings()
    decoder = Decoder()
    seconds = 0.0
    damage = None
    try:
        for seconds, records in slices(path):
            readings.add(decoder.decode(records), seconds)
    except WorldError as error:
        if not readings.names:
            raise
        damage = str(error)
    except OSError as error:
        raise WorldError(f"cannot be read: {cause_of(error)}.") from None
    return readings, seconds, decoder.dropped + readings.refused, damage


def _check_mapping(config: GearConfig, source: str, readings: Readings) -> None:
    devices = list(readings.names.values())
    for device in config.devices_of(source):
        if not find_name(device, devices):
            raise WorldError(f"it has {no_such(device, devices[:20] or ['none'], 'device')}")
    for part, table in config.sensors.items():
        known = sorted(k for device, k in readings.counts if device == fold(table.device))
        if table.source == source and table.sensor not in known:
            raise WorldError(
                f"{part} is mapped to sensor {table.sensor} of {table.device}, "
                f"whose sensors are: {_ranges(known)}."
            )


def _ranges(numbers: list[int]) -> str:
    """Sorted numbers as text, such as "0 to 3, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in runs) or "none"
