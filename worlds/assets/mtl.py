"""Reads the MTL files that colour an OBJ. What is missing is noted, and left out."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from passerby_base.arrays import Floats
from passerby_base.spelling import fold
from worlds.assets.limits import ModelError
from worlds.assets.model import Material, Texture
from worlds.assets.model_folder import ModelFolder, numbers
from worlds.assets.textures import decode_texture
from worlds.files.reading import as_text

OPTION = re.compile(
    r"-(o|s|t|mm|bm|boost|texres)((?:\s+[-+.,\de]+(?=\s)){1,3})\s+|-[a-z]+\s+\w+\s+", re.IGNORECASE
)


class MtlMaterial(NamedTuple):
    """A material, and what of it goes into the vertices."""

    material: Material = Material()
    colour: tuple[float, ...] = (0.8, 0.8, 0.8, 1.0)
    uv_scale: tuple[float, ...] = (1.0, 1.0)
    uv_offset: tuple[float, ...] = (0.0, 0.0)


def to_linear(srgb: ArrayLike) -> Floats:
    return np.clip(np.asarray(srgb, float), 0, 1) ** 2.2


class MtlLibrary:
    """The materials of the MTL files that one OBJ names."""

    def __init__(self, folder: ModelFolder, textures: bool) -> None:
        self._folder = folder
        self._with_textures = textures
        self._statements: dict[str, dict[str, tuple[int, str]]] = {}
        """For each material, the line and the text of each statement."""
        self.material = cache(self._read_material)
        self._texture = cache(self._decode)
        self.notes: list[str] = []
        self.used = False

    def add(self, names: str) -> None:
        """Read the files of an `mtllib` line: one name, which may have spaces in it, or several."""
        for name in re.split(r"(?<=\.mtl)\s+", names, flags=re.IGNORECASE):
            try:
                self._parse(as_text(self._folder.find(name.strip('"')), "replace"))
            except ModelError as fault:
                self.notes.append(str(fault))

    def _parse(self, text: str) -> None:
        statements: dict[str, tuple[int, str]] = {}
        # Blender writes light as it is; others write what a screen shows.
        made_in = {"linear": (0, "")} if "blender" in text[:100].lower() else {}
        for line, written in enumerate(text.split("\n"), 1):
            keyword, rest, *_ = *written.strip().split(maxsplit=1), "", ""
            if keyword.lower() == "newmtl":
                statements = self._statements[fold(rest)] = dict(made_in)
            else:
                statements[keyword.lower()] = line, rest

    def _read_material(self, name: str) -> MtlMaterial:
        if (statements := self._statements.get(fold(name))) is None:
            return MtlMaterial()
        self.used = True

        def values(keyword: str, *default: float) -> Floats:
            line, text = statements.get(keyword, (0, ""))
            found = numbers(text.partition("#")[0].split(), line) or default
            return np.nan_to_num(np.resize(found, len(default))).clip(0, 1)

        try:
            colour = values("kd", 0.8, 0.8, 0.8)
            red, green, blue = values("ke", 0, 0, 0)
            [opacity] = values("d", 1 - values("tr", 0)[0] % 1)
            mapped = statements.get("map_kd")
            parsed = self._textured(*mapped) if mapped else MtlMaterial()
        except ModelError as fault:
            self.notes.append(f'material "{name[:80]}": {fault}')
            return MtlMaterial()
        texture = parsed.material.texture
        # Beside a texture, exporters leave any colour at all, even black.
        if texture:
            colour = np.ones(3)
        elif "linear" not in statements:
            colour = to_linear(colour)
        cutoff = 0.5 if texture and not texture.opaque and opacity == 1 else 0.0
        material = Material(texture, cutoff, bool(opacity < 1), glow=(red, green, blue))
        return parsed._replace(material=material, colour=(*colour, opacity))

    def _textured(self, line: int, text: str) -> MtlMaterial:
        options = {"s": [1.0, 1.0], "o": [0.0, 0.0]}
        while found := OPTION.match(text):
            text = text[found.end() :]
            key = (found[1] or "").lower()
            if key in options:
                given = np.clip(numbers(found[2].split()[:2], line), -1e6, 1e6)
                options[key][: len(given)] = given
        material = Material(self._texture(text.strip('"')) if self._with_textures else None)
        return MtlMaterial(material, uv_scale=tuple(options["s"]), uv_offset=tuple(options["o"]))

    def _decode(self, name: str) -> Texture | None:
        try:
            return Texture(decode_texture(self._folder.find(name), f'"{name[:80]}"', self._folder))
        except ModelError as fault:
            self.notes.append(str(fault))
            return None
