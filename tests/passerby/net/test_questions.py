"""Questions, replies, things and doors, in a shared world."""

import pytest

from passerby.codec.questions import QuestionRecord
from passerby.net.protocol.input_frames import FrameEncoder
from passerby.net.protocol.messages import (
    Answer,
    OwnState,
    decode_to_client,
    decode_to_server,
    encode,
)
from passerby.net.server.jitter_buffer import PAUSED_AFTER, JitterBuffer
from tests.support.questions import REPLIES, SCENE, answers
from tests.support.shared_world import in_a_loop, served, until
from worlds import InputFrame, Pose


@in_a_loop
async def test_a_guest_behind_a_relay_alone_is_asked_and_everyone_sees_the_gate_open():
    async with served(SCENE) as shared:
        relay = await shared.relay()
        bo = await shared.join("Bo", relay, head=Pose.facing((0, 5, 1.6), 2.0))
        al = await shared.join("Al", relay, head=Pose.looking((2, 0, 1.6), (3, 0, 1.55)))
        question = await until(lambda: al.client.own_state.question)
        assert question.replies == REPLIES
        bo.client.send(Answer(0, REPLIES[2]))
        al.client.send(Answer(0, "{stock} <b>"))
        await shared.ticks(10)
        assert bo.client.own_state == OwnState(0, None, ("ticket",))
        al.client.send(Answer(0, REPLIES[0]))
        await until(lambda: al.client.own_state == OwnState(0, None, ("ticket",)))
        await until(lambda: not bo.seen.obstacles)
        assert bo.seen.ground.contains((5.2, 0))
        assert answers(shared.events) == [REPLIES[0]]


def test_a_reply_outlasts_lost_frames_and_is_given_once():
    buffer, content = JitterBuffer((0, 0)), FrameEncoder((0, 0)).encode(InputFrame(Pose((0, 0, 1))))
    buffer.put(1, [content])
    frames = [buffer.take() for _ in range(PAUSED_AFTER + 2)]
    buffer.reply = "Yes."
    frames += [buffer.take() for _ in range(5)]
    buffer.put(40, [content])
    frames += [buffer.take() for _ in range(5)]
    assert [(frame.reply, frame.paused) for frame in frames if frame.reply] == [("Yes.", False)]


@pytest.mark.parametrize(
    ("decode", "message"),
    [
        (decode_to_server, Answer(0, "y" * 201)),
        (decode_to_client, OwnState(0, QuestionRecord(1, "?", ("y",) * 10))),
        (decode_to_client, OwnState(0, QuestionRecord(1, "?" * 2001, ()))),
        (decode_to_client, OwnState(0, None, ("y" * 201,))),
    ],
)
def test_words_beyond_the_limits_are_dropped(decode, message):
    assert decode(encode(message)) is None
