"""Who has rules on each zone, and firing them when someone enters or leaves it."""

from collections import Counter, defaultdict

import numpy as np

from npc.behaviour.rules.triggers import FiredTrigger, Occurrence, Trigger
from npc.behaviour.rules.who import USER, parse_who
from npc.blackboard import Blackboard
from npc.interface import PersonId
from npc.scene_events import CrossedZone

CROWD_RANGE = 30.0
"""Metres from a crossing within which the crowd's rules fire for it. A named NPC's do anywhere."""


class ZoneTriggers:
    def __init__(self, board: Blackboard) -> None:
        self._board = board
        self._by_row: dict[int, tuple[Trigger, ...]] = {}
        self._rows: defaultdict[tuple[str, str], defaultdict[str, set[int]]] = defaultdict(
            lambda: defaultdict(set)
        )
        """By kind and zone, and then by the words for whoever crosses."""
        self._watchers: Counter[str] = Counter()

    @property
    def watched(self) -> list[str]:
        """The zones for which some rule asks about NPCs, and not only about users."""
        return sorted(+self._watchers)

    def set_triggers(self, row: int, triggers: tuple[Trigger, ...]) -> None:
        for trigger in self._by_row.pop(row, ()):
            self._rows[trigger.kind, trigger.name][trigger.who].discard(row)
            self._watchers[trigger.name] -= parse_who(trigger.who).word != USER
        for trigger in triggers:
            self._rows[trigger.kind, trigger.name][trigger.who].add(row)
            self._watchers[trigger.name] += parse_who(trigger.who).word != USER
        if triggers:
            self._by_row[row] = triggers

    def cross(
        self, person: PersonId, zone: str, place: tuple[float, float], *, inside: bool
    ) -> None:
        """Log that someone has entered or left a zone, and fire the rules that ask about them."""
        board = self._board
        directory = board.directory
        user = person.name if person.is_user else None
        npc = None if person.is_user else person.name
        board.events.append(CrossedZone(board.time, user, npc, zone=zone, inside=inside))
        kind = "enters" if inside else "leaves"
        to_others = directory.describe(person, -1)
        to_self = directory.describe(person, -1 if person.row is None else person.row)
        keen: set[int] = set()
        for words, rows in self._rows[kind, zone].items():
            keen |= rows - {person.row} if to_others.fits(words) else set()
            keen |= rows & {person.row} if to_self.fits(words) else set()
        found = np.array(sorted(keen), np.int64)
        apart = np.hypot(*(board.bodies.positions[found, :2] - place).T)
        trigger = Trigger(kind, zone, to_others.name, person)
        occurrence = Occurrence()
        for row in found[board.named[found] | (apart < CROWD_RANGE)].tolist():
            nearest = user if user in board.users else directory.nearest_user(row)
            board.triggers.append(FiredTrigger(row, nearest, trigger, occurrence=occurrence))
