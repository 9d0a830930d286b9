"""Draws world events. What is seen depends only on the snapshot, so a replay may skip about."""

import math
import zlib
from dataclasses import replace
from functools import lru_cache

import numpy as np

from npc.world_event import BALL_RADIUS, GRAVITY, RING_RADIUS, WorldEvent
from passerby.render.gl.batches import Batch, quad
from passerby.render.gl.programs import Pass, Programs
from passerby.render.scenery.props import event_props
from passerby.render.scenery.props.materials import linear
from passerby.render.scenery.scenery import INSTANCE
from passerby.ui.camera import View
from passerby_base.arrays import Floats, Records
from passerby_base.vectors import unit
from worlds import Snapshot

PUFF = np.dtype([("place", "f4", 3), ("radius", "f4"), ("ink", "f4", 4), ("glow", "f4")])
PIECES = 16
"""The number of fruit in a crate, and of puffs in a cloud."""
SMOKE_SECONDS, DUST_SECONDS, FLASH_SECONDS = 2.5, 1.2, 0.16
SHRINK_SECONDS = 0.35
"""The time over which a thing shrinks away at its end."""
FRUITS = np.array([linear(colour) for colour in (0xF08A22, 0xF29A2E, 0xE87A1C, 0xD8402F)])


class WorldEventRenderer:
    """Draws bangs, falling crates, performers' amplifiers and a task's markers."""

    def __init__(self, programs: Programs, origin: Floats) -> None:
        gl = programs.gl
        self._origin = origin
        self._programs = {
            Pass.SOLID: programs.load("scenery", "scenery"),
            Pass.SHADOW: programs.load("scenery", "shadow", "SHADOW"),
        }
        self._puff_program = programs.load("puff", "puff")
        self._puff = Batch(gl, quad(), PUFF)
        self._crate = Batch(gl, event_props.crate(), INSTANCE)
        self._fruit = Batch(gl, event_props.fruit(), INSTANCE)
        self._amplifier = Batch(gl, event_props.amplifier(), INSTANCE)
        self._warmed_up = False

    def update(self, snapshot: Snapshot, view: View) -> None:
        self._solids: list[tuple[Batch, Records]] = []
        time = snapshot.time
        clouds = []
        if not self._warmed_up:  # of no size: a driver compiles a shader as it is first used
            self._solids = [(self._crate, np.zeros(1, INSTANCE))]
            clouds = [np.zeros(1, PUFF)]
            self._warmed_up = True
        for event in snapshot.world_events:
            if not event.began <= time < event.ends:
                continue
            x, y, z = np.subtract(event.position, self._origin).tolist()
            event = replace(event, position=(x, y, z))
            if event.kind == "bang":
                clouds += [_smoke(event, time), _flash(event, time)]
            elif event.kind == "fall":
                crate, fruit = _crate_and_fruit(event, time)
                self._solids += [(self._crate, crate), (self._fruit, fruit)]
                clouds.append(_dust(event, time))
            elif event.kind == "performer":
                self._solids.append((self._amplifier, _amplifier_beside(event, time)))
            elif event.kind in ("ball", "ring"):
                self._solids.append((self._fruit, _marker_balls(event)))
        self._puffs: Records = b""
        if clouds:
            puffs = np.concatenate(clouds)
            eye = view.pose.position - self._origin
            far = np.linalg.norm(puffs["place"] - eye, axis=1)
            self._puffs = puffs[np.lexsort((-far, puffs["glow"]))]

    def draw(self, render_pass: Pass) -> None:
        if render_pass is Pass.BLENDED:
            self._puff.draw(self._puff_program, self._puffs)
        else:
            for batch, instances in self._solids:
                batch.draw(self._programs[render_pass], instances)


def _crate_and_fruit(fall: WorldEvent, time: float) -> tuple[Records, Records]:
    """A crate that turns as it falls and hops once, and its fruit, half of which bounces out."""
    randoms = _random_numbers(fall.name)
    since = max(time - fall.sounds_at, 0.0)
    size = _size(fall, time)
    crate = np.zeros(1, INSTANCE)
    crate["place"] = np.add(fall.point(time), (0, 0, float(_hop(since, 0.25))))
    crate["heading"] = 6 * randoms[0, 0] + 1.5 * (min(time, fall.sounds_at + 0.25) - fall.began)
    crate["scale"] = size
    spilt = np.arange(PIECES) % 2
    turn = 2.4 * np.arange(PIECES) + crate["heading"]
    out = 0.052 * np.sqrt(np.arange(PIECES) + 0.5)
    rolled = spilt * (0.45 + 0.9 * randoms[:, 1]) * (1 - math.exp(-2.5 * since))
    flight = 0.45 + 0.3 * randoms[:, 2]
    packed = 0.29 + 0.02 * spilt - 0.31 * spilt * np.minimum(since / flight, 1.0)
    height = packed + spilt * (_hop(since, flight) + _hop(since - flight, flight / 2.5))
    offsets = np.column_stack([np.cos(turn), np.sin(turn), height])
    offsets[:, :2] *= (out * size + rolled)[:, None]
    offsets[:, 2] *= size
    fruit = np.zeros(PIECES, INSTANCE)
    fruit["place"], fruit["scale"] = fall.point(time) + offsets, size
    fruit["dye"] = FRUITS[(randoms[:, 0] * len(FRUITS)).astype(int)]
    return crate, fruit


def _amplifier_beside(performer: WorldEvent, time: float) -> Records:
    turn = math.tau * _random_numbers(performer.name)[0, 0]
    amplifier = np.zeros(1, INSTANCE)
    amplifier["place"] = np.add(performer.position, (0.6 * math.cos(turn), 0.6 * math.sin(turn), 0))
    amplifier["heading"], amplifier["scale"] = turn, _size(performer, time)
    return amplifier


def _marker_balls(marker: WorldEvent) -> Records:
    """One large ball, or a ring of small ones that lie on the floor."""
    if marker.kind == "ball":
        count, radius, out = 1, BALL_RADIUS, 0.0
    else:
        count, radius, out = 40, 0.022, RING_RADIUS
    turn = math.tau * np.arange(count) / count
    balls = np.zeros(count, INSTANCE)
    offsets = np.column_stack([out * np.cos(turn), out * np.sin(turn), np.full(count, -radius)])
    balls["place"], balls["dye"] = marker.point(marker.began) + offsets, linear(0xFFC21A)
    balls["scale"] = radius / event_props.FRUIT_RADIUS
    return balls


def _smoke(bang: WorldEvent, time: float) -> Records:
    randoms = _random_numbers(bang.name)
    age = time - bang.began
    spread = 1 - math.exp(-9 * age)
    puffs = np.zeros(PIECES, PUFF)
    left = max(1 - age / min(SMOKE_SECONDS, bang.ends - bang.began), 0.0)
    reach = 0.25 + 0.5 * randoms[::-1, :1]
    offsets = unit(randoms - (0.5, 0.5, 0.3)) * reach * (spread + 0.2 * age)
    offsets[:, 2] += 0.2 + age * (0.25 + 0.35 * randoms[:, 0])
    puffs["place"] = bang.point(time) + offsets
    puffs["radius"] = (0.24 + 0.22 * randoms[:, 1]) * (0.2 + 0.8 * spread + 0.3 * age)
    puffs["ink"][:, :3], puffs["ink"][:, 3] = 0.2 + 0.55 * randoms[:, 2:], 0.9 * left**1.5
    return puffs if left > 0 else puffs[:0]


def _flash(bang: WorldEvent, time: float) -> Records:
    left = 1 - (time - bang.began) / FLASH_SECONDS
    place = np.add(bang.point(time), (0, 0, 0.3))
    return np.array([(place, 1.1 - 0.4 * left, (1, 0.72, 0.3, left), 1)] if left > 0 else [], PUFF)


def _dust(fall: WorldEvent, time: float) -> Records:
    randoms = _random_numbers(fall.name)
    age = time - fall.sounds_at
    if not 0 < age < DUST_SECONDS:
        return np.zeros(0, PUFF)
    spread = 1 - math.exp(-5 * age)
    puffs = np.zeros(PIECES, PUFF)
    turn, out = math.tau * np.arange(PIECES) / PIECES, 0.3 + spread * (0.25 + 0.4 * randoms[:, 0])
    puffs["radius"] = radius = (0.16 + 0.14 * randoms[:, 1]) * (0.4 + spread)
    offsets = np.column_stack([out * np.cos(turn), out * np.sin(turn), 0.7 * radius])
    puffs["place"] = fall.position + offsets
    puffs["ink"] = 0.62, 0.54, 0.42, 0.5 * (1 - age / DUST_SECONDS) ** 2
    return puffs


def _hop(since: Floats | float, lasts: Floats | float) -> Floats:
    """The height of something thrown up, which lands again after `lasts` seconds."""
    return np.maximum(GRAVITY / 2 * since * (lasts - since), 0.0)


def _size(event: WorldEvent, time: float) -> float:
    return min((event.ends - time) / SHRINK_SECONDS, 1.0)


@lru_cache(64)
def _random_numbers(name: str) -> Floats:
    """(PIECES, 3), the same whenever an event of this name is drawn."""
    return np.random.default_rng(zlib.crc32(name.encode(errors="replace"))).random((PIECES, 3))
