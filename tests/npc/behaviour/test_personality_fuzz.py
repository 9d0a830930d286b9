"""Any valid rules, in a small busy world, under users who do anything: no crash, and it repeats."""

import math

import numpy as np
import pytest

from gestures.templates import shipped_templates
from passerby.recording import Recorder, Recording
from passerby.recording.verification import verify
from passerby.runner.performance import Performance, performable
from tests.support.meetings import npc, rule, stroke
from worlds import (
    Call,
    Hand,
    InputFrame,
    Pose,
    RaiseEvent,
    SetObstacle,
    SetPersonalities,
    SetSocial,
    load_world,
)

TRIGGERS = (
    *("noticed", "engaged", "released", "gesture", "unrecognised", "stared", "impatient"),
    *("too close", "touched", "called", "event", "timer 1.5"),
    *("start", "left hanging", "gesture nod", "gesture point"),
)
STEPS = (
    *("approach", "flee", "leave", "mirror", "step back", "stop", "go well", "lead", "lead door"),
    *("point", "point island", "lead island", "follow", "follow 1", "count x", "remember x = a"),
    *("look away", "look at event", "look at well", "look ahead", "mood odd", "play bow"),
    *("shake hands", "high five", "look there", "go there", "lead there", "point there"),
    *(
        "raise bang",
        "raise performer",
        "raise lookers",
        "raise fall",
        "raise x",
        "say Hi.",
        "wait 0",
    ),
)
SHIPPED = performable(shipped_templates())
BODY_LANGUAGE = ("nod", "shake", "point", "handshake", "high_five")
WORLD = """
goal = [{ name = "well", at = [4, 4] }, { name = "island", at = [22, 2], weight = 0 }]
entrance = [{ at = [-5, -5], per_minute = 90 }]
exit = [{ name = "door", at = [-5, 0] }]
[ground]
area = "MULTIPOLYGON (((-6 -6, 6 -6, 6 6, -6 6, -6 -6)), ((20 0, 24 0, 24 4, 20 4, 20 0)))"
[crowd]
count = 12
limit = 16
visits = [0, 1]
personalities = { "own.toml" = 3, guide = 1 }
"""


def personality(rng):
    traits = (
        f"[attention]\npatience = {rng.uniform(0.5, 4)}\nstare_limit = 1\nhold_to_engage = 0.3\n"
    )
    steps = (rng.choice(STEPS, rng.integers(1, 4)).tolist() for _ in TRIGGERS)
    return traits + "".join(
        rule(on, *own, when="{ chance = 0.6 }") for on, own in zip(TRIGGERS, steps, strict=True)
    )


def user(rng, simulation):
    """Every two seconds they jump near someone and gesture, or walk into them, or are away."""
    while True:
        now, act = simulation.snapshot(), rng.integers(7)
        there = now.positions[rng.integers(len(now.ids))] + (0, 0, 1.5)
        start, points = (
            there + (*rng.normal(0, 1.5, 2), 0.1),
            stroke(rng.choice(["wave", "go_away", "z"])),
        )
        body_language = Performance(SHIPPED[rng.choice(BODY_LANGUAGE)])
        for tick in range(180):
            head = Pose.looking(start + (there - start) * (act == 1) * tick / 170, there + 1e-3)
            right, up, _ = points[min(max(tick - 50, 0), 109)]
            hand = Hand(Pose(head.position + (0.4, -right, up - 0.3) @ head.axes), 50 <= tick < 160)
            call = Call(name=rng.choice([None, "ada"])) if (act, tick) == (2, 0) else None
            frame = InputFrame(head, right=hand, call=call)
            if act > 4:
                frame = body_language.step(InputFrame(head, hands_free=True))
            yield frame if act else None


def command(rng):
    x = rng.uniform(-6, 4)
    return [
        SetPersonalities({"own.toml": personality(rng)}),
        SetSocial(rng.choice(["interact"] * 5 + ["ignore", "glance"]), rng.random()),
        RaiseEvent(rng.choice(["bang", "performer", "lookers"]), (x, 30 * rng.random())),
        SetObstacle("wall", f"POLYGON (({x} -7, {x + 1} -7, {x + 1} 7, {x} 7, {x} -7))"),
    ][rng.integers(4)]


@pytest.mark.parametrize("seed", [0, 19])
def test_any_rules_run_and_repeat(write, tmp_path, seed):
    rng = np.random.default_rng(seed)
    write("own.toml", personality(rng))
    world = load_world(write("w.toml", WORLD + npc(personality="own.toml")))
    with Recorder(world, seed, file=tmp_path / "run.mcap", live=False) as simulation:
        users = {name: user(rng, simulation) for name in ("me", "you")}
        for tick in range(1, 1500):
            frames = {name: frame for name, source in users.items() if (frame := next(source))}
            simulation.step(frames, [command(rng)] if tick % 200 == 0 else [])
        now = simulation.snapshot()
    assert all(np.isfinite(array).all() for array in (now.positions, *now.postures))
    assert math.isclose(np.abs(now.positions[:, :2]).max(), 0, abs_tol=6)
    with Recording(simulation.file) as recording:
        assert (
            len({event.detail["trigger"] for event in recording.events if event.kind == "response"})
            > 3
        )
        assert verify(recording).difference is None
