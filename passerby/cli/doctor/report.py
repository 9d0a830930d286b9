"""What works on this machine, in a form that can be pasted into a bug report."""

import platform
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import PackageNotFoundError, version

import moderngl

from passerby.cli.doctor.finding import Finding
from passerby.cli.doctor.fonts import examine_fonts
from passerby.cli.doctor.sound import examine_sound
from passerby.cli.doctor.vr import examine_vr
from passerby.errors import NoGraphics
from passerby.render.gl.context import has_display, is_software, open_window
from passerby.render.gl.gpu_choice import how_to_choose, is_integrated
from passerby.settings import read_settings, settings_file
from passerby_base.cache import cache_folder
from passerby_base.cache.entries import MEND
from passerby_base.cache.health import examine_cache
from passerby_base.errors import PasserbyError

LIBRARIES = ("numpy", "numba", "shapely", "pyglet", "moderngl", "pyvista", "openvr", "pyopenxr")


def examine() -> Iterator[Finding]:
    python = f"Python {platform.python_version()}, {platform.platform()}"
    yield Finding("ok", "Passerby", f"{version('passerby')}, {python}")
    yield Finding("ok", "libraries", ", ".join(map(_with_version, LIBRARIES)))
    yield from (_cache(), _settings(), _video(), examine_fonts(), *examine_sound())
    if has_display():
        yield Finding("ok", "display", "found")
    else:
        yield Finding("note", "display", "none: the scripted visitor will walk offscreen instead")
    try:
        window, gl = open_window((640, 360))
    except NoGraphics as error:
        yield Finding("FAULT", "graphics", str(error))
        return
    with closing(window):
        yield _graphics(gl)
        yield from examine_vr(window, gl)


def _with_version(library: str) -> str:
    try:
        return f"{library} {version(library)}"
    except PackageNotFoundError:
        return f"no {library}"


def _graphics(gl: moderngl.Context) -> Finding:
    found = f"{gl.info['GL_RENDERER']}, OpenGL {gl.info['GL_VERSION']}"
    if is_software(gl):
        advice = "This is software: a GPU's driver is far faster."
    elif sys.platform != "darwin" and is_integrated(gl.info["GL_RENDERER"]):
        advice = f"This GPU is integrated. If there is a faster one: {how_to_choose()}"
    else:
        return Finding("ok", "graphics", found)
    return Finding("note", "graphics", f"{found}. {advice}")


def _settings() -> Finding:
    try:
        read_settings(file := settings_file())
    except PasserbyError as error:
        return Finding("FAULT", "settings", str(error))
    return Finding("ok", "settings", str(file))


def _video() -> Finding:
    import av

    if "libx264" in av.codecs_available:
        return Finding("ok", "video", f"H.264, through PyAV {av.__version__}")
    return Finding("FAULT", "video", "this PyAV has no H.264 encoder. Install its wheel from PyPI.")


def _cache() -> Finding:
    folder = cache_folder()
    size, damaged, refusal = examine_cache(folder)
    problems = []
    if damaged:
        problems.append(f"Damaged entries: {damaged:,}. They will be made again.")
    if refusal:
        problems.append(f"It cannot be written ({refusal}). {MEND}")
    if problems:
        return Finding("note", "cache", f"{folder}: {' '.join(problems)}")
    return Finding("ok", "cache", f"{folder} ({size / 1e6:.0f} MB; safe to delete)")
