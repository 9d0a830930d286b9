"""Who is in a world when it starts: its named NPCs, then its crowd."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from crowd.arrays import Floats
from npc.body.looks import draw_looks
from npc.personality import Personality
from worlds.placement import spread
from worlds.world import World

_WOMEN = (
    "ada amara bea carmen chloe dana elif esme farah freya greta hana imani ines jun kira lena "
    "lucia maya mei nadia noor olga priya rosa sana tess uma vera wanda yara zoe"
)
_MEN = (
    "arjun ben bob carlos dev diego emil felix gus hugo idris ivan jonas kenji kofi leo luca malik "
    "mateo nils omar oscar pavel quinn rafa sam theo tomas umar viktor wei yusuf"
)
WOMEN, MEN = _WOMEN.split(), _MEN.split()
SPEED_MEAN, SPEED_SPREAD = 1.2, 0.13
"""Metres a second: a stroll, a little under the 1.34 of people with somewhere to be."""


@dataclass(frozen=True)
class Cast:
    names: tuple[str, ...]
    personalities: tuple[Personality, ...]
    looks: NDArray[np.void]
    positions: Floats
    headings: Floats
    speeds: Floats


def draw_cast(world: World, rng: np.random.Generator) -> Cast:
    named, size = world.npcs, world.count
    feminine = rng.random(size) < 0.5
    taken = {npc.name for npc in named}
    women, men = _unused_names(WOMEN, taken), _unused_names(MEN, taken)
    weights = np.array([weight for _, weight in world.personalities])
    drawn = rng.choice(len(weights), size, p=weights / weights.sum())
    places = [npc.position for npc in named]
    looks = np.concatenate([*(_look_of(npc.name) for npc in named), draw_looks(feminine, rng)])
    looks.flags.writeable = False
    return Cast(
        names=(*(npc.name for npc in named), *(next(women if f else men) for f in feminine)),
        personalities=(
            *(npc.personality for npc in named),
            *(world.personalities[k][0] for k in drawn),
        ),
        looks=looks,
        positions=np.vstack([*places, spread(world.haunts, size, [*places, world.start], rng)]),
        headings=np.append([npc.heading for npc in named], rng.uniform(-math.pi, math.pi, size)),
        speeds=rng.normal(SPEED_MEAN, SPEED_SPREAD, len(named) + size).clip(0.9, 1.6),
    )


def _unused_names(names: list[str], taken: set[str]) -> Iterator[str]:
    numbered = (name if n == 1 else f"{name}{n}" for n in count(1) for name in names)
    return (name for name in numbered if name not in taken)


def _look_of(name: str) -> NDArray[np.void]:
    """A named NPC looks the same in every run."""
    rng, plain = np.random.default_rng(zlib.crc32(name.encode())), name.lower()
    feminine = plain in WOMEN or (plain not in MEN and rng.random() < 0.5)
    return draw_looks(np.array([feminine]), rng)
