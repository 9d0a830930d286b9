"""What a user is told about their gaze, gestures, calls, touches and queueing, on any display."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

from npc.events import Called, GestureHeeded, OutOfReach, Responded, Touched
from npc.scene_events import Answered, Handed
from passerby.ui import cards
from passerby.ui.belongings import Belongings
from passerby.ui.shapes import Panel
from passerby.ui.text import shortened
from passerby.ui.visual_aids import ALL_OVERLAYS, Overlay
from passerby_base.arrays import Floats
from worlds import Event, Snapshot, World
from worlds.events import Gestured, LeftQueue, MovedUp, PushedIn, Queued, Served, TurnCame
from worlds.loading.personalities import spoken_lines
from worlds.snapshot import UserState

VERDICT_SECONDS = 3.0
TOUCH_SECONDS = 0.5
ABOVE_EYES = 0.27
MOST_PRELOADED = 100
WIDEST_REPLY = 360
MOST_SPEAKERS, EARSHOT = 6, 30.0
"""In a shared world, what is said to everyone else would fill the view."""
Tag: TypeAlias = tuple[Panel, Floats]
"""A panel, with the point that it stands on."""


@dataclass(frozen=True)
class Feedback:
    """A user's latest trails, verdict, touch and belongings, each with its time."""

    trails: tuple[Floats, ...] = ()
    drawn_at: float = 0.0
    """When the trails were last added to."""
    title: str = ""
    note: str = ""
    read_at: float = 0.0
    """When the gesture was recognised or rejected, or the call made, or the queue joined."""
    touched: str = ""
    """On which side: left, right or both."""
    touched_at: float = 0.0
    belongings: Belongings = field(default_factory=Belongings)

    def after(self, snapshot: Snapshot, events: Sequence[Event], user: str) -> Self:
        state = snapshot.users.get(user)
        new = self
        if state and state.trails:
            new = replace(new, trails=state.trails, drawn_at=snapshot.time, title="")
        if state and state.has != self.belongings.things:
            new = replace(new, belongings=replace(self.belongings, things=state.has))
        own = [event for event in events if event.user == user]
        for event in (event for event in own if not is_greeting_motion(event, own)):
            if isinstance(event, Gestured) and not _is_stray(event):
                title, note = _verdict(event, own, snapshot)
                new = replace(new, title=title, note=note, read_at=event.time)
            elif isinstance(event, Called):
                title = f"called {snapshot.label(event.npc) if event.npc else 'out'}"
                note = f"heard by {event.heard:,}" if event.heard else "unheard"
                new = replace(new, title=title, note=note, read_at=event.time)
            elif isinstance(event, Answered) and (reply := _reply_in(event, own)):
                new = replace(new, title="you", note=reply, read_at=event.time)
            elif isinstance(event, Handed) and None in (event.giver, event.taker):
                new = replace(new, belongings=new.belongings.after(event))
            elif words := _in_queue(event):
                new = replace(new, title=words[0], note=words[1], read_at=event.time)
            elif isinstance(event, OutOfReach):
                note = f"{'raise' if event.rise > 0 else 'lower'} your hand to theirs"
                new = replace(new, title="out of reach", note=note, read_at=event.time)
            elif isinstance(event, Touched):
                new = replace(new, touched=touched_side(event), touched_at=event.time)
        return new

    def limited_to(self, shown: Collection[Overlay]) -> Self:
        if all(
            name in shown for name in ("gesture trail", "gesture score", "things", "touch mark")
        ):
            return self
        return replace(
            self,
            trails=self.trails if "gesture trail" in shown else (),
            title=self.title if "gesture score" in shown else "",
            touched=self.touched if "touch mark" in shown else "",
            belongings=self.belongings if "things" in shown else Belongings(),
        )

    def opacity(self, time: float) -> float:
        """The verdict's opacity."""
        left = VERDICT_SECONDS - (time - self.read_at) if self.title else 0.0
        return min(max(3 * left, 0.0), 1.0)

    def touch_opacity(self, time: float) -> float:
        left = 1 - (time - self.touched_at) / TOUCH_SECONDS if self.touched else 0.0
        return min(max(left, 0.0), 1.0)


def touched_side(event: Touched) -> str:
    """Where the user should feel it. A hand may have reached across the body."""
    return event.side if event.by == "body" else event.by


def tags_over_heads(
    snapshot: Snapshot,
    state: UserState | None,
    reader: Floats,
    earshot: float = EARSHOT,
    shown: Collection[Overlay] = ALL_OVERLAYS,
) -> Iterator[Tag]:
    """The nearest speech, and the ring or name of whomever the user looks at."""
    captions = snapshot.captions if "captions" in shown else {}
    places = {npc: snapshot.positions[snapshot.row(npc), :2] for npc in captions}
    nearest = sorted((math.dist(at, reader[:2]), npc) for npc, at in places.items())[:MOST_SPEAKERS]
    heard = {npc for apart, npc in nearest if apart < earshot} | {state.target if state else None}
    panels = {npc: cards.speech(words) for npc, words in captions.items() if npc in heard}
    if state and state.target is not None and state.ruled_out is None:
        if state.engaged and "name tag" in shown:
            label = snapshot.label(snapshot.names[snapshot.row(state.target)])
            panels.setdefault(state.target, cards.label(label))
        # A sweeping gaze should not flash a ring on everyone.
        elif not state.engaged and state.dwell > 0.08 and "dwell ring" in shown:
            panels.setdefault(state.target, cards.ring(round(100 * state.dwell)))
    for npc_id, panel in sorted(panels.items()):
        yield panel, snapshot.eyes(snapshot.row(npc_id)) + (0, 0, ABOVE_EYES)


def panels_to_preload(world: World) -> Iterator[Panel]:
    """Text that is worth painting before it is needed."""
    yield from map(cards.speech, spoken_lines(world)[:MOST_PRELOADED])
    for template in world.gestures.templates[:MOST_PRELOADED]:
        yield cards.label(_with_spaces(template.name))


def is_greeting_motion(event: Event, events: Sequence[Event]) -> bool:
    """Whether it is an unrecognised gesture that a greeting has taken, and so no failure."""
    if not isinstance(event, Gestured) or event.name:
        return False
    heeded = (other for other in events if isinstance(other, GestureHeeded))
    return any((other.time, other.user) == (event.time, event.user) for other in heeded)


def _is_stray(event: Gestured) -> bool:
    """Whether it is a nod to nobody, which is not worth a word."""
    return event.hands_free and event.hands == "head" and event.npc is None


def _reply_in(event: Answered, events: Sequence[Event]) -> str | None:
    """The reply that the user has chosen. An answer by gesture has had its own verdict."""
    if event.by or not event.answer or any(isinstance(other, GestureHeeded) for other in events):
        return None
    return shortened(event.answer, 15, WIDEST_REPLY)


def _in_queue(event: Event) -> tuple[str, str] | None:
    """The title and the note for what has become of a user in a queue, if that is the event."""
    match event:
        case Queued(ahead=ahead) if ahead:
            return "in the queue", f"{ahead} ahead of you"
        case MovedUp(ahead=ahead):
            return "step up", f"{ahead} ahead of you"
        case TurnCame():
            return "your turn", "step up to the front"
        case Served():
            return "served", "make way for the next"
        case PushedIn():
            return "pushing in", "the queue ends further back"
        case LeftQueue():
            return "out of the queue", "stand at its end to join again"
    return None


def _verdict(event: Gestured, events: Sequence[Event], snapshot: Snapshot) -> tuple[str, str]:
    name, nearest, score = event.name, event.nearest, event.score
    if name is None:
        reason = event.reason or ""
        likest = f"most like {_with_spaces(nearest)}, {score:.2f}" if nearest else None
        if nearest and reason.startswith("it could be"):
            likest = _with_spaces(reason)
        return "not recognised", likest or reason
    title = _with_spaces(name)
    if target := event.target_words:
        # Another user's name is their own choice, like a named NPC's.
        is_npc = event.target == "person" and target in snapshot.names
        title += f" at {snapshot.label(target) if is_npc else _with_spaces(target)}"
    if event.npc is None:
        return title, f"{score:.2f}  ·  hold someone's eye first"
    answers = (other for other in events if isinstance(other, Responded | GestureHeeded))
    answered = any((answer.time, answer.npc) == (event.time, event.npc) for answer in answers)
    # A nod waits for the end of a line, and pointing is at least followed with the eyes.
    is_taken = answered or event.target or (event.hands_free and event.hands == "head")
    unanswered = "" if is_taken else f"  ·  {snapshot.label(event.npc)} has no answer to that"
    return title, f"{score:.2f}{unanswered}"


def _with_spaces(name: str) -> str:
    return name.replace("_", " ")
