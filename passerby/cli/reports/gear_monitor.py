"""What gear is sending, as text that a terminal keeps up to date."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from npc.body.skeleton import INDEX
from passerby.avatar.bones import FROM_T_POSE
from passerby.cli.check.gear import mappings
from passerby.devices.lab.gear import Gear, open_gear
from passerby.devices.lab.gear_config import config_of_log, read_gear_config
from passerby.devices.lab.link import Link
from passerby.devices.lab.space import Transform, to_angles
from passerby.devices.lab.ubii.node import Node
from passerby.devices.lab.vrpn.source import Source
from passerby_base.rotations import conjugate, multiply

REFRESH = 0.1
"""Seconds between updates."""
RATE_WINDOW = 1.0
"""Seconds over which a rate is averaged."""
MOST_ROWS = 64


def monitor(file: Path, seconds: float | None) -> None:
    """Shows the gear's state as it changes. Where the output is no terminal, only the last."""
    config = config_of_log(file) if file.suffix.lower() == ".vrpn" else read_gear_config(file)
    with open_gear(config) as gear, Live(console=Console(), auto_refresh=False) as live:
        gear.start()
        view = GearView(gear)
        end = time.perf_counter() + (seconds or math.inf)
        with suppress(KeyboardInterrupt):
            while (left := end - time.perf_counter()) > 0:
                time.sleep(min(REFRESH, left))
                live.update(Text("\n".join([*view.lines(), ""])), refresh=True)


class GearView:
    """The gear's state as lines of text, with the rates and presses counted so far."""

    def __init__(self, gear: Gear) -> None:
        self._gear = gear
        self._presses = Counter[str]()
        self._begun = time.perf_counter()
        self._counts: dict[object, list[tuple[float, int]]] = {}

    def lines(self) -> Iterator[str]:
        """The lines for now. What is mapped comes first: a suit's sensors overflow a terminal."""
        yield from (_link_text(link) for link in self._gear.links)
        yield from self._mapped_lines()
        for name, source in self._gear.sources.items():
            yield f"\nAs {name or 'the source'} sends it (x y z, and a quaternion with w last):"
            yield from self._raw_lines(source)
        if self._gear.stages:
            yield from self._ubii_lines(self._gear.stages.node)

    def _mapped_lines(self) -> Iterator[str]:
        config = self._gear.config
        sample = self._gear.sample()
        self._presses.update(sample.pressed)
        states = [_pose_text(part, sample.transforms.get(part)) for part in config.sensors]
        states += (
            f"{'down' if part in sample.held else 'up':<5} presses: {self._presses[part]}"
            for part in config.buttons
        )
        states += (
            f"{sample.levels[part]:6.2f}" if part in sample.levels else "silent"
            for part in config.analogs
        )
        rows = [(*mapping, state) for mapping, state in zip(mappings(config), states, strict=True)]
        rows += (
            (part, "derived" if config.sensors else "a peer", _pose_text(part, place))
            for part, place in sample.transforms.items()
            if part not in config.sensors
        )
        if rows:
            yield "\nMapped (metres forward, left and up; degrees left, up and rolled right):"
            part_width, source_width = (max(len(row[k]) for row in rows) for k in (0, 1))
            for part, source, state in rows:
                yield f"  {part:<{part_width}}  {source:<{source_width}}  {state}"

    def _raw_lines(self, source: Source) -> Iterator[str]:
        now = source.readings.newest
        readings = source.readings
        names = readings.names.copy()
        for key, (_, numbers) in sorted(now.poses.items())[:MOST_ROWS]:
            rate = self._rate((source, key), readings.counts[key])
            values = " ".join(f"{number:z6.2f}" for number in numbers)
            yield f"  {f'{names[key[0]]}, sensor {key[1]}':<19} {rate:4.0f} Hz {values}"
        if len(now.poses) > MOST_ROWS:
            yield f"  and {len(now.poses) - MOST_ROWS:,} more sensors"
        for device in dict.fromkeys(owner for owner, _ in now.down):
            down = sorted(k for (owner, k), held in now.down.items() if owner == device and held)
            yield f"  {names[device]}, buttons down: {', '.join(map(str, down)) or 'none'}"
        for device, levels in now.channels.items():
            yield f"  {names[device]}, channels: {' '.join(f'{level:z.2f}' for level in levels)}"
        for device, text in readings.said.copy().items():
            yield f'  {names.get(device, device)} said "{text[:60]}"'
        if silent := [device for device in source.devices if device not in names.values()]:
            yield f"  silent so far: {', '.join(silent[:MOST_ROWS])}"

    def _ubii_lines(self, node: Node) -> Iterator[str]:
        yield "\nUbi-Interact:"
        for stage, inbox in node.inboxes.items():
            last = inbox.at(time.perf_counter())
            rate = self._rate(inbox, inbox.count)
            heard = last and f"{len(last.objects)} parts on {last.topic}, {rate:.0f} Hz"
            yield f"  {stage}: {heard or 'silent'}"
        for stage, topic in node.published_topics.copy().items():
            yield f"  {stage}: published on {topic}, once a world is open"

    def _rate(self, key: object, count: int) -> float:
        """How many a second `count` has lately grown by."""
        now = time.perf_counter()
        counts = self._counts.setdefault(key, [(self._begun, 0)])
        while len(counts) > 1 and counts[1][0] < now - RATE_WINDOW:
            del counts[0]
        then, before = counts[0]
        counts.append((now, count))
        return (count - before) / max(now - then, 1e-3)


def _link_text(link: Link) -> str:
    state = link.fault or ("running." if link.connected else "connecting.")
    dropped = f" Messages dropped: {link.dropped:,}." if link.dropped else ""
    return f"{link.title}: {state}{dropped}"


def _pose_text(part: str, place: Transform | None) -> str:
    if place is None:
        return "lost"
    rotation = place.rotation
    if part in INDEX:
        rotation = multiply(rotation, conjugate(FROM_T_POSE[INDEX[part]]))
    angles = (f"{angle:z4.0f}" for angle in to_angles(rotation))
    return " ".join([*(f"{metres:z6.2f}" for metres in place.position), "", *angles])
