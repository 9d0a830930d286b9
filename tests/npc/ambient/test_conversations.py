import numpy as np
import pytest

from npc.ambient.talkers import CLIPS, GESTURES
from npc.animation.face import MOUTH, SMILE
from npc.body.items import CUP
from tests.support.bystanders import Watch, people_of, ring, rows_of

NAMES = ("ada", "kofi", "mei", "one", "two")
AWAY = (-9, 0, 1.6)


@pytest.fixture
def chat(meet):
    def chat(count=3, seed=0, **where):
        meeting = meet(*ring(NAMES[:count], **where), seed=seed).look(AWAY, 0.1)
        meeting.rows = rows_of(meeting, NAMES[:count])
        meeting.conversations = people_of(meeting).conversations
        meeting.conversations.begin(meeting.rows)
        return meeting

    return chat


@pytest.mark.parametrize("count", [2, 3, 5])
def test_one_speaks_at_a_time_all_get_turns_and_listeners_look_at_the_speaker(chat, count):
    meeting = chat(count, seed=count)
    seen = Watch(meeting, 90)
    speakers = seen.speaking.sum(axis=1)
    assert (speakers > 1).mean() < 0.01 and 0.45 < (speakers == 1).mean() < 0.95
    assert seen.speaking.mean(axis=0).min() > 0.25 / count
    speaker = seen.speaking.argmax(axis=1)
    looking = seen.looks_at(seen.eyes[np.arange(len(speaker)), speaker])[speakers == 1]
    assert 0.65 < looking.sum(axis=1).mean() / (count - 1) < 0.98
    assert len(seen.starts("agree")) > 3
    gesturing = np.isin(seen.clips, GESTURES)
    assert (
        gesturing.any(axis=1).mean() > 0.3
        and (gesturing & seen.speaking).sum() > 0.6 * gesturing.sum()
    )
    assert not meeting.said and not meeting.sim.snapshot().captions


def test_they_laugh_one_after_another_with_face_and_body(chat):
    seen = Watch(chat(5), 150)
    samples, laughers = seen.starts("laugh", "chuckle").T
    bouts = np.split(samples, np.flatnonzero(np.diff(samples) > 60) + 1)
    assert 2 <= len(bouts) <= 12 and len(samples) > 3 * len(bouts)
    assert all(np.ptp(bout) * Watch.EVERY > 0.2 for bout in bouts if len(bout) > 2)
    faces = seen.faces[np.minimum(samples + 20, len(seen.faces) - 1), laughers]
    assert np.median(faces[:, SMILE]) > 1.0 and np.median(faces[:, MOUTH]) > 0.6


def test_they_fall_silent_for_an_unwelcome_visitor_until_well_after(chat):
    meeting = chat().look(AWAY, 4)
    meeting.eyes[0] = 4.3
    meeting.conversations.set_visitor(meeting.rows[1], "me")
    seen = Watch(meeting, 12)
    assert not seen.speaking[20:].any() and (seen.clips[30:] == "").all()
    glancing = seen.looks_at(meeting.eyes)
    assert glancing[:45].any(axis=0).all() and glancing.mean() < 0.6
    assert seen.faces[60:, :, SMILE].max() < 0.2
    meeting.conversations.set_visitor(meeting.rows[0], None)
    speaking = Watch(meeting, 8).speaking
    assert not speaking[:60].any() and speaking.any()


def test_a_welcome_visitor_is_smiled_at_and_spoken_to(chat):
    meeting = chat().look(AWAY, 4)
    meeting.eyes[0] = 4.3
    meeting.conversations.set_visitor(meeting.rows[1], "me", welcome=True)
    seen = Watch(meeting, 60)
    looking = seen.looks_at(meeting.eyes)
    assert (looking & (seen.faces[..., SMILE] > 0.8))[:75].any(axis=0).all()
    assert seen.speaking.any(axis=1).mean() > 0.45
    assert 0.1 < looking[150:][seen.speaking[150:]].mean() < 0.6


def test_a_visitor_who_has_left_the_world_is_not_waited_for(chat):
    meeting = chat()
    meeting.conversations.set_visitor(meeting.rows[0], "someone else")
    assert Watch(meeting, 8).speaking.any()


def test_the_others_wait_and_watch_while_a_user_has_one_of_them(chat):
    meeting = chat(centre=(3, 0)).look(AWAY, 3).look("ada", 4)
    assert meeting.of("engaged")[0].npc == "ada"
    seen = Watch(meeting, 4, at="ada")
    assert not seen.speaking[:, 1:].any() and not np.isin(seen.clips, CLIPS).any()
    assert seen.looks_at(seen.eyes[:, 0])[:, 1:].mean() > 0.7
    assert Watch(meeting, 15).speaking[-150:].any()


def test_it_goes_on_without_one_who_leaves_and_ends_with_the_last_but_one(chat):
    meeting = chat().look(AWAY, 3)
    is_conversing = people_of(meeting)._board.is_conversing
    meeting.conversations.forget(meeting.rows[0])
    assert Watch(meeting, 25).speaking[15:].any(axis=0).tolist() == [False, True, True]
    assert is_conversing[meeting.rows].tolist() == [False, True, True]
    meeting.conversations.forget(meeting.rows[2])
    seen = Watch(meeting, 5)
    assert not (seen.speaking[15:].any() or is_conversing.any()) and (seen.clips[30:] == "").all()


def test_someone_can_be_taken_into_another_conversation(chat):
    meeting = chat(5).look(AWAY, 2)
    meeting.conversations.begin(meeting.rows[:2])
    speaking = Watch(meeting, 40).speaking[15:]
    assert speaking.any(axis=0).all() and (speaking.sum(axis=1) == 2).mean() > 0.2


def test_the_shy_keep_their_gestures_small_and_a_full_hand_is_left_alone(chat):
    def small_share(meeting):
        clips = Watch(meeting, 70).clips
        return (clips == "small_talk").sum() / np.isin(clips, GESTURES).sum(), clips

    lively = chat(5)
    people_of(lively).holding.give(np.array(lively.rows), np.full(5, CUP), at_once=True)
    share, clips = small_share(lively)
    assert share + 0.15 < small_share(chat(5, personality="shy"))[0]
    assert "explain" not in clips


def test_a_seed_repeats_a_conversation(chat):
    first, again, other = (Watch(chat(seed=seed), 8) for seed in (1, 1, 2))
    assert np.array_equal(first.faces, again.faces) and np.array_equal(first.gazes, again.gazes)
    assert (first.clips == again.clips).all() and (first.speaking != other.speaking).any()
