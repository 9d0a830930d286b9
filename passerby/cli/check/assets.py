"""What a file of characters, clips or models holds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import TextWrapper

import numpy as np

from npc.body.skeleton import PHALANGES
from passerby.cli.check.world import describe_ground
from worlds import WorldError
from worlds.assets.character import MORPHS
from worlds.assets.gltf.animations import read_gltf_animations
from worlds.assets.gltf.characters import is_rigged, read_character
from worlds.assets.gltf.document import Document
from worlds.assets.model import Model, Submesh, count_triangles, positions
from worlds.assets.readers import open_gltf, read_animations, read_model, reading_asset
from worlds.assets.retargeting.clip_retargeting import match_source_rig, retarget
from worlds.assets.retargeting.rig import AnimatedRig
from worlds.assets.suffixes import GLTF, MODELS

Rows = dict[str, str]
MARGIN = 13
WIDTH = 100
NO_BREAK = "\N{NO-BREAK SPACE}"


def describe_asset(file: str) -> str:
    path = Path(file)
    suffix = path.suffix.lower()
    with reading_asset(file):
        document = open_gltf(path, "model") if suffix in GLTF else None
        if document and (is_rigged(document) or suffix == ".vrm"):
            return _wrapped_table(f"{file}: a character", _character_rows(document))
        only_animations = document and document.file.animations and not document.file.meshes
        if only_animations or suffix not in MODELS:
            return _wrapped_table(f"{file}: a clip", _clip_rows(read_animations(path)))
        report = _wrapped_table(f"{file}: a model", _model_rows(read_model(path, None, 1.0)))
    try:
        as_ground = describe_ground(file, None).partition("\n")[2]
    except WorldError as fault:
        cause = str(fault).removeprefix(f"{file}: ")
        return _wrapped_table(report, {"ground": f"none: {cause}"})
    return f"{report}\n{as_ground}"


def _character_rows(document: Document) -> Rows:
    character = read_character(document, {})
    height = f"{character.height:.2f} m, with eyes at {character.eye_height:.2f}"
    if character.height != character.modelled_height:
        height += f"; scaled from {character.modelled_height:.3g} in the file"
    face = ["eyes that turn"] if character.retargeter.eyes is not None else []
    submeshes = character.submeshes
    face += [name for name in MORPHS if any(part.vertices[name].any() for part in submeshes)]
    rows = {
        "height": height,
        **_mesh_rows(submeshes),
        **_bone_rows(character.bones, character.how),
        "face": ", ".join(face) or "does not move",
    }
    if character.held:
        rows["holding"] = f"left out unless chosen: {', '.join(character.held)}"
    if document.notes:
        rows["missing"] = " ".join(dict.fromkeys(document.notes))
    if document.file.animations:
        rows["animations"] = _clip_rows(read_gltf_animations(document))["animations"]
    return rows


def _clip_rows(rig: AnimatedRig) -> Rows:
    source = match_source_rig(rig, {})
    for animation in rig.animations:  # its first moments read every curve that it has
        with reading_asset(f'animation "{animation.name}"'):
            retarget(source, animation, animation.name, end=0.2)
    names = {ours: source.rig.names[node] for ours, node in source.matches.items()}
    lengths = (f"{clip.name} ({clip.seconds:.1f}{NO_BREAK}s)" for clip in rig.animations)
    return {**_bone_rows(names, source.how), "animations": ", ".join(lengths)}


def _model_rows(model: Model) -> Rows:
    width, depth, height = np.ptp(positions(model.submeshes), axis=0)
    rows = {"size": f"{width:.2f} by {depth:.2f} m, and {height:.2f} m high"}
    rows |= _mesh_rows(model.submeshes) | {"colours": "its own" if model.has_colours else "none"}
    return rows | ({"missing": " ".join(model.notes)} if model.notes else {})


def _mesh_rows(submeshes: Sequence[Submesh]) -> Rows:
    pictures = dict.fromkeys(submesh.material.texture for submesh in submeshes)
    shapes = (picture.pixels.shape for picture in pictures if picture)
    sizes = (f"{shape[1]} by {shape[0]}" for shape in shapes)
    return {"triangles": f"{count_triangles(submeshes):,}", "pictures": ", ".join(sizes) or "none"}


def _bone_rows(names: Mapping[str, str], how: str) -> Rows:
    """The bones found, in the form of a bone map, for copying into a world file."""
    body = [f'{ours}="{theirs}"' for ours, theirs in names.items() if not ours.endswith(PHALANGES)]
    found = f"{len(names)} found by {how}, {len(names) - len(body) or 'none'} of them in fingers"
    return {"bones": found, "": ", ".join(pair.replace(" ", NO_BREAK) for pair in body)}


def _wrapped_table(title: str, rows: Rows) -> str:
    wrapper = TextWrapper(WIDTH - MARGIN, break_long_words=False, break_on_hyphens=False)
    lines = [title]
    for key, text in rows.items():
        lines.append(f"  {key}".ljust(MARGIN) + f"\n{'':{MARGIN}}".join(wrapper.wrap(text)))
    return "\n".join(lines).replace(NO_BREAK, " ")
