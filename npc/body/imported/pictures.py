"""Decodes the pictures that models are painted with."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from npc.body.imported.files import Folder
from npc.body.imported.limits import MAX_PICTURE_SIDE, ModelError

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "TIFF")
"""Named, because Pillow hands some others to outside programs."""
KEPT_SIDE = 4096


def decode_picture(content: bytes, name: str, folder: Folder) -> NDArray[np.uint8]:
    too_large = ModelError(
        f"the picture {name} is over the limit of {MAX_PICTURE_SIDE:,} pixels a side. Shrink it."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if max(image.size) > MAX_PICTURE_SIDE:
                raise too_large
            factor = -(-max(image.size) // KEPT_SIDE)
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
