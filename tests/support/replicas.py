"""A simulation and a client's copy of it, joined without sockets."""

import random

from passerby.net.client.replica import Replica
from passerby.net.protocol import limits
from passerby.net.protocol.input_frames import FrameEncoder
from passerby.net.protocol.messages import (
    UserInfo,
    UserRow,
    decode_to_client,
    encode,
)
from passerby.net.protocol.world_bundle import WorldBundle
from passerby.net.server.delta_encoder import DeltaEncoder
from passerby.net.server.snapshot_packer import SnapshotPacker
from worlds import (
    TICK,
    Simulation,
)


class Pair:
    """One user, called "other", and the replica of someone who watches from `eyes`."""

    def __init__(self, world, loss=0.0, eyes=(0.0, 2.0, 1.6)):
        self.world, self.sim, self.delta_encoder = world, Simulation(world), DeltaEncoder()
        self.truth, self._loss, self._dice = [self.sim.snapshot()], loss, random.Random(0)
        self.manifest, self.eyes = WorldBundle.of(world, self.truth[0].clips.names).manifest, eyes
        self._encoder, self.wire = FrameEncoder(world.origin), []
        self.delta_encoder.begin(self.manifest, self.truth[0])
        self.replica = self.latecomer()

    def latecomer(self):
        replica = Replica(self.world, self.manifest)
        replica.read(
            self._carried(encode(self.delta_encoder.whole(self.delta_encoder.event_count)))
        )
        return replica

    def step(self, frame=None, commands=()):
        self.delta_encoder.add_events(self.sim.step({"other": frame} if frame else {}, commands))
        self.truth.append(now := self.sim.snapshot())
        if (tick := len(self.truth) - 1) % limits.BROADCAST_EVERY == 0:
            if update := self.delta_encoder.changes(
                now, {2: UserInfo(2, "other", None)} if frame else {}
            ):
                self.replica.read(self._carried(encode(update)))
            rows = {
                name: UserRow(2, self._encoder.encode(frame), user.target, None, 100, user.engaged)
                for name, user in now.users.items()
            }
            packer = SnapshotPacker(self.manifest.number, tick, now, self.world.origin, rows)
            parts = map(self._carried, packer.parts([self.eyes]))
            self.replica.take(part for part in parts if self._dice.random() >= self._loss)
        self.replica.advance(TICK, 1, self.eyes)
        return self.replica.snapshot()

    def _carried(self, content):
        self.wire.append(content)
        return decode_to_client(content)
