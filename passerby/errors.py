"""What the application raises."""


class PasserbyError(ValueError):
    """Something that the user can mend. The command prints it and exits with 2."""


class NoGraphics(PasserbyError):
    """OpenGL 3.3 is not to be had."""


class HeadsetFault(PasserbyError):
    """A VR runtime is missing, has no headset, or has failed."""
