"""A server's certificate and secrets, which all follow from one seed."""

import hashlib
import hmac
import os
import secrets
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import tomlkit
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from passerby.files import write_text, writing
from passerby.net.protocol.invitation import SECRET_BYTES, from_base32, to_base32
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name
from worlds.errors import located
from worlds.files.reading import read_text
from worlds.files.toml_tables import Table, as_table, parse_toml
from worlds.files.versions import upgraded
from worlds.loading.provenance import real_path

SEED_BYTES = 32
PEM = serialization.Encoding.PEM


class KeysFile(Table, frozen=True):
    """The TOML file that keeps a server's keys."""

    secret: str
    version: int = 1
    guests: str | None = None
    """The guests' secret, once it has been renewed. Until then it follows from the seed."""


class Keys:
    def __init__(self, seed: bytes | None = None) -> None:
        self._seed = seed or secrets.token_bytes(SEED_BYTES)
        self._file: Path | None = None
        self.guest_secret = self._derived(b"guests")[:SECRET_BYTES]
        self.operator_secret = self._derived(b"operators")[:SECRET_BYTES]
        self._key = Ed25519PrivateKey.from_private_bytes(self._derived(b"certificate"))
        self._certificate = _certificate(self._key)
        self.fingerprint = fingerprint(self._certificate.public_bytes(serialization.Encoding.DER))

    @classmethod
    def read_or_create(cls, file: Path) -> Self:
        """Read a file of keys. If there is none, make one for its owner alone to read."""
        if not os.path.lexists(file):
            seed = to_base32(secrets.token_bytes(SEED_BYTES))
            text = f'# The key to the server: keep it private.\nversion = 1\nsecret = "{seed}"\n'
            with writing(file), open(file, "x", encoding="ascii", opener=_open_private) as stream:
                stream.write(text)
        return cls.read(file)

    @classmethod
    def read(cls, file: Path) -> Self:
        with located(str(file)):
            written = as_table(parse_toml(read_text(file)), KeysFile)
        try:
            keys = cls(from_base32(written.secret.strip(), SEED_BYTES, "its secret"))
            if written.guests is not None:
                guests = written.guests.strip()
                keys.guest_secret = from_base32(guests, SECRET_BYTES, "its guests' secret")
        except PasserbyError as cause:
            raise PasserbyError(f"{file}: {cause} Or delete the file, for new keys.") from None
        keys._file = real_path(file)
        return keys

    def renew_guest_secret(self) -> None:
        """Revoke the guests' invitation, and make another.

        The old secret stops working even if this raises, but then only until a restart.
        """
        self.guest_secret = secrets.token_bytes(SECRET_BYTES)
        file = self._file
        try:
            # A file that has been deleted or replaced was meant to revoke all of these keys.
            if file and os.path.lexists(file) and self.read(file)._seed == self._seed:
                document = upgraded(tomlkit.parse(read_text(file)), KeysFile)
                document[find_name("guests", document) or "guests"] = to_base32(self.guest_secret)
                write_text(file, tomlkit.dumps(document))
        except PasserbyError as cause:
            raise PasserbyError(
                "the old invitation is revoked, but would work again after a restart. Delete the "
                f'keys before one, or mend this and type "invite new" again: {cause}'
            ) from None

    def context(self) -> ssl.SSLContext:
        """A server's TLS context.

        The ssl module loads keys only from files, so the key is encrypted while it is in one.
        """
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        password = secrets.token_hex().encode()
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        lock = serialization.BestAvailableEncryption(password)
        key = self._key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "server.pem")
            file.write_bytes(key + self._certificate.public_bytes(PEM))
            context.load_cert_chain(file, password=password)
        return context

    def _derived(self, purpose: bytes) -> bytes:
        return hmac.digest(self._seed, purpose, "sha256")


def fingerprint(certificate: bytes) -> bytes:
    return hashlib.sha256(certificate).digest()


def _certificate(key: Ed25519PrivateKey) -> x509.Certificate:
    """The key's self-signed certificate.

    Ed25519 signs without chance and nothing else here varies, so invitations outlast a run.
    """
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Passerby")])
    return (
        x509.CertificateBuilder(name, name, key.public_key(), serial_number=1)
        .not_valid_before(datetime(2020, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, tzinfo=UTC))
        .sign(key, None)
    )


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
