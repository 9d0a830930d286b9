"""Compiles the simulation's code before the first frame."""

from dataclasses import replace

import shapely

from gestures.hand import posed_joints
from gestures.spotting.rests import HOLD
from npc.behaviour.rules.personality import Personality
from npc.perception.settings import MODELS
from passerby.runner.progress import progress
from worlds import TICK, Hand, InputFrame, Pose, RaiseEvent, SetObstacle, Simulation, World
from worlds.model.world import NamedNpc


def compile_simulation(world: World) -> None:
    """Simulates a short meeting, so that nothing is left to compile in mid-run."""
    with progress("Compiling routes"):
        world.mesh.path(world.start, world.start)
        world.ground.slide(world.start, world.start, 0.2)
    with progress("Compiling the crowd, attention and gestures"):
        keen = Personality("", traits={"hold_to_engage": 0.0})
        partner = NamedNpc("partner", world.start, 0.0, keen, world.start)
        stripped = replace(world, count=0, npcs=(partner,), events=(), personalities=((keen, 1.0),))
        simulation = Simulation(replace(stripped, attention=MODELS["strict"]))
        crate = shapely.Point(world.start).buffer(0.05, 1).wkt
        simulation.step({}, [SetObstacle("crate", crate), SetObstacle("crate", None)])
        simulation.step({}, [RaiseEvent("bang", world.start)])
        eyes = simulation.snapshot().eyes(0)
        head = Pose.looking(eyes + (0.1, 0.0, 0.0), eyes)
        hands = [Hand(Pose(eyes + (0.0, 0.0, z)), gesturing=True) for z in (0.0, 0.3)]
        for hand in (*hands, None, None, None):
            simulation.step({"": InputFrame(head, right=hand, left=hand)})
        _compile_spotting(replace(stripped, hands_free=True), head)


def _compile_spotting(world: World, head: Pose) -> None:
    """Holds up a tracked hand for long enough that it is read as a pose."""
    simulation = Simulation(world)
    hand = Hand(head, joints=head.position + posed_joints((0.0,) * 5))
    for _ in range(round(2 * HOLD / TICK)):
        simulation.step({"": InputFrame(head, right=hand)})
