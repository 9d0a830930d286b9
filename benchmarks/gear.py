"""What lab gear costs a frame: uv run benchmarks/gear.py [--seconds S] [--json]

Another process sends VRPN poses on loopback at 960 Hz. A 90 Hz loop takes its input from them,
steps the park and solves the user's body; nothing is drawn. The peer is that loop with no gear.
Each pose carries the time at which it was sent, which gives its age as a frame takes it.

For Ubi-Interact, it times making and reading the message of each stage.
"""

import argparse
import json
import multiprocessing
import socket
import struct
import time
import timeit
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from npc.body.skeleton import BONES
from passerby.avatar.avatar import Avatar
from passerby.avatar.ik.solver import Solver
from passerby.avatar.proportions import Proportions
from passerby.avatar.targets import Targets
from passerby.avatar.tracking import Tracker
from passerby.devices.desktop import Desktop
from passerby.devices.lab.gear import open_gear
from passerby.devices.lab.gear_config import read_gear_config
from passerby.devices.lab.gear_file import UbiiTable
from passerby.devices.lab.tracked_desktop import TrackedDesktop
from passerby.devices.lab.ubii import wire
from passerby.devices.lab.ubii.conversion import Converter
from passerby.devices.lab.vrpn.framing import (
    GREETING,
    SENDER_DESCRIPTION,
    TYPE_DESCRIPTION,
    description_body,
    frame_message,
)
from passerby.devices.lab.vrpn.messages import POSE
from passerby.runner.warm_up import compile_simulation
from worlds import TICK, Pose, Simulation, load_world

RATE, PROPORTIONS, WARM_UP = 960, Proportions.of(1.62), 90
BODY = [
    bone.name for bone in BONES if not bone.name.endswith(("Proximal", "Intermediate", "Distal"))
]
SUITS = {3: ["Head", "LeftHand", "RightHand"], 21: BODY, 56: [bone.name for bone in BONES]}
"""Sensors that are sent, and the bones that they are mapped to."""


def serve(listener, sensors, rounds):
    """The last message of each round is a clock: a pose whose x is the time."""
    transforms = dict(zip((bone.name for bone in BONES), PROPORTIONS.joints, strict=True))
    points = [transforms[bone] for bone in SUITS[sensors]] + [(0, 0, 0)] * sensors

    def pose(sensor, at):
        return frame_message(0, 0, struct.pack(">i4x7d", sensor, *at, 0, 0, 0, 1))

    suit = b"".join(pose(k, points[k]) for k in range(sensors))
    client, _ = listener.accept()
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.sendall(GREETING + frame_message(SENDER_DESCRIPTION, 0, description_body("Suit")))
    client.sendall(frame_message(TYPE_DESCRIPTION, 0, description_body(POSE)))
    begun = time.perf_counter()
    with suppress(OSError):
        for k in range(rounds):
            time.sleep(max(begun + k / RATE - time.perf_counter(), 0))
            client.sendall(suit + pose(sensors, (time.time() % 1e6, 0, 0)))
        client.recv(2**16, socket.MSG_WAITALL)


def run(world, desktop, frames, readings=None, clock=None):
    simulation, avatar = Simulation(world), Avatar(Tracker(), Solver(PROPORTIONS))
    times, ages, due = [], [], time.perf_counter()
    for k in range(WARM_UP + frames):
        if k == WARM_UP:
            due = began = time.perf_counter()
            others = time.process_time() - time.thread_time()
        time.sleep(max((due := due + TICK) - time.perf_counter(), 0))
        start = time.perf_counter()
        if readings and k >= WARM_UP:
            ages.append(time.time() % 1e6 - readings.newest.poses[clock][1][0])
        simulation.step({"user": desktop.frames(TICK, 1)[0]})
        avatar.update(desktop.shown(), desktop.floor, TICK, simulation.snapshot())
        times.append(time.perf_counter() - start)
    share = (time.process_time() - time.thread_time() - others) / (time.perf_counter() - began)
    median, late = 1e3 * np.percentile(times[WARM_UP:], (50, 99))
    found = {"frame_ms": median, "frame_p99_ms": late, "other_threads_percent": 100 * share}
    if ages:
        found["age_ms"], found["age_p99_ms"] = 1e3 * np.percentile(ages, (50, 99))
    return found


def with_suit(world, sensors, frames):
    rounds = round((frames + 2 * WARM_UP) * TICK * RATE)
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        lines = ["[[source]]", f'server = "127.0.0.1:{listener.getsockname()[1]}"', "[bones]"]
        lines += (
            f'{bone} = {{ device = "Suit", sensor = {k} }}' for k, bone in enumerate(SUITS[sensors])
        )
        file = Path(stack.enter_context(TemporaryDirectory())) / "suit.toml"
        file.write_text("\n".join(lines))
        server = multiprocessing.get_context("spawn").Process(
            target=serve, args=(listener, sensors, rounds)
        )
        server.start()
        stack.callback(server.kill)
        gear = stack.enter_context(open_gear(read_gear_config(file)))
        gear.enter(world)
        readings, clock = gear.sources[""].readings, ("suit", sensors)
        while not readings.counts[clock]:
            time.sleep(0.01)
        found = run(world, TrackedDesktop(world, gear), frames, readings, clock)
        time.sleep(WARM_UP * TICK + 0.5)
        return found | {"poses_lost": rounds * (sensors + 1) - readings.counts.total()}


def stages():
    peers, targets = Converter(UbiiTable(master="localhost")), Targets(head=Pose((0, 0, 1.62)))
    pose = Solver(PROPORTIONS).solve(targets, TICK)
    ways = {
        "targets": (lambda: peers.targets_out(targets, pose, PROPORTIONS), peers.targets_in),
        "velocities": (
            lambda: peers.velocities_out(pose, pose, PROPORTIONS, 10.0),
            lambda objects: peers.velocities_in(objects, 1.0),
        ),
        "pose": (lambda: peers.pose_out(pose, PROPORTIONS), peers.pose_in),
    }
    for stage, (out, back) in ways.items():
        sent = wire.encode("/topic", out())
        works = {
            "publish_ms": lambda out=out: wire.encode("/topic", out()),
            "take_ms": lambda back=back, sent=sent: back(wire.decode(sent)[0][1]),
        }
        yield (
            stage,
            {
                key: 1e3 * np.median(timeit.repeat(work, number=1, repeat=300))
                for key, work in works.items()
            },
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--json", action="store_true")
    asked = parser.parse_args()
    park, frames = load_world("park"), round(asked.seconds / TICK)
    compile_simulation(park)
    results = {"no gear": run(park, Desktop(park), frames)}
    for sensors in SUITS:
        found = results[f"{sensors} sensors"] = with_suit(park, sensors, frames)
        found["against_no_gear"] = found["frame_ms"] / results["no gear"]["frame_ms"]
    results |= stages()
    if asked.json:
        print(json.dumps(results, indent=1))
    else:
        for name, found in results.items():
            print(f"{name:<12}", "  ".join(f"{key} {value:.3g}" for key, value in found.items()))
