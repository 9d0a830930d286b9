"""How a link can fail."""

from passerby.errors import PasserbyError


class Lost(PasserbyError):
    """The link is down, and trying again may help."""


class Refused(PasserbyError):
    """Trying again would not help."""


class Ended(Refused):
    """The server was stopped, which is nobody's fault."""
