"""The commands that change a crowd in mid-run."""

from collections import Counter

import numpy as np
import pytest

from tests.support.meetings import ASIDE, Meeting, npc, rule
from worlds import ClearCrowd, SendTo, SetCrowd, SetMix, WorldError

AHEAD = (9, 0, 1.6)
ENTRANCE = "[[entrance]]\nat = [-15, 0]\nper_minute = 600"


def size(meeting):
    return len(meeting.sim.snapshot().ids)


def test_newcomers_appear_behind_the_user_and_walk(meet):
    meeting = meet("[crowd]\ncount = 5\nlimit = 100\ngroup_sizes = [2, 1, 1]")
    first = meeting.command(SetCrowd(100), at=AHEAD).sim.snapshot()
    x, y, _ = first.positions[5:].T
    assert len(meeting.of("entered")) == len(x) == 95
    assert np.degrees(np.abs(np.arctan2(y, x))).min() > 70 and np.hypot(x, y).min() > 3
    moved = np.linalg.norm(
        meeting.look(AHEAD, 2).sim.snapshot().positions - first.positions, axis=1
    )
    assert np.median(moved[5:]) > 1


def test_with_nowhere_to_hide_newcomers_still_keep_off_the_user(write):
    room = '[ground]\narea = "POLYGON ((-1 -2, 5 -2, 5 2, -1 2, -1 -2))"\n[crowd]\nlimit = 15'
    meeting = Meeting(write("room.toml", room)).command(SetCrowd(15), at=AHEAD)
    assert size(meeting) == 15 and np.hypot(*meeting.sim.snapshot().positions[:, :2].T).min() > 1.2


def test_those_out_of_sight_go_first_and_named_people_stay(meet):
    meeting = meet("[crowd]\ncount = 60", npc(at=(-9, 0)))
    before = meeting.sim.snapshot()
    in_view = {n for n, (x, y, _) in zip(before.names, before.positions, strict=True) if x > abs(y)}
    meeting.command(SetCrowd(45), at=AHEAD)
    assert len(meeting.of("left")) == 15 and size(meeting) == 46
    assert in_view | {"ada"} <= set(meeting.sim.snapshot().names)


@pytest.mark.parametrize("steps", [(), ("follow",), ("say Well now, let me see.", "wait 9")])
def test_clearing_takes_even_someone_who_is_busy_with_the_user(meet_own, steps):
    bang = '[[event]]\nkind = "bang"\nnpc = "ada"\ntime = 4'
    meeting = meet_own(rule("engaged", *steps) * bool(steps), "[crowd]\ncount = 3", ENTRANCE, bang)
    assert meeting.look("ada", 3).state.engaged
    present, meeting.events = size(meeting), []
    meeting.command(ClearCrowd(), SendTo("ada", (1, 1)))
    assert [(e.npc, e.detail["reason"]) for e in meeting.of("released")] == [("ada", "cleared")]
    assert len(meeting.of("cancelled")) == bool(steps)
    assert len(meeting.of("left")) == present and set(meeting.times("left")) == {meeting.sim.time}
    assert size(meeting.look(ASIDE, 2)) == 0 and meeting.state.target is None
    assert not meeting.sim.snapshot().captions
    assert size(meeting.command(SetCrowd(8), at=AHEAD).look(ASIDE, 2)) == 8


def test_clearing_ends_a_script_and_lets_it_tidy_up(meet_own, write, capsys):
    body = "try:\n        await npc.wait(99)\n    finally:\n        print('tidied')"
    write("s.py", f"async def stay(npc, user):\n    {body}\n")
    meeting = meet_own(rule("engaged", script='"s.py:stay"')).look("ada", 3).command(ClearCrowd())
    assert meeting.of("cancelled")[0].detail["reason"] == "cleared" and size(meeting) == 0
    assert capsys.readouterr().out == "tidied\n"


def test_a_new_mix_changes_no_more_people_than_it_must(meet):
    meeting = meet(
        "[crowd]\ncount = 40\nlimit = 60\npersonalities = { friendly = 1, rude = 0 }", npc()
    )

    def personalities():
        return {name: meeting.sim.npc(name).personality for name in meeting.sim.snapshot().names}

    meeting.command(SetMix({"friendly": 3, "rude": 1}))
    first = personalities()
    assert Counter(first.values()) == {"friendly": 30, "rude": 10, "neutral": 1}
    meeting.command(SetMix({"friendly": 1, "rude": 1}))
    assert sum(first[name] != now for name, now in personalities().items()) == 10
    meeting.command(SetMix({"rude": 1}), SetCrowd(60))
    assert Counter(personalities().values()) == {"rude": 60, "neutral": 1}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (SetCrowd(11), "from 0 to 10, not 11.*limit"),
        (SetCrowd(-1), "from 0 to 10"),
        (SetCrowd(2.5), "the count must be"),
        (SetMix({"nuetral": 1}), 'Did you mean "neutral"'),
        (SetMix({"neutral": 0}), "above 0"),
        (SetMix({"neutral": float("nan")}), "weight of neutral"),
    ],
)
def test_a_bad_command_changes_nothing(meet, command, cause):
    meeting = meet("[crowd]\ncount = 4\nlimit = 10")
    with pytest.raises(WorldError, match=cause):
        meeting.command(ClearCrowd(), command, at=AHEAD)
    assert size(meeting) == 4
