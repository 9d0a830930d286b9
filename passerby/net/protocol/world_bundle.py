"""A world as it travels: a list of files by their digests, with no code among them."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Self, TypeAlias

from gestures import GestureError
from passerby.codec.world import PERSONALITIES, pack_world, unpack_world
from passerby.net.protocol.errors import Refused
from passerby.net.protocol.limits import CHUNK, LARGEST_WORLD
from passerby.net.protocol.messages import Chunk, Fetch, WorldManifest
from passerby_base.cache import Cache
from passerby_base.errors import PasserbyError
from worlds import World, WorldError

EMPTY = hashlib.sha256().digest()
WORTH_KEEPING = 100_000
"""Bytes. Smaller files come quickly enough."""
Fetcher: TypeAlias = Callable[[list[tuple[bytes, int]]], Awaitable[list[bytes]]]
"""Gets the contents of files, given their digests and sizes."""


@dataclass(eq=False, repr=False)
class WorldBundle:
    """A world's manifest, and the contents of its files by their digests."""

    manifest: WorldManifest
    contents: Mapping[bytes, bytes]

    @classmethod
    def of(cls, world: World, clips: tuple[str, ...]) -> Self:
        """Bundle a world. Scripts go as empty files, so that personalities that name them load."""
        record, files = pack_world(world, clips)
        files = {name: b"" if _is_code(name) else content for name, content in files.items()}
        listed = {
            name: (hashlib.sha256(content).digest(), len(content))
            for name, content in files.items()
        }
        manifest = WorldManifest(secrets.randbits(32), record, listed)
        if excess := _too_large(manifest):
            raise PasserbyError(f"{world.name}: {excess}")
        return cls(manifest, {listed[name][0]: content for name, content in files.items()})

    @classmethod
    async def fetched(cls, manifest: WorldManifest, fetch: Fetcher) -> Self:
        """Get a manifest's files from the cache or the server, and check each one's digest."""
        digests = {name: digest for name, (digest, _) in manifest.files.items()}
        if code := [name for name, digest in digests.items() if _is_code(name) and digest != EMPTY]:
            raise Refused(f"the server sent code, which none should: {code[0][:100]!r}.")
        if excess := _too_large(manifest):
            raise Refused(f"the server's world is too large: {excess}")
        sizes = dict(manifest.files.values())
        large = (digest for digest, size in sizes.items() if size >= WORTH_KEEPING)
        contents = {digest: content for digest in large if (content := _read_cached(digest))}
        wanted = [(digest, size) for digest, size in sizes.items() if digest not in contents]
        for (digest, _), content in zip(wanted, await fetch(wanted), strict=True):
            if hashlib.sha256(content).digest() != digest:
                name = next(name for name in digests if digests[name] == digest)
                raise Refused(f"the server's {name[:100]!r} does not match its checksum.")
            contents[digest] = content
            if len(content) >= WORTH_KEEPING:
                Cache("shared").write(digest.hex(), content)
        return cls(manifest, contents)

    def chunk(self, asked: Fetch) -> Chunk:
        content = self.contents.get(asked.digest)
        return Chunk(None if content is None else content[asked.offset : asked.offset + CHUNK])

    def world(self) -> World:
        """Load the world. No name in it is ever used as a path, and no script is run."""
        files = {name: self.contents[digest] for name, (digest, _) in self.manifest.files.items()}
        try:
            return unpack_world(self.manifest.world, files, scripts=False)
        except (WorldError, GestureError) as cause:
            raise Refused(f"the server's world cannot be loaded here: {cause}") from None


def _is_code(name: str) -> bool:
    return name.startswith(PERSONALITIES) and name.strip().lower().endswith(".py")


def _too_large(manifest: WorldManifest) -> str | None:
    """A sentence with the world's size and the limit, if it is over that."""
    if (total := sum(size for _, size in manifest.files.values())) <= LARGEST_WORLD:
        return None
    return f"its files have {total // 10**6:,} MB. The limit is {LARGEST_WORLD // 10**6:,}."


def _read_cached(digest: bytes) -> bytes | None:
    content = Cache("shared").read(digest.hex())
    return content if content and hashlib.sha256(content).digest() == digest else None
