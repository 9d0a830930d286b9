"""Finds a runtime that works, and lets go of it again."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import moderngl

from passerby.devices.vr.headset import Headset
from passerby.errors import HeadsetFault

TEARDOWN_SECONDS = 8.0


@contextmanager
def open_headset(runtimes: Sequence[str], window: Any, gl: moderngl.Context) -> Iterator[Headset]:
    """Open the first runtime that works. Save all within: if it hangs, the process is ended."""
    headset = _first_working(runtimes, window, gl)
    try:
        yield headset
    finally:
        watchdog = threading.Timer(TEARDOWN_SECONDS, _give_up, [sys.exception()])
        watchdog.daemon = True
        watchdog.start()
        headset.close()
        watchdog.cancel()


def _first_working(runtimes: Sequence[str], window: Any, gl: moderngl.Context) -> Headset:
    if sys.platform == "darwin":
        raise HeadsetFault("macOS has no VR runtime. Leave out --vr to walk on the desktop.")
    faults = []
    for runtime in runtimes:
        try:
            return {"openxr": _open_openxr, "openvr": _open_openvr}[runtime](window, gl)
        except HeadsetFault as fault:
            faults.append(str(fault))
    if len(faults) > 1:
        faults.insert(0, "No headset could be started.")
    raise HeadsetFault("\n  ".join(faults))


def _open_openxr(window: Any, gl: moderngl.Context) -> Headset:
    if find_spec("xr") is None:
        raise HeadsetFault(
            'OpenXR is not installed. To use it, add the extra: pip install ".[openxr]", '
            "or uv run --extra openxr."
        )
    os.environ.setdefault("XR_LOADER_DEBUG", "none")  # the loader repeats each fault in its jargon
    with _loading("OpenXR"):
        from passerby.devices.vr.openxr.headset import OpenXrHeadset
    return OpenXrHeadset(window, gl)


def _open_openvr(window: Any, gl: moderngl.Context) -> Headset:
    with _loading("OpenVR"):
        from passerby.devices.vr.openvr.headset import OpenVrHeadset
    return OpenVrHeadset(window, gl)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError, AttributeError, NotImplementedError) as error:
        raise HeadsetFault(
            f"{name}'s library does not load on this machine ({error}). "
            "It needs 64-bit Windows, or Linux with libGL. On those, install Passerby again, "
            "for the version of the library that it was tested with."
        ) from None


def _give_up(error: BaseException | None) -> None:
    """End the process: SteamVR on Linux can hang as it shuts down, where nothing interrupts it."""
    if error:
        print(f"Error: {error}", file=sys.stderr)
    print("The VR runtime did not shut down, so it was left. Nothing was lost.", file=sys.stderr)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(2 if error else 0)
