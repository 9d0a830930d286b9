"""All that the crowd does of its own accord besides walking, behind one interface."""

import math
from collections.abc import Iterable, Mapping
from typing import Protocol

import numpy as np

from npc.interface import PerceivedUser
from passerby_base.arrays import Bools, Floats, Ints
from worlds.model.world import World
from worlds.simulation.itineraries import STAYING, Leg
from worlds.simulation.life.acquaintances import Acquaintances
from worlds.simulation.life.browsing import Browsing
from worlds.simulation.life.carrying import Carrying
from worlds.simulation.life.children import Children
from worlds.simulation.life.choice import USUAL_VISIT, Chooser
from worlds.simulation.life.circles import Circles
from worlds.simulation.life.goal_waits import GoalWaits
from worlds.simulation.life.queueing import Queueing
from worlds.simulation.life.queueing_users import QueueingUsers
from worlds.simulation.life.service import Service
from worlds.simulation.life.spot_use import SpotUse
from worlds.simulation.life.step_free import StepFreeGround
from worlds.simulation.life.walkers import NONE, SETTLED, UNCLAIMED, Walkers

LEAST_LEFT = 0.05
"""The share of their stay that someone who starts in the middle of it has yet to spend."""
ELBOW_ROOM = 0.6
"""Metres that someone who starts at a goal has from everyone."""


class Planner(Protocol):
    def plan(self) -> None: ...


class Pastimes:
    """Turns each leg of an itinerary into a walk, and into what the party does at the end of it."""

    def __init__(self, world: World, walkers: Walkers, step_free: StepFreeGround) -> None:
        self.step_free = step_free
        self._world = world
        self._walkers = walkers
        self.carrying = Carrying(walkers)
        self.children = Children(walkers)
        self.spots = SpotUse(world, walkers)
        self.queueing = Queueing(world.queues, walkers)
        self.service = Service(world, walkers, self.queueing, self.spots, self.carrying)
        self._chooser = Chooser(world, walkers, self.spots, self.queueing, self.service, step_free)
        self._exit_queues = {queue.exit: number for number, queue in enumerate(world.queues)}
        circles = Circles(walkers)
        self._goal_waits = GoalWaits(walkers, circles)
        acquaintances = Acquaintances(walkers, circles)
        browsing = Browsing(world.spots, walkers)
        company = acquaintances, self._goal_waits, circles
        self._holders = browsing, *company, self.spots, self.queueing, self.service
        """Those that may have a hold on someone."""
        queueing_users = QueueingUsers(walkers, self.queueing, self.service)
        self._planners: list[Planner] = [self.children, self.carrying]
        if world.spots:
            self._planners += self.spots, browsing
        if world.queues:
            self._planners += queueing_users, self.queueing, self.service
        self._planners += company

    @property
    def opens_in_use(self) -> bool:
        """Whether the world has anything at which people may be found when it opens."""
        goals = self._world.crowd_config.goals
        return self._chooser.has_offers or any(goal.look_at for goal in goals)

    def plan(self, users: Mapping[str, PerceivedUser], time: float, elapsed: float) -> Bools:
        """Advance every pastime. Returns who has got to where they will wait."""
        walkers = self._walkers
        walkers.is_new_second = int(time) > int(walkers.time)
        walkers.time = time
        walkers.follow_users(users, elapsed)
        for planner in self._planners:
            planner.plan()
        claims = walkers.claims
        return walkers.free & ((walkers.resting & (claims == UNCLAIMED)) | (claims == SETTLED))

    def set_off(self, leg: Leg) -> None:
        """Send a party on a leg, or on a visit to something that it likes better."""
        walkers = self._walkers
        for row in leg.rows:
            self.release(row)
        is_open = leg.exit == STAYING and self._chooser.has_offers
        is_open &= not walkers.walks_next[leg.rows[0]]
        walkers.walks_next[leg.rows] = False
        if choice := self._chooser.choose(leg.rows) if is_open else None:
            walkers.itineraries.set_wait(leg.rows[0], choice.wait)
            if choice.kind == "spots":
                self.spots.reserve(leg.rows, choice.numbers)
            else:
                self.queueing.approach(leg.rows, choice.numbers[0])
        else:
            self._walk(leg)

    def open(self, legs: Iterable[Leg]) -> None:
        """Start parties on their first legs, as many in the middle of a stay as there will be."""
        walkers = self._walkers
        walkers.users = {"": np.array(self._world.start)}
        for leg in legs:
            is_open = leg.exit == STAYING and self._chooser.has_offers
            choice = self._chooser.choose(leg.rows, at_start=True) if is_open else None
            left = walkers.rng.uniform(LEAST_LEFT, 1.0)
            if choice is None:
                self._walk(leg)
                self._start_waiting(leg, left)
                continue
            walkers.itineraries.set_wait(leg.rows[0], left * choice.wait)
            if choice.kind == "spots":
                for row, number in zip(leg.rows, choice.numbers, strict=True):
                    self.spots.place(row, number)
            elif self.queueing.has_room_at_start(choice.numbers[0]):
                self.queueing.place(leg.rows, choice.numbers[0])
            else:
                self.queueing.approach(leg.rows, choice.numbers[0])
        walkers.users = {}

    def release(self, row: int) -> None:
        """End whatever someone is at. They get up before they go anywhere."""
        for holder in self._holders:
            holder.release(row)
        self._walkers.release(row)

    def move(self, rows: Ints, positions: Floats, velocities: Floats, dt: float) -> None:
        """Change the agents' positions and velocities into the bodies', where those differ."""
        self.spots.docking.move(rows, positions, velocities, dt)
        self.carrying.move(rows, positions)

    def held_back(self) -> Bools:
        """Who may not go out by their exit yet."""
        return self.service.held_back() | (self.spots.docking.spot_of != NONE)

    def forget(self, row: int) -> list[int]:
        """Clear the row of someone who is going. Returns the children left with no adult."""
        self.release(row)
        self.spots.docking.forget(row)
        self.carrying.forget(row)
        self._walkers.walks_next[row] = False
        return self.children.forget(row)

    def _walk(self, leg: Leg) -> None:
        if leg.exit in self._exit_queues:
            self.queueing.approach(leg.rows, self._exit_queues[leg.exit])
        else:
            is_bound = leg.goal and self._walkers.is_step_free[leg.rows[0]]
            self._walkers.send(
                leg.rows, self.step_free.nearest(leg.point) if is_bound else leg.point
            )
            self._goal_waits.expect(leg)

    def _start_waiting(self, leg: Leg, left: float) -> None:
        """Have someone alone start at a goal that has something to look at, as often as not."""
        walkers = self._walkers
        if (
            not (leg.goal and leg.goal.look_at and len(leg.rows) == 1)
            or walkers.is_step_free[leg.rows[0]]
        ):
            return
        near = np.flatnonzero(np.abs(walkers.positions[:, 0] - leg.point[0]) < ELBOW_ROOM)
        is_taken = (walkers.distances(near, leg.point) < ELBOW_ROOM).any()
        is_taken |= walkers.has_user_near(leg.point[None], 2 * ELBOW_ROOM)[0]
        if not is_taken and walkers.rng.random() < leg.wait / (leg.wait + USUAL_VISIT):
            dx, dy = leg.goal.look_at[:2] - leg.point
            walkers.put(leg.rows[0], leg.point, math.atan2(dy, dx))
            walkers.itineraries.set_wait(leg.rows[0], left * leg.wait)
            self._goal_waits.arrive(leg.rows[0])
