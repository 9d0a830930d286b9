"""What the crowd keeps about each agent: one record, in coordinates local to the navmesh."""

import numpy as np

MAX_NEIGHBOURS = 10
MAX_WAYPOINTS = 16
"""A longer route is kept this far, and planned again from there."""

RESTING, PLANNING, WALKING = range(3)

AGENT = np.dtype(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("vx", "f8"),
        ("vy", "f8"),
        ("radius", "f8"),
        ("wish_x", "f8"),  # the velocity it would have if it were alone
        ("wish_y", "f8"),
        ("ax", "f8"),
        ("ay", "f8"),
        ("shove_x", "f8"),  # how far contact with others moves it this step
        ("shove_y", "f8"),
        ("speed", "f8"),
        ("pace", "f8"),  # the share of its speed that it uses just now
        ("berth", "f8"),  # how wide it likes to take corners
        ("rank", "f8"),  # the higher goes first out of a deadlock
        ("claim", "f8"),  # its rank, or that of someone it is making way for
        ("claim_x", "f8"),  # the way that claim wants to go
        ("claim_y", "f8"),
        ("held_up", "f8"),  # seconds without headway
        ("goal_x", "f8"),  # the goal as asked for, reachable or not
        ("goal_y", "f8"),
        ("id", "i8"),
        ("state", "i8"),
        ("waypoint", "i8"),
        ("waypoint_count", "i8"),
        ("neighbour_count", "i8"),
        ("neighbours", "i4", MAX_NEIGHBOURS),
        ("has_goal", "?"),
        ("route_is_whole", "?"),
        ("pinned", "?"),
        ("solid", "?"),  # for a visitor: whether it pushes those it touches
    ],
    align=True,
)

WAYPOINT = np.dtype(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("onward_x", "f8"),  # the route's direction here
        ("onward_y", "f8"),
        ("lead", "f8"),  # how far before the waypoint an agent turns to the next
    ]
)
