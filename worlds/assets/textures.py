"""Decodes the textures of models."""

import io
import math
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from worlds.assets.limits import MAX_TEXTURE_SIDE, ModelError
from worlds.assets.model_folder import ModelFolder

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "TIFF")
"""Named, because Pillow hands some others to outside programs."""
KEPT_SIDE = 4096
"""Pixels. A larger texture is shrunk to fit."""


def decode_texture(content: bytes, name: str, folder: ModelFolder) -> NDArray[np.uint8]:
    """(row, column, 4) pixels, which count toward the folder's limit. `name` is for errors."""
    too_large = ModelError(
        f"the picture {name} is over the limit of {MAX_TEXTURE_SIDE:,} pixels a side. Shrink it."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if max(image.size) > MAX_TEXTURE_SIDE:
                raise too_large
            factor = math.ceil(max(image.size) / KEPT_SIDE)
            folder.spend(4 * image.width * image.height // factor**2)
            if image.mode.startswith("I;16"):  # Pillow would clip it, not scale it
                return np.array(Image.fromarray(np.uint8(np.array(image) >> 8)).convert("RGBA"))
            return np.array(image.convert("RGBA").reduce(factor))
    except ModelError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise ModelError(
            f"the picture {name} is damaged, or of an unusual kind. Save it as PNG, JPEG or WebP."
        ) from None
