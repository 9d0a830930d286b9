"""How well real people's gestures are read: uv run benchmarks/accuracy.py FOLDER

FOLDER holds the corpora that CONTRIBUTING.md lists. Each is JSON Lines of `label`, `subject` and
`strokes`, with `hands` if there are two. In 2D, y points down; in 3D, z points forward.
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from gestures import Gesture, Recognizer
from harness.run_ups import whole_take

ROUNDS = 5


def read(name):
    with gzip.open(Path(sys.argv[1], f"{name}.jsonl.gz")) as lines:
        for record in map(json.loads, lines):
            drawn = [np.array(stroke, float) for stroke in record["strokes"]]
            drawn = [stroke * ((1, -1), (1, 1, -1))[stroke.shape[1] - 2] for stroke in drawn]
            yield record | {"drawn": drawn}


def as_gesture(record):
    return (
        Gesture(record["drawn"][:1], record["drawn"][1:])
        if "hands" in record
        else Gesture(record["drawn"])
    )


def learnt(name, teachers, taught=lambda take: take, tried=lambda take: take):
    """How often the right gesture is nearest, and accepted. `teachers` picks what is learnt."""
    rng, people, outcomes = np.random.default_rng(0), defaultdict(lambda: defaultdict(list)), []
    for record in read(name):
        people[record["subject"]][record["label"]].append(as_gesture(record))
    for person in ROUNDS * list(people):
        recognizer, tests = Recognizer(), {}
        strangers = rng.permutation([other for other in people if other != person])[:3]
        for label, takes in people[person].items():
            tests[label], *own = rng.permutation(takes)
            theirs = [rng.choice(people[stranger][label]) for stranger in strangers]
            for take in teachers(own, theirs):
                recognizer.add(label, taught(take), directed=name != "mmg")
        matches = {label: recognizer.recognize(tried(test)) for label, test in tests.items()}
        outcomes += [
            (match.nearest == label, match.name == label) for label, match in matches.items()
        ]
    return "{:.1%} nearest, {:.1%} accepted".format(*np.mean(outcomes, axis=0))


def from_rest(rate):
    """Puts a generated run-up and return round a gesture of one stroke, sampled at that rate."""
    rng = np.random.default_rng(0)
    return lambda gesture: Gesture([whole_take(gesture.right[0], rng, rate)])


def kinect_waves():
    """One-handed waves from rest to rest, by the hand that moves most, from under the head."""
    with gzip.open(Path(sys.argv[1], "../body_language/social.jsonl.gz")) as lines:
        for record in map(json.loads, lines):
            if record["source_label"] in ("wave", "high_arm_wave") and record["label"] == "wave":
                feet = np.array(record["head"]) * (1, 0, 1)
                hands = {side: (record[side] - feet) * (1, 1, -1) for side in ("right", "left")}
                side = max(hands, key=lambda side: np.ptp(hands[side], axis=0).max())
                yield Gesture(**{side: [hands[side]]})


def share(gestures, names):
    shipped = Recognizer.default()
    found = [shipped.recognize(gesture).name in names for gesture in gestures]
    return f"{np.mean(found):.0%} of {len(found)}"


def real_waves():
    """One actor's style waves with the fingers alone, which no controller would see."""
    for record in read("wave"):
        if record["label"] in ("wave_left", "wave_right") and record["subject"] != "feminine":
            yield record, record["drawn"][record["hands"].index(record["hand"])]


if __name__ == "__main__":
    for name in ("dollar1", "mmg", "letters3d", "vive", "midair26"):
        print(f"{name}, a take each from three others: {learnt(name, lambda own, theirs: theirs)}")
        if name != "midair26":
            print(f"{name}, three takes of their own: {learnt(name, lambda own, theirs: own[:3])}")
    for whole in (("tried",), ("taught",), ("taught", "tried")):
        figures = learnt("letters3d", lambda own, _: own[:3], **dict.fromkeys(whole, from_rest(30)))
        print(f"letters3d, their own, {' and '.join(whole)} with a generated run-up: {figures}")
    print("The shipped set:")
    every = Recognizer.default().names
    for name in ("dollar1", "midair26", "sfinge"):
        records = list(read(name))
        for label in ("v", "circle"):
            theirs = [as_gesture(take) for take in records if take["label"] == label]
            print(f"  {name}, {label}: {share(theirs, [label])}")
        others = [as_gesture(take) for take in records if take["label"] not in ("v", "circle", "x")]
        print(f"  {name}, other shapes taken for one: {share(others, every)}")
    for part, samples in (("whole", None), ("first 3.5 s", 105), ("first 2.5 s", 75)):
        waves = [Gesture(**{record["hand"]: [points[:samples]]}) for record, points in real_waves()]
        print(f"  waves from rest, {part}: {share(waves, ['wave'])}")
    print(f"  waves from rest, by Kinect: {share(list(kinect_waves()), ['wave'])}")
    lifts = [take for take in read("wave") if take["label"] in ("raise_left", "raise_right")]
    lifts = [
        Gesture(**{take["hand"]: [take["drawn"][take["hands"].index(take["hand"])]]})
        for take in lifts
    ]
    print(f"  one hand raised and lowered: {share(lifts, every)}")
    raised = [as_gesture(take) for take in read("wave") if take["label"] == "raise_both"]
    print(f"  both hands raised, as cheer: {share(raised, ['cheer'])}")
    stray = [take["drawn"][0] for take in read("nongesture")]
    large = [Gesture([stroke]) for stroke in stray if np.ptp(stroke, axis=0).max() >= 0.1]
    print(f"  stray motion of 10 cm or more: {share(large, every)}")
