"""A run with something of everything in it, to record. As a script, it makes a format's sample."""

import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from mcap.writer import CompressionType, Writer

from passerby.recording import Recorder
from passerby.recording.format import TOPICS, nanoseconds
from passerby.recording.mcap_reader import McapReader
from tests.support.meetings import SQUARE, npc, rule, stroke
from worlds import (
    TICK,
    Call,
    Hand,
    InputFrame,
    Pose,
    RaiseEvent,
    SendTo,
    SetObstacle,
    SetPersonalities,
    SetSocial,
    load_world,
)

EAST, NORTH = 500_000, 5_400_000
EYES = np.array([EAST, NORTH, 1.62])


def area(left, bottom, right, top):
    corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
    return f"POLYGON (({', '.join(f'{EAST + x} {NORTH + y}' for x, y in corners)}))"


def write_world(folder):
    """At map coordinates, with people who come and go."""
    (folder / "site.wkt").write_text(area(-12, -8, 12, 8))
    (folder / "own.toml").write_text(
        'extends = "friendly"\n' + rule("called", "say =Zoë?"), "utf-8"
    )
    tables = (
        '[ground]\nfile = "site.wkt"\n[crowd]\ncount = 6\npersonalities = { shy = 1, guide = 1 }',
        f"[[entrance]]\nat = [{EAST - 9}, {NORTH + 6}]\nper_minute = 60",
        f"[[exit]]\nat = [{EAST - 5}, {NORTH + 6}]",
        f'[[scatter]]\nkinds = ["bush"]\ncount = 3\narea = "{area(4, -8, 12, -4)}"',
        npc("Zoë", (EAST + 3, NORTH), personality="own.toml"),
        npc("bert", (EAST, NORTH - 5)),
    )
    (folder / "yard.toml").write_text("\n".join(tables), "utf-8")
    return folder / "yard.toml"


def story(ticks=630):
    """Each step's frames and commands: a wave, a call, a second user, and some commands."""
    wave, head = stroke("wave"), Pose.looking(EYES, EYES + (3, 0, -0.1))
    commands = {
        20: [SendTo("bert", np.array([EAST + 2.0, NORTH - 5])), SetSocial(starers=0.5)],
        200: [SetObstacle("crate", area(5, 3, 6, 4))],
        400: [SetPersonalities({"own.toml": rule("called", "say Who?")})],
        500: [RaiseEvent("bang", (EAST - 3, NORTH)), SetObstacle("crate", None)],
    }
    for tick in range(ticks):
        hand = Hand(Pose(EYES + (0.2, -0.2, -0.6)), tracked=tick < 600, trigger=tick % 7 / 7)
        if 0 <= tick - 120 < len(wave):
            right, up, _ = wave[tick - 120]
            hand = Hand(Pose(EYES + (0.45, -0.15 - right, up - 0.3)), True)
        frames = {"me": InputFrame(head, right=hand, call=Call(70, "zoë") if tick == 450 else None)}
        if 100 <= tick < 301:
            there = Pose.facing(EYES + (-4, tick * TICK - 4, 0), math.sin(tick / 30))
            frames["you"] = InputFrame(
                there, gaze=there, points={"Hips": Pose(EYES)} if tick % 2 else {}
            )
        yield frames, commands.get(tick, [])


def record(folder, file, **options):
    """Returns the live snapshot at every tick, and the events."""
    with Recorder(load_world(write_world(folder)), 7, file=file, **options) as recorder:
        snapshots, events = [recorder.snapshot()], []
        for step in story():
            events += recorder.step(*step)
            snapshots.append(recorder.snapshot())
        recorder.note("operator", key="F5")
    return snapshots, events


def rewritten(original, file, change, compression=CompressionType.NONE):
    """A copy with sound checksums, as another program might write it."""
    reader = McapReader(original)
    with file.open("wb") as stream:
        mcap = Writer(stream, compression=compression)
        mcap.start()
        for name, content in reader.attachments.items():
            mcap.add_attachment(0, 0, name, "", change(name, 0, content))
        for topic in reversed(TOPICS):
            channel = mcap.register_channel(topic, TOPICS[topic], 0)
            for k, message in enumerate(reader.messages[topic]):
                mcap.add_message(
                    channel, nanoseconds(message.tick), change(topic, k, reader.read(message)), 0
                )
        mcap.finish()
    return file


def record_sample(folder, file):
    """Two seconds, which is all that the sample of a format needs."""
    (folder / "square.toml").write_text(f"{SQUARE}\n[crowd]\ncount = 2\n{npc()}")
    frames = {"me": InputFrame(Pose.looking((0, 0, 1.6), (3, 0, 1.55)))}
    crate = SetObstacle("crate", "POLYGON ((5 5, 6 5, 6 6, 5 6, 5 5))")
    with Recorder(load_world(folder / "square.toml"), 7, file=file, simulated=True) as recorder:
        for tick in range(180):
            recorder.step(frames, [crate, RaiseEvent("bang", (-3, 3))] if tick == 150 else [])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        record_sample(Path(scratch), sys.argv[1])
