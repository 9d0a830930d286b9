"""What the application raises."""

from passerby_base.errors import PasserbyError


class NoGraphics(PasserbyError):
    """OpenGL 3.3 is not to be had."""


class HeadsetFault(PasserbyError):
    """A VR runtime is missing, has no headset, or has failed."""
