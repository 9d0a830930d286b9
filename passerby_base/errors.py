"""The base of every error that Passerby raises."""


class PasserbyError(ValueError):
    """Something that the user can mend. The message names the place, the cause and the mend.

    The command prints it without a traceback, and exits with 2.
    """
