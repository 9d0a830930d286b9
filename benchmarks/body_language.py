"""How well body language is spotted with no button: uv run benchmarks/body_language.py FOLDER

FOLDER holds the `body_language` sets that CONTRIBUTING.md lists.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from gestures import hand_shape
from gestures.hand import KNUCKLES
from harness import idle_motion, recorded_bodies
from passerby.devices.vr.bare_hands.geometry import palm_pose
from worlds import Hand, InputFrame, Pose

SHAPES = ("open_palm", "fist", "point", "victory", "ok", "thumbs_up")
FIDGETING_MINUTES = 60


def report_spotted(label, takes, name, turn=0.0):
    said = [listener.names(recorded_bodies.frames(take, turn))[:1] for take in takes]
    print(f"{label}: {said.count([name]) / len(takes):.0%} of {len(takes)}")


def report_false(label, takes):
    said = Counter(name for take in takes for name in listener.names(recorded_bodies.frames(take)))
    minutes = sum(take["times"][-1] for take in takes) / 60
    print(f"{label}: {said.total() / minutes:.2f} a minute over {minutes:.0f}, {dict(said)}")


def report_shapes(label, takes):
    found = [hand_shape(np.multiply(take["joints"][-1], (1, 1, -1))) for take in takes]
    pairs = list(zip(found, (take["label"] for take in takes), strict=True))
    right = [shape == meant for shape, meant in pairs if meant in SHAPES]
    wrong = [shape is not None for shape, meant in pairs if meant not in SHAPES]
    print(f"{label}: {np.mean(right):.0%} of {len(right)} right,", end=" ")
    print(f"{np.mean(wrong):.0%} of {len(wrong)} other shapes named")


def report_held(label, takes, name):
    """Each real hand comes into sight as it was turned, half a metre before an imagined chest."""
    empty, said = InputFrame(Pose((0, 0, 1.62)), hands_free=True), []
    for take in takes:
        joints = take["joints"][-1] @ recorded_bodies.FROM_UNITY.T
        joints += (0.5, -0.15, 1.45) - joints[KNUCKLES[1]]
        held = replace(empty, right=Hand(palm_pose(joints), joints=joints))
        said.append(listener.names([empty] * 40 + [held] * 70))
    print(f"{label}: {said.count([name]) / len(takes):.0%} of {len(takes)}")


def having(takes, **keys):
    return [take for take in takes if all(take[key] in keys[key] for key in keys)]


if __name__ == "__main__":
    folder, listener = Path(sys.argv[1]), recorded_bodies.Listener()
    heads, social, hands = (
        recorded_bodies.read(folder, name) for name in ("head_gestures", "social", "hands")
    )
    for name in ("nod", "shake"):
        report_spotted(name, having(heads, label=[name]), name)
        report_spotted(f"{name}, 0.4 s after a turn", having(heads, label=[name]), name, turn=40)
    report_false("Looking about", recorded_bodies.read(folder, "head_looking"))
    report_spotted("Waves, mocap", having(social, label=["wave"], source=["bandai"]), "wave")
    report_spotted("Waves, Kinect", having(social, label=["wave"], source=["utd", "msr"]), "wave")
    other = having(social, label=["none", "clap", "bow"])
    drawn = [take for take in other if "draw" in take["source_label"]]
    report_false("Sport, chores and walking", [take for take in other if take not in drawn])
    report_false("Shapes drawn in the air", drawn)
    fidgets = Counter(listener.names(idle_motion.frames(2, FIDGETING_MINUTES)))
    print(f"Generated fidgeting, {FIDGETING_MINUTES} minutes: {dict(fidgets)}")
    for name in ("thumbs_up", "point"):
        report_held(name, having(hands, label=[name], source=["gti", "sfinge"]), name)
    report_shapes("Hand shapes, Leap", having(hands, source=["gti", "sfinge"]))
    named = [take for take in having(hands, source=["handy"]) if take["label"] != "other"]
    report_shapes("Hand shapes, Quest", named)
