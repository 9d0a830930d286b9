"""A newcomer opens the park in the stand-in for SteamVR."""

import numpy as np
import pytest

from passerby.runner.world_choice import WorldChoice
from passerby.settings import read_settings
from tests.support.menus import solo_menu

pytestmark = [pytest.mark.vr, pytest.mark.own_time]
ARGUMENTS = ("--vr", "--count", "0", "--events", "events.jsonl")


def card(room):
    """How many pixels in the upper half of the view are a card's dark."""
    upper = room.picture()[: len(room.eyes[0]) // 2]
    return (np.abs(upper - (30, 36, 45)).max(axis=2) < 12).sum()


def test_looking_waving_and_nodding_with_no_button(steamvr, home):
    room = steamvr.start(*ARGUMENTS)
    assert room.hears("said")["npc"] == "Robin"
    assert card(room) > 200 and not room.events("engaged")
    room.head.face(left=50 - 30)
    room.hears("engaged")
    room.wait(3)
    for swing in np.sin(np.linspace(0, 8 * np.pi, 60)):
        room.right.position = room.at(0.45 + 0.12 * swing, 1.55, 0.25)
        room.right.face(left=20, up=75)
        room.moment()
    room.right.position = room.at(0.25, 0.8, 0.0)
    assert room.hears("gesture")["detail"]["name"] == "wave"
    room.wait(3)
    assert not (home / "settings.toml").exists()
    for dip in (1 - np.cos(np.linspace(0, 4 * np.pi, 31))) / 2:
        room.head.face(left=20, up=-14 * dip)
        room.moment()
    assert room.hears("gesture", times=2)["detail"]["name"] == "nod"
    room.until(lambda: not read_settings(home / "settings.toml").first_minute, "its end")
    assert all(event["detail"]["hands_free"] for event in room.events("gesture"))


def test_the_menu_skips_it(steamvr, home):
    twin = solo_menu(WorldChoice("park", 0), in_headset=True)
    twin.state.in_first_minute = True
    room = steamvr.start(*ARGUMENTS)
    room.wait(1)
    with_hint = card(room)
    room.press_menu(0.35)
    room.wait(0.3)
    room.click(twin, "Skip hints")
    room.wait(0.5)
    assert card(room) < with_hint / 2
    assert not read_settings(home / "settings.toml").first_minute
