"""Two of us, who share out an avatar's stages through a master node."""

import json
import math
from contextlib import closing

import numpy as np
import pytest

from npc.body.skeleton import INDEX
from passerby.avatar.avatar import Avatar
from passerby.avatar.ik.solver import Solver
from passerby.avatar.proportions import Proportions
from passerby.avatar.tracking import Tracker
from passerby.devices.lab.gear_config import Address
from passerby.devices.lab.ubii import node
from passerby.devices.lab.ubii.services import MasterError, Services
from passerby.devices.lab.ubii.wire import Object3D, decode, encode
from tests.support.lab.ubii_master import Master
from tests.support.lab.vrpn_server import monitored, until
from worlds import TICK, Hand, InputFrame, Pose

PROPORTIONS, HAND = Proportions.of(1.62), INDEX["RightHand"]
STANDING = InputFrame(Pose((0, 0, 1.62)))
WAVING = InputFrame(Pose((0.1, 0, 1.55)), right=Hand(Pose.facing((0.3, -0.4, 1.7), 0, 1.2)))


@pytest.fixture
def master(stack, monkeypatch):
    monkeypatch.setattr(node, "SEARCH_EVERY", 0.03)
    monkeypatch.setattr(node, "RENEW_EVERY", math.inf)
    monkeypatch.setattr(node, "POLL", 0.01)
    return stack.enter_context(closing(Master()))


@pytest.fixture
def peer(master, write, run_gear):
    def peer(keys):
        file = write("peer.toml", f'stale = 30\n[ubii]\nmaster = "127.0.0.1:{master.port}"\n{keys}')
        return Peer(run_gear(file))

    return peer


class Peer:
    def __init__(self, gear=None):
        self.gear, self.node = gear, gear and gear.stages.node
        stages = gear and gear.stages.for_body(PROPORTIONS)
        self.avatar = Avatar(Tracker(), Solver(PROPORTIONS), peers=stages)

    def step(self, frame):
        """Where the joints then are."""
        self.avatar.update(frame, 0.0, TICK)
        return self.avatar.pose.forward_kinematics(PROPORTIONS)[0]


def settled(frame):
    alone = Peer()
    return [alone.step(frame) for _ in range(90)][-1]


def near(joints, others, within=0.01):
    return np.abs(joints - others).max() < within


def test_targets_are_published_and_taken(peer, master):
    tracker, solver = peer('publish = ["targets"]'), peer('take = ["targets"]')
    until(lambda: tracker.step(WAVING) is not None and solver.gear.sample().transforms)
    sample = solver.gear.sample()
    assert sample.transforms["head"].pose.numbers == pytest.approx(WAVING.head.numbers)
    assert sample.controller("right").palm.numbers == pytest.approx(WAVING.right.pose.numbers)
    assert sample.points().keys() == {"Hips", "LeftFoot", "RightFoot"}
    [topic] = master.last
    assert topic in [f"/{client}/avatar/ik_targets" for client in master.clients]
    until(lambda: master.pongs == 2)


def test_a_pose_is_published_and_taken_wherever_each_world_starts(peer, master):
    sender, taker = peer('publish = ["pose"]'), peer('take = ["pose"]')
    start = Pose.facing((500, -20, 3), 2.0)
    taker.gear.stages.set_origin(start, start)
    until(
        lambda: near(start.position + sender.step(WAVING) @ start.axes, taker.step(STANDING), 1e-6)
    )
    assert all(topic.endswith("/avatar/current_pose/list") for topic in master.last)


def test_a_peer_s_velocities_lead_the_body_to_that_peer_s_pose(peer, master):
    solver = peer('publish = ["velocities"]\nrate = 250')
    body = peer('take = ["velocities"]\npublish = ["pose"]\nrate = 250')
    assert not near(settled(WAVING), settled(STANDING), 0.5)
    until(lambda: near(solver.step(WAVING), body.step(STANDING)))
    [client] = [
        device["clientId"] for device in master.devices.values() if len(device["components"]) == 2
    ]
    topic = f"/{client}/avatar/target_velocities"
    until(lambda: solver.step(WAVING) is not None and topic in master.last)
    assert all(part.euler and not part.quaternion for part in decode(master.last[topic])[0][1])


def test_velocities_with_no_angular_part_still_raise_an_arm(peer, master):
    """As the web's second stage sends them: the way left to go, and an unused quaternion."""
    body, goal = peer('take = ["velocities"]\npublish = ["pose"]\ntaken_gain = 10'), settled(WAVING)

    def arrived():
        left = (goal - (now := body.step(STANDING))).tolist()
        objects = [
            Object3D(bone, (-y, z, x), (0, 0, 0, 1))
            for bone, (x, y, z) in zip(INDEX, left, strict=True)
        ]
        master.publish(encode("/avatar/target_velocities", objects))
        return math.dist(now[HAND], goal[HAND]) < 0.06

    assert math.dist(body.step(STANDING)[HAND], goal[HAND]) > 0.5
    until(arrived)


def test_an_old_value_and_bad_messages_are_passed_over(peer, master):
    def head(z):
        return encode("/lab/me", [Object3D("HEAD", (0, 1.5, z), (0, 0, 0, 1))])

    master.publish(head(9))
    taker = peer('take = ["targets"]\ntopics = { targets = "/lab/me" }')
    until(lambda: taker.node.connected)
    for bad in (head(math.nan), head(1)[:-4], b"\xff" * 9):
        master.publish(bad, "/lab/me")
    until(lambda: taker.node.dropped == 3)
    assert not taker.gear.sample().transforms
    master.publish(head(2))
    assert until(lambda: taker.gear.sample().transforms)["head"].position == (2, 0, 1.5)


@pytest.mark.parametrize(
    ("topic", "keys"),
    [("/lab/me", 'topics = { targets = "/lab/me" }'), ("/avatar/ik_targets", "")],
    ids=["named", "bare"],
)
def test_a_publisher_s_successor_is_heard_after_its_topic_was_deleted(
    topic, keys, peer, master, monkeypatch
):
    def arrives(z):
        master.publish(encode(topic, [Object3D("HEAD", (0, 1.5, z), (0, 0, 0, 1))]))
        head = taker.gear.sample().transforms.get("head")
        return head and head.position[0] == z

    monkeypatch.setattr(node, "RENEW_EVERY", 0.05)
    taker = peer(f'take = ["targets"]\n{keys}')
    until(lambda: arrives(1))
    master.delete(topic)
    until(lambda: arrives(2))


def test_subscribing_afresh_does_not_bring_an_old_value_to_life(peer, master):
    master.publish(encode("/lab/me", [Object3D("HEAD", (0, 1.5, 9), (0, 0, 0, 1))]))
    taker = peer('take = ["targets"]\ntopics = { targets = "/lab/me" }').node
    inbox = taker.inboxes["targets"]
    until(lambda: taker.connected and inbox._heard)
    services = Services(Address("127.0.0.1", master.port))
    [services.client] = master.clients
    taker._renew(services, silent_since=math.inf)
    until(lambda: inbox._heard)
    assert (master.subscriptions, inbox.count) == (2, 0)


def test_a_lost_master_is_joined_again_and_left_tidy(peer, master):
    sender = peer('publish = ["targets"]\ntopics = { targets = "/avatar/ik_targets" }')
    until(lambda: sender.node.connected and master.sockets)
    [(first, socket)] = master.sockets.items()
    socket.close()
    until(lambda: first not in master.clients and sender.node.connected)
    until(lambda: sender.step(WAVING) is not None and "/avatar/ik_targets" in master.last)
    sender.node.close()
    assert (master.clients, master.devices) == ({}, {})


def test_the_real_master_s_configuration_is_understood(master, outside_data):
    real = json.loads((outside_data / "ubii/server_configuration.json").read_text())
    master.answers["server_configuration"] = real
    services = Services(Address("127.0.0.1", master.port))
    assert services.join() == f"ws://127.0.0.1:28104/?clientID={services.client}"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (b"<html>", "not a master"),
        (b"[" * 100_000, "not a master"),
        ({"server": {"portTopicDataWs": "80@elsewhere"}}, "no port"),
        ({"error": {"message": "closed today"}}, "closed today"),
    ],
    ids=["page", "deep", "port", "error"],
)
def test_a_wrong_answer_is_explained(master, answer, words):
    master.answers["server_configuration"] = answer
    with pytest.raises(MasterError, match=words):
        Services(Address("127.0.0.1", master.port)).join()


def test_the_monitor_names_the_stages(master, write):
    keys = f'master = "127.0.0.1:{master.port}"\npublish = ["pose"]\ntake = ["targets"]'
    code, said = monitored(write("lab.toml", f"[ubii]\n{keys}"), "published on")
    assert (code, "targets: silent" in said, "/avatar/current_pose/list" in said) == (0, True, True)
