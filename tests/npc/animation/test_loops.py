"""Clips that repeat: `loop = true`, `play NAME for 20`, and one clip played again and again."""

import re

import numpy as np
import pytest

from harness.treadmill import Treadmill, joints
from npc.behaviour.rules.steps import Step, parse_step
from npc.behaviour.rules.vocabulary import Vocabulary
from npc.body.clips import UPPER_BODY_CLIPS, ClipLibrary
from npc.body.imported_clip import ImportedClip
from npc.body.skeleton import BONES, INDEX
from passerby_base.errors import PasserbyError
from tests.support.meetings import ASIDE, rule
from tests.support.model_files import SWAY_BVH
from worlds import TICK


def swing(cycles, **keys):
    """Crouched for 1.5 s, with an arm that swings so many times."""
    angles = 0.5 + 0.3 * np.sin(2 * np.pi * cycles * np.linspace(0, 1, 46))
    rotations = np.tile((1.0, 0, 0, 0), (46, len(BONES), 1))
    rotations[:, INDEX["LeftUpperArm"], :2] = np.column_stack([np.cos(angles), np.sin(angles)])
    clip = ImportedClip("swing", rotations, np.tile((0, 0, -0.4), (46, 1)), 1.5, True, **keys)
    return ClipLibrary([(clip.name, clip)])


def largest_jump(matrices):
    """The most that a joint's movement changes from one tick to the next, in metres."""
    return np.linalg.norm(np.diff(joints(matrices), 2, axis=0), axis=2).max()


@pytest.mark.parametrize("cycles", [1, 1.25, 0.5, 0.7])
def test_a_loop_stays_down_and_does_not_jump_at_its_seam(cycles):
    walker = Treadmill(library=swing(cycles, loops=True))
    walker.animator.play(0, "swing")
    matrices = walker.go(8).matrices[45:]
    assert np.ptp(joints(matrices)[:, 0, 2]) < 1e-3
    # With no seam, a hand would jump by 0.3 m. Sampled at 30 Hz, a reversal alone is 0.017 m.
    assert largest_jump(matrices) < 0.02


def test_a_clip_that_was_made_as_a_cycle_keeps_its_period():
    walker = Treadmill(library=swing(1, loops=True))
    walker.animator.play(0, "swing")
    hand = joints(walker.go(6).matrices)[:, INDEX["LeftHand"]]
    assert np.abs(hand[90:225] - hand[360:495]).max() < 0.01


@pytest.mark.parametrize("every", [0.3, 1.0, 1.1])
def test_playing_a_clip_again_and_again_does_not_fade_it(every):
    walker = Treadmill(library=swing(1.25))
    for _ in range(8):
        walker.animator.play(0, "swing")
        walker.go(every)
    assert np.ptp(joints(walker.matrices)[45:, 0, 2]) < 0.03
    assert walker.go(4).animator.clip(0) == "idle"


@pytest.mark.parametrize("clip", UPPER_BODY_CLIPS)
def test_each_of_our_clips_can_last_any_time_with_no_more_of_a_jolt(clip):
    once, long = Treadmill(), Treadmill()
    once.animator.play(0, clip)
    long.animator.play(0, clip, 9.0)
    assert long.go(8.4).animator.clip(0) == clip
    assert largest_jump(long.matrices) < max(1.5 * largest_jump(once.go(6).matrices), 0.01)
    assert long.go(0.7).animator.clip(0) == "idle"


@pytest.fixture
def dancer(meet_own, write):
    write("sway.bvh", SWAY_BVH)

    def dancer(*rules, loop="true"):
        return meet_own("".join(rules), f'[[clip]]\nfile = "sway.bvh"\nloop = {loop}')

    return dancer


def weights(meeting, seconds):
    shots = (meeting.look(ASIDE, TICK).sim.snapshot() for _ in range(round(seconds / TICK)))
    return np.array([shot.postures.clip_weights[0, 1] for shot in shots])


def test_a_loop_blocks_nothing_and_goes_on_until_another_clip(dancer):
    meeting = dancer(
        rule("start", "play sway", "say One."),
        rule("engaged", "say Two."),
        rule("gesture wave", "play sway", "play nod", "say Three."),
    )
    assert weights(meeting.look(ASIDE, 1), 6).min() == 1
    assert meeting.clips(5) == {"sway"} and meeting.said == ["One.", "Two."]
    assert meeting.gesture("wave").clips(3) == {"nod", "idle"} and meeting.said[-1] == "Three."


def test_a_loop_ends_when_its_player_walks_off(dancer):
    meeting = dancer(rule("start", "play sway", "wait 3", "step back"))
    assert meeting.look(ASIDE, 0.5).clips(2, ASIDE) == {"sway"}
    assert "sway" not in meeting.look(ASIDE, 2.5).clips(2, ASIDE)


def test_a_loop_ends_when_its_response_is_replaced(dancer):
    meeting = dancer(rule("engaged", "play sway", "wait 60"), rule("gesture wave", "say Yes?"))
    assert meeting.look("ada", 3).clips(1) == {"sway"}
    assert meeting.gesture("wave").look("ada", 0.2).clips(1) == {"idle"}


@pytest.mark.parametrize("loop", ["true", "false"])
def test_a_step_plays_a_clip_for_a_time_and_the_next_clip_waits(dancer, loop):
    meeting = dancer(rule("start", "play sway for 5", "play nod"), loop=loop)
    assert weights(meeting.look(ASIDE, 0.5), 4.3).min() == 1
    assert meeting.look(ASIDE, 0.5).clips(0.5, ASIDE) == {"nod"}
    assert meeting.of("response")[0].detail["steps"] == ["play sway for 5", "play nod"]


@pytest.mark.parametrize("loop", ["true", "false"])
@pytest.mark.parametrize("call", ['play("sway")', 'play("sway", 0.7)', 'play("sway", seconds=30)'])
def test_a_script_may_play_a_clip_for_ever(dancer, write, loop, call):
    write("s.py", f"async def go(npc, user):\n    while True:\n        await npc.{call}")
    meeting = dancer(rule("start", script='"s.py:go"'), loop=loop).look(ASIDE, 0.5)
    assert weights(meeting, 4).min() > 0.8 and not meeting.of("script_failed")


@pytest.mark.parametrize("period", [0.5, 1, 1.5])
def test_a_timer_that_plays_a_clip_again_keeps_it_going(meet_own, write, period):
    write("sway.bvh", re.sub(r"Frame Time: .*", "Frame Time: 0.5", SWAY_BVH))
    meeting = meet_own(rule(f"timer {period}", "play sway"), '[[clip]]\nfile = "sway.bvh"')
    assert meeting.world.imports.clips[0].seconds == pytest.approx(1.5)
    assert weights(meeting.look(ASIDE, 2.5), 8).min() > 0.95


def test_the_step_is_parsed_with_care():
    words = Vocabulary((), clips=("wait for 2", "ask for help"))
    assert parse_step("Play wave FOR 2.5", words) == Step("play", "wave", 2.5)
    assert parse_step("play wait for 2", words) == Step("play", "wait for 2")
    assert parse_step("play ask for help for 9", words) == Step("play", "ask for help", 9)
    for text in ("play wave for", "play wave for ever", "play wave for -1", "play wave for 20 s"):
        with pytest.raises(PasserbyError, match='as in "play wave for 20"'):
            parse_step(text, words)
    with pytest.raises(PasserbyError, match='mean "wave"'):
        parse_step("play wav for 2", words)
