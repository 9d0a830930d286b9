"""From a gaze to an engagement: select, rule out, notice, dwell, lock, release."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from npc.blackboard import Blackboard
from npc.events import Engaged, Noticed, Released
from npc.interface import Focus, PerceivedUser
from npc.perception.gaze_target import behind_someone, in_cone, miss_angle
from passerby_base.arrays import Floats

EXPLAIN_WITHIN = 30.0
"""Metres within which someone who is looked at is reported as too far, rather than as nobody."""
LONGEST_POINT = 4.0
"""Seconds for which an outstretched arm keeps someone, while the user looks along it."""
ONE_TICK = 0.02
ON_PHONE = 2.5
"""How many times as long a gaze takes to tell on someone who is on a phone. Our choice."""
AFTER_CALL = 4.0
"""Seconds for which a user who has called out catches such an eye as quickly as any other."""


@dataclass
class Lock:
    """One user's hold on one NPC."""

    row: int
    dwell: float = 0.0
    lost: float = 0.0
    """Seconds since the gaze was last on the NPC."""
    pointing: float = 0.0
    """Seconds since then in which the user may have been pointing."""
    noticed: bool = False
    engaged: bool = False


class Change(NamedTuple):
    """A step toward an engagement, or its end, which has yet to be logged and acted on."""

    user: str
    row: int
    event: Noticed | Engaged | Released


class Attention:
    """Every user's lock on an NPC. Users are known by their names, and NPCs by their rows."""

    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self._hold_to_notice = board.traits["hold_to_notice"]
        self._hold_to_engage = board.traits["hold_to_engage"]
        self._ranges = board.traits["range"]
        self._refusals: dict[tuple[str, int], float] = {}
        """Until when each user cannot stop an NPC who has walked off."""
        self._called: dict[str, float] = {}
        """When each user last called out."""
        self._claims: Mapping[int, str] = {}
        self.widest_range = 0.0
        self.locks: dict[str, Lock] = {}
        self._ruled_out: dict[str, tuple[int, str]] = {}
        """For each user whose gaze selects nobody: whom it falls on, and why that is no use."""

    def step(self, claims: Mapping[int, str], dt: float) -> list[Change]:
        """Advance every user's lock. `claims` has the user whom each NPC is still busy with."""
        changes = []
        users = self._board.users
        self._claims = claims
        self._refusals = {pair: at for pair, at in self._refusals.items() if at > self._board.time}
        for name in [name for name in self.locks if name not in users]:
            changes += self._release(name, "left")
        self._ruled_out = {}
        since = self._board.time - AFTER_CALL
        self._called = {name: at for name, at in self._called.items() if at > since}
        for name, user in users.items():
            if user.paused:
                continue
            if user.call:
                self._called[name] = self._board.time
            if name in self.locks and self.locks[name].engaged:
                changes += self._keep(name, user, dt)
            else:
                changes += self._dwell(name, user, dt)
        self._board.is_eyed.fill(False)
        for lock in self.locks.values():
            self._board.is_eyed[lock.row] = lock.noticed and not lock.engaged
        return changes

    def holds(self, name: str | None, row: int) -> bool:
        """Whether that user has engaged that NPC."""
        lock = None if name is None else self.locks.get(name)
        return lock is not None and lock.row == row and lock.engaged

    def holder(self, row: int) -> str | None:
        """The user who has engaged an NPC."""
        engaged = (name for name, lock in self.locks.items() if lock.row == row and lock.engaged)
        return next(engaged, None)

    def engaged_rows(self) -> list[int]:
        return [lock.row for lock in self.locks.values() if lock.engaged]

    def release_range(self, row: int) -> float:
        """Metres at which an NPC lets go: its own range, plus the world's margin beyond that."""
        slack = self._board.settings.release_range - self._board.settings.engage_range
        return float(self._ranges.item(row)) + slack

    def refuse(self, name: str, row: int, seconds: float, reason: str) -> list[Change]:
        """Have an NPC end whatever hold a user has on it, and allow them no other for a while."""
        self._refusals[name, row] = self._board.time + seconds
        held = name in self.locks and self.locks[name].row == row
        return self._release(name, reason) if held else []

    def refuses(self, name: str, row: int) -> bool:
        """Whether an NPC has lately walked off from that user."""
        return (name, row) in self._refusals

    def forget(self, row: int) -> None:
        """Drop all that concerns an NPC who has gone, before noticing any gaze that was on them."""
        self.locks = {name: lock for name, lock in self.locks.items() if lock.row != row}
        self._refusals = {pair: at for pair, at in self._refusals.items() if pair[1] != row}
        self._ruled_out = {name: why for name, why in self._ruled_out.items() if why[0] != row}

    def focus(self, name: str) -> Focus:
        lock = self.locks.get(name)
        if lock is None:
            row, reason = self._ruled_out.get(name, (None, None))
            return Focus(row, reason, 0.0, False)
        if self._board.settings.social != "interact":
            return Focus(lock.row, None, 0.0, lock.engaged)
        dwell = min(lock.dwell / max(self._hold_to_engage[lock.row], 1e-9), 1.0)
        return Focus(lock.row, None, 1.0 if lock.engaged else dwell, lock.engaged)

    def _dwell(self, name: str, user: PerceivedUser, dt: float) -> list[Change]:
        """Advance the lock of a user who has engaged nobody yet."""
        settings = self._board.settings
        lock = self.locks.get(name)
        selected = self._select(name, user)
        if lock and selected != lock.row:
            if not (lock.noticed and user.gesturing and settings.stroke_holds):
                lock.lost += dt
            overdue = lock.lost > settings.blink_allowance
            if overdue:
                lock.dwell -= settings.dwell_decay * dt
            replaced = selected is not None and (overdue or not lock.noticed)
            if not replaced and lock.dwell > 0.0:
                return []
            del self.locks[name]
        if selected is None:
            return []
        lock = self.locks.setdefault(name, Lock(selected))
        is_absorbed = self._board.is_on_phone[selected] and name not in self._called
        lock.dwell += dt / ON_PHONE if is_absorbed else dt
        lock.lost = 0.0
        reached: list[type[Noticed | Engaged]] = []
        hold = self._hold_to_engage[selected]
        dwell = lock.dwell + 1e-9
        if not lock.noticed and dwell >= min(self._hold_to_notice[selected], hold):
            lock.noticed = True
            reached.append(Noticed)
        if dwell >= hold and settings.social != "interact":
            lock.dwell = float(hold)
        elif dwell >= hold:
            lock.engaged = True
            reached.append(Engaged)
        if not reached:
            return []
        distance = round(self._board.distance(selected, name), 3)
        about = self._board.time, name, self._board.names[selected]
        return [Change(name, selected, kind(*about, distance=distance)) for kind in reached]

    def _keep(self, name: str, user: PerceivedUser, dt: float) -> list[Change]:
        """Keep up an engagement, or release it."""
        settings = self._board.settings
        bodies = self._board.bodies
        lock = self.locks[name]
        if settings.social != "interact":
            return self._release(name, "ignoring you")
        if self._board.distance(lock.row, name) > self.release_range(lock.row):
            return self._release(name, "too far")
        gaze, cone = self._gaze(user)
        feet = bodies.positions[lock.row]
        height = bodies.eye_heights[lock.row]
        miss, _ = miss_angle(feet, height, user.eyes, gaze, settings.body_radius)
        looking = miss <= max(cone, settings.engaged_cone)
        seen = looking and self._board.surroundings.can_see(user.eyes, bodies.eyes(lock.row))
        greeter = self._board.greeter(lock.row, name, within=ONE_TICK)
        is_busy = (user.gesturing or greeter) and settings.stroke_holds
        is_choosing = self._board.asking.get(name) == lock.row
        # People watch the hands that meet, and read the replies that they are offered.
        if seen or is_busy or (greeter and greeter.is_near) or is_choosing:
            lock.lost = lock.pointing = 0.0
        elif settings.stroke_holds and lock.pointing < LONGEST_POINT and user.may_be_pointing:
            lock.pointing += dt
        else:
            lock.lost += dt
        if lock.lost > settings.look_away_grace:
            return self._release(name, "hidden" if looking else "looked away")
        return []

    def _release(self, name: str, reason: str) -> list[Change]:
        lock = self.locks.pop(name)
        if not lock.engaged:
            return []
        released = Released(self._board.time, name, self._board.names[lock.row], reason=reason)
        return [Change(name, lock.row, released)]

    def _select(self, name: str, user: PerceivedUser) -> int | None:
        """The NPC nearest the gaze that nothing rules out."""
        current = self.locks[name].row if name in self.locks else -1
        reach = max(self.widest_range, self.release_range(current) if current >= 0 else 0.0)
        found = None
        for row in self._in_gaze(user, reach + 1e-6, current):
            reason = self._why_ruled_out(name, user, row, row == current)
            if reason is None:
                return row
            if found is None and reason != "too far":
                found = row, reason
        # Distant people fill the cone, but whoever is within range is the one that was meant.
        if found is None and (far := self._in_gaze(user, max(EXPLAIN_WITHIN, reach), current)):
            found = far[0], "too far"
        if found:
            self._ruled_out[name] = found
        return None

    def _in_gaze(self, user: PerceivedUser, reach: float, favoured: int) -> list[int]:
        settings = self._board.settings
        bodies = self._board.bodies
        gaze, cone = self._gaze(user)
        where = bodies.positions, bodies.eye_heights, user.eyes, gaze
        return in_cone(*where, settings.body_radius, cone, reach, favoured, settings.switch_margin)

    def _why_ruled_out(self, name: str, user: PerceivedUser, row: int, begun: bool) -> str | None:
        settings = self._board.settings
        bodies = self._board.bodies
        x, y = bodies.positions.item(row, 0), bodies.positions.item(row, 1)
        dx, dy = user.eyes.item(0) - x, user.eyes.item(1) - y
        if math.hypot(dx, dy) > (self.release_range(row) if begun else self._ranges.item(row)):
            return "too far"
        if not (settings.looks and self._board.is_approachable(row)) or self.refuses(name, row):
            return "ignoring you"
        if not self._board.surroundings.can_see(user.eyes, bodies.eyes(row)):
            return "hidden"
        if settings.facing_test == "forwards":
            dx, dy = -user.forward[0], -user.forward[1]
        heading = bodies.headings.item(row)
        dot = dx * math.cos(heading) + dy * math.sin(heading)
        limit = settings.facing_to_continue if begun else settings.facing_to_begin
        if dot < math.hypot(dx, dy) * math.cos(math.radians(limit)):
            return "facing away"
        # Nobody can begin a hold on someone who is held already.
        held = not begun and any(lock.row == row for lock in self.locks.values())
        if held or self._claims.get(row, name) != name:
            return "with someone else"
        radius = settings.blocking_radius
        if behind_someone(bodies.positions, bodies.eye_heights, user.eyes, row, radius):
            return "hidden"
        return None

    def _gaze(self, user: PerceivedUser) -> tuple[Floats, float]:
        """The direction of a user's gaze, and its cone in degrees."""
        if user.gaze is None:
            return user.forward, self._board.settings.head_cone
        return user.gaze, self._board.settings.eye_cone
