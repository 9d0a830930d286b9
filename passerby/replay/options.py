"""How the command line asks for a recording to be shown. It is light, for the sake of --help."""

from dataclasses import dataclass

VIEWS = ("user", "free", "top")


@dataclass(frozen=True, kw_only=True)
class ReplayOptions:
    view: str | None = None
    start: float | None = None
    end: float | None = None
    speed: float | None = None
    user: str | None = None
    span: float | None = None
    """Metres of ground from the bottom of the top view to its top."""
    bare: bool = False
