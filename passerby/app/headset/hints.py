"""What someone in a headset is told: the controls, and how their gesture was read."""

import math

from passerby.devices.vr.pointer import ahead_of
from passerby.render.overlay.vr_overlay import READABLE_SCALE, Sign
from passerby.settings import Settings
from passerby.ui import cards
from passerby.ui.feedback import Feedback
from passerby.ui.notices import Notice, notice_card
from passerby.ui.placement import InWorld
from worlds import Pose

WELCOME_SECONDS = 14.0
WELCOME_PLACE = (1.3, math.radians(29))
VERDICT_PLACE = (0.75, math.radians(17))
"""Metres away and radians down: in view, but not over the face of whomever the user looks at."""
NOTICE_PLACE = (1.1, math.radians(-20))
NOTICE_STRAYS = math.radians(55)
"""How far from the way that the head points a notice may get before it is set down afresh."""


def controls(settings: Settings) -> cards.Rows:
    main = settings.main_hand.capitalize()
    other = "Left" if main == "Right" else "Right"
    turning = "sideways turns, forward teleports"
    if settings.travel == "stick":
        sticks = [(f"{other} stick", "walk"), (f"{main} stick", turning)]
    else:
        sticks = [("Either stick", turning)]
    return (
        ("Look", "hold someone's eye to stop them"),
        ("Trigger", "hold it and gesture: wave, or beckon"),
        *sticks,
        ("A or X", "call out; on a wand, the grip"),
        ("B, Y or Menu", "the menu; hold it to recentre"),
    )


def help_page(settings: Settings) -> cards.Rows:
    trackpad = "Trackpad", "press its edge, in place of a stick"
    darkness = "Darkness", "your head is in a wall: step back"
    return (*controls(settings), ("", ""), trackpad, darkness)


class Hints:
    """Signs that stand in the playspace, so they travel with the user but not with the head."""

    def __init__(self) -> None:
        self._welcome: InWorld | None = None
        self._welcome_left = WELCOME_SECONDS
        self._verdict: InWorld | None = None
        self._read_at = math.nan
        self._notice: InWorld | None = None

    def dismiss_welcome(self) -> None:
        self._welcome_left = min(self._welcome_left, 0.4)

    def recentre(self) -> None:
        self._welcome = None

    def signs(
        self, head: Pose, elapsed: float, settings: Settings, feedback: Feedback, time: float
    ) -> list[Sign]:
        signs = []
        self._welcome_left -= elapsed
        if self._welcome_left > 0:
            self._welcome = self._welcome or _place_ahead(head, *WELCOME_PLACE, larger=1.1)
            card = cards.card("Passerby", controls(settings))
            signs.append(Sign(card, self._welcome, min(2.5 * self._welcome_left, 1.0)))
        if opacity := feedback.opacity(time):
            if self._verdict is None or feedback.read_at != self._read_at:
                self._verdict = _place_ahead(head, *VERDICT_PLACE)
                self._read_at = feedback.read_at
            signs.append(Sign(cards.label(feedback.title, feedback.note), self._verdict, opacity))
        return signs

    def notices(self, head: Pose, notice: Notice | None) -> list[Sign]:
        if notice is None:
            self._notice = None
            return []
        dx, dy, _ = self._notice.pose.position - head.position if self._notice else (0, 0, 0)
        astray = abs(math.remainder(math.atan2(dy, dx) - head.heading, math.tau)) > NOTICE_STRAYS
        if self._notice is None or astray or not 0.5 < math.hypot(dx, dy) < 1.8:
            self._notice = _place_ahead(head, *NOTICE_PLACE)
        return [Sign(notice_card(notice), self._notice)]


def _place_ahead(head: Pose, distance: float, below: float, larger: float = 1.0) -> InWorld:
    return InWorld(ahead_of(head, distance, below), larger * READABLE_SCALE * distance)
