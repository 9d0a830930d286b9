"""Shader programs from the files in `shaders`, and the numbers that all of them share."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import moderngl
import numpy as np

SHADERS = Path(__file__).parents[1] / "shaders"
TEXTURE_UNITS = {"shadow_map": 0, "noise": 1, "bones": 2, "lettering": 3, "paint": 4, "shapes": 5}
TEXTURE_UNITS |= {"looks": 6, "fixed_shadow_map": 10, "ground_light": 11, "plant_textures": 12}
FRAME = np.dtype(
    [
        ("clip_from_world", "f4", (2, 4, 4)),
        ("shadow_from_world", "f4", (4, 4)),
        ("eye", "f4", 3),
        ("time", "f4"),
        ("sun", "f4", 3),
        ("shadow_texel", "f4"),
        ("screen", "f4", 4),
        ("fixed_shadow_from_world", "f4", (4, 4)),
        ("ground_light_from_world", "f4", 3),
        ("fixed_shadow_texel", "f4"),
    ]
)
"""The block `Frame` of frame.glsl."""


class Pass(Enum):
    """A pass of the renderer. Shaders know it by its value."""

    SHADOW = "SHADOW"
    SOLID = "SOLID"
    BLENDED = "BLENDED"


@dataclass(frozen=True)
class Programs:
    """Makes programs that draw for one eye, or for two in one pass."""

    gl: moderngl.Context
    eyes: int
    constants: tuple[str, ...]
    """Defined in every program: the world's light and the quality, which do not change."""

    def load(self, vertex: str, fragment: str, *defines: str) -> moderngl.Program:
        eyes = 1 if "SHADOW" in defines else self.eyes
        defines = (*defines, *self.constants, f"EYES {eyes}")
        head = "#version 330 core\n" + "".join(f"#define {line}\n" for line in defines)
        sources = (head + _source(name) for name in (f"{vertex}.vert", f"{fragment}.frag"))
        program = self.gl.program(*sources)
        program.extra = eyes  # how many times a batch must repeat each instance
        for name, unit in TEXTURE_UNITS.items():
            if name in program:
                program[name].value = unit
        if "Frame" in program:
            program["Frame"].binding = 0
        return program


def _source(name: str) -> str:
    text = (SHADERS / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda found: _source(found[1]), text)
