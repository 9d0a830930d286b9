"""A user who stands and moves their hands, with a physical body."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from npc.body.skeleton import ALONG_ARM, INDEX
from passerby.avatar.ik.solver import Solver
from passerby.avatar.limits import excesses
from passerby.avatar.physics import PhysicalBody
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from worlds import TICK, Hand, Pose, Simulation, load_world

PROPORTIONS = Proportions.of(1.62)
READY = (0.25, -0.2, 1.25)


def box(x0, y0, x1, y1):
    return f"POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))"


def yard(folder: Path, text: str = "", about=(0.0, 0.0)):
    x, y = about
    (folder / "yard.toml").write_text(
        f'{text}\n[ground]\narea = "{box(x - 5, y - 5, x + 5, y + 5)}"'
    )
    return load_world(folder / "yard.toml")


def wall(x0, y0, x1, y1, height=2.5):
    return f'[[obstacle]]\narea = "{box(x0, y0, x1, y1)}"\nheight = {height}\n'


class Reacher:
    """Faces +x, with the right hand's fingers pointing that way. Positions are from `about`."""

    def __init__(self, world, tuning=None, about=(0.0, 0.0), dt=TICK, simulated=False, floor=0.0):
        self.solver, self.body = Solver(PROPORTIONS), PhysicalBody(PROPORTIONS, world, tuning)
        self.about, self.dt = np.array([*about, floor]), dt
        self.sim = Simulation(world) if simulated else None
        self.eyes, self.target = np.array([0.0, 0.0, 1.62]), np.array(READY)
        self.palms, self.poses = [], []
        self.step()

    def step(self, jumped=False):
        hand = Hand(Pose(self.about + self.target))
        targets = Targets(
            head=Pose(self.about + self.eyes),
            right=hand,
            floor=self.about[2],
            facing=0.0,
            jumped=jumped,
        )
        self.wanted, snapshot = (
            self.solver.solve(targets, self.dt),
            self.sim and self.sim.snapshot(),
        )
        self.poses.append(self.body.step(self.wanted, self.dt, snapshot, jumped=jumped))
        self.palms.append(self.poses[-1].palms(PROPORTIONS)[1].position - self.about)
        if self.sim:
            self.sim.step({}, self.body.moves())

    def move(self, to, speed=1.0, then=0.2, eyes=None):
        """In a straight line at a steady speed, and then wait."""
        count = max(round(np.linalg.norm(to - self.target) / speed / self.dt), 1)
        path = np.linspace([self.target, self.eyes], [to, eyes or self.eyes], count + 1)
        for self.target, self.eyes in path[1:]:
            self.step()
        for _ in range(round(then / self.dt)):
            self.step()

    @property
    def error(self):
        wanted = self.wanted.palms(PROPORTIONS)[1].position - self.about
        return np.linalg.norm(self.palms[-1] - wanted)


def flailing(world, seconds, seed=0):
    """Targets and frame times as broken tracking gives them, beside walls, props and people."""
    rng, time = np.random.default_rng(seed), 0.0
    spots = [item.position[:2] for item in (*world.loose, *world.npcs, *world.props)]
    spot, hands, rotations, jumped = np.array(spots[0]), np.zeros((2, 3)), np.ones((2, 4)), True
    height, heading = 1.6, 0.0
    while time < seconds:
        dt = 0.2 if rng.random() < 0.005 else rng.choice([1 / 144, 1 / 90, 1 / 90, 1 / 45])
        if rng.random() < 0.01:  # half of the teleports are not announced
            spot, jumped = (
                spots[rng.integers(len(spots))] + rng.normal(0, 0.4, 2),
                rng.random() < 0.5,
            )
            height, heading = rng.uniform(0.9, 1.7), rng.uniform(0, 7)
        for side in np.flatnonzero(rng.random(2) < 0.05):
            hands[side], rotations[side] = rng.normal((0, 0, -0.4), 0.45), rng.normal(size=4)
        spot = spot + rng.normal(0, 0.01, 2)
        eyes = np.array([*spot, height + rng.normal(0, 0.01)])
        left, right = (
            Hand(
                Pose(eyes + rng.normal(at, 0.02), rotation / np.linalg.norm(rotation)),
                tracked=tracked,
            )
            for at, rotation, tracked in zip(
                hands, rng.normal(rotations, 0.1), (rng.random(2) > 0.03).tolist(), strict=True
            )
        )
        ahead = rng.normal((np.cos(heading), np.sin(heading), 0), 0.03)
        head = Pose.looking(eyes, eyes + ahead)
        yield Targets(head=head, left=left, right=right, jumped=jumped), dt
        time, jumped = time + dt, False


def soak(world, seconds, tuning=None, seed=0):
    """Flail, and then stand still where the user starts."""
    solver, body, sim = (
        Solver(PROPORTIONS),
        PhysicalBody(PROPORTIONS, world, tuning),
        Simulation(world),
    )
    snapshot, rotations, blocked, strayed = sim.snapshot(), [], 0, 0.0
    head = Pose((*world.start, 1.62))
    for targets, dt in [*flailing(world, seconds, seed), *[(Targets(head=head), TICK)] * 120]:
        wanted = solver.solve(targets, dt)
        got = body.step(wanted, dt, snapshot, jumped=targets.jumped)
        rotations.append(got.rotations)
        blocked += any(body.blocked)
        apart = np.linalg.norm(
            got.forward_kinematics(PROPORTIONS)[0] - wanted.forward_kinematics(PROPORTIONS)[0],
            axis=1,
        )
        strayed = max(strayed, apart[INDEX["Head"]])
    positions = np.reshape([move.position for move in body.moves()], (-1, 3))
    return {
        "frames": len(rotations),
        "blocked": blocked,
        "faults": body.faults,
        "past_limits": max(excess.max() for excess in excesses(np.array(rotations)).values()),
        "head_moved": strayed,
        "error_at_rest": apart.max(),
        "props_moved": len(positions),
        "props_sunk": int((positions[:, 2] < 0).sum()),
    }


def fingertips(pose):
    """The right hand's furthest flesh along +x, in a pose that points it roughly that way."""
    joints, rotations = pose.forward_kinematics(PROPORTIONS)
    bone, along = INDEX["RightHand"], 0.11 * PROPORTIONS.scale * ALONG_ARM * (1, -1, 1)
    way = Rotation.from_quat(np.roll(rotations[bone], -1)).apply(along)
    return joints[bone] + way + (0.034 * PROPORTIONS.scale, 0, 0)


def reaches(count, seed=0):
    """Both hands between random points, with least jerk, in 0.3 to 0.8 s each."""
    rng, head, targets = np.random.default_rng(seed), Pose((0, 0, 1.62)), []
    points = rng.uniform((0.2, -0.05, 1.0), (0.45, 0.45, 1.65), (count + 1, 2, 3))
    points[:, 1, 1] *= -1
    for start, end in pairwise(points):
        for t in np.linspace(0, 1, round(rng.uniform(0.3, 0.8) / TICK)):
            left, right = start + (end - start) * t**3 * (10 - 15 * t + 6 * t * t)
            targets.append(Targets(head=head, left=Hand(Pose(left)), right=Hand(Pose(right))))
    return targets


def followed(proportions, targets, tuning=None):
    """(tick, 2, 3): the palms as the pose has them, and as the body has, in free space."""
    solver, body = Solver(proportions), PhysicalBody(proportions, None, tuning)
    wanted = [solver.solve(target, TICK) for target in targets]
    got = [body.step(pose, TICK) for pose in wanted]
    return tuple(
        np.array([[palm.position for palm in pose.palms(proportions)] for pose in poses])
        for poses in (wanted, got)
    )
