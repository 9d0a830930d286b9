"""Meshes for a world's ground, paths, walls and plain obstacles, as offsets from its origin."""

from collections import defaultdict

import numpy as np
import shapely

from npc.body.meshes.surface import Mesh
from passerby.render.scenery import buildings, town, vegetation
from passerby.render.scenery.props.materials import coursed, group, linear, painted, placed
from passerby.render.scenery.props.solids import flat, inside_out, prism, sides_of
from passerby_base.arrays import Bools, Floats
from passerby_base.vectors import unit
from worlds import World
from worlds.model.props import SIZES, Obstacle
from worlds.model.terrain import Terrain

HORIZON = 700.0
WALL_THICKNESS = 0.25
PLASTER, PLINTH, COPING, BLOCK, KERB = 0xEBE0CC, 0xA89C88, 0xB88060, 0xD2BC9C, 0xD0C8B8
WALL, DADO, TRIM, TIMBER, BATTEN = 0xE2D2B4, 0xA4B8AC, 0xF8F4EC, 0xC4965E, 0x946A40


def build_terrain(world: World, detail: float) -> tuple[dict[str, Mesh], list[Mesh]]:
    """The floors, by their surface, and what stands on them: walls, blocks, plants and all else."""

    def local(area: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(area, lambda points: points - world.origin)

    terrain = world.terrain
    floors = defaultdict[str, list[Mesh]](list)
    standing = [build_obstacle(world, obstacle) for obstacle in _fixed_obstacles(world)]
    if terrain.scene is not None:
        triangles = terrain.scene - (*world.origin, 0.0)
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        floors["grass"] += _land(shapely.box(*low[:2], *high[:2]), shapely.Polygon(), low[2] - 0.3)
        if painted_scene := world.imports.ground:  # all but a ground that it has been given
            triangles = triangles[sum(len(part.triangles) for part in painted_scene.submeshes) :]
        if len(triangles):
            level, steep = _scene(triangles)
            floors[terrain.surface].append(level)
            standing.append(steep)
    else:
        area, paths = local(terrain.area), local(terrain.paths)
        laid = shapely.Polygon() if terrain.surface == "grass" else area
        built = [obstacle for obstacle in world.obstacles if obstacle.kind == "building"]
        pools = [obstacle.area for obstacle in world.obstacles if obstacle.kind == "water"]
        blocks = [local(building.area) for building in built]
        water = local(shapely.MultiPolygon(pools))
        if built:
            heights = np.array([building.height for building in built])
            standing.append(town.buildings(blocks, heights, np.subtract(world.start, world.origin)))
        if pools:
            standing += town.water(water)
            laid, paths = laid - water, paths - water
        floors["grass"] += _land(area, paths | laid | water, 0.0)
        floors[terrain.surface].append(flat(laid - paths, 0.0, 0))
        floors["paving"].append(flat(paths, 0.0, 0))
        kerb = paths.buffer(0.13, quad_segs=2) - paths
        standing.append(prism(kerb, 0.0, 0.025, KERB))
        standing += _walls(terrain, area, local(_wall_fittings(world)), detail)
        if terrain.roof == "none":
            site = shapely.GeometryCollection([area, *blocks])
            standing += vegetation.surroundings(site, terrain.wall_height)
        if terrain.surface == "grass":
            standing.append(vegetation.meadow(local(world.bare_mesh.area), paths, detail))
    joined = {name: group(*parts) for name, parts in floors.items()}
    return {name: mesh for name, mesh in joined.items() if len(mesh.triangles)}, standing


def build_obstacle(world: World, obstacle: Obstacle) -> Mesh:
    """Masonry with a plinth and a coping, or, if it can be moved, a timber crate."""
    heights = world.ground.heights(shapely.get_coordinates(obstacle.area))
    area = shapely.transform(obstacle.area, lambda points: points - world.origin)
    height = max(obstacle.height, 0.01) + np.ptp(heights)
    body = area.buffer(-0.025, join_style="mitre")
    if height < 0.25 or (obstacle.name is not None and body.is_empty):
        block = prism(area, 0.0, height, PLINTH if obstacle.name is None else TIMBER)
    elif obstacle.name is None:
        thin = area - body.buffer(0.03, join_style="mitre")
        faces = sides_of(_polygons(body | thin), 0.0, height - 0.05, BLOCK)
        block = _masonry(area, coursed(faces, 0.6, 0.3), height)
    else:
        block = _crate(area, body, height)
    block = placed(block, (0, 0, heights.min()))
    block.vertices["ground_z"] = heights.min()
    return block


def _fixed_obstacles(world: World) -> list[Obstacle]:
    """The blocks that never move. On flat ground those of one height are one, to join walls."""
    fixed = [block for block in world.obstacles if block.name is None and block.kind == "block"]
    if not world.ground.is_flat:
        return fixed
    areas = defaultdict(list)
    for obstacle in fixed:
        areas[obstacle.height].append(obstacle.area)
    return [Obstacle(shapely.union_all(parts), height) for height, parts in areas.items()]


def _masonry(area: shapely.Geometry, body: Mesh, height: float) -> Mesh:
    plinth = coursed(prism(area, 0.0, min(0.3, height / 4), PLINTH), 0.9, 0.6, 0.7)
    return group(body, plinth, coursed(prism(area, height - 0.09, height, COPING), 0.6, 0.6, 0.6))


def _crate(area: shapely.Geometry, body: shapely.Geometry, height: float) -> Mesh:
    rim = area - area.buffer(-0.1, join_style="mitre")
    corners = shapely.multipoints(shapely.get_coordinates(area.simplify(0.05)))
    return group(
        coursed(prism(body, 0.0, height - 0.015, TIMBER), 40.0, 0.16),
        prism(rim, 0.0, 0.09, BATTEN),
        prism(rim, height - 0.09, height, BATTEN),
        sides_of(_polygons(rim & corners.buffer(0.1, 2)), 0.09, height - 0.09, BATTEN),
    )


def _wall_fittings(world: World) -> shapely.Geometry:
    """Where doors and the like are, which shop fronts keep clear of."""
    fittings = [prop for prop in world.props if SIZES[prop.kind].shape == "none"]
    return shapely.MultiPoint([prop.position for prop in fittings])


def _walls(
    terrain: Terrain, area: shapely.Geometry, taken: shapely.Geometry, detail: float
) -> list[Mesh]:
    height = terrain.wall_height
    indoors = terrain.roof != "none"
    roof = [buildings.ROOFS[terrain.roof](area, height)] if indoors else []
    if height == 0:
        return roof
    if terrain.wall == "hedge":
        return [vegetation.hedge(area, height, detail), *roof]
    if terrain.wall == "houses":
        return [buildings.terrace(area, height, taken), *roof]
    if terrain.wall == "brick":
        return [buildings.hall(area, height, taken, indoors=indoors), *roof]
    if indoors:  # with no outer faces, they cast no shadows into the room
        bands = ((0, 0.12, TRIM), (0.12, 0.76, DADO), (0.76, 0.8, TRIM), (0.8, height, PLASTER))
        return [*(inside_out(sides_of(area, *band)) for band in bands), *roof]
    walls = area.buffer(WALL_THICKNESS, join_style="mitre") - area
    if height < 0.25:
        return [prism(walls, 0.0, height, PLINTH)]
    faces = coursed(sides_of(walls, 0.0, height - 0.05, WALL), 1.2, 0.45, 0.35)
    return [_masonry(walls.buffer(0.025, join_style="mitre"), faces, height)]


def _land(area: shapely.Geometry, covered: shapely.Geometry, height: float) -> list[Mesh]:
    """The near land and the far, apart because depth loses precision across long triangles."""
    near, far = (area.envelope.buffer(reach, join_style="mitre") for reach in (20, HORIZON))
    return [flat(part - covered, height, 0) for part in (near, far - near)]


def _scene(triangles: Floats) -> tuple[Mesh, Mesh]:
    """A scene's nearly level triangles, and the rest, flat-shaded."""
    a, b, c = triangles.transpose(1, 0, 2)
    normals = unit(np.cross(b - a, c - a))

    def faces(chosen: Bools) -> Mesh:
        corners = triangles[chosen].reshape(-1, 3)
        indices = np.arange(len(corners)).reshape(-1, 3)
        mesh = painted(corners, normals[chosen].repeat(3, 0), indices, linear(BLOCK))
        mesh.vertices["ground_z"] = corners[:, 2] - 10  # where the ground is here is not known
        return mesh

    return faces(normals[:, 2] > 0.75), faces(normals[:, 2] <= 0.75)


def _polygons(shapes: shapely.Geometry) -> shapely.Geometry:
    return shapely.MultiPolygon([part for part in shapely.get_parts(shapes) if part.area > 0])
