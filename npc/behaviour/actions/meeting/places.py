"""Where two people stand for their hands to meet: at arm's length, or either side of a counter."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from npc.behaviour.actions.greetings.stance import CLOSEST, walk_length
from npc.behaviour.actions.meeting.partner import Partner
from passerby_base.arrays import Floats

Places: TypeAlias = dict[Partner, Floats]
"""For each of them who has to walk."""

PROBE = 0.06
"""Metres between the points at which the ground is tried."""
LOOKS_ACROSS = 7.0
"""Metres apart within which what stands between two people is considered."""
WORTH_WALKING_ROUND = 1.0
"""Metres. Something that adds more to the walk is reached across, if it can be."""
COMES_TO_A_SEAT = 3.0
"""Metres within which the other comes to a sitter. For someone further off, the sitter gets up."""
STRETCH_COST = 2.5
"""Metres that are gladly walked, to stand one metre nearer."""
IN_FRONT = math.radians(62)
"""How far aside someone who cannot turn still meets a hand."""
TURNS = np.radians([0, 30, -30, 60, -60, 95, -95, 135, -135, 180])


class Span(NamedTuple):
    """Metres between the two bodies' axes."""

    easy: float
    most: float
    """Beyond which the meeting cannot be had."""


def choose_places(first: Partner, second: Partner, span: Span, *, unseen: bool) -> Places:
    """Who walks where. `first` has begun it, and if `unseen` keeps out of the other's sight."""
    apart = math.dist(first.position, second.position)
    if not unseen and apart < LOOKS_ACROSS and (across := _across(first, second, span)) is not None:
        return across
    walker, host = first, second
    if first.is_placed and not unseen:
        is_beside = first.is_supported and second.is_supported and apart < span.easy + 0.45
        if is_beside or (second.is_placed and apart <= span.most and _face(first, second)):
            return {}
        if not first.is_supported:  # a seller never leaves the counter
            walker, host = second, first
        elif apart < COMES_TO_A_SEAT and second.is_willing and not second.is_placed:
            walker, host = second, first
        elif apart <= span.easy + 0.6 and _faces(first, second) and second.row is None:
            return {}
    if walker is second and not second.is_willing:
        return {}
    return {walker: _beside(host, walker, span, unseen=unseen)}


def _across(first: Partner, second: Partner, span: Span) -> Places | None:
    """The places on either side of something low that is between them, if that will serve."""
    surroundings = first.board.surroundings
    start, end = first.position, second.position
    apart = math.dist(start, end)
    if not (surroundings.can_see(first.eyes, second.eyes) and _face(first, second)):
        return None
    points = np.linspace(start, end, math.ceil(apart / PROBE) + 2)
    blocked = [k for k, point in enumerate(points) if not surroundings.can_stand(point)]
    if len(blocked) * PROBE < span.easy / 2:
        return None
    is_inside = blocked[0] == 0 or blocked[-1] == len(points) - 1  # as a kiosk's seller is
    if not is_inside and walk_length(surroundings, start, end) < apart + WORTH_WALKING_ROUND:
        return None
    spare = max(round((span.easy / PROBE - blocked[-1] + blocked[0]) / 2), 1)
    edges = points[max(blocked[0] - spare, 0)], points[min(blocked[-1] + spare, len(points) - 1)]
    places = {
        partner: edge
        for partner, other, edge in zip((first, second), (second, first), edges, strict=True)
        if partner.is_willing
        and not partner.is_supported
        and (not partner.is_placed or _must_step_up(partner, other, edge))
    }
    gap = math.dist(places.get(first, start), places.get(second, end))
    return places if gap <= span.most else None


def _must_step_up(partner: Partner, other: Partner, edge: Floats) -> bool:
    """Whether someone who has a place is too far from the edge, as the head of a queue may be."""
    return other.is_placed and math.dist(partner.position, edge) > 0.25


def _beside(host: Partner, walker: Partner, span: Span, *, unseen: bool) -> Floats:
    """The place by the host that is best, for the walk to it and the stretch from it."""
    surroundings = host.board.surroundings
    dx, dy = walker.position - host.position
    headings = math.atan2(dy, dx) + TURNS
    turns = host.row is None or (host.is_willing and not host.is_placed)
    if unseen or not turns:
        middle = host.heading + math.pi * unseen
        widest = math.pi - IN_FRONT if unseen else IN_FRONT
        aside = np.clip((headings - middle + math.pi) % math.tau - math.pi, -widest, widest)
        headings = middle + np.unique(np.append(aside * (1.0 if unseen else 0.6), aside))
    least = max(span.easy, CLOSEST + host.bulk + walker.bulk)
    distances = np.arange(least, max(span.most, least) + 1e-6, PROBE)
    costs = []
    for heading in headings:
        spots = host.position + np.outer(distances, (math.cos(heading), math.sin(heading)))
        spot = next(filter(surroundings.can_stand, spots), None)
        if spot is not None and surroundings.can_see(np.append(spot, host.eyes[2]), host.eyes):
            stretch = math.dist(spot, host.position) - least
            cost = walk_length(surroundings, walker.position, spot) + STRETCH_COST * stretch
            if not (turns or unseen):
                cost += 2 * abs(math.remainder(heading - host.heading, math.tau))
            costs.append((cost, len(costs), spot))
            if turns and cost < math.dist(walker.position, spot) + PROBE and len(costs) == 1:
                break
    return min(costs)[2] if costs else surroundings.slide(walker.position, host.position)


def _face(first: Partner, second: Partner) -> bool:
    return _faces(first, second) and _faces(second, first)


def _faces(partner: Partner, other: Partner) -> bool:
    """Whether someone has the other in front of them, or can turn so."""
    dx, dy = other.position - partner.position
    is_ahead = abs(math.remainder(math.atan2(dy, dx) - partner.heading, math.tau)) <= IN_FRONT
    return is_ahead or partner.row is None or (partner.is_willing and not partner.is_supported)
