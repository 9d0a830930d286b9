"""Generated people who walk, look about and fidget, and mean nothing by it."""

import numpy as np

from worlds import TICK, Hand, InputFrame, Pose

HANGING = np.array([0.24, -0.82, 0.0])
"""The right hand from the eyes: right, up and back."""
ELBOWS = np.array([[0.22, -0.48, 0.02], [-0.22, -0.48, 0.02]])


def wander(rng, t, size, fastest):
    """Smooth noise of about that size, for each axis."""
    hertz, phases = rng.uniform(0.15 * fastest, fastest, (3, 5)), rng.uniform(0, 7, (3, 5))
    return size * np.sin(2 * np.pi * hertz * t[:, None, None] + phases).sum(axis=2) / 1.6


def to_and_fro(rng, t, reach, hertz):
    return np.outer(np.sin(2 * np.pi * rng.uniform(*hertz) * t + rng.uniform(0, 7)), reach)


def act(rng, t):
    """The right hand, and the speed at which the body walks meanwhile."""
    size = rng.uniform(0.6, 1.4)
    acts = {
        "stand": (HANGING, 0, 0),
        "walk": (HANGING, to_and_fro(rng, t, (-0.05, 0.05, -0.22), (0.8, 1.0)), 1.3),
        "jog": ((0.18, -0.42, -0.2), to_and_fro(rng, t, (-0.07, 0.1, -0.14), (1.3, 1.5)), 2.5),
        "steer": ((0.2, -0.45, -0.3), to_and_fro(rng, t, (0.02, 0.01, 0), (0.8, 1.0)), 1.5),
        "talk": ((0.2, -0.35, -0.33), wander(rng, t, (0.08, 0.07, 0.05), 1.8), 0),
        "scratch": ((0.1, 0.08, 0.05), to_and_fro(rng, t, (0.02, 0.01, 0.015), (3, 5)), 0),
        "rub an arm": ((-0.15, -0.35, -0.05), to_and_fro(rng, t, (0.02, 0.08, 0), (1, 2)), 0),
        "adjust the headset": ((0.1, 0.0, -0.06), wander(rng, t, 0.012, 3), 0),
        "point about": ((0.15, -0.15, -0.55), wander(rng, t, (0.22, 0.08, 0.04), 0.5), 0),
        "swing about": (HANGING, to_and_fro(rng, t, (0.25, 0.03, 0.1), (0.5, 0.9)), 0),
        "stretch": ((0.3, 0.35, 0.0), wander(rng, t, 0.08, 0.5), 0),
    }
    place, motion, speed = acts[rng.choice(list(acts))]
    return place + size * motion + wander(rng, t, 0.003, 6), speed


def frames(seed, minutes):
    rng, hands, speeds = np.random.default_rng(seed), [np.array([[HANGING, HANGING]])], [[0.0]]
    while sum(map(len, hands)) * TICK < 60 * minutes:
        t = np.arange(0, rng.uniform(2, 8), TICK)
        (right, speed), (left, _) = act(rng, t), act(rng, t)
        eased = np.sin(np.minimum(t / 0.6, 1) * np.pi / 2)[:, None, None] ** 2
        hands.append(eased * np.stack([right, left], axis=1) + (1 - eased) * hands[-1][-1])
        speeds.append(np.full(len(t), speed))
    hands, speeds = np.concatenate(hands) * [(1, 1, 1), (-1, 1, 1)], np.concatenate(speeds)
    t = TICK * np.arange(len(hands))
    heading, glance = wander(rng, t, 1.5, 0.08)[:, 0], wander(rng, t, 0.4, 0.8)[:, 0]
    ahead = np.column_stack([np.cos(heading), np.sin(heading), 0 * t])
    right = np.cross(ahead, (0, 0, 1))
    body = np.cumsum(TICK * speeds[:, None] * ahead, axis=0) + (0, 0, 1.62)
    eyes = body + right * (0.02 * speeds * np.sin(5.6 * t) - 0.1 * glance)[:, None]
    for k in range(round(60 * minutes / TICK)):
        places = body[k] + hands[k] @ (right[k], (0, 0, 1), -ahead[k])
        elbows = body[k] + ELBOWS @ (right[k], (0, 0, 1), -ahead[k])
        # Each hand carries on the line of its forearm, with the thumb on top.
        one, other = (
            Hand(Pose.looking(place, 2 * place - elbow))
            for place, elbow in zip(places, elbows, strict=True)
        )
        head = Pose.facing(eyes[k], heading[k] + glance[k])
        yield InputFrame(head, right=one, left=other, hands_free=True)
