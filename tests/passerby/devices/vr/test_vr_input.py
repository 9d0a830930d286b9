"""Getting about and gesturing in a headset, with no runtime: tracking in, events out."""

import math
from functools import cache

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace as changed

from passerby.app.snapshot_source import LocalWorld
from passerby.devices.vr.headset import Controller, Tracking
from passerby.devices.vr.vr_input import VrInput
from passerby.recording.recorded_simulation import RecordedSimulation
from passerby.settings import Settings
from passerby.ui.camera import Camera, Stereo
from tests.support.meetings import SQUARE, npc, stroke, wall
from worlds import Pose, Simulation, load_world

START = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n"


class Player:
    """Starts off the middle of the room and facing its +y, which becomes the world's +x."""

    def __init__(self, world, rate=90, steps=True, **settings):
        self.steps = steps
        """Whether the simulation does. With nobody about, it has no say in where the user is."""
        self.vr_input, self.source = VrInput(world), LocalWorld(RecordedSimulation(world))
        self.settings, self.rate, self.events = Settings(**settings), rate, []
        self.head = Pose.facing((1.0, -2.0, 1.7), math.pi / 2)
        self.hands = {"left": self.hand(), "right": self.hand()}
        self.run(0.5)

    def hand(self, right=0.0, up=0.0, back=0.0, pitch=0.0, **buttons):
        offset = np.array([0.4 - back, -0.2 - right, up - 0.3]) @ self.head.axes
        pose = Pose.facing(self.head.position + offset, self.head.heading, pitch)
        return Controller(pose, pose, **buttons)

    def run(self, seconds=0.0, in_menu=False, **tracking):
        for _ in range(max(round(seconds * self.rate), 1)):
            eye = Camera(self.head, (-1, 1, -1, 1))
            usual = {"view": Stereo(self.head, (eye, eye)), "controllers": self.hands}
            tracked = Tracking(elapsed=1 / self.rate, **usual | {"focused": True} | tracking)
            self.vr_input.update(tracked, self.source.latest, self.settings, in_menu=in_menu)
            ticks = self.source.ticks_due(tracked.elapsed)
            frames = self.vr_input.frames(ticks)
            self.events += self.source.step(frames if self.steps else [])
        return self

    def push(self, side, stick, seconds=0.1, pitch=0.0):
        self.hands[side] = self.hand(stick=stick, pitch=pitch)
        return self.run(seconds)

    def step(self, ahead, left=0.0, up=0.0):
        for _ in range(30):
            offset = np.array([ahead, left, up]) @ self.head.axes / 30
            self.head = Pose(self.head.position + offset, self.head.rotation)
            self.run()
        return self

    def draw(self, points, sides=("right",)):
        for point in points:
            self.hands |= {side: self.hand(*point, trigger=1.0) for side in sides}
            self.run()
        return self

    def let_go(self):
        self.hands = {side: held._replace(trigger=0.0) for side, held in self.hands.items()}
        return self.run(0.1)

    @property
    def eyes(self):
        return self.vr_input.frame.head.position

    @property
    def degrees(self):
        return math.degrees(self.vr_input.frame.head.heading)

    @property
    def gestures(self):
        return [event.detail["name"] for event in self.events if event.kind == "gesture"]


@pytest.fixture
def player(write):
    return lambda *tables, **more: Player(
        load_world(write("w.toml", START + "\n".join(tables))), **more
    )


@pytest.mark.parametrize("rate", [45, 72, 90, 144])
def test_time_walking_and_gestures_are_the_same_at_any_refresh_rate(player, rate):
    me = player(rate=rate).push("left", (0, 1), 2)
    assert me.eyes == pytest.approx((3, 0, 1.7), abs=0.02)
    assert me.source.latest.time == pytest.approx(2.5, abs=0.03)
    assert me.draw(stroke("v", rate)).let_go().gestures == ["v"]


def test_the_stick_walks_where_the_head_points_behind_a_vignette(player):
    me = player(vignette="strong", speed=2.0).push("left", (0.15, 0), 1)
    assert (me.eyes[1], me.vr_input.vignette) == pytest.approx((0, 0))
    me.head = Pose.facing(me.head.position, math.pi, pitch=-1.0)
    assert me.push("left", (1, 0), 1).eyes == pytest.approx((2, 0, 1.7))
    assert me.vr_input.vignette == 1
    assert me.push("left", (0, 0), 0.2).step(1).vr_input.vignette == 0
    assert player(vignette="off").push("left", (0, 1), 1).vr_input.vignette == 0


@pytest.mark.parametrize(("main", "other"), [("right", "left"), ("left", "right")])
def test_the_main_hand_turns_once_for_each_flick_about_the_head(player, main, other):
    me = player(main_hand=main, snap_turn=45).step(1, 1)
    for x in (1, 0.5, 0.9, 0, 1):
        me.push(main, (x, 0))
    assert (*me.eyes[:2], me.degrees) == pytest.approx((1, 1, -90))
    assert me.push(other, (0, 1), 1).eyes[:2] == pytest.approx((1, -0.5))


def test_a_teleport_lands_where_a_stone_would_and_blinks(player):
    me = player(travel="teleport").push("left", (0, 1))
    assert me.eyes[:2] == pytest.approx((0, 0))
    me.push("left", (0, 0), 0)
    assert me.eyes == pytest.approx((0.4 + 9 * math.sqrt(2 * 1.4 / 9.81), -0.2, 1.7))
    assert (me.vr_input.fade, me.run(0.3).vr_input.fade, me.degrees) == pytest.approx((1, 0, 0))


@pytest.mark.parametrize(
    ("table", "lands"),
    [
        (wall(0.5), True),
        (wall(3), False),
        ('[[obstacle]]\narea = "POLYGON ((5 -1, 7 -1, 7 1, 5 1, 5 -1))"\nheight = 0.01', False),
        (npc(at=(5.2, 0), facing=0), False),
    ],
)
def test_no_teleport_goes_through_a_wall_or_onto_a_block_or_a_person(player, table, lands):
    me = player(table).push("right", (0, 1))
    assert me.vr_input.arc.lands == lands
    assert (me.push("right", (0, 0)).eyes[0] > 4) == lands


def test_a_hand_through_a_wall_or_a_lost_focus_teleports_nobody(player):
    me = player(wall(3)).push("left", (0, 1), 1).push("left", (0, 0))
    me.hands["right"] = me.hand(back=-0.3, stick=(0, 1))
    assert not me.run(0.1).vr_input.arc.lands
    me = player().push("right", (0, 1)).run(0.2, focused=False, controllers={})
    assert me.run(0.1).push("right", (0, 0)).eyes[0] == pytest.approx(0)


def test_a_head_in_a_wall_is_not_pushed_but_sees_nothing_until_it_is_back(player):
    me = player(wall(3)).step(1.15)
    assert me.vr_input.fade == 0
    assert me.step(0.1).vr_input.fade == pytest.approx(0.5)
    assert me.step(1.25).vr_input.fade == 1
    assert me.eyes[0] == pytest.approx(2.5)
    assert me.step(-1.5).vr_input.fade == 0


def test_a_low_wall_can_be_leant_over_and_stepped_across_but_not_crouched_into(player):
    me = player(wall(1)).step(1.5)
    assert me.vr_input.fade == 0
    assert me.step(0, up=-0.8).vr_input.fade == 1
    assert me.step(0, up=0.8).step(3).vr_input.fade == 0
    assert me.push("left", (0, 1), 1).eyes[0] == pytest.approx(6)


def test_a_head_in_someone_else_s_fades_too(player):
    me = player(npc(at=(2, 0))).push("left", (0, 1), 3)
    assert me.vr_input.fade == 0
    snapshot = me.source.latest
    for above, fade in ((0.0, 1), (0.4, 0)):
        assert me.vr_input.playspace.follow(snapshot.eyes(0) + (0.1, 0, above), snapshot) == fade


def test_sitting_is_raised_to_standing_and_recentring_measures_again(player):
    me = player().step(0, up=-0.5)
    me.settings = changed(me.settings, seated=True)
    assert me.run().eyes[2] == pytest.approx(1.62)
    assert me.step(0, up=-0.1).eyes[2] == pytest.approx(1.52)
    assert me.run(recentred=True).eyes[2] == pytest.approx(1.62)
    me.settings = changed(me.settings, seated=False)
    assert me.run().eyes[2] == pytest.approx(1.1)


def test_recentring_faces_forward_again_and_gets_the_head_out_of_a_wall(player):
    me = player(wall(3)).step(1.5).push("right", (-1, 0))
    me.head = Pose.facing(me.head.position, 0.0)
    me.run(recentred=True).run(0.3)
    assert (*me.eyes[:2], me.degrees, me.vr_input.fade) == pytest.approx((1.15, 0, 30, 0), abs=1e-3)


def test_tracking_that_leaps_leaves_the_user_where_they_were(player):
    me = player()
    me.head = Pose.facing((4, 4, 1.7), 0.3)
    assert (*me.run().eyes, me.degrees) == pytest.approx((0, 0, 1.7, 0))


@cache
def park():
    return load_world("park", count=0)


pairs = st.tuples(st.floats(-1, 1), st.floats(-1, 1))


@given(st.lists(st.tuples(pairs, pairs), max_size=12))
def test_the_camera_moves_only_with_the_head_and_the_stick(moves):
    me = Player(park(), rate=10, speed=5, steps=False)
    for (x, y), stick in moves:
        me.hands["left"] = me.hand(stick=stick)
        for _ in range(6):
            before, real = me.eyes, 0.3 * np.array([x, y, 0])
            me.head = Pose(me.head.position + real, me.head.rotation)
            extra = me.run().eyes - before - real @ me.vr_input.playspace.pose.axes
            assert np.linalg.norm(extra) <= 0.5 * min(math.hypot(*stick), 1) + 1e-6
            assert park().mesh.area.covers(shapely.Point(me.vr_input.playspace.feet))


def interrupt(me, how, seconds):
    if how == "out of sight":
        me.hands["right"] = me.hands["right"]._replace(palm=None, aim=None)
    ways = {
        "out of sight": {},
        "asleep": {"controllers": {}},
        "dashboard": {"controllers": {}, "focused": False},
        "headset lost": {"view": None},
    }
    return me.run(seconds, **ways[how])


INTERRUPTIONS = ["out of sight", "asleep", "dashboard", "headset lost"]


@pytest.mark.parametrize("how", INTERRUPTIONS)
def test_an_interrupted_stroke_goes_on(player, how):
    me = interrupt(player().draw(stroke("r")[:50]), how, 3)
    assert not me.gestures
    assert me.draw(stroke("r")[50:]).let_go().gestures == ["r"]


@pytest.mark.parametrize("how", INTERRUPTIONS)
def test_a_stroke_that_ends_unseen_is_not_misread(player, how):
    half = stroke("wave")[:50]
    assert not interrupt(player().draw(half), how, 1).let_go().gestures
    assert interrupt(player().draw(stroke("v")), how, 0.1).let_go().gestures == ["v"]


def test_a_dashboard_may_stay_for_long_but_a_dead_controller_frees_the_other_hand(player):
    me = interrupt(player().draw(stroke("v")[:50]), "dashboard", 12)
    assert me.draw(stroke("v")[50:]).let_go().gestures == ["v"]
    me.draw(stroke("r")[:50])
    del me.hands["right"]
    assert me.run(6).draw(stroke("wave"), ["left"]).let_go().gestures == ["v", "wave"]


def test_the_menu_drops_a_stroke_and_its_last_click_starts_none(player):
    me = player().draw(stroke("v")).run(0.5, in_menu=True)
    assert not me.draw(stroke("wave")).let_go().gestures
    assert me.draw(stroke("wave")).let_go().gestures == ["wave"]


def test_both_triggers_make_one_gesture_and_no_turn_spoils_it(player):
    me = player().draw(stroke("wave")[:60], ["left", "right"])
    me.hands["right"] = me.hands["right"]._replace(stick=(1, 0))
    me.run(0.1).draw(stroke("wave")[60:], ["left", "right"])
    assert len(me.source.latest.users["visitor"].trails) == len(me.vr_input.triggers.trails) == 2
    assert (len(me.let_go().gestures), me.degrees) == pytest.approx((1, 0))


def test_with_no_floor_the_head_is_put_at_standing_height():
    vr_input, head = VrInput(park(), knows_floor=False), Pose((0, 0, 0))
    tracking = Tracking(elapsed=0.01, view=Stereo(head, (Camera(head, (-1, 1, -1, 1)),) * 2))
    vr_input.update(tracking, Simulation(park()).snapshot(), Settings())
    assert vr_input.frame.head.position[2] == pytest.approx(1.62)


@pytest.mark.parametrize("rate", [30, 144])
def test_a_press_is_one_call_at_any_rate_and_none_in_the_menu(write, rate):
    player = Player(load_world(write("w.toml", START)), rate)
    for in_menu in (False, True, False):
        player.hands["left"] = player.hand(call=True)
        player.run(0.2, in_menu).run(0.2)
        player.hands["left"] = player.hand()
        player.run(0.1)
    assert [event.kind for event in player.events].count("called") == 2
