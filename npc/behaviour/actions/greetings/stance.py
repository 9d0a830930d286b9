"""Where an NPC stands for a greeting: at arm's length from the hand that it is to meet."""

import math

import numpy as np

from npc.animation.reaching import FLIPS
from npc.behaviour.actions.greetings.hands import level
from npc.behaviour.actions.movement import head_for
from npc.behaviour.controller import NpcController
from npc.blackboard import Blackboard
from npc.body.footprints import FOOTPRINTS, ON_FOOT, Footprint
from npc.body.postures import LEANING, SITTING
from npc.body.reach import HIGHEST, LOWEST, NEAREST, level_reach
from npc.body.skeleton import SHOULDER
from npc.interface import Intent, Side, Surroundings
from passerby_base.arrays import Floats

EASY_REACH = 0.43
"""Metres from a body's axis at which a hand is met with a bent elbow, for the skeleton's size."""
SPARE = 0.05
"""Metres of reach that are kept in hand, for the user's to sway in."""
CLOSEST, CROWDED = 0.56, 0.48
"""Metres between the two bodies' axes: the least that it aims for, and that it puts up with."""
IN_PLACE = 0.04
"""Metres from its spot that will do."""
ASIDE = math.radians(22)
"""How far from straight beyond the hand it may stand, before it walks round."""
OVERSHOOT, BRAKING = 0.14, 0.15
"""Metres by which it aims beyond its spot, since walkers stop short, and seconds of travel that
stopping takes."""
RAISES_WITHIN, FACES_WITHIN = 0.7, 1.5
"""Metres from its spot."""
FAR_PACE, NEAR_PACE = 1.1, 0.7
SETS_OFF_AFTER = 0.3
"""Seconds for which a hand is out of reach before the feet move. It may only be on its way."""
STUCK_AFTER = 1.5
"""Seconds without moving, after which the NPC makes do with where it is."""
WAYS_ROUND = np.radians([0, *(side * turn for turn in range(12, 121, 12) for side in (1, -1))])
"""The turns about the hand that are tried, if something stands on the spot. More is behind them."""
MOST_ROUTES = 4
"""How many of the least turned spots are compared, by the walk to each."""
LONGEST_DETOUR = 4.0
"""Metres that it will add to its walk, to get round something."""
DETOUR_SLACK = 3.0
"""Seconds that a detour may take beyond its length, before the NPC makes do with where it is."""
GETS_UP_AFTER = 0.6
"""Seconds for which a hand is out of reach of a seat, before its sitter gets up."""
MOVED_ON = 0.15
"""Metres that a hand moves before a detour to it is planned again."""


class Stance:
    """Steps in, back or round, and stays put for as long as the hand is within reach."""

    def __init__(self, controller: NpcController) -> None:
        self._controller = controller
        self._footprint = footprint_of(controller.board, controller.row)
        self._closest = CLOSEST + self._footprint.radius - ON_FOOT.radius
        self._has_left_seat = False
        self._front: Floats | None = None
        """The way that the user faced as they held out their hand."""
        self._moved_at = self._fitted_at = controller.time
        self._detour: tuple[Floats, Floats] | None = None
        """What it was planned for, and where it ends."""
        self._detour_until = math.inf
        self.is_in_place = False
        """Whether it has stopped, or can get no nearer."""
        self.is_near = False
        """Whether it is time to raise the hand."""

    def stay_seated(self, *, is_in_reach: bool) -> bool:
        """Stay on a seat or at a rail while the hand is in reach. Returns whether it stays."""
        controller = self._controller
        support = controller.board.postures.support[controller.row]
        if self._has_left_seat or max(support[SITTING], support[LEANING]) < 1.0:
            self._has_left_seat = True
        elif is_in_reach:
            self._fitted_at = controller.time
            self.is_in_place = self.is_near = True
        else:
            self._has_left_seat = controller.time >= self._fitted_at + GETS_UP_AFTER
            self.is_in_place = False
        if not self._has_left_seat:
            controller.intent = Intent(pinned=True)
        return not self._has_left_seat

    def step(self, point: Floats, is_users: bool, side: Side, turn: float) -> None:
        """Set the intent, for the user's hand or its own offer, facing it but for `turn`."""
        controller = self._controller
        time = controller.time
        if controller.board.support.is_supported[controller.row]:
            self._get_up()
            return
        least, best, most = distances_for(controller.board, controller.row, point[2])
        spot = self._spot(point, best, is_users)
        anchor = point if is_users else controller.subject_eyes  # its own offer turns as it walks
        if self._detour and math.dist(anchor, self._detour[0]) > MOVED_ON:
            self._detour = None
        if not (self._detour or self._is_usable(spot, point)):
            self._detour = anchor, self._plan_detour(point, spot, (best, most - IN_PLACE / 2))
        if self._detour:
            spot = self._detour[1] if time < self._detour_until else controller.position
        apart = controller.distance_to(point[:2])
        fits = least <= apart <= most and controller.distance > CROWDED
        self.stand_at(spot, point, side, turn, fits=fits)

    def stand_at(self, spot: Floats, point: Floats, side: Side, turn: float, *, fits: bool) -> None:
        """Set the intent, to face a hand from a spot. Once there, it stays while its place `fits`."""
        controller = self._controller
        time = controller.time
        if controller.board.support.is_supported[controller.row]:
            self._get_up()
            return
        turn = self._turn(side, turn)
        # It is the disc that walks, and a body that is off its middle swings round as it turns.
        heading = controller.board.bodies.headings[controller.row]
        middle = self._middle(controller.position, heading)
        target = self._middle(spot, self._bearing(spot, point) + turn)
        to_go = math.dist(middle, target)
        if to_go < IN_PLACE + BRAKING * controller.speed:
            self.is_in_place = True
            self._fitted_at = time
        elif fits and self.is_in_place:
            self._fitted_at = time
        is_settled = self.is_in_place and time < self._fitted_at + SETS_OFF_AFTER
        if is_settled or controller.speed > 0.1:
            self._moved_at = time
        is_stuck = time > self._moved_at + STUCK_AFTER
        self.is_in_place = is_settled or is_stuck
        self.is_near = self.is_in_place or to_go < RAISES_WITHIN
        if is_settled:
            controller.intent = Intent(pinned=True)
        else:
            goal = target + OVERSHOOT * (target - middle) / max(to_go, 1e-9)
            head_for(controller, goal, IN_PLACE, NEAR_PACE if self.is_near else FAR_PACE)
        faces = self.is_in_place or to_go < FACES_WITHIN
        controller.facing = self._bearing(controller.position, point) + turn if faces else None

    def stay(self, point: Floats, side: Side, turn: float) -> None:
        """Set the intent, to face a hand from where it is."""
        controller = self._controller
        controller.intent = Intent(pinned=True)
        controller.facing = self._bearing(controller.position, point) + self._turn(side, turn)
        self._moved_at = controller.time
        self.is_in_place = self.is_near = True

    def _turn(self, side: Side, wanted: float) -> float:
        """Radians from facing the hand. A pram has to be turned aside."""
        return -FLIPS[side] * self._footprint.aside or wanted

    def _get_up(self) -> None:
        """Leave a seat or a rail, as any goal makes it, with its hand down until it is upright."""
        controller = self._controller
        head_for(controller, controller.subject_eyes[:2], math.inf, NEAR_PACE)
        self._moved_at = controller.time
        self.is_in_place = self.is_near = False

    def _bearing(self, place: Floats, point: Floats) -> float:
        """The heading from a place to the hand, drawn a little toward the user."""
        dx, dy = 0.85 * point[:2] + 0.15 * self._controller.subject_eyes[:2] - place
        return math.atan2(dy, dx)

    def _middle(self, place: Floats, heading: float) -> Floats:
        """Where the middle of its disc is, for a body at a place."""
        return place + self._footprint.ahead * np.array([math.cos(heading), math.sin(heading)])

    def _is_usable(self, spot: Floats, point: Floats) -> bool:
        """Whether it could stand at a spot, with no wall between there and the hand."""
        surroundings = self._controller.surroundings
        return surroundings.can_stand(spot) and surroundings.can_see(np.r_[spot, point[2]], point)

    def _plan_detour(self, point: Floats, blocked: Floats, reaches: tuple[float, float]) -> Floats:
        """The spot most like a blocked one that is in reach of the hand, or else the nearest."""
        controller = self._controller
        surroundings = controller.surroundings
        dx, dy = blocked - point[:2]
        headings = math.atan2(dy, dx) + WAYS_ROUND
        ways = np.column_stack([np.cos(headings), np.sin(headings)])
        spots = (point[:2] + reach * way for way in ways for reach in reaches)
        user = controller.subject_eyes[:2]
        clear = (spot for spot in spots if math.dist(spot, user) >= self._closest)
        usable = [spot for spot in clear if self._is_usable(spot, point)][:MOST_ROUTES]
        walks = [walk_length(surroundings, controller.position, spot) for spot in usable]
        straight = controller.distance_to(blocked)
        if walks and min(walks) <= straight + LONGEST_DETOUR:
            walk = min(walks)
            spot = usable[walks.index(walk)]
        else:
            walk = straight
            spot = surroundings.slide(controller.position, blocked)
        until = controller.time + DETOUR_SLACK + walk / NEAR_PACE
        self._detour_until = min(self._detour_until, until)
        return spot

    def _spot(self, point: Floats, beyond: float, is_users: bool) -> Floats:
        """Near the line from the user through the point, drawn toward the front of their body."""
        user = self._controller.board.users[str(self._controller.user)]
        offset = (point - user.eyes) * (1, 1, 0)
        way = level(offset)
        if is_users:
            if self._front is None or way @ self._front < 0.25:
                self._front = level(user.forward)
            x, y, _ = offset + 0.35 * self._front
            dx, dy = self._controller.position - point[:2]
            ideal = math.atan2(y, x)
            aside = math.remainder(math.atan2(dy, dx) - ideal, math.tau)
            heading = ideal + min(max(aside, -ASIDE), ASIDE)
            way = np.array([math.cos(heading), math.sin(heading), 0.0])
        along = float(offset @ way)
        clear = math.sqrt(max(along**2 + self._closest**2 - float(offset @ offset), 0.0)) - along
        return (point + max(beyond, clear) * way)[:2]


def footprint_of(board: Blackboard, row: int) -> Footprint:
    return FOOTPRINTS.get(int(board.postures.held[row]), ON_FOOT)


def distances_for(board: Blackboard, row: int, height: float) -> tuple[float, float, float]:
    """The least, best and most metres from a body's axis to a hand at a height."""
    scale, aside = board.reaching.scale(row), footprint_of(board, row).aside
    height = (height - board.bodies.positions[row, 2]) / scale + board.reaching.drop(row)
    shoulder, radius = level_reach(np.clip(height, LOWEST, HIGHEST))
    # Someone who is turned aside has the shoulder that much nearer to the hand.
    cos, sin = math.cos(aside), math.sin(aside)
    along = shoulder * cos + SHOULDER[1] * sin
    across = SHOULDER[1] * cos - shoulder * sin
    most = along + math.sqrt(max(radius**2 - across**2, 0.0)) - SPARE
    best = min(along + EASY_REACH, most - IN_PLACE)
    return scale * (NEAREST / cos + SPARE), scale * best, scale * most


def walk_length(surroundings: Surroundings, start: Floats, end: Floats) -> float:
    """Metres, round whatever is in the way."""
    route = surroundings.route(start, end)
    if route is None:
        return math.inf
    return float(np.linalg.norm(np.diff([start, *route], axis=0), axis=1).sum())
