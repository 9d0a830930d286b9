"""What works on this machine, in a form that can be pasted into a bug report."""

import platform
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from typing import Literal, NamedTuple

from passerby.errors import NoGraphics
from passerby.files import cache_folder
from passerby.render.context import has_display, is_software, open_window

LIBRARIES = ("numpy", "numba", "shapely", "pyglet", "moderngl", "pyvista")


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAULT"]
    subject: str
    text: str


def examine() -> Iterator[Finding]:
    python = f"Python {platform.python_version()}, {platform.platform()}"
    yield Finding("ok", "Passerby", f"{version('passerby')}, {python}")
    yield Finding("ok", "libraries", ", ".join(f"{name} {version(name)}" for name in LIBRARIES))
    if has_display():
        yield Finding("ok", "display", "found")
    else:
        yield Finding("note", "display", "none: the scripted visitor will walk offscreen instead")
    yield _graphics()
    yield _video()
    yield _cache()


def _graphics() -> Finding:
    try:
        window, gl = open_window()
    except NoGraphics as error:
        return Finding("FAULT", "graphics", str(error))
    found, slow = f"{gl.info['GL_RENDERER']}, OpenGL {gl.info['GL_VERSION']}", is_software(gl)
    window.close()
    if slow:
        return Finding(
            "note", "graphics", f"{found}. This is software: a GPU's driver is far faster."
        )
    return Finding("ok", "graphics", found)


def _video() -> Finding:
    import av

    if "libx264" in av.codecs_available:
        return Finding("ok", "video", f"H.264, through PyAV {av.__version__}")
    return Finding("FAULT", "video", "this PyAV has no H.264 encoder. Install its wheel from PyPI.")


def _cache() -> Finding:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        size = sum(file.stat().st_size for file in folder.rglob("*"))
    except OSError as error:
        mend = "Every start will be slow. Set PASSERBY_CACHE to a folder that you can write in."
        return Finding("note", "cache", f"{folder}: {error.strerror}. {mend}")
    return Finding("ok", "cache", f"{folder} ({size / 1e6:.0f} MB; safe to delete)")
