"""What someone in a headset is told: the controls, and how their gesture was read."""

import math

from passerby.app.headset.control_cards import BESIDE_THE_MENU, PULLS
from passerby.devices.vr.pointer import ahead_of
from passerby.render.overlay.vr_overlay import Sign, standing_on
from passerby.ui import cards
from passerby.ui.belongings import Belongings
from passerby.ui.feedback import Feedback
from passerby.ui.notices import Notice, notice_card
from passerby.ui.placement import READABLE_SCALE, InWorld
from passerby.ui.shapes import Panel
from worlds import Pose

WELCOME_SECONDS = 20.0
AFTER_NOTICE = 2.0
"""Seconds for which the controls wait after a notice, so as not to flash between two of them."""
WELCOME_PLACE = (1.3, math.radians(29))
VERDICT_PLACE = (0.75, math.radians(17))
"""Metres away and radians down: in view, but not over the face of whomever the user looks at."""
NOTICE_PLACE = (1.1, math.radians(-20))
THINGS_PLACE = (0.6, math.radians(52))
"""At the belt, to be seen by looking down."""
CHANGE_PLACE = (0.75, math.radians(21))
LINE_APART = math.radians(3.2)
NOTICE_STRAYS = math.radians(55)
"""How far from the way that the head points a notice may get before it is set down afresh."""


class Hints:
    """Signs that stand in the playspace, so they travel with the user but not with the head."""

    def __init__(self) -> None:
        self._welcome: InWorld | None = None
        self._welcome_left = {False: WELCOME_SECONDS, True: WELCOME_SECONDS}
        """Seconds for the card of controllers, and for that of bare hands."""
        self._bare = False
        self._waiting = 0.0
        self._verdict: InWorld | None = None
        self._read_at = math.nan
        self._notice: InWorld | None = None
        self._things: InWorld | None = None
        self._changed_at = math.nan
        self._head_at_change: Pose | None = None

    def dismiss_welcome(self) -> None:
        if self._welcome or not self._waiting:  # one that waits its turn has not been read yet
            self._welcome_left[self._bare] = min(self._welcome_left[self._bare], 0.4)

    def recentre(self) -> None:
        self._welcome = None

    def welcome(
        self, head: Pose, elapsed: float, rows: cards.Rows, *, bare: bool, gives_way: bool
    ) -> list[Sign]:
        """The controls: once for controllers and once for `bare` hands, between notices."""
        self._waiting = AFTER_NOTICE if gives_way else max(self._waiting - elapsed, 0.0)
        if self._waiting or bare != self._bare:
            self._welcome = None
        self._bare = bare
        if self._waiting or self._welcome_left[bare] <= 0:
            return []
        self._welcome_left[bare] -= elapsed
        self._welcome = self._welcome or _place_ahead(head, *WELCOME_PLACE, larger=1.1)
        card = cards.card("Bare hands" if bare else "Passerby", rows)
        return [Sign(card, self._welcome, min(max(2.5 * self._welcome_left[bare], 0.0), 1.0))]

    def verdicts(self, head: Pose, feedback: Feedback, time: float) -> list[Sign]:
        signs = []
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
        self._notice = _kept_ahead(self._notice, head, *NOTICE_PLACE)
        return [Sign(notice_card(notice), self._notice)]

    def belongings(self, head: Pose, belongings: Belongings, time: float) -> list[Sign]:
        """The user's things, and what has just come or gone."""
        signs = []
        if card := belongings.card():
            self._things = _kept_ahead(self._things, head, *THINGS_PLACE)
            signs.append(Sign(card, self._things))
        if opacity := belongings.opacity(time):
            if self._head_at_change is None or belongings.changed_at != self._changed_at:
                self._head_at_change = head
                self._changed_at = belongings.changed_at
            distance, below = CHANGE_PLACE
            for k, notice in enumerate(belongings.notices()):
                place = _place_ahead(self._head_at_change, distance, below + k * LINE_APART)
                signs.append(Sign(notice, place, opacity))
        return signs


def under_menu(menu: Panel, place: InWorld) -> Sign:
    """How bare hands choose and travel. A study opens with a page, and no card of controls."""
    card = cards.card("Bare hands", BESIDE_THE_MENU)
    scale = 1.3 * place.scale  # a card's letters are smaller than a form's
    drop = (place.scale * menu.height + scale * (card.height + 12)) / 2
    pose = Pose(place.pose.position - drop * place.pose.axes[2], place.pose.rotation)
    return Sign(card, InWorld(pose, scale))


def over_pinch(head: Pose, hold: Pose) -> Sign:
    """What a hand that has pinched its middle finger may do next."""
    label = cards.label(*PULLS)
    return Sign(
        label, standing_on(label, hold.position + (0.3 * hold.forward + (0, 0, 0.05)), head)
    )


def _kept_ahead(place: InWorld | None, head: Pose, distance: float, below: float) -> InWorld:
    """A sign's place, or a fresh one if the user has turned or walked away from it."""
    if place:
        dx, dy, _ = place.pose.position - head.position
        turned = abs(math.remainder(math.atan2(dy, dx) - head.heading, math.tau))
        if turned <= NOTICE_STRAYS and 0.5 < math.hypot(dx, dy) / distance / math.cos(below) < 1.75:
            return place
    return _place_ahead(head, distance, below)


def _place_ahead(head: Pose, distance: float, below: float, larger: float = 1.0) -> InWorld:
    return InWorld(ahead_of(head, distance, below), larger * READABLE_SCALE * distance)
