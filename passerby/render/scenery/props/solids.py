"""Simple solids, which every prop is put together from. Fronts face +x."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crowd.navmesh.walls import boundary_edges
from npc.body.meshes.surface import Mesh
from npc.body.skeleton import UP
from passerby.render.scenery.props.materials import Finish, group, linear, painted, quads, turned
from passerby_base.arrays import Floats
from passerby_base.vectors import unit

PLAIN = Finish.PLAIN
UPRIGHT = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])
"""Stands a drawing on the ground up, to be seen from +x."""
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_FACES = np.vstack([np.eye(3), -np.eye(3)])
_CORNERS = [out + u * np.roll(out, 1) + v * np.roll(out, 2) for out in _FACES for u, v in _SQUARE]
_CUBE = painted(np.array(_CORNERS), _FACES.repeat(4, 0), quads(6), 1.0)


def box(
    centre: ArrayLike, size: ArrayLike, colour: int, finish: Finish = PLAIN, tilt: float = 0.0
) -> Mesh:
    """A box. `tilt` leans its top backward, in degrees."""
    vertices = _CUBE.vertices.copy()
    vertices["position"] *= np.divide(size, 2)
    vertices["colour"], vertices["finish"] = linear(colour), finish
    return turned(Mesh(vertices, _CUBE.triangles), _tilt_axes(tilt), centre)


def rounded(
    centre: ArrayLike,
    size: ArrayLike,
    radius: float,
    colour: int,
    finish: Finish = PLAIN,
    tilt: float = 0.0,
) -> Mesh:
    """A box with soft edges: the eighths of a ball, pulled apart."""
    turn = np.radians([0, 45, 90, 90, 135, 180, 180, 225, 270, 270, 315, 360, 360])
    rise = np.radians([[-90], [-90], [-45], [0], [0], [45], [90], [90]])
    outward = _on_ball(turn, rise)
    signs = np.empty_like(outward)
    signs[..., :2] = _SQUARE[[2, 2, 2, 3, 3, 3, 0, 0, 0, 1, 1, 1, 2]]
    signs[..., 2], signs[[0, -1], :, :2] = np.repeat([[-1], [1]], 4, 0), 0
    grid = signs * (np.divide(size, 2) - radius) + radius * outward
    return turned(sheet(grid, linear(colour), finish, outward), _tilt_axes(tilt), centre)


def ball(
    centre: ArrayLike, radii: ArrayLike, colour: int, sides: int = 8, finish: Finish = PLAIN
) -> Mesh:
    rise = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 2)[:, None]
    outward = _on_ball(np.linspace(0, 2 * np.pi, sides + 1), rise)
    size, middle = np.asarray(radii, float), np.asarray(centre, float)
    return sheet(outward * size + middle, linear(colour), finish, unit(outward / size))


def sheet(
    grid: Floats, colour: ArrayLike, finish: Finish = PLAIN, outward: Floats | None = None
) -> Mesh:
    """A smooth surface through (rows, columns, 3) points. By default it faces columns x rows."""
    rows, columns, _ = grid.shape
    if outward is None:
        along = np.gradient(grid, axis=1)
        if np.allclose(grid[:, 0], grid[:, -1]):
            along[:, 0] = along[:, -1] = along[:, 0] + along[:, -1]
        outward = unit(np.cross(along, np.gradient(grid, axis=0)) + (0, 0, 1e-11))
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    triangles = (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    points = grid.reshape(-1, 3)
    a, b, c = points[triangles].transpose(1, 0, 2)
    has_area = np.abs(np.cross(b - a, c - a)).max(axis=1) > 1e-10
    return painted(points, outward.reshape(-1, 3), triangles[has_area], colour, finish)


def lathe(
    profile: Sequence[tuple[float, float]], colour: int, sides: int, finish: Finish = PLAIN
) -> Mesh:
    """A (radius, height) outline, listed from below, turned about the upright axis."""
    corners = np.array(profile, float)
    own = rightward(np.diff(corners, axis=0))
    normals = own.repeat(2, 0)
    gentle = np.flatnonzero((own[1:] * own[:-1]).sum(axis=1) > 0.75)
    normals[2 * gentle + 1] = normals[2 * gentle + 2] = unit(own[gentle] + own[gentle + 1])
    angle = (2 * np.arange(sides + 1) + 1) * np.pi / sides

    def spun(rows: Floats) -> Floats:
        out, up = rows[:, :1], rows[:, 1:]
        return np.dstack([out * np.cos(angle), out * np.sin(angle), up + 0 * angle])

    mesh = sheet(spun(corners.repeat(2, 0)[1:-1]), linear(colour), finish, spun(normals))
    return faceted(mesh) if sides <= 6 else mesh


def tube(
    points: ArrayLike, radii: ArrayLike, colour: int, sides: int = 6, finish: Finish = PLAIN
) -> Mesh:
    """An open pipe through some points, with one radius or one for each."""
    path = np.asarray(points, float)
    along = unit(np.gradient(path, axis=0))
    across = unit(np.cross(along, np.eye(3)[np.abs(along).max(axis=0).argmin()]))
    angle = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    outward = across[:, None] * np.cos(angle) + np.cross(along, across)[:, None] * np.sin(angle)
    grid = path[:, None] + np.reshape(radii, (-1, 1, 1)) * outward
    return sheet(grid, linear(colour), finish, outward)


def facet(points: ArrayLike, outward: ArrayLike, colour: int, finish: Finish = PLAIN) -> Mesh:
    """A flat, convex face, seen from the side that `outward` points to."""
    corners = np.asarray(points, float)
    normal = unit(np.cross(corners[1] - corners[0], corners[2] - corners[0]))
    normal *= np.copysign(1.0, normal @ np.asarray(outward, float))
    fan = np.array([(0, k, k + 1) for k in range(1, len(corners) - 1)])
    return painted(corners, normal, fan, linear(colour), finish)


def pane(centre: ArrayLike, size: ArrayLike, colour: int, finish: Finish = PLAIN) -> Mesh:
    """The front of a box alone. `size` is its width and height."""
    front = box(centre, np.append(0.0, size), colour, finish)
    return Mesh(front.vertices[:4], front.triangles[:2])


def flat(area: shapely.Geometry, height: float, colour: int, finish: Finish = PLAIN) -> Mesh:
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    points, indices = np.unique(corners, axis=0, return_inverse=True)
    return painted(raised(points, height), UP, indices.reshape(-1, 3), linear(colour), finish)


def sides_of(area: shapely.Geometry, low: float, high: float, colour: int) -> Mesh:
    return uprights(boundary_edges(area), low, high, linear(colour))


def uprights(
    edges: Floats, low: ArrayLike, high: ArrayLike, colours: Floats, finish: Finish = PLAIN
) -> Mesh:
    """Upright rectangles over (n, 4) edges, facing to their right."""
    a, b = edges[:, :2], edges[:, 2:]
    points = np.stack([raised(a, low), raised(b, low), raised(b, high), raised(a, high)], 1)
    outward = raised(rightward(b - a), 0.0).repeat(4, 0)
    colours = np.broadcast_to(colours, (len(edges), 3)).repeat(4, 0)
    return painted(points.reshape(-1, 3), outward, quads(len(edges)), colours, finish)


def prism(area: shapely.Geometry, low: float, high: float, colour: int) -> Mesh:
    """An area's sides and top, with no bottom."""
    return group(flat(area, high, colour), sides_of(area, low, high, colour))


def cutout(drawing: shapely.Geometry, at: ArrayLike, colour: int, finish: Finish = PLAIN) -> Mesh:
    """A drawing on a front."""
    return turned(flat(drawing, 0.0, colour, finish), UPRIGHT, at)


def relief(drawing: shapely.Geometry, at: ArrayLike, depth: float, colour: int) -> Mesh:
    """A drawing that stands out from a front."""
    return turned(prism(drawing, 0.0, depth, colour), UPRIGHT, at)


def arch(width: float, height: float) -> shapely.Geometry:
    """The drawing of a round-headed opening that stands on the origin."""
    angle, radius = np.linspace(0, np.pi, 13), width / 2
    head = np.column_stack([radius * np.cos(angle), height - radius + radius * np.sin(angle)])
    return shapely.Polygon([(-radius, 0), (radius, 0), *head])


def faceted(mesh: Mesh) -> Mesh:
    """A flat-shaded copy."""
    vertices = mesh.vertices[mesh.triangles.ravel()]
    a, b, c = vertices["position"].reshape(-1, 3, 3).transpose(1, 0, 2)
    vertices["normal"] = unit(np.cross(b - a, c - a)).repeat(3, 0)
    return Mesh(vertices, np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3))


def two_sided(mesh: Mesh) -> Mesh:
    """A copy with a back a little way behind, for cloth and the like."""
    back = inside_out(mesh)
    back.vertices["position"] += 0.004 * back.vertices["normal"]
    return group(mesh, back)


def inside_out(mesh: Mesh) -> Mesh:
    vertices = mesh.vertices.copy()
    vertices["normal"] *= -1
    return Mesh(vertices, mesh.triangles[:, ::-1])


def raised(points: Floats, height: ArrayLike) -> Floats:
    """(n, 3): points in plan, at a height."""
    return np.column_stack([points, np.broadcast_to(np.asarray(height, float), len(points))])


def rightward(directions: Floats) -> Floats:
    """(n, 2): unit vectors a quarter turn clockwise from the directions."""
    return unit(directions[:, ::-1] * (1, -1))


def _on_ball(turn: Floats, rise: Floats) -> Floats:
    level = np.cos(rise)
    return np.dstack([level * np.cos(turn), level * np.sin(turn), np.sin(rise) + 0 * turn])


def _tilt_axes(degrees: float) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
