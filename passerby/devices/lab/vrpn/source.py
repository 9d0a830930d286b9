"""What a VRPN server and a log have in common."""

from collections.abc import Sequence

from passerby.devices.lab.link import Link
from passerby.devices.lab.vrpn.framing import Record
from passerby.devices.lab.vrpn.messages import Decoder, Message
from passerby.devices.lab.vrpn.readings import Readings
from passerby_base.spelling import find_name, no_such

SLICE = 0.004
"""Seconds between moments, at most. It is well under a tick."""
ANNOUNCE_WITHIN = 2.0
"""Seconds that a source has to name its devices in."""
HOUSEKEEPING = ("VRPN Control", "vrpn_Forwarder_Brain")


class Source(Link):
    """A link that decodes VRPN's records into readings."""

    def __init__(self, title: str, wanted: Sequence[str]) -> None:
        super().__init__(title)
        self.readings = Readings()
        self._decoder = Decoder()
        self._wanted = wanted

    @property
    def devices(self) -> list[str]:
        """The names of all devices that are announced, even those that have yet to speak."""
        announced = self._decoder.devices.copy().values()
        return [device for device in announced if device not in HOUSEKEEPING]

    @property
    def dropped(self) -> int:
        return self._dropped + self._decoder.dropped + self.readings.refused

    def _reset_decoder(self) -> None:
        self._dropped += self._decoder.dropped
        self._decoder = Decoder()

    def _ingest(self, records: Sequence[Record], time: float) -> list[Message]:
        messages = self._decoder.decode(records)
        self.readings.add(messages, time)
        return messages

    def _missing_device(self) -> str | None:
        devices = self.devices
        missing = next((device for device in self._wanted if not find_name(device, devices)), None)
        return missing and f"it has {no_such(missing, devices[:20] or ['none'], 'device')}"
