"""World events draw looks, startles and gatherings, and a gaze spreads to those who see it.

The share who follow others' gaze rises with their number and levels off, with no tipping point:
Gallup and others (2012), "Visual attention and the acquisition of information in human crowds".
The curves are fitted to Milgram, Bickman and Berkowitz (1969), "Note on the drawing power of crowds
of different size".
"""

import math
from collections.abc import Collection
from itertools import cycle

import numpy as np

from npc.arrays import Bools, Floats
from npc.happening import Draw, Happening
from npc.noticing.glances import GATHER, LOOK, STOP, Glances
from npc.noticing.ring import Ring
from npc.noticing.senses import Near, can_see, eyes_of, losses, near
from npc.stage import Stage
from npc.triggers import Trigger

MOST_AT_ONCE = 32
LOOKERS_SEEN = 7.0
"""Metres within which someone is seen to be looking."""
WALKER_COUNTS = 0.05
"""Someone who looks as they walk by, against someone who stands and looks."""
MOST_COUNTED = 48
"""Of any more lookers, a sample is counted."""
STARTLES_WITHIN = 0.25
"""Of the reach of a sudden sound."""
CHILD_S_EYES = 1.35
ACT = ("bow", "wave", "clap", "point", "thumbs_up", "shrug", "beckon")


def share_who_look(lookers: Floats) -> Floats:
    return 0.92 * lookers / (lookers + 1.3)


def share_who_stop(lookers: Floats) -> Floats:
    return 0.9 * lookers / (lookers + 22.0)


class Spectacle:
    def __init__(self, stage: Stage, glances: Glances, it: Happening, draw: Draw) -> None:
        self.happening, self._draw, self._stage, self._glances = it, draw, stage, glances
        self._lots = stage.rng.random(len(stage.names))
        """Whose is lowest looks first, and stops first."""
        self._looked, self._stopped = np.zeros((2, len(stage.names)), bool)
        self._ring, self._act = Ring(), cycle(ACT)
        self._performer: int | None = None
        self._sounded = False

    def forget(self, row: int) -> None:
        self._looked[row] = self._stopped[row] = False
        self._performer = None if row == self._performer else self._performer

    def begin(self, busy: Collection[int]) -> None:
        """Those nearest become its lookers, or its performer if it names none."""
        it, stage, draw = self.happening, self._stage, self._draw
        cast = np.array([] if draw.by is None else [draw.by], np.int64)
        if it.kind == "lookers" or (it.kind == "performer" and draw.by is None):
            found = near(stage, draw.at, 1e8)
            adult = stage.bodies.eye_heights[found.rows] > CHILD_S_EYES
            free = found.where(adult & ~np.isin(found.rows, list(busy)) & ~stage.named[found.rows])
            nearest = np.append(cast, free.rows[free.distances.argsort(kind="stable")])
            cast = nearest[: draw.lookers if it.kind == "lookers" else 1]
        self._looked[cast] = self._stopped[cast] = True
        if it.kind == "performer" and len(cast):
            self._performer = int(cast[0])
        elif it.kind == "lookers":
            point, at = np.array(it.point(stage.time)), np.array(draw.at)
            cast = self._glances.catch(cast, self, point, GATHER, it.ends - it.began, at_once=True)
            for k, row in enumerate(cast.tolist()):  # a sunflower packs any number evenly
                offset = 0.6 * math.sqrt(k) * np.array([math.cos(2.4 * k), math.sin(2.4 * k)])
                self._glances.send(row, stage.surroundings.stride(at, at + offset))

    def step(self, busy: Collection[int], spreads: bool) -> None:
        it, stage = self.happening, self._stage
        point = np.array(it.point(stage.time))
        self._glances.move({self: point})
        sudden = not self._sounded and stage.time >= it.sounds_at
        self._sounded |= sudden
        if sudden and it.kind == "signal":
            rows = near(stage, point, self._draw.reach).rows
            stage.cue_all(
                rows[~self._looked[rows]], Trigger("event", it.name), it.point(stage.time)
            )
        elif (sudden and it.kind in ("bang", "fall")) or (spreads and it.kind == "performer"):
            self._hear(point, sudden=it.kind != "performer")
        if spreads and it.kind != "signal":
            self._spread(point)
        if spreads and self._performer is not None and self._performer not in busy:
            self._perform(self._performer, point)

    def _perform(self, row: int, point: Floats) -> None:
        way, animator = self._draw.facing, self._stage.animator
        audience = point + (9 * math.cos(way), 9 * math.sin(way), 0.0)
        if len(self._glances.catch(np.array([row]), None, audience, GATHER, 0.5, at_once=True)):
            if math.hypot(*self._stage.toward(row, point)) > 0.35:
                self._glances.send(row, point[:2])
            if animator.clip(row) == "idle":
                animator.play(row, next(self._act))

    def _hear(self, point: Floats, *, sudden: bool) -> None:
        stage, reach = self._stage, self._draw.reach
        found = near(stage, point, reach)
        found = found.where(~self._stopped[found.rows] if sudden else ~self._looked[found.rows])
        source = np.append(point[:2], max(point[2], self.happening.position[2] + 1.0))
        # How far off it sounds, as a share of its reach.
        seems = 10 ** (losses(stage, found, source) / 20) / reach
        lots, keen = self._lots[found.rows], 2 * stage.traits["curiosity"][found.rows]
        startled = (seems < STARTLES_WITHIN) & sudden
        looks = startled | ((seems <= 1.0) & (lots < keen * (1.0 - 0.35 * seems)))
        gathers = looks & (lots < keen * self._draw.gathers)
        stops = startled | gathers | (looks & sudden & (lots < keen * 0.7 * (1.0 - seems)))
        self._glances.startle(found.rows[startled])
        self._take(found, point, looks, stops, gathers)

    def _spread(self, point: Floats) -> None:
        stage, positions = self._stage, self._stage.bodies.positions
        lookers, standing = self._glances.watching(self)
        if not len(lookers):
            return
        still = standing & (np.hypot(*stage.bodies.velocities[lookers].T) < 0.3)
        every = math.ceil(len(lookers) / MOST_COUNTED)
        lookers, weights = lookers[::every], every * np.where(still, 1.0, WALKER_COUNTS)[::every]
        found = near(stage, self._draw.at, self._draw.reach + LOOKERS_SEEN)
        found = found.where(~self._stopped[found.rows])
        offsets = positions[lookers, :2] - positions[found.rows, None, :2]
        apart, headings = np.linalg.norm(offsets, axis=2), stage.bodies.headings[found.rows, None]
        ahead = offsets[..., 0] * np.cos(headings) + offsets[..., 1] * np.sin(headings)
        seen = (apart < LOOKERS_SEEN) & (ahead > 0.0)
        lots = self._lots[found.rows] / np.maximum(2 * stage.traits["curiosity"][found.rows], 1e-9)
        stops = lots < share_who_stop(seen @ weights)
        looks = stops | (~self._looked[found.rows] & (lots < share_who_look(seen @ weights)))
        model = lookers[np.where(seen, apart, np.inf)[looks].argmin(axis=1)]
        pairs = eyes_of(stage, found.rows[looks]), eyes_of(stage, model)
        looks[looks] = stage.surroundings.clear_between(*pairs)
        gathers = looks & stops & (self._draw.gathers > 0)
        self._take(found, point, looks, looks & stops, gathers)

    def _take(self, found: Near, point: Floats, looks: Bools, stops: Bools, gathers: Bools) -> None:
        if not looks.any():
            return
        it, stage, rng = self.happening, self._stage, self._stage.rng
        gathers[gathers] = can_see(stage, found.rows[gathers], point + (0, 0, 1.0))
        for manner, chosen, seconds in (
            (LOOK, looks & ~stops, (1.2, 3.0)),
            (STOP, stops & ~gathers, (2.0, 6.0)),
            (GATHER, gathers, (15.0, 45.0)),
        ):
            rows = found.rows[chosen]
            rows = self._glances.catch(rows, self, point, manner, rng.uniform(*seconds, len(rows)))
            for row in rows.tolist() if manner == GATHER else ():
                here, still_there = stage.bodies.positions[row, :2], self._glances.drawn_to(self)
                self._glances.send(
                    row, point[:2] + self._ring.seat(row, here - point[:2], still_there)
                )
        news = found.rows[looks & ~self._looked[found.rows]]
        stage.cue_all(news, Trigger("event", it.name), it.point(stage.time))
        for row, stopped in zip(found.rows[looks].tolist(), stops[looks].tolist(), strict=True):
            stage.report("looked", None, row, event=it.name, stopped=stopped)
        self._looked[found.rows[looks]] = self._stopped[found.rows[stops]] = True


class Spectacles:
    def __init__(self, stage: Stage, glances: Glances) -> None:
        self._stage, self._glances = stage, glances
        self.under_way: list[Spectacle] = []

    def begin(self, happening: Happening, draw: Draw, busy: Collection[int]) -> None:
        self.under_way.append(Spectacle(self._stage, self._glances, happening, draw))
        self.under_way[-1].begin(busy)
        if len(self.under_way) > MOST_AT_ONCE:
            self._glances.end(self.under_way.pop(0))

    def step(self, busy: Collection[int], spreads: bool) -> None:
        for spectacle in self.under_way:
            spectacle.step(busy, spreads)
        for over in [it for it in self.under_way if self._stage.time >= it.happening.ends]:
            self.under_way.remove(over)
            self._glances.end(over)
