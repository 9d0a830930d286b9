"""What NPCs ask of the world, until the world takes it up."""

from npc.interface import Errand


class Requests:
    def __init__(self) -> None:
        self.raised: list[tuple[str, int]] = []
        """The world events that they have asked for, each with the asker's row."""
        self.departures: list[tuple[int, str | None]] = []
        """The rows that have set off for an exit, with its name, or with None have turned back."""
        self.errands: list[Errand] = []
        self.doors: dict[str, bool] = {}
        """Those that they have opened, or with False closed."""

    def pop_raised(self) -> list[tuple[str, int]]:
        raised, self.raised = self.raised, []
        return raised

    def pop_departures(self) -> list[tuple[int, str | None]]:
        departures, self.departures = self.departures, []
        return departures

    def pop_errands(self) -> list[Errand]:
        errands, self.errands = self.errands, []
        return errands

    def pop_doors(self) -> dict[str, bool]:
        doors, self.doors = self.doors, {}
        return doors

    def drop_raised(self, row: int) -> None:
        self.raised = [(name, asker) for name, asker in self.raised if asker != row]

    def forget(self, row: int) -> None:
        self.departures = [departure for departure in self.departures if departure[0] != row]
        self.errands = [errand for errand in self.errands if errand.row != row]
