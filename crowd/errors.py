"""What the crowd raises."""

from passerby_base.errors import PasserbyError


class CrowdError(PasserbyError):
    """An area, position or setting that the crowd cannot work with."""


class NoPath(CrowdError):
    """No route joins two points."""
