"""The kinds of 3D file, by the ends of their names."""

GLTF = (".gltf", ".glb", ".vrm", ".vrma")
CLIPS = (".bvh", *GLTF)
SCENES = (".obj", ".gltf", ".glb", ".stl", ".ply")
MODELS = (*SCENES, ".vrm")
UNSUPPORTED = (".fbx", ".blend", ".dae", ".usd", ".usda", ".usdc", ".usdz")
THROUGH_BLENDER = (
    "Convert it in Blender: File > Import, then File > Export > glTF 2.0, as a .glb. "
    "docs/importing.md has the steps."
)
