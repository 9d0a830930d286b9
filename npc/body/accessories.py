"""Hats, bags and glasses."""

import numpy as np

from npc.arrays import Floats
from npc.body.fields import Field, behind, blend, clip, ellipsoid, grown, moved, rounded_box
from npc.body.parts import Material, Part
from npc.body.skeleton import HEAD_CENTRE, UP
from npc.body.skinning import bone_weights, vertices_of
from npc.body.surface import Mesh, join, tube


def hat_part(style: str) -> Part:
    """Hats sit tipped back. people.vert flattens the hair under them."""
    skull = ellipsoid((-0.009, 0, 0.024), (0.133, 0.127, 0.134))

    def above_band(points: Floats) -> Floats:
        return 0.045 + 0.24 * points[0] - points[2]

    def rim(thickness: float, droop: float) -> Field:
        def sheet(points: Floats) -> Floats:
            out = np.maximum(np.hypot(points[0], points[1]) - 0.12, 0.0)
            return np.abs(above_band(points) - droop * out + 0.004) - thickness

        return sheet

    crown = clip(0.006, skull, above_band)
    match style:
        case "cap":
            peak = clip(0.005, rim(0.005, 0.3), ellipsoid((0.11, 0, 0.06), (0.112, 0.096, 0.2)))
            shape = blend(0.005, crown, peak, ellipsoid((-0.02, 0, 0.157), 0.011))
        case "beanie":
            cuff = clip(0.01, grown(skull, 0.009), above_band, lambda at: -above_band(at) - 0.042)
            slouch = ellipsoid((-0.03, 0, 0.1), (0.092, 0.09, 0.082))
            shape = blend(0.003, blend(0.03, crown, slouch), cuff)
        case _:
            brim = clip(0.005, rim(0.005, 0.22), ellipsoid((-0.004, 0, 0.04), (0.215, 0.205, 0.6)))
            top = rounded_box((-0.02, 0, 0.11), (0.1, 0.094, 0.062), 0.06)
            shape = blend(0.008, blend(0.02, crown, top), brim)
    return Part(
        field=moved(shape, HEAD_CENTRE),
        material=Material.ACCENT,
        low=(-0.24, -0.23, 1.5),
        high=(0.25, 0.23, 1.78),
        spacing=0.0045,
        triangles=(900,),
        bones=("Head",),
    )


def bag_part(style: str) -> Part:
    """Its straps are painted on the top, so that they fit any."""
    if style == "backpack":
        pack = rounded_box((-0.145, 0, 1.14), (0.06, 0.112, 0.155), 0.052)
        shape = blend(0.005, pack, rounded_box((-0.2, 0, 1.08), (0.028, 0.082, 0.065), 0.022))
    else:
        pouch = rounded_box((-0.135, 0.055, 0.915), (0.032, 0.1, 0.08), 0.024)
        shape = blend(0.0, pouch, clip(0.004, grown(pouch, 0.006), behind((0, 0, 0.905), -UP)))
    return Part(
        field=shape,
        material=Material.ACCENT if style == "backpack" else Material.LEATHER,
        low=(-0.26, -0.14, 0.8),
        high=(-0.06, 0.19, 1.33),
        spacing=0.006,
        triangles=(500,),
        bones=("Spine", "Chest") if style == "backpack" else ("Hips",),
        softness=0.05,
    )


def glasses(style: str) -> list[Mesh]:
    turn, round_ = np.linspace(0, 2 * np.pi, 21), style == "round_glasses"
    power, height, wire = (1.0, 0.03, 0.0018) if round_ else (0.55, 0.0235, 0.0029)
    across, up = (np.sign(it) * np.abs(it) ** power for it in (np.cos(turn), np.sin(turn)))
    y = 0.0455 + 0.033 * across
    lens = np.column_stack([0.1215 - 3.1 * y**2, y, height * up - 0.002])
    temple = np.array([(0.1024, 0.078, 0.006), (0.088, 0.094, 0.007), (0.045, 0.113, 0.008)])
    temple = np.vstack([temple, (-0.012, 0.12, 0.008)])
    bridge = np.array([(0.121, -0.0135, 0.005), (0.1235, 0, 0.009), (0.121, 0.0135, 0.005)])
    wires = []
    for path in (lens, temple, lens * (1, -1, 1), temple * (1, -1, 1), bridge):
        (points, triangles), normals = tube(path + HEAD_CENTRE, [wire] * len(path), 5)
        weights = bone_weights(points, ("Head",))
        wires.append(Mesh(vertices_of(points, normals, Material.FRAMES, weights), triangles))
    return [join(wires)]
