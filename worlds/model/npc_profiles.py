"""Who a world's people are: their names, personalities, looks and speeds."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from npc.behaviour.rules.personality import Personality
from npc.body.characters import CHARACTERS
from npc.body.looks import LOOK, Given, LookGenerator, Looks
from npc.body.skeleton import EYE_HEIGHT
from passerby_base.arrays import Floats, Ints
from worlds.model.descriptions.description import read_description
from worlds.model.descriptions.fitting import character_look, drawn_looks, feminine_by
from worlds.model.first_names import MEN, MEN_DEALT, WOMEN, WOMEN_DEALT, unused_names
from worlds.model.world import NamedNpc, World

GROUP_SPEED_SHARE = 0.92
"""The share of their speed at which people walk together."""
CHILD_SHARE = 0.2
"""The share of children among those who walk with someone, in a crowd with no mix."""


@dataclass(frozen=True)
class NpcProfile:
    """Some people, a row each. Those of one group are next to each other."""

    names: tuple[str, ...]
    personalities: tuple[Personality, ...]
    looks: Looks
    speeds: Floats
    group_sizes: tuple[int, ...]
    """The size of each group."""
    tags: tuple[tuple[str, ...], ...]
    """The words that the world gives each."""
    things: tuple[tuple[str, ...], ...]


class ProfileGenerator:
    """Makes people, none of whom ever has another's name."""

    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self._world = world
        self._rng = rng
        taken = {npc.name for npc in world.npcs}
        self._women = unused_names(WOMEN_DEALT, taken)
        self._men = unused_names(MEN_DEALT, taken)
        self._look_generator = LookGenerator(rng.spawn(1)[0])
        weights = np.array([weight for _, weight in world.personalities])
        self._personalities = [personality for personality, _ in world.personalities]
        self._shares = weights / weights.sum()
        sizes = world.crowd_config.group_sizes
        self._group_shares = np.array(sizes) / sum(sizes)

    def named(self) -> NpcProfile:
        """The people of the world's [[npc]] tables."""
        npcs = self._world.npcs
        return NpcProfile(
            names=tuple(npc.name for npc in npcs),
            personalities=tuple(npc.personality for npc in npcs),
            looks=np.concatenate([np.zeros(0, LOOK), *map(self._look_of, npcs)]),
            speeds=self._speeds(len(npcs)),
            group_sizes=(1,) * len(npcs),
            tags=tuple(npc.description.tags for npc in npcs),
            things=tuple(npc.description.has for npc in npcs),
        )

    def reload(self, changed: Mapping[str, Personality]) -> None:
        """Draw the new versions of these personalities, by their files' names, from now on."""
        self._personalities = [changed.get(old.source, old) for old in self._personalities]

    def remix(self, weights: Sequence[float], people: Sequence[Personality]) -> list[Personality]:
        """Draw from these weights from now on. Returns what `people` become: most stay the same."""
        self._shares = np.array(weights) / sum(weights)
        sources = [personality.source for personality in self._personalities]
        indices = np.array([sources.index(personality.source) for personality in people], int)
        bounds = np.round(np.cumsum(self._shares) * len(people)).astype(int)
        wanted = np.diff(bounds, prepend=0)
        spare = []
        for k in self._rng.permutation(len(people)).tolist():
            if wanted[indices[k]]:
                wanted[indices[k]] -= 1
            else:
                spare.append(k)
        indices[spare] = np.repeat(np.arange(len(wanted)), wanted)
        return [self._personalities[index] for index in indices]

    def draw_group_size(self) -> int:
        return int(self._rng.choice(len(self._group_shares), p=self._group_shares)) + 1

    def draw_group_sizes(self, count: int) -> tuple[int, ...]:
        """Random group sizes that add up to `count`."""
        ends = np.cumsum(self._rng.choice(len(self._group_shares), count, p=self._group_shares) + 1)
        return tuple(np.diff([0, *np.unique(np.minimum(ends, count))]).tolist())

    def crowd_members(self, group_sizes: tuple[int, ...]) -> NpcProfile:
        """New members of the crowd, in groups of these sizes."""
        rng = self._rng
        total = sum(group_sizes)
        sizes = np.array(group_sizes, int)
        feminine = rng.random(total) < 0.5
        drawn = rng.choice(len(self._shares), total, p=self._shares)
        speeds = self._speeds(len(group_sizes)) * np.where(sizes > 1, GROUP_SPEED_SHARE, 1.0)
        child = rng.random(total) < CHILD_SHARE
        child[np.cumsum(sizes) - sizes] = False
        shares = self._world.imports.shares
        characters = np.zeros(total, int)
        if len(shares) > 1:
            characters = rng.choice(len(shares), total, p=shares)
        given: Given = {}
        tags: tuple[tuple[str, ...], ...] = ((),) * total
        things = tags
        if mix := self._world.crowd_config.mix:
            kinds, given = mix.draw(sizes, rng)
            tags = tuple(mix.kinds[kind].tags for kind in kinds.tolist())
            things = tuple(mix.kinds[kind].has for kind in kinds.tolist())
            feminine = feminine_by(given, feminine)
            looks = drawn_looks(self._look_generator, feminine, given)
        else:
            looks = self._look_generator.draw(feminine, child)
        return NpcProfile(
            names=tuple(next(self._women if woman else self._men) for woman in feminine),
            personalities=tuple(self._personalities[k] for k in drawn),
            looks=self._with_characters(looks, characters, given),
            speeds=speeds.repeat(sizes),
            group_sizes=group_sizes,
            tags=tags,
            things=things,
        )

    def _look_of(self, npc: NamedNpc) -> Looks:
        names = self._world.imports.names
        character = names.index(npc.character) + 1 if npc.character in names else 0
        given = read_description(npc.description).sample(partial(_lot, npc.name))
        look = _look_from_name(npc.character or npc.name, given)
        return self._with_characters(look, np.array([character]), given)

    def _with_characters(self, looks: Looks, characters: Ints, given: Given) -> Looks:
        """The looks, given imported characters: each scaled as if generated with eyes as high."""
        imported = self._world.imports.characters
        eye_heights = np.array([0.0, *(character.eye_height for character in imported)])
        legs = np.array([0.0, *(character.retargeter.proportions.legs for character in imported)])
        heights = np.array([1.0, *(character.height for character in imported)])
        sizes = np.nan_to_num(given.get("height", np.nan) / heights[characters], nan=1.0)
        scales = sizes * eye_heights[characters] / EYE_HEIGHT
        looks["character"] = characters
        looks["legs"] = sizes * legs[characters]  # so that their strides match
        looks["scale"] = np.where(characters, scales, looks["scale"])
        return looks

    def _speeds(self, count: int) -> Floats:
        config = self._world.crowd_config
        drawn = config.speed + config.speed_spread * self._rng.normal(size=count).clip(-2.5, 2.5)
        return np.maximum(drawn, config.speed / 4)


def _lot(name: str, key: str) -> Floats:
    """A random number for one key of a named NPC, which no other key changes."""
    return np.random.default_rng(zlib.crc32(f"{name} {key}".encode())).random(1)


def _look_from_name(name: str, given: Given) -> Looks:
    """The look of a named NPC, which is the same in every run."""
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    plain = name.lower()
    if plain in CHARACTERS:
        return character_look(plain, given)
    feminine = plain in WOMEN or (plain not in MEN and rng.random() < 0.5)
    is_known = plain in WOMEN or plain in MEN
    sexes = feminine_by(given, np.array([feminine]), is_known)
    return drawn_looks(LookGenerator(rng), sexes, given)
