"""One line of text that says where a server is, how to know it, and how to be let in."""

import base64
import re
from dataclasses import dataclass, field
from typing import Self

from passerby_base.errors import PasserbyError

SECRET_BYTES, FINGERPRINT_BYTES = 16, 32
SCHEME = "passerby://"
_FORM = re.compile(
    r"passerby://(?:\[(?P<ipv6>[0-9a-f:.]{2,45}(?:%\w{1,20})?)\]|(?P<host>[\w.-]{1,253}))"
    r":(?P<port>\d{1,5})/(?P<secret>\w*)/?(?P<fingerprint>\w*)/?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class Invitation:
    """A server's address, fingerprint and secret.

    It is spelt with no character that a shell would act on, and in one letter case.
    """

    host: str
    port: int
    secret: bytes = field(repr=False)
    fingerprint: bytes
    """SHA-256 of the server's certificate."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read one as mail and chat leave it: wrapped, quoted or in brackets.

        No error repeats a secret.
        """
        bare = "".join(text[:2000].split()).strip("\ufeff<>\"'`“”.")
        if not (found := _FORM.fullmatch(bare)):
            raise PasserbyError(
                f"that is no invitation. One has the form {SCHEME}HOST:PORT/SECRET/FINGERPRINT, "
                'and "passerby serve" prints it.'
            )
        if not 0 < (port := int(found["port"])) < 2**16:
            raise PasserbyError(f"the invitation's port is {port}. It must be from 1 to 65535.")
        return cls(
            found["ipv6"] or found["host"],
            port,
            from_base32(found["secret"], SECRET_BYTES, "the invitation's secret"),
            from_base32(found["fingerprint"], FINGERPRINT_BYTES, "the invitation's fingerprint"),
        )

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{SCHEME}{self.address}/{to_base32(self.secret)}/{to_base32(self.fingerprint)}"


def to_base32(content: bytes) -> str:
    return base64.b32encode(content).decode().rstrip("=").lower()


def from_base32(text: str, size: int, what: str) -> bytes:
    if len(text) != (length := len(to_base32(bytes(size)))):
        raise PasserbyError(f"{what} has {len(text)} characters, not {length}. Copy all of it.")
    try:
        return base64.b32decode(text + "=" * (-length % 8), casefold=True)
    except ValueError:
        raise PasserbyError(f"{what} can have only a to z and 2 to 7. Copy it again.") from None
