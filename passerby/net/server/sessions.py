"""Gives the users of a server their slots, and takes what they send."""

from collections.abc import Callable
from typing import Any

from passerby.avatar import avatar_record
from passerby.codec.questions import encode_question, encode_things
from passerby.net.protocol import messages
from passerby.net.protocol.errors import ConnectionLost, Refused
from passerby.net.protocol.limits import CALL_EVERY
from passerby.net.protocol.messages import REFUSED, TRY_AGAIN, encode
from passerby.net.server.delta_encoder import DeltaEncoder
from passerby.net.server.hosted_world import HostedWorld
from passerby.net.server.jitter_buffer import JitterBuffer
from passerby.net.server.peer import Peer
from passerby.net.server.replay_bot import ReplayBot
from passerby.net.server.user_slots import UserSlot, UserSlots
from worlds import Call, InputFrame

REMOVED = "the operator has removed you."


class Sessions:
    """The users of a server: their slots, their input, and the updates that they are sent."""

    def __init__(
        self, hosted_world: HostedWorld, most_users: int, tell: Callable[[str], None]
    ) -> None:
        self.slots = UserSlots(most_users)
        self.delta_encoder = DeltaEncoder()
        self._tell = tell
        self.change_world(hosted_world)

    def change_world(self, hosted_world: HostedWorld) -> None:
        self.hosted_world = hosted_world
        for slot in self.slots:
            slot.jitter_buffer = JitterBuffer(hosted_world.world.origin)
            slot.own_state = None
            if slot.bot:
                self._release(slot, "has ended, with the world", keep=False)
        update = self.delta_encoder.begin(hosted_world.bundle.manifest, hosted_world.latest)
        self.send_to_all(encode(update))

    def send_to_all(self, content: bytes) -> None:
        for peer in self.slots.by_peer:
            peer.send(content)

    def send_own_states(self) -> None:
        """Send each user their question and their things, if those have changed."""
        for slot in self.slots:
            if slot.peer is None:
                continue
            own = messages.OwnState(slot.key)
            if state := self.hosted_world.latest.users.get(slot.name):
                own.question = encode_question(state.question)
                own.has = encode_things(state.has)
            if own != (slot.own_state or messages.OwnState(slot.key)):
                slot.own_state = own
                slot.peer.send(encode(own))

    def join(self, peer: Peer, request: messages.Join, *, invited: bool) -> None:
        try:
            slot, events_seen = self._slot_for(peer, request, invited)
        except (ConnectionLost, Refused) as cause:
            code = REFUSED if isinstance(cause, Refused) else TRY_AGAIN
            peer.send(encode(messages.Removed(request.key, code, str(cause))))
        else:
            slot.own_state = None
            update = self.delta_encoder.whole(events_seen)
            joined = messages.Joined(request.key, slot.number, slot.name, slot.ticket, update)
            peer.send(encode(joined))

    def take(self, peer: Peer, message: messages.UserMessage) -> None:
        if (slot := self.slots.by_peer.get(peer, {}).get(message.key)) is None:
            return
        match message:
            case messages.Input() if message.world_number == self.hosted_world.world_number:
                slot.jitter_buffer.put(message.count, message.frames)
            case messages.Leave():
                going = "has left" if message.for_good else "has dropped out"
                self._release(slot, going, keep=not message.for_good)
            case messages.CallOut() if slot.may("call", CALL_EVERY):
                slot.jitter_buffer.call = Call(message.loudness, message.name)
            case messages.Answer() if _was_offered(slot, message.reply):
                slot.jitter_buffer.reply = message.reply
            case messages.SetAvatar():
                slot.avatar = _checked_avatar(message.avatar) or slot.avatar
            case messages.PushProps() if slot.jitter_buffer.last and not slot.spectating:
                self.hosted_world.push(slot.name, slot.jitter_buffer.last.eyes, message)

    def lose(self, peer: Peer, what_happened: str) -> None:
        for slot in list(self.slots.by_peer.get(peer, {}).values()):
            self._release(slot, what_happened, keep=True)

    def play(self, bot: ReplayBot) -> UserSlot:
        """Add a recorded user. Raises ConnectionLost if there is no room."""
        slot = self.slots.new("replay", False, JitterBuffer(self.hosted_world.world.origin))
        slot.bot = bot
        slot.avatar = _checked_avatar(bot.avatar)
        self.slots.take(slot)
        self._tell(f"{slot.name} has joined, from {bot.file.name}.")
        return slot

    def remove(self, slot: UserSlot) -> None:
        slot.is_removed = True
        self._send_removed(slot, REMOVED)
        self._release(slot, "was removed", keep=not slot.bot)

    def frames(self) -> dict[str, InputFrame]:
        """Each user's frame for this tick. Call it once for each."""
        frames = {}
        for slot in self.slots:
            if slot.bot and not slot.bot.feed(slot.jitter_buffer):
                self._release(slot, "has ended", keep=False)
            elif (frame := slot.jitter_buffer.take()) and not slot.spectating:
                frames[slot.name] = frame
        return frames

    def _slot_for(self, peer: Peer, request: messages.Join, invited: bool) -> tuple[UserSlot, int]:
        """A new slot or the ticket's own, and how many events its user has been sent."""
        own = self.slots.by_peer.get(peer, {})
        slot = self.slots.holder(request.ticket)
        if request.key in own or (own and peer.hello.role != "relay"):
            raise Refused("this connection has its user already.")
        if slot and slot.is_removed:
            raise Refused(REMOVED)
        if not (slot or invited):
            raise Refused("the invitation no longer holds. Ask for another.")
        jitter_buffer = JitterBuffer(self.hosted_world.world.origin)
        event_count = self.delta_encoder.event_count
        if slot is None:
            slot = self.slots.new(request.name, request.spectating, jitter_buffer)
            self.slots.take(slot, peer, request.key)
            slot.first_event = event_count
            self._tell(f"{slot.name} {'is watching' if slot.spectating else 'has joined'}.")
            return slot, event_count
        if slot.peer:  # by a connection that is dead, though that has yet to show here
            self._send_removed(slot, "you have joined again, by another connection.")
            self.slots.leave(slot, keep=True)
        self.slots.take(slot, peer, request.key)
        slot.jitter_buffer = jitter_buffer
        self._tell(f"{slot.name} is back.")
        return slot, max(request.events_seen, slot.first_event)

    def _send_removed(self, slot: UserSlot, reason: str) -> None:
        if peer := slot.peer:
            peer.send(encode(messages.Removed(slot.key, REFUSED, reason)))
            if peer.hello.role != "relay":
                peer.close(REFUSED, reason)

    def _release(self, slot: UserSlot, what_happened: str, *, keep: bool) -> None:
        self.slots.leave(slot, keep=keep)
        if slot.bot:
            slot.bot.close()
        self._tell(f"{slot.name} {what_happened}.")


def _was_offered(slot: UserSlot, reply: str) -> bool:
    """Whether a reply is on that user's list. No other words of a guest's reach the world."""
    question = slot.own_state.question if slot.own_state else None
    return question is not None and reply in question.replies


def _checked_avatar(avatar: Any) -> dict[str, Any] | None:
    """An avatar's record with only what this version knows and has checked, or None."""
    return found.detail() if (found := avatar_record.parse_avatar_record(avatar)) else None
