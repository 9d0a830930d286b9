"""Seals and opens the datagrams of one connection's UDP channel."""

import struct

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from passerby.net.protocol.limits import LARGEST_DATAGRAM

HEADER = struct.Struct("<IQ")
"""The channel's number and the datagram's. It is the nonce too, so neither can be altered."""
TAG = 16
KEY_BYTES = 32
ROOM = LARGEST_DATAGRAM - HEADER.size - TAG
WINDOW = 1024
"""How many datagrams may overtake one that is still accepted, as in RFC 4303, section 3.4.3."""


class UdpChannel:
    """One end of a channel.

    Each way has a key of its own, so a datagram cannot be turned back on its sender.
    """

    def __init__(self, number: int, sending: bytes, receiving: bytes) -> None:
        self.number = number
        self._sending = AESGCM(sending)
        self._receiving = AESGCM(receiving)
        self._sent = self._newest = 0
        self._seen = 1
        """A bit for each datagram, counting back from the newest."""

    def seal(self, content: bytes) -> bytes:
        self._sent += 1
        header = HEADER.pack(self.number, self._sent)
        return header + self._sending.encrypt(header, content, None)

    def open(self, datagram: bytes) -> bytes | None:
        """A datagram's content, or None if it is forged, damaged, repeated or very late."""
        if channel_number(datagram) != self.number:
            return None
        behind = self._newest - (count := HEADER.unpack_from(datagram)[1])
        if behind >= WINDOW or (behind >= 0 and self._seen >> behind & 1):
            return None
        header, sealed = datagram[: HEADER.size], datagram[HEADER.size :]
        try:
            content = self._receiving.decrypt(header, sealed, None)
        except InvalidTag:
            return None
        if behind < 0:
            self._newest = count
            self._seen = (self._seen << min(-behind, WINDOW)) % (1 << WINDOW)
        self._seen |= 1 << max(behind, 0)
        return content


def channel_number(datagram: bytes) -> int | None:
    whole = HEADER.size + TAG <= len(datagram) <= LARGEST_DATAGRAM
    return HEADER.unpack_from(datagram)[0] if whole else None
