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
from npc.body.turns import times, undone
from passerby.avatar.bones import FROM_T_POSE
from passerby.cli.check_gear import wiring
from passerby.devices.lab.gear import Gear, open_gear
from passerby.devices.lab.layout import layout_of_log, read_layout
from passerby.devices.lab.link import Link
from passerby.devices.lab.space import Place, to_angles
from passerby.devices.lab.ubii.node import Node
from passerby.devices.lab.vrpn.source import Source

REFRESH, RATE_OVER = 0.1, 1.0
"""Seconds."""
MOST_ROWS = 64


def monitor(file: Path, seconds: float | None) -> None:
    """Where the output is no terminal, only the last state is printed."""
    layout = layout_of_log(file) if file.suffix.lower() == ".vrpn" else read_layout(file)
    with open_gear(layout) as gear, Live(console=Console(), auto_refresh=False) as live:
        gear.start()
        watch, end = Watch(gear), time.perf_counter() + (seconds or math.inf)
        with suppress(KeyboardInterrupt):
            while (left := end - time.perf_counter()) > 0:
                time.sleep(min(REFRESH, left))
                live.update(Text("\n".join([*watch.lines(), ""])), refresh=True)


class Watch:
    def __init__(self, gear: Gear) -> None:
        self._gear, self._presses = gear, Counter[str]()
        self._begun = time.perf_counter()
        self._tallies: dict[object, list[tuple[float, int]]] = {}

    def lines(self) -> Iterator[str]:
        """What is mapped comes first, since a suit's sensors overflow a terminal."""
        yield from (_state(it) for it in self._gear.links)
        yield from self._mapped()
        for name, source in self._gear.sources.items():
            yield f"\nAs {name or 'the source'} sends it (x y z, and a quaternion with w last):"
            yield from self._arriving(source)
        if self._gear.stages:
            yield from self._stages(self._gear.stages.node)

    def _mapped(self) -> Iterator[str]:
        layout, sample = self._gear.layout, self._gear.sample()
        self._presses.update(sample.pressed)
        states = [_placed(it, sample.places.get(it)) for it in layout.sensors]
        states += (
            f"{'down' if it in sample.held else 'up':<5} presses: {self._presses[it]}"
            for it in layout.buttons
        )
        states += (
            f"{sample.levels[it]:6.2f}" if it in sample.levels else "silent"
            for it in layout.analogs
        )
        rows = [(*it, state) for it, state in zip(wiring(layout), states, strict=True)]
        rows += (
            (part, "derived" if layout.sensors else "a peer", _placed(part, place))
            for part, place in sample.places.items()
            if part not in layout.sensors
        )
        if rows:
            yield "\nMapped (metres forward, left and up; degrees left, up and rolled right):"
            parts, wires = (max(len(row[k]) for row in rows) for k in (0, 1))
            yield from (f"  {a:<{parts}}  {b:<{wires}}  {c}" for a, b, c in rows)

    def _arriving(self, source: Source) -> Iterator[str]:
        now, readings = source.readings.newest, source.readings
        names = readings.names.copy()
        for key, (_, numbers) in sorted(now.poses.items())[:MOST_ROWS]:
            rate = self._rate((source, key), readings.counts[key])
            values = " ".join(f"{it:z6.2f}" for it in numbers)
            yield f"  {f'{names[key[0]]}, sensor {key[1]}':<19} {rate:4.0f} Hz {values}"
        if len(now.poses) > MOST_ROWS:
            yield f"  and {len(now.poses) - MOST_ROWS:,} more sensors"
        for device in dict.fromkeys(it for it, _ in now.down):
            down = [str(k) for (it, k), held in sorted(now.down.items()) if it == device and held]
            yield f"  {names[device]}, buttons down: {', '.join(down) or 'none'}"
        for device, levels in now.channels.items():
            yield f"  {names[device]}, channels: {' '.join(f'{it:z.2f}' for it in levels)}"
        for device, text in readings.said.copy().items():
            yield f'  {names.get(device, device)} said "{text[:60]}"'
        if silent := [it for it in source.devices if it not in names.values()]:
            yield f"  silent so far: {', '.join(silent[:MOST_ROWS])}"

    def _stages(self, node: Node) -> Iterator[str]:
        yield "\nUbi-Interact:"
        for stage, inbox in node.inboxes.items():
            last, rate = inbox.at(time.perf_counter()), self._rate(inbox, inbox.count)
            heard = f"{len(last.things)} parts on {last.topic}, {rate:.0f} Hz" if last else "silent"
            yield f"  {stage}: {heard}"
        for stage, topic in node.outlets.copy().items():
            yield f"  {stage}: published on {topic}, once a world is open"

    def _rate(self, key: object, count: int) -> float:
        now, tallies = time.perf_counter(), self._tallies.setdefault(key, [(self._begun, 0)])
        while len(tallies) > 1 and tallies[1][0] < now - RATE_OVER:
            del tallies[0]
        then, before = tallies[0]
        tallies.append((now, count))
        return (count - before) / max(now - then, 1e-3)


def _state(link: Link) -> str:
    state = link.fault or ("running." if link.connected else "connecting.")
    dropped = f" Messages dropped: {link.dropped:,}." if link.dropped else ""
    return f"{link.title}: {state}{dropped}"


def _placed(part: str, place: Place | None) -> str:
    if place is None:
        return "lost"
    turn = times(place.turn, undone(FROM_T_POSE[INDEX[part]])) if part in INDEX else place.turn
    angles = (f"{it:z4.0f}" for it in to_angles(turn))
    return " ".join([*(f"{it:z6.2f}" for it in place.at), "", *angles])
