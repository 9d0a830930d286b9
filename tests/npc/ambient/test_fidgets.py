import numpy as np
import pytest

from npc.ambient.fidgets import FIDGETS
from npc.animation.face import BLINK, MOUTH
from npc.body.items import SHOPPING
from npc.body.pose import pose
from npc.body.skeleton import INDEX, JOINTS
from tests.support.bystanders import Watch, people_of, rows_of
from tests.support.meetings import ASIDE, npc, rule
from worlds import TICK, RaiseEvent

NAMES = [f"n{k}" for k in range(30)]
AWAY = (-9, 0, 1.6)


def set_waiting(meeting, names):
    meeting.look(AWAY, 0.1)
    people_of(meeting)._board.is_waiting[rows_of(meeting, names)] = True
    return meeting


@pytest.fixture
def hall(meet, write):
    def hall(fidgets=1.0):
        write("own.toml", f"[habits]\nfidgets = {fidgets}")
        places = [(4 + 2 * (k % 6), 2 * (k // 6)) for k in range(len(NAMES))]
        return meet(*(npc(name, at, 0, "own.toml") for name, at in zip(NAMES, places, strict=True)))

    return hall


def test_those_who_wait_fidget_sparsely_in_many_ways_and_not_together(hall):
    seen = Watch(set_waiting(hall(), NAMES[:25]), 130)
    playing = seen.clips != ""
    assert not playing[:, 25:].any() and playing[:, :25].any(axis=0).all()
    assert 0.05 < playing[:, :25].mean() < 0.2 and playing.sum(axis=1).max() <= 10
    assert set(seen.clips.flat) == {"", *FIDGETS}
    starts = seen.starts(*FIDGETS)
    for person in range(25):
        own = seen.clips[starts[starts[:, 1] == person, 0] + 1, person]
        assert (own[1:] != own[:-1]).all()


def test_the_trait_sets_how_often(hall):
    never, usual, often = (
        len(Watch(set_waiting(hall(fidgets), NAMES), 30).starts(*FIDGETS)) for fidgets in (0, 1, 4)
    )
    assert never == 0 < usual < often / 2


def test_nobody_folds_their_arms_or_stretches_with_a_bag_in_hand(hall):
    meeting = set_waiting(hall(10), NAMES)
    rows = np.array(rows_of(meeting, NAMES))
    people_of(meeting).holding.give(rows, np.full(len(rows), SHOPPING), at_once=True)
    assert set(Watch(meeting, 30).clips.flat) == {"", *FIDGETS} - {"bored", "stretch"}


@pytest.fixture
def fidgeter(meet_own):
    def fidgeter(*, waits):
        meeting = meet_own("[habits]\nfidgets = 100\n" + rule("gesture wave", "play wave"))
        set_waiting(meeting, ["ada"] * waits).look(ASIDE, 1.5)
        assert (meeting.sim.npc("ada").clip in FIDGETS) == waits
        return meeting

    return fidgeter


def weights_of(meeting, clip, seconds):
    """The weight of a clip at each tick."""
    shots = [meeting.look("ada", TICK).sim.snapshot() for _ in range(round(seconds / TICK))]
    number = shots[0].clips.numbers[clip]
    return [shot.postures.clip_weights[0] @ (shot.postures.clips[0] == number) for shot in shots]


def test_a_wave_is_answered_as_quickly_in_mid_fidget(fidgeter):
    meetings = (fidgeter(waits=waits).look("ada", 1.5).gesture("wave") for waits in (True, False))
    fidgeting, idle = (weights_of(meeting, "wave", 1) for meeting in meetings)
    assert fidgeting == idle and max(idle) == 1


def test_a_bang_startles_as_quickly_in_mid_fidget(fidgeter):
    bang = RaiseEvent("bang", (4, 1))
    meetings = (fidgeter(waits=waits).command(bang, at=ASIDE) for waits in (True, False))
    fidgeting, idle = (weights_of(meeting, "startle", 0.8) for meeting in meetings)
    assert fidgeting == idle and max(idle) == 1


def test_a_rule_s_yawn_opens_the_mouth_and_shuts_the_eyes(meet_own):
    faces = Watch(meet_own(rule("start", "play yawn")), 6).faces[:, 0]
    assert faces[55, MOUTH] > 1.3 and faces[50:65, BLINK].min() > 0.9
    assert faces[-1, MOUTH] < 0.02 and faces[-20:, BLINK].min() < 0.02


def test_someone_who_checks_the_time_looks_at_their_wrist(meet_own):
    snapshot = meet_own(rule("start", "play check_time"), facing=0).look(AWAY, 1.6).sim.snapshot()
    hand = INDEX["RightHand"]
    wrist = pose(snapshot.postures, np.arange(1))[0, hand] @ (*JOINTS[hand], 1)
    wrist = snapshot.positions[0] + snapshot.looks["scale"][0] * wrist
    assert np.linalg.norm(snapshot.postures.gaze_points[0] - wrist) < 0.08
