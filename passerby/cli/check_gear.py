"""What a gear file maps, and what a VRPN log holds. Nothing is connected to."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from npc.spelling import find_name, fold, no_such
from passerby.devices.lab.layout import Layout, read_layout
from passerby.devices.lab.link import cause_of
from passerby.devices.lab.vrpn.log import check_log, slices
from passerby.devices.lab.vrpn.messages import Decoder
from passerby.devices.lab.vrpn.readings import Readings
from worlds.errors import WorldError, located


def describe_gear(file: str) -> str:
    layout = read_layout(Path(file))
    lines = [f"{file}: lab gear"]
    for name, origin in layout.origins.items():
        kind, axes = "log" if isinstance(origin.place, Path) else "server", origin.space.table
        lines.append(
            f"  {name or 'source'}: the VRPN {kind} {origin.place}{', looped' * origin.loops}; "
            f"{axes.up} up, {axes.forward} forward, {axes.handedness}-handed, in {axes.units}"
        )
        if isinstance(origin.place, Path):
            with located(f"{file}: {origin.place.name}"):
                _check_against(layout, name, _read(origin.place)[0])
    lines += (f"  {part:<24} {wire}" for part, wire in wiring(layout))
    if ubii := layout.ubii:
        publish, take = (", ".join(it) or "nothing" for it in (ubii.publish, ubii.take))
        lines.append(f"  the Ubi-Interact master at {layout.master}")
        lines.append(f"  publishes {publish}; takes {take}")
    return "\n".join([*lines, f"  To see what arrives: passerby gear {file}"])


def wiring(layout: Layout) -> Iterator[tuple[str, str]]:
    """Each thing that is mapped, with where it comes from: sensors, buttons and then analogs."""
    for kind, tables in (
        ("sensor", layout.sensors),
        ("button", layout.buttons),
        ("channel", layout.analogs),
    ):
        for part, it in tables.items():
            source = f" on {it.source}" if len(layout.origins) > 1 else ""
            yield part, f"{it.device}{source}, {kind} {getattr(it, kind)}"


def describe_log(file: str) -> str:
    with located(file):
        readings, seconds, dropped, damage = _read(Path(file))
    now, lines = readings.newest, [f"{file}: a VRPN log of {seconds:,.2f} s"]
    buttons = Counter(device for device, _ in now.down)
    for device, name in readings.names.items():
        holds = []
        if counts := {k: n for (it, k), n in readings.counts.items() if it == device}:
            rate = f", at {(max(counts.values()) - 1) / seconds:,.0f} Hz" if seconds else ""
            holds.append(f"sensors: {_ranges(sorted(counts))}{rate}")
        if buttons[device]:
            holds.append(f"buttons: {_ranges(sorted(k for it, k in now.down if it == device))}")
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


def _read(path: Path) -> tuple[Readings, float, int, str | None]:
    """A logger that was killed leaves a log cut short, which is still worth playing."""
    check_log(path)
    readings, decoder, seconds, damage = Readings(), Decoder(), 0.0, None
    try:
        for seconds, records in slices(path):
            readings.take(decoder.decode(records), seconds)
    except WorldError as error:
        if not readings.names:
            raise
        damage = str(error)
    except OSError as error:
        raise WorldError(f"cannot be read: {cause_of(error)}.") from None
    return readings, seconds, decoder.dropped + readings.refused, damage


def _check_against(layout: Layout, source: str, readings: Readings) -> None:
    devices = list(readings.names.values())
    for device in layout.devices_of(source):
        if not find_name(device, devices):
            raise WorldError(f"it has {no_such(device, devices[:20] or ['none'], 'device')}")
    for part, it in layout.sensors.items():
        known = sorted(k for device, k in readings.counts if device == fold(it.device))
        if it.source == source and it.sensor not in known:
            raise WorldError(
                f"{part} is mapped to sensor {it.sensor} of {it.device}, "
                f"whose sensors are: {_ranges(known)}."
            )


def _ranges(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in runs) or "none"
