"""Hats, bags and glasses."""

import numpy as np

from npc.body.meshes import sdf
from npc.body.meshes.parts import BodyPart, PartMaterial
from npc.body.meshes.sdf import Field
from npc.body.meshes.skinning import bone_weights, skinned_vertices
from npc.body.meshes.surface import Mesh, join, tube
from npc.body.skeleton import HEAD_CENTRE, UP
from passerby_base.arrays import Floats


def hat_part(style: str) -> BodyPart:
    """A hat, tipped back. people.vert flattens the hair under it."""
    skull = sdf.ellipsoid((-0.009, 0, 0.024), (0.133, 0.127, 0.134))

    def above_band(points: Floats) -> Floats:
        return 0.045 + 0.24 * points[0] - points[2]

    def rim(thickness: float, droop: float) -> Field:
        def sheet(points: Floats) -> Floats:
            out = np.maximum(np.hypot(points[0], points[1]) - 0.12, 0.0)
            return np.abs(above_band(points) - droop * out + 0.004) - thickness

        return sheet

    crown = sdf.intersect(0.006, skull, above_band)
    match style:
        case "cap":
            outline = sdf.ellipsoid((0.11, 0, 0.06), (0.112, 0.096, 0.2))
            peak = sdf.intersect(0.005, rim(0.005, 0.3), outline)
            shape = sdf.union(0.005, crown, peak, sdf.ellipsoid((-0.02, 0, 0.157), 0.011))
        case "beanie":
            wool = sdf.inflated(skull, 0.009)
            cuff = sdf.intersect(0.01, wool, above_band, lambda at: -above_band(at) - 0.042)
            slouch = sdf.ellipsoid((-0.03, 0, 0.1), (0.092, 0.09, 0.082))
            shape = sdf.union(0.003, sdf.union(0.03, crown, slouch), cuff)
        case _:
            outline = sdf.ellipsoid((-0.004, 0, 0.04), (0.215, 0.205, 0.6))
            brim = sdf.intersect(0.005, rim(0.005, 0.22), outline)
            top = sdf.rounded_box((-0.02, 0, 0.11), (0.1, 0.094, 0.062), 0.06)
            shape = sdf.union(0.008, sdf.union(0.02, crown, top), brim)
    return BodyPart(
        field=sdf.translated(shape, HEAD_CENTRE),
        material=PartMaterial.ACCENT,
        low=(-0.24, -0.23, 1.5),
        high=(0.25, 0.23, 1.78),
        spacing=0.0045,
        triangles=(900,),
        bones=("Head",),
    )


def bag_part(style: str) -> BodyPart:
    """A bag, without straps: those are painted on the top, so that they fit any."""
    if style == "backpack":
        pack = sdf.rounded_box((-0.145, 0, 1.14), (0.06, 0.112, 0.155), 0.052)
        pocket = sdf.rounded_box((-0.2, 0, 1.08), (0.028, 0.082, 0.065), 0.022)
        shape = sdf.union(0.005, pack, pocket)
    else:
        pouch = sdf.rounded_box((-0.135, 0.055, 0.915), (0.032, 0.1, 0.08), 0.024)
        flap = sdf.intersect(0.004, sdf.inflated(pouch, 0.006), sdf.half_space((0, 0, 0.905), -UP))
        shape = sdf.union(0.0, pouch, flap)
    return BodyPart(
        field=shape,
        material=PartMaterial.ACCENT if style == "backpack" else PartMaterial.LEATHER,
        low=(-0.26, -0.14, 0.8),
        high=(-0.06, 0.19, 1.33),
        spacing=0.006,
        triangles=(500,),
        bones=("Spine", "Chest") if style == "backpack" else ("Hips",),
        smoothing=0.05,
    )


def glasses(style: str) -> list[Mesh]:
    turn = np.linspace(0, 2 * np.pi, 21)
    is_round = style == "round_glasses"
    power, height, wire = (1.0, 0.03, 0.0018) if is_round else (0.55, 0.0235, 0.0029)
    across, up = (np.sign(wave) * np.abs(wave) ** power for wave in (np.cos(turn), np.sin(turn)))
    y = 0.0455 + 0.033 * across
    lens = np.column_stack([0.1215 - 3.1 * y**2, y, height * up - 0.002])
    temple = np.array([(0.1024, 0.078, 0.006), (0.088, 0.094, 0.007), (0.045, 0.113, 0.008)])
    temple = np.vstack([temple, (-0.012, 0.12, 0.008)])
    bridge = np.array([(0.121, -0.0135, 0.005), (0.1235, 0, 0.009), (0.121, 0.0135, 0.005)])
    wires = []
    for path in (lens, temple, lens * (1, -1, 1), temple * (1, -1, 1), bridge):
        (points, triangles), normals = tube(path + HEAD_CENTRE, [wire] * len(path), 5)
        weights = bone_weights(points, ("Head",))
        vertices = skinned_vertices(points, normals, PartMaterial.FRAMES, weights)
        wires.append(Mesh(vertices, triangles))
    return [join(wires)]
