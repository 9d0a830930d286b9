"""The numbers of the walking model. One set serves every scene, as docs/crowd.md tells."""

from typing import NamedTuple


class SteeringParameters(NamedTuple):
    relaxation: float = 0.26
    """Seconds in which an agent closes most of the gap to the velocity it wants."""
    max_acceleration: float = 1.3

    time_gap: float = 0.69
    """Seconds kept behind whoever leads."""
    anticipation: float = 0.8
    """The share of a leader's lead in speed that it takes on before the gap has opened."""
    standstill: float = 0.79
    """The distance at which a follower stops, as a share of the two radii."""
    sideways: float = 4.5
    """How many times as far away a leader seems for being to one side as for being ahead."""
    crowding_reach: float = 1.4
    """Metres within which people ahead slow an agent, whichever of them leads."""
    crowding: float = 1.54
    """How many of them, weighed by nearness, halve its speed."""
    crowding_power: float = 3.7
    """How suddenly that sets in."""
    same_way: float = 0.15
    """The cosine between two agents' directions above which they go the same way."""

    horizon: float = 5.4
    """Seconds beyond which a coming collision hardly matters."""
    reaction: float = 3.3
    """Seconds added to the time to a collision, which bounds the urge to avoid it."""
    braking: float = 20.0
    swerving: float = 22.0
    """The strengths of that urge: straight away from the collision, and to one side."""
    keep_right: float = 0.03
    open_comfort: float = 0.18
    """Metres that an agent tries to leave between bodies when passing in the open."""
    crowded_comfort: float = 0.38
    """And in a crowd, where the pushes of several people cancel, so that it gets far less."""
    behind: float = 2.4
    """How much it minds someone who comes from behind."""
    alongside: float = 0.6
    """And someone who is going its way."""
    lane_forming: float = 3.6
    """How much it bears away from those who come toward it, in a crowd."""
    open_density: float = 0.25
    crowded_density: float = 0.65
    """People to the m² around an agent. Below the first it is in the open: it keeps to no lane, and
    dodges only whom it would brush. Above the second it is in a crowd, and overtakes nobody."""
    impatience: float = 0.25
    """How quickly being stalled makes it less cautious."""

    give: float = 0.94
    """The share of two radii at which bodies stop giving. People are not hard discs."""
    friction: float = 2.5
    """Per second: how fast what a wall or body takes from a move is gone from the velocity too."""
    wall_comfort: float = 0.23
    wall_repulsion: float = 0.5
    right_of_way: float = 2.2
    """Seconds without headway before an agent claims it."""


PARAMETERS = SteeringParameters()
