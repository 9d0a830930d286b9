"""Reads the MTL files that colour an OBJ. What is missing is noted, and left out."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from npc.arrays import Floats
from npc.body.imported.files import Folder, as_text, numbers
from npc.body.imported.limits import ModelError
from npc.body.imported.model import Paint, Picture
from npc.body.imported.pictures import decode_picture
from npc.spelling import fold

OPTION = re.compile(
    r"-(o|s|t|mm|bm|boost|texres)((?:\s+[-+.,\de]+(?=\s)){1,3})\s+|-[a-z]+\s+\w+\s+", re.IGNORECASE
)


class Surface(NamedTuple):
    paint: Paint = Paint()
    colour: tuple[float, ...] = (0.8, 0.8, 0.8, 1.0)
    uv_scale: tuple[float, ...] = (1.0, 1.0)
    uv_offset: tuple[float, ...] = (0.0, 0.0)


def linear(srgb: ArrayLike) -> Floats:
    return np.clip(np.asarray(srgb, float), 0, 1) ** 2.2


class Library:
    def __init__(self, folder: Folder, pictures: bool) -> None:
        self._folder, self._with_pictures = folder, pictures
        self._materials: dict[str, dict[str, tuple[int, str]]] = {}
        """The line and the text of each statement."""
        self.surface, self._picture = cache(self._surface), cache(self._decode)
        self.notes: list[str] = []
        self.used = False

    def add(self, names: str) -> None:
        """One name, which may have spaces in it, or several."""
        for name in re.split(r"(?<=\.mtl)\s+", names, flags=re.IGNORECASE):
            try:
                self._parse(as_text(self._folder.find(name.strip('"'))))
            except ModelError as fault:
                self.notes.append(str(fault))

    def _parse(self, text: str) -> None:
        statements: dict[str, tuple[int, str]] = {}
        # Blender writes light as it is; others write what a screen shows.
        made_in = {"linear": (0, "")} if "blender" in text[:100].lower() else {}
        for line, written in enumerate(text.split("\n"), 1):
            keyword, rest, *_ = *written.strip().split(maxsplit=1), "", ""
            if keyword.lower() == "newmtl":
                statements = self._materials[fold(rest)] = dict(made_in)
            else:
                statements[keyword.lower()] = line, rest

    def _surface(self, name: str) -> Surface:
        if (statements := self._materials.get(fold(name))) is None:
            return Surface()
        self.used = True

        def values(keyword: str, *default: float) -> Floats:
            line, text = statements.get(keyword, (0, ""))
            found = numbers(text.partition("#")[0].split(), line) or default
            return np.nan_to_num(np.resize(found, len(default))).clip(0, 1)

        try:
            colour, glow = values("kd", 0.8, 0.8, 0.8), values("ke", 0, 0, 0)
            [opacity] = values("d", 1 - values("tr", 0)[0] % 1)
            surface = self._mapped(*statements["map_kd"]) if "map_kd" in statements else Surface()
        except ModelError as fault:
            self.notes.append(f'material "{name[:80]}": {fault}')
            return Surface()
        picture = surface.paint.picture
        # Beside a picture, exporters leave any colour at all, even black.
        colour = np.ones(3) if picture else colour if "linear" in statements else linear(colour)
        cutoff = 0.5 if picture and not picture.opaque and opacity == 1 else 0.0
        paint = Paint(picture, cutoff, bool(opacity < 1), glow=(glow[0], glow[1], glow[2]))
        return surface._replace(paint=paint, colour=(*colour, opacity))

    def _mapped(self, line: int, text: str) -> Surface:
        options = {"s": [1.0, 1.0], "o": [0.0, 0.0]}
        while found := OPTION.match(text):
            text, key = text[found.end() :], (found[1] or "").lower()
            if key in options:
                given = np.clip(numbers(found[2].split()[:2], line), -1e6, 1e6)
                options[key][: len(given)] = given
        paint = Paint(self._picture(text.strip('"')) if self._with_pictures else None)
        return Surface(paint, uv_scale=tuple(options["s"]), uv_offset=tuple(options["o"]))

    def _decode(self, name: str) -> Picture | None:
        try:
            return Picture(decode_picture(self._folder.find(name), f'"{name[:80]}"', self._folder))
        except ModelError as fault:
            self.notes.append(str(fault))
            return None
