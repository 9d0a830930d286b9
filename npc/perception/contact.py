"""A user comes too close, brushes or bumps someone, or puts a hand on them."""

import math

import numpy as np

from npc.blackboard import Blackboard
from npc.events import Touch, Touched
from npc.interface import PerceivedUser
from npc.perception.glances import STOP, Glances
from npc.perception.senses import near
from passerby_base.arrays import Floats
from passerby_base.jit import njit

BODIES_MEET, BODIES_OVERLAP = 0.52, 0.4
"""Metres between centres. The crowd keeps 0.5 from a user, so anything less is contact."""
BRUSHING = 0.3
"""Metres a second of the user's own, below which being near is no bump."""
HAND_MEETS = 0.2
"""Metres from an NPC's axis within which a hand touches it."""
ARM_REACH = 1.2
"""Metres from the head beyond which no hand counts."""
CLEAR_BY, SHORTEST_GAP = 0.3, 2.0
"""Metres and seconds before the same pair counts again."""
AFTER_GREETING = 2.0
"""Seconds for which a hand that has been shaken is still no touch."""
STEP_ASIDE = 0.7
DODGES_WITHIN = 7.0
CORNER_OF_EYE = math.cos(math.radians(110))

Velocity = tuple[float, float]


class Contact:
    def __init__(self, board: Blackboard, glances: Glances) -> None:
        self._board = board
        self._glances = glances
        self._eyes: dict[str, list[float]] = {}
        """Each user's, at the last step."""
        self._touched: dict[tuple[str, int], float] = {}
        self._crowded: set[tuple[str, int]] = set()

    def step(self, dt: float) -> None:
        board = self._board
        last_eyes = self._eyes
        self._eyes = {name: user.eyes.tolist() for name, user in board.users.items()}
        crowded, self._crowded = self._crowded, set()
        self._touched = {
            pair: at for pair, at in self._touched.items() if board.time < at + SHORTEST_GAP
        }
        spaces = board.traits["personal_space"]
        for name, row, apart in self._close_pairs(spaces):
            user = board.users[name]
            pair = name, row
            space = spaces.item(row)
            if pair in crowded and apart < space + CLEAR_BY:
                self._crowded.add(pair)
            if user.paused:
                continue
            if board.greeter(row, name, AFTER_GREETING) and apart >= BODIES_OVERLAP:
                self._crowded.add(pair)  # they chose to be this close
                continue
            (x, y, _), (x0, y0, _) = self._eyes[name], last_eyes.get(name, self._eyes[name])
            velocity = (x - x0) / dt, (y - y0) / dt
            part = self._touching(user, row, apart, math.hypot(*velocity))
            if part and pair not in self._touched and self._no_wall_between(user, row):
                self._touch(name, row, part, velocity)
            elif apart < space and pair not in self._crowded and self._no_wall_between(user, row):
                self._crowded.add(pair)
                self._make_room(name, row, space - apart, velocity)
            if part:
                self._touched[pair] = board.time

    def backs_turned(self) -> frozenset[int]:
        """The rows near a user that cannot see any user coming."""
        nearby: set[int] = set()
        seeing: set[int] = set()
        for user in self._board.users.values():
            found = near(self._board, user.eyes, DODGES_WITHIN)
            nearby.update(found.rows.tolist())
            seeing.update(found.rows[found.facing > CORNER_OF_EYE].tolist())
        return frozenset(nearby - seeing)

    def _close_pairs(self, spaces: Floats) -> list[tuple[str, int, float]]:
        """Each user, with whom they could touch or crowd and how far off that is."""
        names = list(self._eyes)
        discs = []
        for name, (x, y, _) in self._eyes.items():
            reach = BODIES_MEET
            for hand in self._board.users[name].hands.values():
                reach = max(reach, math.hypot(hand[0] - x, hand[1] - y) + HAND_MEETS)
            discs.append((x, y, min(reach, ARM_REACH)))
        if not discs:
            return []
        found = _within(self._board.bodies.positions, spaces + CLEAR_BY, np.array(discs))
        return [(names[user], row, apart) for user, row, apart in found]

    def _touching(self, user: PerceivedUser, row: int, apart: float, speed: float) -> Touch | None:
        if apart < BODIES_OVERLAP or (apart < BODIES_MEET and speed > BRUSHING):
            return "body"
        bodies = self._board.bodies
        x, y = bodies.positions.item(row, 0), bodies.positions.item(row, 1)
        for side, hand in user.hands.items():
            within = math.hypot(hand[0] - x, hand[1] - y) < HAND_MEETS
            if within and 0.0 < hand[2] - bodies.positions[row, 2] < bodies.eye_heights[row] + 0.1:
                return side
        return None

    def _no_wall_between(self, user: PerceivedUser, row: int) -> bool:
        return self._board.surroundings.can_see(user.eyes, self._board.bodies.eyes(row))

    def _touch(self, name: str, row: int, part: Touch, velocity: Velocity) -> None:
        board = self._board
        user = board.users[name]
        dx, dy = -board.toward(row, user.eyes)
        bearing = math.atan2(dy, dx) - math.atan2(user.forward[1], user.forward[0])
        leftward = math.sin(bearing)
        side = "both" if abs(leftward) < 0.4 else "left" if leftward > 0 else "right"
        board.emit(Touched, name, row, by=part, side=side if part == "body" else part)
        if board.settings.looks:
            self._glances.startle(np.array([row]))
            self._step_aside(name, row, velocity, STEP_ASIDE)
            board.trigger(row, name, "touched")

    def _make_room(self, name: str, row: int, short_by: float, velocity: Velocity) -> None:
        board = self._board
        board.trigger(row, name, "too close")
        # Steering already keeps the usual space, and a walker is soon past.
        wants_more = board.traits["personal_space"][row] > BODIES_MEET
        if board.settings.looks and wants_more and math.hypot(*board.bodies.velocities[row]) < 0.3:
            self._step_aside(name, row, velocity, short_by + 0.6)

    def _step_aside(self, name: str, row: int, velocity: Velocity, far: float) -> None:
        """Send an NPC out of the user's way if they are moving, and else straight back."""
        board = self._board
        eyes = board.users[name].eyes
        way = -board.toward(row, eyes)
        speed = math.hypot(*velocity)
        way /= max(math.hypot(*way), 1e-9)
        if speed > BRUSHING:
            across = np.array([-velocity[1], velocity[0]]) / speed
            way = 0.3 * way + math.copysign(0.95, across @ way) * across
        here = board.bodies.positions[row, :2]
        self._glances.attract(np.array([row]), ("user", name), eyes, STOP, 1.8, at_once=True)
        self._glances.send(row, board.surroundings.slide(here, here + far * way))


@njit(cache=True)
def _within(positions: Floats, radii: Floats, discs: Floats) -> list[tuple[int, int, float]]:
    """Each disc (x, y, radius) and row that are within either's radius, and how far apart."""
    found = []
    widest = radii.max() if len(radii) else 0.0
    for k in range(len(discs)):
        x, y, radius = discs[k]
        farthest = max(radius, widest) ** 2
        for row in range(len(positions)):
            squared = (x - positions[row, 0]) ** 2 + (y - positions[row, 1]) ** 2
            if squared <= farthest and math.sqrt(squared) <= max(radius, radii[row]):
                found.append((k, row, math.sqrt(squared)))
    return found
