"""What the runtimes' errors mean, and what to do about each."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from passerby.errors import HeadsetFault
from passerby.render.gl.gpu_choice import how_to_choose

MENDS = {
    "InstallationNotFound|PathRegistryNotFound|VRClientDLLNotFound|InstallationCorrupt": (
        "SteamVR is not installed. Install it from Steam, and start it once."
    ),
    "RuntimeUnavailable": (
        "No runtime is set up and running. Start SteamVR, Meta Quest Link or Monado, and make it "
        "the active OpenXR runtime in its settings."
    ),
    "HmdNotFound|FormFactor|WirelessHmdNotConnected": (
        "It finds no headset. Plug yours in or connect it, and wake it. If it belongs to another "
        "runtime, start that one and make it the active one in its settings."
    ),
    "InterfaceNotFound|IncompatibleVersion|ApiVersionUnsupported": (
        "The runtime is too old. Update it."
    ),
    "WrongDevice|SharedTextures|InvalidTexture|GraphicsDeviceInvalid": (
        "The headset seems to be on another GPU than Passerby. Plug it into the fast one. "
        + how_to_choose()
    ),
    "InstanceLost|SessionLost|SessionLossPending|RequestFailed|IPC": (
        "The runtime has stopped, or lost the headset. Start it again, and then Passerby."
    ),
}
OTHERWISE = "Start the runtime, or restart it. If that fails, report what `passerby doctor` prints."


@contextmanager
def explained(runtime: str, task: str, kind: type[Exception]) -> Iterator[None]:
    """Turn the bindings' errors, which say little but their class's name, into a HeadsetFault."""
    try:
        yield
    except kind as error:
        name = type(error).__name__
        mend = next((mend for names, mend in MENDS.items() if re.search(names, name)), OTHERWISE)
        raise HeadsetFault(f"{runtime} could not {task} ({name}). {mend}") from None
