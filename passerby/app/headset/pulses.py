"""What the controllers pulse for."""

from typing import NamedTuple

from npc.events import Engaged, HandsMet, Touched
from passerby.ui.feedback import touched_side
from worlds import Event
from worlds.events import Gestured


class Pulse(NamedTuple):
    seconds: float
    strength: float


RECOGNISED = Pulse(0.12, 0.9)
REJECTED = Pulse(0.03, 0.4)
ENGAGED = Pulse(0.07, 0.45)
TOUCHED = Pulse(0.18, 0.6)
BLOCKED = Pulse(0.05, 0.7)
HANDS_MET = {"handshake": Pulse(0.3, 0.7), "high_five": Pulse(0.08, 1.0)}


def pulse_for(event: Event, *, aids: bool) -> tuple[str, Pulse] | None:
    """Which hands pulse for an event of the user's, and how. A touch needs no `aids`."""
    if isinstance(event, Touched):
        return touched_side(event), TOUCHED
    if isinstance(event, HandsMet):
        return event.hand, HANDS_MET[event.greeting]
    if aids and isinstance(event, Gestured):
        hands = "both" if event.hands == "head" else event.hands
        return hands, RECOGNISED if event.name else REJECTED
    if aids and isinstance(event, Engaged):
        return "both", ENGAGED
    return None
