"""Reads glTF materials: base colours, textures and transparency."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from passerby_base.arrays import Floats
from worlds.assets.gltf import schema
from worlds.assets.gltf.document import Document, extension, extension_or_default, item
from worlds.assets.gltf.vrm import read_vrm
from worlds.assets.model import Material, Texture
from worlds.assets.textures import decode_texture

NEAREST = 9728
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"
MAX_TRANSMISSION = 0.8
"""The share of light that clear glass lets through. With all of it, the glass would not show."""


class GltfMaterial(NamedTuple):
    """A material, and what of it goes into the vertices."""

    material: Material
    colour: Floats
    uv_attribute: str
    uv_matrix: Floats
    """(2, 3): the transform of its texture coordinates."""


class GltfMaterials:
    """Reads each material and texture once, and only if a mesh uses it."""

    def __init__(self, document: Document, textures: bool) -> None:
        self._document = document
        self._with_textures = textures
        # VRM's toon materials call themselves unlit, only for readers that do not know them.
        self._toon = read_vrm(document.file) is not None
        self.of = cache(self._read)
        self._sampled_texture = cache(self._with_sampler)
        self._pixels = cache(self._decode)

    def _read(self, index: int) -> GltfMaterial:
        plain = schema.Material(double_sided=True)
        written = item(self._document.file.materials, index, "material") if index >= 0 else plain
        base = written.pbr_metallic_roughness
        colour, use = base.base_color_factor, base.base_color_texture
        if older := extension(written, "KHR_materials_pbrSpecularGlossiness", schema.Diffuse):
            colour, use = older.diffuse_factor, older.diffuse_texture
        texture = self._texture(use)
        glass = extension_or_default(written, "KHR_materials_transmission", schema.Transmission)
        if clear := MAX_TRANSMISSION * min(max(glass.transmission_factor, 0.0), 1.0):
            opacity = colour[3] if written.alpha_mode == "BLEND" else 1.0
            if mask := self._texture(glass.transmission_texture):
                use = use if texture else glass.transmission_texture
                texture = _with_transmission(texture, mask, clear)
            elif glass.transmission_texture.index < 0:
                opacity *= 1 - clear
            colour = (*colour[:3], opacity)
        emissive = extension_or_default(written, EMISSIVE_STRENGTH, schema.EmissiveStrength)
        # An emissive texture is not read, and without it the whole surface would glow.
        strength = 0.0 if written.emissive_texture else emissive.emissive_strength
        red, green, blue = (strength * part for part in written.emissive_factor)
        material = Material(
            texture,
            cutoff=written.alpha_cutoff if written.alpha_mode == "MASK" else 0.0,
            blended=written.alpha_mode == "BLEND" or clear > 0,
            two_sided=written.double_sided,
            unlit="KHR_materials_unlit" in written.extensions and not self._toon,
            glow=(red, green, blue),
        )
        moved = extension_or_default(use, "KHR_texture_transform", schema.TextureTransform)
        cos, sin = np.cos(moved.rotation), np.sin(moved.rotation)
        linear = np.multiply([[cos, sin], [-sin, cos]], moved.scale)
        matrix = np.column_stack([linear, moved.offset])
        uv_set = use.tex_coord if moved.tex_coord is None else moved.tex_coord
        return GltfMaterial(material, np.clip(colour, 0, 1), f"TEXCOORD_{uv_set}", matrix)

    def _texture(self, use: schema.TextureUse) -> Texture | None:
        if use.index < 0 or not self._with_textures:
            return None
        written = item(self._document.file.textures, use.index, "texture")
        source = (extension(written, "EXT_texture_webp", schema.Texture) or written).source
        if source < 0 and written.extensions:
            self._document.notes.append(
                f"a picture needs {next(iter(written.extensions))[:80]}, which is not read. "
                "Export it with PNG, JPEG or WebP pictures."
            )
        return self._sampled_texture(source, written.sampler) if source >= 0 else None

    def _with_sampler(self, source: int, index: int) -> Texture:
        samplers = self._document.file.samplers
        sampler = item(samplers, index, "sampler") if index >= 0 else schema.Sampler()
        wraps = sampler.wrap_s, sampler.wrap_t
        return Texture(self._pixels(source), wraps, sampler.mag_filter == NEAREST)

    def _decode(self, index: int) -> NDArray[np.uint8]:
        document = self._document
        image = item(document.file.images, index, "image")
        content = document.fetch(image.uri) if image.uri else document.view(image.buffer_view)
        name = image.uri if image.uri and len(image.uri) < 80 else image.name
        called = f'"{name[:80]}"' if name else f"numbered {index}"
        return decode_texture(bytes(content), called, document.folder)


def _with_transmission(texture: Texture | None, mask: Texture, clear: float) -> Texture:
    """The texture, or plain white, letting `clear` of the light through where the mask is red."""
    texture = texture or replace(mask, pixels=np.full_like(mask.pixels, 255))
    red = np.asarray(Image.fromarray(mask.pixels[..., 0]).resize(texture.pixels.shape[1::-1]))
    pixels = texture.pixels.copy()
    pixels[..., 3] = pixels[..., 3] * (1 - clear * red / 255)
    return replace(texture, pixels=pixels)
