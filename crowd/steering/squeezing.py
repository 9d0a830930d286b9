"""How tight a gap an agent is passing through, so that its shoulders can turn.

People turn for an opening under about 1.3 shoulder widths: Warren and Whang (1987), "Visual
Guidance of Walking Through Apertures", which we have at second hand. The lengths are our choices.
"""

import math

from crowd.compiled import kernel
from crowd.geometry import cross, length
from crowd.navmesh.walls import Walls, nearest_wall
from passerby_base.arrays import Records

ROOMY, TIGHT = 0.74, 0.5
"""Metres across the gap at which a squeeze begins, and at which it is whole. The first leaves room
for swaying and for swinging arms."""
OPEN_SIDE = 0.4
"""Metres from its centre beyond which more room on one side does not make up for the other."""
SHOULDER = 0.04
"""Metres by which a shoulder juts out of a disc."""
LEAD_TIME = 0.55
"""Seconds before two bodies draw level at which the turn begins."""
MIN_SPEED = 0.25
"""Metres a second. Someone slower than that, beside another, is not passing."""
WALL_AHEAD = 0.35
"""Metres ahead at which the width between walls is measured."""
RELEASE_RATE = 2.0
"""Per second: how fast a squeeze lets go, so that it lasts through a thin door frame."""


@kernel
def may_pass_closely(agent: Records, other: Records, ahead: float, left: float) -> bool:
    """A quick test that spares most neighbours `room_beside`. With `&` it needs no branch."""
    closing = (agent.vx - other.vx) * agent.dir_x + (agent.vy - other.vy) * agent.dir_y
    is_near = (ahead > -other.radius) & (ahead < other.radius + LEAD_TIME * closing)
    return is_near & (closing > MIN_SPEED) & (abs(left) < OPEN_SIDE + other.radius + SHOULDER)


@kernel
def room_beside(
    agent: Records, other: Records, radius: float, rooms: tuple[float, float]
) -> tuple[float, float]:
    """The metres free to an agent's left and right, less what someone whom it passes takes."""
    dx, dy = other.x - agent.x, other.y - agent.y
    ahead, left = dx * agent.dir_x + dy * agent.dir_y, cross(agent.dir_x, agent.dir_y, dx, dy)
    closing = (agent.vx - other.vx) * agent.dir_x + (agent.vy - other.vy) * agent.dir_y
    if closing < MIN_SPEED or not -radius < ahead < radius + LEAD_TIME * closing:
        return rooms
    # Where the other will be as they draw level: someone who crosses ahead is gone by then.
    drift = cross(agent.dir_x, agent.dir_y, other.vx - agent.vx, other.vy - agent.vy)
    then = left + drift * max(ahead, 0.0) / closing
    in_the_way = abs(then) < radius and not (other.pinned and other.passable)
    if then * left <= 0.0 or in_the_way:
        return rooms
    room = abs(then) - radius - SHOULDER
    return (min(rooms[0], room), rooms[1]) if then > 0.0 else (rooms[0], min(rooms[1], room))


@kernel
def update_squeeze(agent: Records, rooms: tuple[float, float], walls: Walls, dt: float) -> None:
    """Set an agent's squeeze, from the room that people leave it and that walls do."""
    left, right = rooms
    side = right - left
    if agent.clearance < OPEN_SIDE + WALL_AHEAD:
        wall_left, wall_right = _room_between_walls(agent, walls)
        # One wall alone is no squeeze: it could step away.
        if min(left, right) < OPEN_SIDE or max(wall_left, wall_right) < OPEN_SIDE:
            left, right = min(left, wall_left), min(right, wall_right)
    tightness = min(max((ROOMY - left - right) / (ROOMY - TIGHT), 0.0), 1.0)
    tightness *= tightness * (3.0 - 2.0 * tightness)  # or a near thing would be a twitch
    if agent.step_free or length(agent.real_vx, agent.real_vy) < MIN_SPEED / 2:
        tightness = 0.0
    fading = max(abs(agent.squeeze) - RELEASE_RATE * dt, 0.0)
    # Once turned it stays so, though the next person be on its other side.
    if fading > 0.0:
        side = agent.squeeze
    elif side == 0.0:
        side = agent.corner_margin - 0.5
    agent.squeeze = math.copysign(max(tightness, fading), side)


@kernel
def _room_between_walls(agent: Records, walls: Walls) -> tuple[float, float]:
    """The metres to a wall on the left and on the right, just ahead, up to OPEN_SIDE."""
    # The room that a sidestep wins from someone is lost at the wall, so this follows the velocity.
    seconds = WALL_AHEAD / max(length(agent.vx, agent.vy), MIN_SPEED)
    x, y = agent.x + seconds * agent.vx, agent.y + seconds * agent.vy
    near, away_x, away_y = nearest_wall(walls, x, y)
    away_left = cross(agent.dir_x, agent.dir_y, away_x, away_y)
    if near >= OPEN_SIDE or abs(away_left) < 0.7:
        return OPEN_SIDE, OPEN_SIDE
    # From a body's width off the nearer wall, the nearest is the other one if the gap is narrow.
    across = 2 * agent.radius - near
    gap, back_x, back_y = nearest_wall(walls, x + across * away_x, y + across * away_y)
    far = min(across + gap, OPEN_SIDE) if back_x * away_x + back_y * away_y < -0.5 else OPEN_SIDE
    return (far, near) if away_left > 0.0 else (near, far)
