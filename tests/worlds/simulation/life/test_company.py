"""Rings, acquaintances, children, things in hand, and a bare world that has none of them."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from npc.body.items import ITEMS, WHEELCHAIR
from tests.support.life import YARD, facing_error, film, play, table
from tests.support.meetings import rule
from worlds import SendTo

SKY = (0, 0.1, 99)


def test_lone_neutral_people_in_a_bare_world_just_walk(simulate):
    sim = simulate(YARD, "[crowd]\ncount = 30")
    for snapshot in film(sim, 60, every=1):
        assert (snapshot.postures.clips < 0).all() and not snapshot.postures.held.any()


@pytest.mark.parametrize("size", [2, 3, 5])
def test_companions_who_stop_stand_in_a_ring(simulate, size):
    crowd = f"[crowd]\ncount = {size}\ngroup_sizes = {[0] * (size - 1) + [1]}"
    sim = simulate(YARD, crowd, table("goal", at=[0, 0], wait=99))
    play(sim, 25)
    places = sim.snapshot().positions[:, :2]
    centre = places.mean(axis=0)
    assert np.ptp(np.hypot(*(places - centre).T)) < 0.3 and 0.65 < pdist(places).min() < 1.2
    assert max(facing_error(sim, name, centre) for name in sim.snapshot().names) < 20
    assert any((snapshot.postures.clips >= 0).any() for snapshot in film(sim, 15))


@pytest.mark.parametrize("mingles", [0, 1])
def test_a_ring_makes_room_for_a_user_or_falls_silent(meet, write, mingles):
    write("own.toml", rule("joined", "say Oh.") + f"[habits]\nmingles = {mingles}")
    crowd = '[crowd]\ncount = 3\ngroup_sizes = [0, 0, 1]\npersonalities = { "own.toml" = 1 }'
    meeting = meet(crowd, table("goal", at=[8, 8], wait=999)).look(SKY, 40)
    before = meeting.sim.snapshot().positions[:, :2]
    between = before[:2].mean(axis=0) - before.mean(axis=0)
    meeting.eyes[:2] = before.mean(axis=0) + 1.2 * between / np.hypot(*between)
    after = meeting.look(SKY, 6).sim.snapshot().positions[:, :2]
    assert meeting.said == ["Oh."]
    if mingles:
        everyone = np.vstack([after, meeting.eyes[:2]])
        assert np.ptp(np.hypot(*(everyone - everyone.mean(axis=0)).T)) < 0.3
        assert pdist(after).max() > pdist(before).max() + 0.2
    else:
        assert after == pytest.approx(before, abs=0.2)


def test_those_who_mingle_meet_now_and_then_and_walk_on(simulate, write):
    write("own.toml", "[habits]\nmingles = 1")
    anywhere = table("goal", area="POLYGON ((-11 -9, 11 -9, 11 9, -11 9, -11 -9))", wait=0)
    sim = simulate(YARD, '[crowd]\ncount = 16\npersonalities = { "own.toml" = 1 }', anywhere)
    places = np.array([snapshot.positions[:, :2] for snapshot in film(sim, 150, every=5)])
    still = np.linalg.norm(np.diff(places, axis=0), axis=2) < 0.05
    assert 0.02 < still.mean() < 0.4 and not still[-9:].all(axis=0).any()
    for at, standing in zip(places[1:], still, strict=True):
        for row in np.flatnonzero(standing):
            assert np.sort(np.hypot(*(at - at[row]).T))[1] < 2


def family(simulate, *tables):
    """A simulation whose one pair is an adult and a child, and their names."""
    for seed in range(40):
        sim = simulate(YARD, "[crowd]\ncount = 2\ngroup_sizes = [0, 1]", *tables, seed=seed)
        if sim.snapshot().looks["youth"][1]:
            return sim, *sim.snapshot().names
    raise AssertionError("no child in 40 pairs")


def test_a_child_goes_with_an_adult_who_is_sent_away(simulate):
    sim, adult, _ = family(
        simulate, table("goal", at=[-10, 8], wait=2), table("goal", at=[-10, -8])
    )
    play(sim, 5)
    play(sim, 1, [SendTo(adult, (10, 0))])
    assert max(pdist(snapshot.positions)[0] for snapshot in film(sim, 40)) < 4
    assert pdist(sim.snapshot().positions)[0] < 1.5


def test_people_carry_things_in_the_shares_asked(simulate):
    shares = {"cup": 0.2, "shopping": 0.1, "luggage": 0.1, "stick": 0.05, "pram": 0.05}
    carrying = ", ".join(f"{name.upper()} = {share}" for name, share in shares.items())
    ground = '[ground]\narea = "POLYGON ((0 0, 99 0, 99 99, 0 99, 0 0))"'
    snapshot = simulate(ground, f"[crowd]\ncount = 3000\ncarrying = {{ {carrying} }}").snapshot()
    held = snapshot.postures.held
    for name, share in shares.items():
        assert np.mean(held == ITEMS.index(name)) == pytest.approx(share, rel=0.2)
    assert snapshot.looks["age"][held == ITEMS.index("stick")].min() > 0.5


def test_someone_with_a_stick_walks_slower(simulate):
    walkers = [
        table("npc", name="ada", at=[-10, 3], goal=[10, 3], carrying="stick"),
        table("npc", name="bob", at=[-10, -3], goal=[10, -3]),
    ]
    sim = simulate(YARD, "[crowd]\nspeed_spread = 0", *walkers)
    play(sim, 10)
    assert (sim.npc("ada").position[0] + 10) / (sim.npc("bob").position[0] + 10) < 0.75


@pytest.mark.parametrize("thing", ["cup", "luggage", "stick", "pram", "wheelchair"])
def test_nobody_runs_away_with_a_load(meet, write, thing):
    write("own.toml", rule("engaged", "flee"))
    fastest = []
    for load in ({}, {"carrying": thing}):
        ada = table("npc", name="ada", at=[2.5, 0], facing=180, personality="own.toml", **load)
        meeting = meet(ada)
        places = [meeting.look("ada", 0.5).sim.npc("ada").position for _ in range(12)]
        fastest.append(2 * np.linalg.norm(np.diff(places, axis=0), axis=1).max())
    assert 0.5 < fastest[1] < 1.7 < fastest[0]


def test_wheelchairs_keep_off_stairs_and_find_goals_below(simulate, write):
    import pyvista

    boxes = [
        (0, 20, 0, 10, -0.2, 0),
        *((12 + 0.3 * k, 20, 0, 10, 0, 0.17 * (k + 1)) for k in range(5)),
    ]
    scene = pyvista.merge([pyvista.Box(box) for box in boxes]).extract_surface(algorithm=None)
    scene.triangulate().save(write("terrace.stl", b""))
    sim = simulate(
        '[ground]\nfile = "terrace.stl"', "[crowd]\ncount = 24\ncarrying = { wheelchair = 0.4 }"
    )
    wheeled = sim.snapshot().postures.held == WHEELCHAIR
    events = play(sim, 30)
    places = np.array([snapshot.positions for snapshot in film(sim, 40, every=1)])
    assert wheeled.sum() >= 3 and not events
    assert places[:, wheeled, 2].max() < 0.05 < 0.8 < places[:, ~wheeled, 2].max()
    assert np.ptp(places[:, wheeled, :2], axis=0).max(axis=1).min() > 2
