"""What personalities and scripts raise."""

from passerby_base.errors import PasserbyError


class PersonalityError(PasserbyError):
    """A rule or step that cannot be followed."""
