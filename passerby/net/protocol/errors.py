"""How a connection can fail."""

from passerby_base.errors import PasserbyError


class ConnectionLost(PasserbyError):
    """The connection is down, and trying again may help."""


class Refused(PasserbyError):
    """The connection was turned down, and trying again would not help."""


class Ended(Refused):
    """The server was stopped, which is nobody's fault."""
