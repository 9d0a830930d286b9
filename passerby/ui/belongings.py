"""What a user has with them, and what has just come or gone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from npc.scene_events import Handed
from passerby.ui import cards
from passerby.ui.shapes import DARK, GREY, WHITE, Box, Panel, plate, text
from passerby.ui.text import cached_layout, shortened, width_of

NOTICE_SECONDS = 3.0
MOST_LISTED = 6
WIDEST_NAME, WIDEST_NOTICE = 180, 320


@dataclass(frozen=True)
class Belongings:
    """A user's things, and the latest change to them."""

    things: tuple[str, ...] = ()
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    changed_at: float = 0.0

    def after(self, event: Handed) -> Self:
        """With a notice of that event, and of those that still show: a swap takes two."""
        earlier = self if self.opacity(event.time) else Belongings()
        gained = (*earlier.gained, event.thing) if event.taker is None else earlier.gained
        lost = (*earlier.lost, event.thing) if event.giver is None else earlier.lost
        return replace(self, gained=gained, lost=lost, changed_at=event.time)

    def opacity(self, time: float) -> float:
        """The notices' opacity."""
        left = NOTICE_SECONDS - (time - self.changed_at) if self.gained or self.lost else 0.0
        return min(max(3 * left, 0.0), 1.0)

    def notices(self) -> list[Panel]:
        changes = ("got", self.gained), ("parted with", self.lost)
        return [
            cards.label(verb, shortened(", ".join(_counted(things)), 15, WIDEST_NOTICE))
            for verb, things in changes
            if things
        ]

    def card(self) -> Panel | None:
        return _card(self.things) if self.things else None


@cached_layout(16)
def _card(things: tuple[str, ...]) -> Panel:
    size, pad, step = 14, 12, 19
    names = [shortened(name, size, WIDEST_NAME) for name in _counted(things)]
    if len(names) > MOST_LISTED:
        names[MOST_LISTED - 1 :] = [f"and {len(names) - MOST_LISTED + 1} more"]
    parts = [text("You have", pad, 16, 12, GREY)]
    parts += [text(name, pad, 16 + (k + 1) * step, size, WHITE) for k, name in enumerate(names)]
    width = max(width_of("You have", 12), *(width_of(name, size) for name in names)) + 2 * pad
    height = len(names) * step + 33
    return Panel(width, height, (plate(Box(0, 0, width, height), 12, DARK), *parts))


def _counted(things: Iterable[str]) -> list[str]:
    counts = Counter(" ".join(thing.replace("_", " ").split()) for thing in things)
    return [name if count == 1 else f"{name} \u00d7 {count}" for name, count in counts.items()]
