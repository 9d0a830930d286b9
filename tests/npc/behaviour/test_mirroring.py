"""The step `mirror`, for taught poses and head gestures."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gestures.templates import Stroke, Take, Template, write_template
from npc.body.pose import at_rest, pose
from npc.body.skeleton import ALONG_ARM, BACK_OF_HAND, INDEX, JOINTS, SIDES
from passerby.recording import Recorder, Recording
from tests.support.gestures.body_language import perform
from tests.support.meetings import npc, rule
from worlds import SetGestures
from worlds.model.gesture_set import as_gesture_set

RIGHT, UP, AHEAD = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, -1]])
HORNS = (0.9, 0.0, 1.0, 1.0, 0.0)


def quaternions(*axes):
    return Rotation.from_matrix(np.stack(axes, axis=-1)).as_quat(scalar_first=True).reshape(-1, 4)


def horns(side):
    """Held up beside the face, with the palm away from the performer."""
    flip = 1 if side == "right" else -1
    turn = quaternions(UP, flip * AHEAD, np.cross(UP, flip * AHEAD))
    stroke = Stroke.of(np.array([[0.3 * flip, 1.55, -0.35]]), None, turn, np.array([HORNS]))
    take = Take(**{side: (stroke,)}, eyes=1.62)
    return Template(name="horns", kind="pose", palm=True, fingers=True, takes=(take,))


def tilt():
    """The crown goes over to the performer's right, and back."""
    times = np.linspace(0, 1, 21)
    roll = Rotation.from_rotvec(np.outer(0.4 * np.sin(np.pi * times), AHEAD))
    turns = quaternions(*(roll.apply(axis) for axis in (AHEAD, -RIGHT, UP)))
    head = Stroke.of(np.zeros((21, 3)), times, turns)
    return Template(name="tilt", kind="head", takes=(Take(head=head),))


def taught(meeting, template):
    return meeting.command(SetGestures({f"{template.name}.json": write_template(template)}))


def halfway_through(library, clip):
    postures = at_rest(1)
    postures.clips[0, 1] = number = library.numbers[clip]
    postures.clip_weights[0, 1], postures.clip_times[0, 1] = 1.0, library.seconds[number] / 2
    return pose(postures, np.arange(1), library)[0]


@pytest.mark.parametrize(("side", "reflected"), [("right", "Left"), ("left", "Right")])
def test_a_pose_is_held_as_its_reflection_would(meet, side, reflected):
    bones = halfway_through(taught(meet(npc()), horns(side)).sim.snapshot().clips, "mime horns")
    hand, flip = INDEX[reflected + "Hand"], SIDES[reflected]
    assert (bones[hand, :, :3] @ (ALONG_ARM * flip))[2] > 0.95
    assert (bones[hand, :, :3] @ (-BACK_OF_HAND * flip))[0] > 0.95
    _, outward, height = bones[hand] @ (*JOINTS[hand], 1) * flip
    assert (outward, height) == pytest.approx((0.29, 1.5), abs=0.06)
    tips = [INDEX[f"{reflected}{finger}Distal"] for finger in ("Index", "Middle", "Ring", "Little")]
    assert [(bones[tip, :, :3] @ (ALONG_ARM * flip))[2] > 0.8 for tip in tips] == [1, 0, 0, 1]


def test_a_head_gesture_is_made_as_its_reflection_would(meet):
    bones = halfway_through(taught(meet(npc()), tilt()).sim.snapshot().clips, "mime tilt")
    _, left, _ = bones[INDEX["Head"], :, 2]
    assert left == pytest.approx(np.sin(0.4), abs=0.08)


def test_what_is_taught_in_mid_run_is_mirrored_at_once_and_moves_no_other_clip(meet_own):
    meeting = meet_own(rule("gesture", "mirror")).look("ada", 1.3)
    before = meeting.sim.snapshot().clips.names
    taught(meeting, template := horns("right"))
    assert meeting.sim.snapshot().clips.names == (*before, "mime horns")
    gestures = as_gesture_set({"horns.json": write_template(template)})
    assert perform(meeting, "horns", 2, gestures=gestures).sim.npc("ada").clip == "mime horns"


@pytest.mark.parametrize(
    ("gesture", "clip"),
    [("nod", "nod"), ("shake", "shake_head"), ("thumbs_up", "thumbs_up"), ("point", "point")],
)
def test_body_language_is_mirrored(meet_own, gesture, clip):
    meeting = meet_own(rule(f"gesture {gesture}", "mirror")).look("ada", 1.3)
    assert clip in perform(meeting, gesture, 1.6).clips(1)


def test_a_replay_has_the_clips_of_gestures_that_were_taught_in_mid_run(meet_own, tmp_path):
    meeting = meet_own(rule("gesture", "mirror"))
    with Recorder(meeting.world, file=tmp_path / "run.mcap") as meeting.sim:
        for template in (tilt(), horns("right")):
            taught(meeting.look("ada", 1), template)
        gestures = as_gesture_set({"horns.json": write_template(template)})
        perform(meeting, "horns", 3, gestures=gestures)
    (response,) = meeting.of("response")
    with Recording(tmp_path / "run.mcap") as recording:
        then = recording.snapshot(response.time + 0.6)
    assert "mime horns" in [
        then.clips.names[number] for number in then.postures.clips[0] if number >= 0
    ]
