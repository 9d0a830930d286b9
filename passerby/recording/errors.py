"""What recording raises."""

from passerby_base.errors import PasserbyError


class RecordingError(PasserbyError):
    """A recording that cannot be written or read. The message names the file and the cause."""
