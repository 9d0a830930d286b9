"""A user who can be told to look and gesture, with strokes that are not the shipped ones."""

import json
import math

import numpy as np

from worlds import TICK, Call, Hand, InputFrame, Pose, Simulation, load_world

SQUARE = '[ground]\narea = "POLYGON ((-20 -20, 20 -20, 20 20, -20 20, -20 -20))"'
STRICT = '[attention]\nmodel = "strict"'
EYES = 1.62
ASIDE = (0, 9, EYES)
PALM_UP = (0.66, 0.66, -0.24, 0.24)
"""A right hand's, with the fingers raised by 40 degrees."""


def npc(name="ada", at=(3, 0), facing=180, personality="neutral", goal=None):
    table = f'[[npc]]\nname = "{name}"\nat = {list(at)}\nfacing = {facing}\n'
    return table + f'personality = "{personality}"' + (f"\ngoal = {list(goal)}" if goal else "")


def rule(on, *steps, **keys):
    lines = [f'on = "{on}"', *(f"{key} = {value}" for key, value in keys.items())]
    if steps:
        lines.append(f"do = {json.dumps(steps)}")
    return "\n".join(["[[rule]]", *lines, ""])


def actor(name, at, *rules, **keys):
    """An [[npc]] table with rules, or questions, of its own."""
    lines = [
        f"{key} = {json.dumps(value)}" for key, value in {"name": name, "at": at, **keys}.items()
    ]
    return "\n".join(["[[npc]]", *lines, *(own.replace("[[", "[[npc.", 1) for own in rules)])


def wall(height):
    area = "POLYGON ((1.4 -2, 1.6 -2, 1.6 2, 1.4 2, 1.4 -2))"
    return f'[[obstacle]]\narea = "{area}"\nheight = {height}'


def stroke(name, count=110):
    """(count, 3): right, up and toward the performer."""
    t = np.linspace(0, 1, count)
    if name == "wave":
        return np.column_stack([0.15 * np.sin(15 * t), 0.02 * np.cos(30 * t), 0 * t])
    if name == "come_here":
        return np.column_stack([0.01 * t, 0.1 * np.cos(14 * t), 0.09 * np.cos(14 * t)])
    if name == "circle":
        return 0.15 * np.column_stack([np.cos(6.3 * t), np.sin(6.3 * t), 0 * t])
    corners = {
        "go_away": [(0, 10), (9, 0), (8, 9), (0, 1)],
        "z": [(0, 10), (9, 10), (0, 0), (10, 0)],
        "caret": [(0, 0), (5, 10), (10, 0)],
        "v": [(0, 9), (4, 0), (9, 10)],
        "r": [(0, 0), (0, 10), (4, 10), (6, 8), (4, 5.5), (0.5, 5), (6, 0)],
    }[name]
    at = t * (len(corners) - 1)
    x, y = (np.interp(at, range(len(corners)), axis) for axis in zip(*corners, strict=True))
    return 0.03 * np.column_stack([x, y, 0 * t])


class Meeting:
    """A simulation with one user, "me", and all its events so far."""

    _aim = _head = None

    def __init__(self, file, seed=0, scripts=True, **loading):
        self.world = load_world(file, scripts=scripts, **loading)
        self.sim = Simulation(self.world, seed)
        self.events = []
        self.eyes = np.array([0.0, 0.0, EYES])

    def head(self, at):
        """The user's head, aimed at a person or a point. Most tests ask in every tick."""
        if isinstance(at, str):
            at = self.sim._people.positions[self.sim._population.row(at)] + (0, 0, 1.55)
        aim = *self.eyes.tolist(), *at
        if aim != self._aim:
            self._aim = aim
            self._head = Pose.looking(self.eyes, at)
        return self._head

    def step(self, frame):
        self.events += self.sim.step({"me": frame})

    def look(self, at, seconds, **more):
        for _ in range(round(seconds / TICK)):
            self.step(InputFrame(self.head(at), **more))
        return self

    def alone(self, seconds, until=bool):
        """Let time pass with no user in the world."""
        for _ in range(round(seconds / TICK)):
            if until():
                break
            self.events += self.sim.step({})
        return self

    def gap(self, one, other):
        return math.dist(*(self.sim.npc(name).position[:2] for name in (one, other)))

    def walk(self, to, at=None, speed=1.2):
        """In a straight line, looking where they go unless told otherwise."""
        way = np.subtract(to, self.eyes[:2])
        ticks = max(round(np.hypot(*way) / speed / TICK), 1)
        for _ in range(ticks):
            self.eyes = self.eyes + (*way / ticks, 0)
            self.look(self.eyes + (*way, 0) if at is None else at, TICK)
        return self

    def call(self, at="ada", **call):
        return self.look(at, TICK, call=Call(**call))

    def command(self, *commands, at="ada"):
        self.events += self.sim.step({"me": InputFrame(self.head(at))}, commands)
        return self

    def draw(self, points, at="ada", hand="right", turn=(1, 0, 0, 0)):
        for right, up, back in points:
            pose = Pose(self.eyes + (0.45 - back, -0.15 - right, up - 0.3), turn)
            self.step(InputFrame(self.head(at), **{hand: Hand(pose, gesturing=True)}))
        return self

    def gesture(self, name, at="ada"):
        turn = PALM_UP if name == "come_here" else (1, 0, 0, 0)
        return self.draw(stroke(name), at, turn=turn).look(at, TICK)

    def clips(self, seconds, at="ada"):
        return {self.look(at, 0.1).sim.npc("ada").clip for _ in range(round(seconds / 0.1))}

    def of(self, kind):
        return [event for event in self.events if event.kind == kind]

    def times(self, kind):
        return [event.time for event in self.of(kind)]

    @property
    def said(self):
        return [event.detail["text"] for event in self.of("said")]

    def gaze_error(self, target=None, name="ada"):
        """Degrees by which someone's eyes miss a point, or the user's eyes."""
        snapshot = self.sim.snapshot()
        row = snapshot.names.index(name)
        ways = snapshot.postures.gaze_points[row], self.eyes if target is None else target
        a, b = (way - snapshot.eyes(row) for way in ways)
        return math.degrees(math.atan2(np.linalg.norm(np.cross(a, b)), a @ b))

    @property
    def state(self):
        return self.sim.snapshot().users["me"]

    def distance(self, name="ada"):
        return math.dist(self.sim.npc(name).position[:2], self.eyes[:2])
