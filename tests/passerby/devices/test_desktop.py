import math

import numpy as np
import pytest
import shapely

from passerby.devices.desktop import Desktop
from passerby.runner.scripted_run import visit
from tests.support.meetings import SQUARE, npc, stroke, wall
from worlds import TICK, Simulation, load_world

AT_ORIGIN = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0"


@pytest.mark.parametrize(
    ("held", "place"),
    [
        ({"forward"}, (1.15, 0)),
        ({"back"}, (-3, 0)),
        ({"left"}, (0, 3)),
        ({"right", "hurry"}, (0, -6)),
    ],
)
def test_keys_walk_and_walls_stop_the_user(write, held, place):
    desktop = Desktop(load_world(write("w.toml", f"{AT_ORIGIN}\n{wall(3)}")))
    desktop.held = held
    for ticks in (0, 45, 45, 90):
        desktop.frames(0.5, ticks)
    assert desktop.head.position[:2] == pytest.approx(place)


@pytest.mark.parametrize("name", ["wave", "come_here", "v", "r"])
@pytest.mark.parametrize(("moves", "ticks"), [(1, 1), (8, 1), (40, 20), (500, 45)])
@pytest.mark.parametrize("pixels", [900, 12_000])
def test_mouse_strokes_are_read_at_any_size_frame_rate_and_pitch(write, name, moves, ticks, pixels):
    world = load_world(write("w.toml", AT_ORIGIN))
    desktop, sim, events = Desktop(world), Simulation(world), []

    def frame():
        for input_frame in desktop.frames(ticks * TICK, ticks):
            events.extend(sim.step({"me": input_frame}))

    desktop.move_mouse(700, -400)
    heading = desktop.head.heading
    desktop.press()
    for k, (dx, dy, _) in enumerate(np.diff(stroke(name, 300), axis=0) * pixels, 1):
        desktop.move_mouse(dx, dy)
        if k % moves == 0:
            frame()
    desktop.release()
    for _ in range(3):
        frame()
    assert [event.detail["name"] for event in events] == [name]
    assert desktop.head.heading == heading == pytest.approx(-math.radians(56))


def test_a_stroke_cut_short_by_another_window_is_not_read(write):
    world = load_world(write("w.toml", AT_ORIGIN))
    desktop, sim, events = Desktop(world), Simulation(world), []
    for ending in (desktop.let_go, desktop.release):
        desktop.press()
        for dx, dy, _ in np.diff(stroke("v"), axis=0) * 900:
            desktop.move_mouse(dx, dy)
            events += sim.step({"me": desktop.frames(TICK, 1)[0]})
        ending()
        events += [event for frame in desktop.frames(0.1, 9) for event in sim.step({"me": frame})]
    assert [event.detail["name"] for event in events] == ["v"]
    assert events[0].time > 2


def test_the_user_stops_short_of_someone_in_a_corner(write):
    user = "[user]\nat = [17, 17]\nfacing = 45"
    world = load_world(write("w.toml", f"{SQUARE}\n{user}\n{npc(at=(19.8, 19.8), facing=225)}"))
    desktop, sim = Desktop(world), Simulation(world)
    desktop.held = {"forward"}
    for _ in range(450):
        desktop.observe(sim.snapshot())
        sim.step({"me": desktop.frames(TICK, 1)[0]})
        assert math.dist(desktop.head.position[:2], sim.npc("ada").position[:2]) > 0.33


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_visitor_meets_people_in_the_park(seed):
    world = load_world("park")
    moments = list(visit(world, seed, 40))
    events = [event for moment in moments for event in moment.events]
    assert {e.kind for e in events} >= {"noticed", "engaged", "gesture", "response", "released"}
    assert len({event.npc for event in events if event.kind == "response"}) >= 2
    assert None not in [event.detail["name"] for event in events if event.kind == "gesture"]
    walk = np.array([moment.snapshot.users["visitor"].frame.head.position for moment in moments])
    assert world.mesh.area.covers(shapely.LineString(walk[:, :2]))


def test_the_visitor_says_every_new_thing_that_is_friendly_and_nothing_that_is_not(write):
    moments = visit(load_world(write("w.toml", f"{AT_ORIGIN}\n[crowd]\ncount = 25")), 0, 200)
    names = {e.detail["name"] for moment in moments for e in moment.events if e.kind == "gesture"}
    assert names >= {"wave", "nod", "point", "thumbs_up", "high_five", "handshake"}
    assert not names & {"go_away", "shake", None}


def test_the_visitor_goes_round_to_face_someone_who_stands(write):
    world = load_world(write("w.toml", f"{AT_ORIGIN}\n{wall(3)}\n{npc(at=(9, 0), facing=20)}"))
    assert any(e.kind == "response" for moment in visit(world, 0, 30) for e in moment.events)


def test_the_visitor_strolls_through_an_empty_world(write):
    *_, last = visit(load_world(write("w.toml", AT_ORIGIN)), 0, 4)
    assert np.hypot(*last.snapshot.users["visitor"].frame.head.position[:2]) > 2
