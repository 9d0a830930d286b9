"""What a VRPN server and a log have in common."""

from collections.abc import Sequence

from npc.spelling import find_name, no_such
from passerby.devices.lab.link import Link
from passerby.devices.lab.vrpn.framing import Record
from passerby.devices.lab.vrpn.messages import Decoder, Message
from passerby.devices.lab.vrpn.readings import Readings

SLICE = 0.004
"""Seconds between moments, at most. It is well under a tick."""
INTRODUCTIONS = 2.0
"""Seconds that a source has to name its devices in."""
HOUSEKEEPING = ("VRPN Control", "vrpn_Forwarder_Brain")


class Source(Link):
    def __init__(self, title: str, wanted: Sequence[str]) -> None:
        super().__init__(title)
        self.readings, self._decoder = Readings(), Decoder()
        self._wanted, self._dropped = wanted, 0

    @property
    def devices(self) -> list[str]:
        """All that are announced, even those that have yet to speak."""
        return [it for it in self._decoder.devices.copy().values() if it not in HOUSEKEEPING]

    @property
    def dropped(self) -> int:
        return self._dropped + self._decoder.dropped + self.readings.refused

    def _begin_afresh(self) -> None:
        self._dropped, self._decoder = self._dropped + self._decoder.dropped, Decoder()

    def _take(self, records: Sequence[Record], time: float) -> list[Message]:
        messages = self._decoder.decode(records)
        self.readings.take(messages, time)
        return messages

    def _missing_device(self) -> str | None:
        devices = self.devices
        missing = next((it for it in self._wanted if not find_name(it, devices)), None)
        return missing and f"it has {no_such(missing, devices[:20] or ['none'], 'device')}"
