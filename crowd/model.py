"""The numbers of the walking model. One set serves every scene, as docs/crowd.md tells."""

from typing import NamedTuple


class Model(NamedTuple):
    relaxation: float = 0.25
    """Seconds in which an agent closes most of the gap to the velocity it wants."""
    max_acceleration: float = 1.35

    time_gap: float = 0.8
    """Seconds kept behind whoever leads."""
    anticipation: float = 0.8
    """The share of a leader's lead in speed that it takes on before the gap has opened."""
    standstill: float = 0.75
    """The distance at which a follower stops, as a share of the two radii."""
    lane: float = 0.35
    """How far to the side, in the same measure, someone can be and still lead."""
    same_way: float = 0.15
    """The cosine between two agents' directions above which they go the same way."""

    horizon: float = 5.0
    """Seconds beyond which a coming collision hardly matters."""
    reaction: float = 3.0
    """Seconds added to the time to a collision, which bounds the urge to avoid it."""
    braking: float = 16.0
    swerving: float = 30.0
    """The strengths of that urge: straight away from the collision, and to one side."""
    keep_right: float = 0.03
    comfort: float = 0.3
    """Metres that an agent tries to leave between bodies when passing."""
    behind: float = 2.8
    """How much it minds someone who comes from behind."""
    alongside: float = 0.24
    """And someone who is going its way."""
    lane_forming: float = 3.2
    """How much it bears away from those who come toward it."""
    daring: float = 0.2
    """How quickly being held up makes it less cautious."""

    give: float = 0.95
    """The share of two radii at which bodies stop giving. People are not hard discs."""
    friction: float = 3.0
    """Per second: how fast what a wall or body takes from a move is gone from the velocity too."""
    wall_comfort: float = 0.22
    wall_shyness: float = 0.6
    right_of_way: float = 2.2
    """Seconds without headway before an agent claims it."""


MODEL = Model()
