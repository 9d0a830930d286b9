import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from harness.treadmill import ONLY, Treadmill, bone_point, joints
from npc.ambient.fidgets import FIDGETS
from npc.body.clips import SHIPPED_CLIPS, UPPER_BODY_CLIPS, ClipLibrary
from npc.body.imported_clip import ImportedClip
from npc.body.pose import at_rest, pose
from npc.body.skeleton import ANKLE, BONES, FINGERS, INDEX, JOINTS, PARENTS, SIDES
from tests.support.meetings import ASIDE, SQUARE, npc
from worlds import TICK, Simulation, load_world


def playing(clip, shares):
    postures = at_rest(len(shares))
    postures.clips[:, 1], postures.clip_weights[:, 1] = SHIPPED_CLIPS.numbers[clip], 1
    postures.clip_times[:, 1] = np.multiply(
        shares, SHIPPED_CLIPS.seconds[SHIPPED_CLIPS.numbers[clip]]
    )
    return pose(postures, np.arange(len(shares)))


def slides(walker):
    return np.concatenate([walker.footfalls(side)[:, 1] for side in SIDES])


def jolt(walker):
    """The largest acceleration of any joint, in m/s². A pop of 3 cm would be 243, and of 4, 324."""
    return np.linalg.norm(np.diff(joints(walker.matrices), 2, axis=0), axis=2).max() / TICK**2


@pytest.mark.parametrize("scale", [0.72, 0.92, 1.11])
@pytest.mark.parametrize("speed", [0.4, 0.8, 1.3, 1.8])
def test_from_start_to_stop_a_planted_foot_slides_under_3_cm(speed, scale):
    walker = Treadmill(scale).go(0.3).go(5, (speed, 0)).go(3)
    assert len(slides(walker)) > 6 and slides(walker).max() < 0.03
    assert jolt(walker) < 243
    assert walker.animator.clip(0) == "idle"
    left, right = (walker.trace(side + "Foot", ANKLE * flip)[-1] for side, flip in SIDES.items())
    assert np.abs((left + right) / 2 - walker.bodies.positions[0])[:2].max() < 0.06


def test_a_walk_has_the_cadence_and_stance_of_real_ones():
    """At 1.3 m/s, adults take 105 to 125 steps a minute, and a foot is down 60% of the time."""
    walker = Treadmill(1.03).go(12, (1.3, 0))
    ticks = walker.footfalls("Left")[2:-1, 0]
    cadence = 120 * walker.postures.cycles[0, 1] / 12
    assert 105 < cadence < 125
    assert ticks.mean() * TICK * cadence / 120 == pytest.approx(0.62, abs=0.05)


@pytest.mark.parametrize("velocity", [(0, 0.5), (0, -0.3), (-0.7, 0), (-0.4, 0.4)])
def test_side_steps_and_back_steps_neither_slide_nor_cross(velocity):
    walker = Treadmill().go(3, velocity, facing=0).go(2, facing=0)
    assert len(slides(walker)) > 6 and slides(walker).max() < 0.03
    left, right = (
        bone_point(walker.matrices, side + "Foot", ANKLE * SIDES[side]) for side in SIDES
    )
    assert (left - right)[:, 1].min() > 0.09


@pytest.mark.parametrize("degrees", [60, -120, 179])
def test_turning_on_the_spot_takes_steps(degrees):
    walker = Treadmill().go(0.2).go(3, facing=degrees)
    assert len(slides(walker)) >= 4 and slides(walker).max() < 0.03
    heel, toe = (walker.trace("LeftFoot", ANKLE + (x, 0, 0))[-1] for x in (0, 0.1))
    assert np.cos(np.arctan2(*(toe - heel)[1::-1]) - np.radians(degrees + 8)) > np.cos(0.3)


def test_standing_shifts_the_weight_and_breathes_but_leaves_the_feet():
    walker = Treadmill().go(16)
    assert len(slides(walker)) == 2 and slides(walker).max() < 0.005
    assert np.ptp(walker.trace("Hips", JOINTS[0])[:, 1]) > 0.05
    assert np.ptp(walker.matrices[:, INDEX["Chest"], 0, 2]) > 0.015


@pytest.mark.parametrize("speed", [2.6, 4.5])
def test_a_runner_leaves_the_ground(speed):
    walker = Treadmill().go(6, (speed, 0))
    assert walker.animator.clip(0) == "run"
    down = sum(walker.footfalls(side)[1:, 0].sum() for side in SIDES)
    assert 0.4 < down * TICK / 6 < 0.9
    assert slides(walker).max() < 0.05


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_no_wandering_or_signalling_stretches_a_bone_or_pops(seed):
    rng, walker = np.random.default_rng(seed), Treadmill(stance=seed % 3)
    for _ in range(5):
        walker.animator.play(0, rng.choice(UPPER_BODY_CLIPS))
        walker.go(rng.uniform(0.5, 1.2), rng.uniform(-1, 1, 2) * rng.integers(2))
    posed = joints(walker.matrices)
    lengths = np.linalg.norm(posed - posed[:, PARENTS], axis=2)[:, 1:]
    assert np.abs(lengths - np.linalg.norm(JOINTS - JOINTS[PARENTS], axis=1)[1:]).max() < 1e-4
    assert jolt(walker) < 324


def skinned(mesh, matrices, girth, curves):
    vertices = mesh.vertices
    points = (
        vertices["position"] + girth * vertices["stout_shift"] + curves * vertices["curvy_shift"]
    )
    skin = np.einsum("vk,vkij->vij", vertices["weights"], matrices[vertices["joints"]])
    normals = vertices["curvy_normal" if curves else "normal"]
    return (
        np.einsum("vij,vj->vi", skin[..., :3], points) + skin[..., 3],
        np.einsum("vij,vj->vi", skin[..., :3], normals),
    )


def deepest(meshes, matrices, girth, curves):
    """How far the middle of a forearm, wrist or finger gets inside the clothes or the head."""
    body = [
        skinned(meshes[part][1], matrices, girth, curves) for part in ("tee", "trousers", "head")
    ]
    rest = np.vstack([meshes[part][1].vertices["position"] for part in ("tee", "trousers", "head")])
    trunk = (np.abs(rest[:, 1]) < 0.175) | (rest[:, 2] < 0.7)
    points, normals = (np.vstack(arrays)[trunk] for arrays in zip(*body, strict=True))
    posed = joints(matrices[None])[0]
    limbs = [
        k for k, bone in enumerate(BONES) if bone.name.endswith(("Hand", "Distal", "LowerArm"))
    ]
    probes = np.vstack([posed[limbs], (posed[limbs] + posed[PARENTS[limbs]])[[1, 8]] / 2])
    gaps, nearest = KDTree(points).query(probes, 3)
    depths = np.einsum("pkc,pkc->pk", points[nearest] - probes[:, None], normals[nearest])
    return np.where(gaps[:, 0] < 0.08, depths.mean(axis=1), -1).max()


@pytest.mark.parametrize("clip", [*dict.fromkeys([*UPPER_BODY_CLIPS, *FIDGETS]), 1, 2])
def test_no_arm_goes_through_a_body(meshes, clip):
    """Clips play on the move and at rest. A number is a way of standing."""
    for girth, curves, speed in ((0.3, 1, 1.5), (1, 0, 0), (1, 1, 1.2)):
        walker = Treadmill(girth=girth, stance=0 if isinstance(clip, str) else clip)
        if isinstance(clip, str):
            walker.animator.play(0, clip)
            walker.go(SHIPPED_CLIPS.seconds[SHIPPED_CLIPS.numbers[clip]], (speed, 0))
        else:
            walker.go(4.5).go(1.5, (2 * speed, 0))
        assert max(deepest(meshes, posed, girth, curves) for posed in walker.matrices[::9]) < 0


def test_every_clip_shows_and_leaves_the_legs_walking():
    plain = joints(Treadmill().go(1, (1, 0)).matrices)
    for clip in UPPER_BODY_CLIPS:
        walker = Treadmill()
        walker.animator.play(0, clip)
        moved = walker.go(1, (1, 0)).matrices
        assert walker.animator.clip(0) == clip
        assert np.abs(joints(moved) - plain)[:, INDEX["LeftFoot"]].max() < 1e-6
        assert np.abs(moved - Treadmill().go(1, (1, 0)).matrices).max() > 0.2, clip


def test_hands_wave_point_beckon_and_give_a_thumbs_up():
    def finger(matrices, name):
        knuckle, *_, tip = np.multiply(FINGERS[name], SIDES["Right"])
        start = bone_point(matrices, f"Right{name}Proximal", knuckle)
        return (bone_point(matrices, f"Right{name}Distal", tip) - start) / np.linalg.norm(
            tip - knuckle
        )

    def straightness(matrices, name):
        return np.linalg.norm(finger(matrices, name), axis=1)

    wrists = joints(playing("wave", np.linspace(0, 1, 40)))[:, INDEX["RightHand"]]
    assert wrists[:, 2].min() > 1.35 and np.ptp(wrists[:, 1]) > 0.1
    point, thumb = playing("point", [0.5]), playing("thumbs_up", [0.5])
    assert straightness(point, "Index") > 0.98 and straightness(point, "Middle") < 0.6
    assert finger(thumb, "Thumb")[0, 2] > 0.8 and straightness(thumb, "Index") < 0.6
    reach = finger(playing("beckon", np.linspace(0, 1, 40)), "Index")[:, 0]
    assert reach.max() > 0.8 and reach.min() < -0.4


@pytest.mark.parametrize("whole_body", [True, False])
def test_a_world_s_own_clip_plays_and_may_replace_ours(whole_body):
    rotations = np.tile((1.0, 0, 0, 0), (2, len(BONES), 1))
    rotations[:, INDEX["LeftUpperArm"]] = np.cos(1), np.sin(1), 0, 0
    hop = ImportedClip("wave", rotations, np.array([(0, 0, 0), (0, 0, 0.4)]), 2.0, whole_body)
    walker = Treadmill(library=ClipLibrary([(hop.name, hop)]))
    walker.animator.play(0, "wave")
    posed = joints(walker.go(1).matrices)[-1]
    assert posed[INDEX["LeftHand"], 2] > 1.6 > posed[INDEX["RightHand"], 2] + 0.4
    assert posed[0, 2] - JOINTS[0, 2] == pytest.approx(0.2 * whole_body, abs=0.02)


def test_nothing_pops_from_walk_to_idle_to_one_answer_to_the_next(meet):
    meeting, frames = meet(npc(at=(7, 1), goal=(-7, 1), personality="friendly")), []
    step = meeting.step

    def step_and_pose(frame):
        step(frame)
        frames.append(pose(meeting.sim.snapshot().postures, ONLY)[0])

    meeting.step = step_and_pose
    meeting.look(ASIDE, 1.5).look("ada", 2).gesture("wave").gesture("r").gesture("v").look(ASIDE, 6)
    assert len(meeting.of("response")) == 3
    assert np.linalg.norm(np.diff(joints(np.array(frames)), 2, axis=0), axis=2).max() < 0.03


def test_nobody_is_in_lockstep(write):
    sim = Simulation(
        load_world(write("w.toml", f"{SQUARE}\n[crowd]\ncount = 200\nspeed_spread = 0"))
    )
    for seconds in (1.5, 4):
        while sim.time < seconds:
            sim.step({})
        # The mean of phases as unit vectors is 1 in lockstep, and about 0.07 by chance.
        idle, stride = sim.snapshot().postures.cycles.T
        assert (
            max(abs(np.exp(2j * np.pi * phases).mean()) for phases in (idle, stride, 2 * stride))
            < 0.2
        )
