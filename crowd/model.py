"""The numbers of the walking model. One set serves every scene: docs/crowd.md says how it was fit."""

from typing import NamedTuple


class Model(NamedTuple):
    relaxation: float = 0.22
    """Seconds in which an agent closes most of the gap to the velocity it wants."""
    max_acceleration: float = 1.69

    time_gap: float = 0.887
    """Seconds kept behind whoever leads."""
    standstill: float = 0.483
    """The distance at which a follower stops, as a share of the two radii."""
    lane: float = 0.331
    """How far to the side, in the same measure, someone can be and still lead."""
    same_way: float = 0.159
    """The cosine between two agents' directions above which they go the same way."""

    horizon: float = 3.51
    """Seconds beyond which a coming collision hardly matters."""
    reaction: float = 2.75
    """Seconds added to the time to a collision, which bounds the urge to avoid it."""
    braking: float = 11.2
    swerving: float = 17.4
    """The strengths of that urge: straight away from the collision, and to one side."""
    keep_right: float = 0.0528
    comfort: float = 0.382
    """Metres that an agent tries to leave between bodies when passing."""
    behind: float = 2.1
    """How much it minds someone who comes from behind."""
    alongside: float = 0.165
    """And someone who is going its way."""
    lane_forming: float = 1.89
    """How much it bears away from those who come toward it."""
    daring: float = 0.208
    """How quickly being held up makes it less cautious."""

    give: float = 0.965
    """The share of two radii at which bodies stop giving. People are not hard discs."""
    friction: float = 7.64
    """Per second: how fast what a wall or body takes from a move is gone from the velocity too."""
    wall_comfort: float = 0.4
    wall_shyness: float = 0.74
    right_of_way: float = 2.2
    """Seconds without headway before an agent claims it."""


MODEL = Model()
