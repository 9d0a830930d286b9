"""Seals and opens the datagrams of one link's UDP lane."""

import struct

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from passerby.net.limits import LARGEST_DATAGRAM

HEADER = struct.Struct("<IQ")
"""The lane's number and the datagram's. It is the nonce too, so neither can be altered."""
TAG, KEY_BYTES = 16, 32
ROOM = LARGEST_DATAGRAM - HEADER.size - TAG
WINDOW = 1024
"""How many datagrams may overtake one that is still accepted, as in RFC 4303, section 3.4.3."""


class Lane:
    """Each way has a key of its own, so a datagram cannot be turned back on its sender."""

    def __init__(self, number: int, sending: bytes, receiving: bytes) -> None:
        self.number, self._sending, self._receiving = number, AESGCM(sending), AESGCM(receiving)
        self._sent = self._newest = 0
        self._seen = 1
        """A bit for each datagram, counting back from the newest."""

    def seal(self, content: bytes) -> bytes:
        self._sent += 1
        header = HEADER.pack(self.number, self._sent)
        return header + self._sending.encrypt(header, content, None)

    def open(self, datagram: bytes) -> bytes | None:
        """None for one that is forged, damaged, repeated or very late."""
        if lane_of(datagram) != self.number:
            return None
        behind = self._newest - (count := HEADER.unpack_from(datagram)[1])
        if behind >= WINDOW or (behind >= 0 and self._seen >> behind & 1):
            return None
        try:
            content = self._receiving.decrypt(
                datagram[: HEADER.size], datagram[HEADER.size :], None
            )
        except InvalidTag:
            return None
        if behind < 0:
            self._newest, self._seen = count, (self._seen << min(-behind, WINDOW)) % (1 << WINDOW)
        self._seen |= 1 << max(behind, 0)
        return content


def lane_of(datagram: bytes) -> int | None:
    whole = HEADER.size + TAG <= len(datagram) <= LARGEST_DATAGRAM
    return HEADER.unpack_from(datagram)[0] if whole else None
