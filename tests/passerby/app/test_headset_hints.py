"""What someone in a headset is told, and what they feel."""

import pytest

from npc.events import HandsMet
from passerby.app.headset.control_cards import controls
from passerby.app.headset.hints import Hints
from passerby.app.headset.pulses import pulse_for
from passerby.settings import Settings
from worlds import Pose
from worlds.events import Gestured


def shown_for(hints, seconds, *, bare=False, notice=False):
    rows = controls(Settings(), bare=bare, hands_free=True)
    head = Pose((0, 0, 1.6))
    return sum(
        bool(hints.welcome(head, 1, rows, bare=bare, gives_way=notice)) for _ in range(seconds)
    )


def test_the_controls_wait_for_notices_and_come_once_for_controllers_and_once_for_hands():
    hints = Hints()
    assert shown_for(hints, 30, notice=True) + shown_for(hints, 1) == 0
    hints.dismiss_welcome()
    assert shown_for(hints, 60) == 20
    assert shown_for(hints, 60, bare=True) == 20
    assert shown_for(hints, 60) + shown_for(hints, 60, bare=True) == 0


@pytest.mark.parametrize("bare", [False, True])
def test_no_button_is_promised_only_where_none_is_needed(bare):
    assert "No button" in dict(controls(Settings(), bare=bare, hands_free=True))
    assert "No button" not in dict(controls(Settings(), bare=bare, hands_free=False))


def test_meeting_hands_are_felt_with_no_aids_and_a_nod_in_both_hands_with_them():
    met = HandsMet(0.0, "me", "ada", greeting="high_five", hand="left")
    read = {"score": 1.0, "nearest": "nod", "reason": None, "hands_free": True}
    nod = Gestured(0.0, "me", "ada", name="nod", hands="head", **read)
    assert pulse_for(met, aids=False)[0] == "left"
    assert pulse_for(nod, aids=False) is None
    assert pulse_for(nod, aids=True)[0] == "both"
