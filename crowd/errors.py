"""What the crowd raises."""


class CrowdError(ValueError):
    """An area, position or setting that the crowd cannot work with."""


class NoPath(CrowdError):
    """No route joins two points."""
