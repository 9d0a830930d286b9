"""Carries out what NPCs' steps ask for: a place to keep or hold, a seat, or a turn in a queue."""

import math
from dataclasses import dataclass, field

import numpy as np
import shapely

from crowd.crowd import RADIUS
from npc.body.pose import SITTING
from npc.interface import ON_ERRAND, Errand
from passerby_base.arrays import Floats
from worlds.model.world import World
from worlds.simulation.life.errand_choice import ErrandChooser, Refusal
from worlds.simulation.life.pastimes import Pastimes
from worlds.simulation.life.routines import Routines
from worlds.simulation.life.walkers import NONE, SETTLED, Walkers

AT_PLACE = 0.6
"""Metres from their own place within which someone who holds their ground keeps it."""
AT_GOAL = 1.5
"""Metres from a goal within which someone who stays faces what it has to look at."""
COASTING, PINNED_COASTING = 0.45, 0.25
"""Seconds of their velocity that carry someone on as they stop."""
MOST_SEATS_TRIED = 3


@dataclass(eq=False)
class Progress:
    """How far an errand that takes time has got."""

    errand: Errand
    tried: list[int] = field(default_factory=list)
    """The numbers of the seats that have been made for, or that of the queue."""
    was_interrupted: bool = False


class Errands:
    """Each NPC has one errand at a time. A later one puts it off."""

    def __init__(
        self, world: World, walkers: Walkers, pastimes: Pastimes, routines: Routines
    ) -> None:
        self._walkers = walkers
        self._pastimes = pastimes
        self._spots = pastimes.spots
        self._routines = routines
        self._chooser = ErrandChooser(walkers, pastimes)
        self._sights = [
            (goal.place.shape, goal.look_at) for goal in world.crowd_config.goals if goal.look_at
        ]
        self._under_way: dict[int, Progress] = {}
        self._halted: set[int] = set()
        """Who has a place only because they were on their way when they began to hold it."""

    def begin(self, errand: Errand) -> None:
        row = errand.row
        if (progress := self._under_way.get(row)) and progress.errand.state == "withdrawn":
            self._advance(row, progress)
        match errand.kind if errand.state == "open" else None:
            case "hold ground":
                self._hold_ground(row)
            case "give way":
                self._give_way(row)
            case "stay":
                self._put_off(row, None)
                self._halted.discard(row)
                self._stay(row, COASTING)
            case "stand":
                self._stand(errand)
            case "sit" | "queue":
                self._set_off(Progress(errand))

    def mark_free(self) -> None:
        """Let pastimes move those on errands, though they are in a response, unless it is held."""
        walkers, people = self._walkers, self._walkers.people
        engaged = {people.engaged_with(user) for user in walkers.users}
        for row, progress in self._under_way.items():
            is_free = people.intents.get(row, ON_ERRAND) is ON_ERRAND
            walkers.free[row] = is_free
            walkers.is_detained[row] = not is_free and row in engaged
            progress.was_interrupted |= not is_free

    def plan(self) -> None:
        """Report the errands that are over. It follows the pastimes' own plans."""
        for row, progress in list(self._under_way.items()):
            self._advance(row, progress)
        self._routines.plan()
        for row in np.flatnonzero(self._walkers.intents.holds_ground).tolist():
            self._walkers.people.set_placed(row, placed=True)  # a seat or a queue clears it

    def forget(self, row: int) -> None:
        """Drop the errand and the routine of someone who is sent elsewhere, or is going."""
        if progress := self._under_way.get(row):
            self._end(progress.errand, "they were sent elsewhere")
        self._routines.forget(row)
        self._halted.discard(row)

    def _hold_ground(self, row: int) -> None:
        walkers = self._walkers
        if row not in self._under_way:  # else they hold wherever that leaves them
            place = self._routines.place_of(row)
            if place is None:
                self._halted.add(row)
            is_there = place and math.dist(place.point, walkers.positions[row]) < AT_PLACE
            if not is_there:
                self._stay(row, PINNED_COASTING)
        walkers.intents.hold_ground(row, holds=True)
        walkers.people.set_placed(row, placed=True)

    def _give_way(self, row: int) -> None:
        self._walkers.intents.hold_ground(row, holds=False)
        is_docked = self._spots.docking.spot_of[row] != NONE
        is_placed = is_docked or self._pastimes.queueing.has_ticket(row)
        self._walkers.people.set_placed(row, placed=is_placed)
        if row in self._halted:
            self._halted.discard(row)
            self._routines.give_up_place(row)

    def _stay(self, row: int, coasting: float) -> None:
        walkers, docking = self._walkers, self._spots.docking
        if docking.is_docked(row):
            self._routines.keep_spot(row)
            return
        here = docking.footing(row)
        point = walkers.ground().slide(
            here, here + coasting * walkers.people.velocities[row], RADIUS
        )
        self._routines.settle(row, point, self._heading_at(row, point))

    def _heading_at(self, row: int, point: Floats) -> float:
        """Toward what the nearest goal there has to look at, or else the way that they face."""
        here = shapely.Point(point)
        sights = ((here.distance(shape), look_at) for shape, look_at in self._sights)
        away, look_at = min(sights, default=(math.inf, (0.0, 0.0)))
        if away > AT_GOAL:
            return float(self._walkers.people.headings[row])
        return math.atan2(look_at[1] - point[1], look_at[0] - point[0])

    def _stand(self, errand: Errand) -> None:
        row, spots = errand.row, self._spots
        own = np.flatnonzero((spots.holders == row) | (spots.keepers == row))
        if refusal := self._chooser.why_not_stand(row):
            self._end(errand, refusal)
        elif not any(spots.spots[number].kind == "seat" for number in own):
            self._end(errand)
        else:
            self._take_on(Progress(errand))
            self._routines.get_up(row)
            self._spots.release(row)

    def _set_off(self, progress: Progress) -> None:
        errand, spots = progress.errand, self._spots
        row = errand.row
        try:
            if errand.near is None:
                number = self._chooser.queue(row, errand.name)
            else:
                number = self._chooser.seat(row, errand.near, progress.tried)
        except Refusal as refusal:
            self._end(errand, str(refusal))
            return
        progress.tried.append(number)
        self._take_on(progress)
        if errand.kind == "queue":
            self._routines.suspend(row)
            self._pastimes.queueing.approach([row], number)
        elif spots.spot_of[row] == number and spots.docking.is_docked(row):
            self._routines.keep_spot(row)
        else:
            self._routines.suspend(row)
            spots.reserve([row], [number])

    def _take_on(self, progress: Progress) -> None:
        row = progress.errand.row
        self._put_off(row, progress.errand)
        self._under_way[row] = progress
        self._walkers.has_errand[row] = True

    def _put_off(self, row: int, after: Errand | None) -> None:
        """Have someone's errand asked for again, when its response goes on."""
        if (progress := self._under_way.get(row)) and progress.errand is not after:
            self._end(progress.errand)
            progress.errand.state = "put off"
            progress.errand.after = after

    def _advance(self, row: int, progress: Progress) -> None:
        errand, spots = progress.errand, self._spots
        is_withdrawn = errand.state == "withdrawn"
        if errand.kind == "stand":
            if is_withdrawn or spots.docking.spot_of[row] == NONE:
                self._end(errand)
        elif errand.kind == "sit" and (self._is_seated(row) or is_withdrawn):
            if spots.docking.is_in[row]:
                self._halted.discard(row)
                self._routines.keep_spot(row)
            else:
                self._routines.suspend(row)
            self._end(errand)
        elif is_withdrawn or row in self._pastimes.service.served:
            self._routines.suspend(row)
            self._end(errand)
        elif spots.spot_of[row] == NONE and self._pastimes.queueing.line_of[row] == NONE:
            self._recover(row, progress)

    def _recover(self, row: int, progress: Progress) -> None:
        """Try again for someone who has lost their seat or their place, or else give up."""
        errand = progress.errand
        if progress.was_interrupted:
            self._put_off(row, None)
        elif errand.kind == "queue":
            reason = self._chooser.why_not_queue(row, progress.tried[0])
            self._end(errand, reason or "they could not get to the head of the queue")
        elif len(progress.tried) < MOST_SEATS_TRIED:
            self._set_off(progress)
        else:
            self._end(errand, "they could not get to a seat")

    def _is_seated(self, row: int) -> bool:
        walkers = self._walkers
        if walkers.claims[row] != SETTLED:
            return False
        return bool(walkers.people.postures(np.array([row])).support[0, SITTING] >= 1)

    def _end(self, errand: Errand, failure: str = "") -> None:
        row = errand.row
        errand.state = "failed" if failure else "done"
        errand.reason = failure
        if (progress := self._under_way.get(row)) and progress.errand is errand:
            del self._under_way[row]
            self._walkers.has_errand[row] = self._walkers.is_detained[row] = False
