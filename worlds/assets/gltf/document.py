"""Opens a glTF, GLB or VRM file, and reads the arrays in it."""

import base64
import re
import struct
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar
from urllib.parse import unquote

import meshopt
import msgspec
import numpy as np
from numpy.typing import NDArray

from passerby_base.arrays import Floats, Ints
from worlds.assets.gltf.schema import Accessor, Entry, Gltf, Header, PackedView, Stored, View
from worlds.assets.limits import ModelError, damaged
from worlds.assets.model_folder import ModelFolder
from worlds.files.reading import as_text

Item = TypeVar("Item")
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
UNDERSTOOD = re.compile(
    r"KHR_(mesh_quantization|texture_transform|lights_punctual|materials_\w+)"
    r"|EXT_texture_webp|(EXT|KHR)_meshopt_compression|VRM\w*"
    r"|EXT_mesh_gpu_instancing|KHR_(node_visibility|animation_pointer)"
)
HARMLESS = re.compile(
    r"KHR_(xmp\w*|node_(selectability|hoverability)|draco_mesh_compression)|MSFT_lod"
    r"|\w+_(lights?|audio|physics|collision|metadata|features|texture)(_\w+)?"
)
"""Extensions that change nothing we draw, or whose fallbacks are checked where they are read."""
DRACO = "KHR_draco_mesh_compression"
REFUSED = {
    DRACO: "its meshes are compressed with Draco, which is not read. "
    "Import it in Blender, and export it as glTF with Compression turned off.",
    "KHR_texture_basisu": "its pictures are in KTX2, which is not read. "
    "Export it with PNG, JPEG or WebP pictures.",
}


class Document:
    """A parsed glTF file, and the buffers that it refers to."""

    def __init__(self, content: bytes, folder: ModelFolder) -> None:
        text, self._binary = _chunks(content) if content[:4] == b"glTF" else (content, None)
        self.file = _parse(as_text(text, "replace").rstrip("\0"))
        self.folder = folder
        self.buffer = cache(self._buffer)
        self.view = cache(self._view)
        for name in self.file.extensions_required:
            if not UNDERSTOOD.fullmatch(name):
                unknown = f"it needs {name[:80]}, which is not read. Export it without that."
                raise ModelError(REFUSED.get(name, unknown))
        self.notes = [
            f"it uses {name[:80]}, which is not read. If it looks wrong, export it without that."
            for name in map(str, self.file.extensions_used or ())
            if not (UNDERSTOOD.fullmatch(name) or HARMLESS.fullmatch(name))
        ]
        """What had to be left out. Readers add to it."""
        for index, buffer in enumerate(self.file.buffers):
            if buffer.uri and not buffer.extensions:  # meshopt's fallback may be left behind
                self.buffer(index)

    def floats(self, index: int, *widths: int, count: int | None = None) -> Floats:
        """An accessor's rows. Quantised ones are scaled back, if the file asks for that."""
        accessor, values = self._rows(index, widths, count)
        if accessor.normalized and values.dtype.kind != "f":
            return np.maximum(values / np.iinfo(values.dtype).max, -1.0)
        if not (np.abs(values) <= 1e12).all():
            raise damaged(f"accessor {index} holds a number that is NaN, infinite or beyond 1e12")
        return values.astype(np.float64)

    def indices(self, index: int, width: int, count: int | None = None) -> Ints:
        _, values = self._rows(index, (width,), count)
        if not ((values >= 0) & (values < 2**31)).all():
            raise damaged(f"accessor {index} holds an index that cannot be")
        return values.astype(np.int64)

    def fetch(self, uri: str) -> bytes:
        """The content that a URI embeds or names."""
        if uri[:5].lower() != "data:":
            return self.folder.find(unquote(uri))
        try:
            return base64.b64decode(uri.partition(",")[2] + "==")
        except ValueError:
            raise damaged("the data embedded in it is cut short") from None

    def _rows(
        self, index: int, widths: tuple[int, ...], count: int | None
    ) -> tuple[Accessor, NDArray[Any]]:
        accessor = item(self.file.accessors, index, "accessor")
        width = WIDTHS[accessor.type]
        kind = COMPONENTS[accessor.component_type]
        if width not in widths or count not in (None, accessor.count):
            raise damaged(f"accessor {index} is of the wrong size for its use")
        self.folder.spend(4 * width * accessor.count)
        if accessor.buffer_view < 0:
            values = np.zeros((accessor.count, width), kind)
        else:
            values = self._stored(accessor, accessor.count, width, kind)
        if sparse := accessor.sparse:
            index_kind = COMPONENTS[sparse.indices.component_type]
            rows = self._stored(sparse.indices, sparse.count, 1, index_kind)[:, 0]
            if rows.dtype.kind != "u" or (rows >= accessor.count).any():
                raise damaged(f"accessor {index} changes a row that it does not have")
            values = values.copy()
            values[rows] = self._stored(sparse.values, sparse.count, width, kind)
        return accessor, values

    def _stored(self, where: Stored, count: int, width: int, kind: str) -> NDArray[Any]:
        data = self.view(where.buffer_view)
        size = np.dtype(kind).itemsize
        stride = self.file.buffer_views[where.buffer_view].byte_stride or width * size
        if not count:
            return np.zeros((0, width), kind)
        if where.byte_offset + (count - 1) * stride + width * size > len(data):
            raise damaged(f"buffer view {where.buffer_view} is shorter than what is read from it")
        return np.ndarray((count, width), kind, data, where.byte_offset, (stride, size))

    def _view(self, index: int) -> memoryview:
        view = item(self.file.buffer_views, index, "buffer view")
        packed = next(filter(None, (extension(view, name, PackedView) for name in MESHOPT)), None)
        if not packed:
            return self._slice(view)
        data = bytes(self._slice(packed))
        count, stride = packed.count, packed.byte_stride
        self.folder.spend(count * stride)
        try:
            rows = meshopt.decode_gltf_buffer(data, count, stride, packed.mode, packed.filter)
        except (ValueError, RuntimeError):
            raise damaged(f"the compressed data of buffer view {index} is damaged") from None
        return memoryview(rows.tobytes())

    def _slice(self, view: View) -> memoryview:
        data = self.buffer(view.buffer)[view.byte_offset : view.byte_offset + view.byte_length]
        if len(data) < view.byte_length:
            raise ModelError(f"buffer {view.buffer} is cut short. Copy or export it again.")
        return data

    def _buffer(self, index: int) -> memoryview:
        if uri := item(self.file.buffers, index, "buffer").uri:
            return memoryview(self.fetch(uri))
        if index or self._binary is None:
            raise damaged(f"buffer {index} has no data")
        return self._binary


def item(entries: Sequence[Item], index: int, what: str) -> Item:
    """An entry by an index that the file gives, which may be out of range."""
    if not 0 <= index < len(entries):
        raise damaged(f"it names {what} {index}, which is not there")
    return entries[index]


def extension(entry: Entry, name: str, kind: type[Item]) -> Item | None:
    """An entry's extension of that name, checked against a struct, if it has one."""
    try:
        return msgspec.convert(entry.extensions[name], kind) if name in entry.extensions else None
    except msgspec.ValidationError as error:
        raise damaged(f"its {name} is not valid ({str(error)[:200]})") from None


def extension_or_default(entry: Entry, name: str, kind: type[Item]) -> Item:
    return extension(entry, name, kind) or kind()


def _chunks(content: bytes) -> tuple[bytes, memoryview | None]:
    """A GLB file's JSON and its binary chunk."""
    version, size, text_size = struct.unpack_from("<III", content.ljust(16, b"\xff"), 4)
    if len(content) < (needed := max(size, 20 + text_size)):
        whole = f" of {needed:,}" if len(content) >= 16 else ""
        raise ModelError(
            f"it is cut short, at {len(content):,}{whole} bytes. Copy or export it again."
        )
    _require_version(str(version))
    return content[20 : 20 + text_size], memoryview(content)[28 + text_size : size]


def _parse(text: str) -> Gltf:
    try:
        _require_version(msgspec.json.decode(text, type=Header).asset.version)
        return msgspec.json.decode(text, type=Gltf, strict=False)
    except msgspec.ValidationError as error:
        raise damaged(f"this is not valid glTF ({str(error)[:200]})") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise damaged(f"this is not glTF, or it is cut short ({str(error)[:200]})") from None


def _require_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise ModelError(f"this is glTF {version[:20]}. Export it as glTF 2.0.")
