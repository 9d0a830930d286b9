"""A generated user who holds out a hand for a handshake or a high five."""

import math
from dataclasses import dataclass

import numpy as np

from passerby_base.easing import smoothstep
from passerby_base.rotations import from_axis_angle, from_yaw_pitch, mirrored, multiply, nlerp
from worlds import Hand, InputFrame, Pose

PLACES = {"handshake": (0.5, 0.1, -0.5), "high_five": (0.46, 0.2, 0.04)}
"""Where the hand goes: metres ahead of the eyes, outward and up, for eyes at 1.62 m."""
HANGING = (0.0, 0.24, -0.8)
TURNS = {
    None: from_yaw_pitch(0.0, 1.35),
    "handshake": from_yaw_pitch(0.2, 0.1),
    "high_five": multiply(from_yaw_pitch(0.0, -1.35), from_axis_angle((1, 0, 0), -math.pi / 2)),
}
"""A right hand's rotation."""
RAISE_SECONDS = 0.5


@dataclass
class Greeter:
    """Stands at the origin and faces +x. The hand is out from `begins` until `ends`."""

    greeting: str
    height: float = 1.62
    side: str = "right"
    begins: float = 0.0
    ends: float = math.inf
    place: tuple[float, float, float] | None = None
    """In metres, as in PLACES. By default it goes by the user's size."""
    pump: float = 0.0
    """Metres up and down, from `pumps_from` on."""
    pumps_from: float = math.inf

    def hand(self, time, side):
        share = min(time - self.begins, self.ends + RAISE_SECONDS - time) / RAISE_SECONDS
        share = smoothstep(min(max(share, 0.0), 1.0)) * (side == self.side)
        size = self.height / 1.62
        out = self.place or np.multiply(PLACES[self.greeting], (max(size, 0.9), size, size))
        ahead, outward, up = (1 - share) * size * np.array(HANGING) + share * np.array(out)
        up += share * self.pump * math.sin(math.tau * 2.5 * max(time - self.pumps_from, 0.0))
        flip = 1.0 if side == "right" else -1.0
        turn = mirrored(nlerp(TURNS[None], TURNS[self.greeting], share), flip)
        return Hand(Pose((ahead, -flip * outward, self.height + up), turn))

    def frame(self, time, looks_at):
        head = Pose.looking((0.0, 0.0, self.height), looks_at)
        hands = {side: self.hand(time, side) for side in ("left", "right")}
        return InputFrame(head, hands_free=True, **hands)
