"""Who is in the world, by name and by tag, and what each has with them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from npc.behaviour.rules.who import ANYONE, ME, USER, Description, Who
from npc.belongings import Belongings
from npc.interface import NOWHERE, NpcBodies, PerceivedUser, PersonId
from npc.labels import label_of
from passerby_base.arrays import Bools, Floats
from passerby_base.spelling import find_name, fold

_OF_A_USER = frozenset((USER, ANYONE))


class Directory:
    """Finds the people whom rules and scripts name."""

    def __init__(
        self, names: Sequence[str], named: Bools, bodies: NpcBodies, given: Collection[str]
    ) -> None:
        """`given` are the world's own names and tags."""
        self._given = given
        self._names = names
        self._named = named
        self._bodies = bodies
        self.users: Mapping[str, PerceivedUser] = {}
        self.belongings = Belongings(len(names))
        self._words: dict[int, frozenset[str]] = {}
        self._rows: defaultdict[str, set[int]] = defaultdict(set)
        """By each folded word that fits anyone."""

    def admit(self, row: int, tags: Iterable[str], *, is_child: bool) -> None:
        """Enter someone who has come, once it is known whether the world has named them."""
        kinds = [
            "npc",
            "child" if is_child else "adult",
            *([] if self._named[row] else ["stranger"]),
        ]
        # If the world calls someone "child", that word is theirs.
        common = [kind for kind in kinds if find_name(kind, self._given) is None]
        own = [self._names[row]] if self._named[row] else []
        self._words[row] = frozenset(map(fold, (ANYONE, *common, *own, *tags)))
        for word in self._words[row]:
            self._rows[word].add(row)

    def forget(self, row: int) -> None:
        for word in self._words.pop(row, ()):
            self._rows[word].discard(row)
        self.belongings.forget(self.npc(row))

    def npc(self, row: int) -> PersonId:
        return PersonId(self._names[row], row)

    def is_here(self, person: PersonId | None) -> bool:
        if person is None or person.row is None:
            return person is not None and person.name in self.users
        return person.row in self._words and self._names[person.row] == person.name

    def eyes(self, person: PersonId | None) -> Floats:
        """(3,): out of everyone's sight, for someone who has gone."""
        if person is None or not self.is_here(person):
            return np.full(3, NOWHERE)
        if person.row is None:
            return self.users[person.name].eyes
        return self._bodies.eyes(person.row)

    def label(self, person: PersonId) -> str:
        """What they are called in a line."""
        is_stranger = person.row is not None and not self._named[person.row]
        return label_of(person.name, is_named=not is_stranger)

    def describe(self, person: PersonId, asker: int) -> Description:
        """Someone as an NPC's rules see them. To themselves they are only "me", and their name."""
        if person.row is None:
            words = _OF_A_USER
        elif person.row == asker:
            words = frozenset((ME, fold(person.name)))
        else:
            words = self._words[person.row] if self.is_here(person) else frozenset((ANYONE, "npc"))
        name = USER if person.row is None else person.name
        return Description(name, words, self.belongings.of(person))

    def has_word(self, text: str) -> bool:
        return bool(self._rows.get(fold(text)))

    def nearest_user(self, row: int) -> str | None:
        found = self.nearest(Who(USER), row)
        return found.name if found else None

    def nearest(self, who: Who, asker: int) -> PersonId | None:
        """Whichever of those who fit is nearest an NPC. It is they only if it is their name."""
        word = fold(who.word)
        if self._named[asker] and word == fold(self._names[asker]):
            return self.npc(asker) if self.has(self.npc(asker), who.thing) else None
        rows = np.fromiter(self._rows.get(word, ()), np.int64)
        rows = np.sort(rows[rows != asker])
        rows = rows[self.belongings.holders(who.thing)[rows]] if who.thing else rows
        here = self._bodies.positions[asker, :2]
        users = [PersonId(name) for name in self.users] if word in _OF_A_USER else []
        found = [user for user in users if self.has(user, who.thing)]
        if len(rows):
            apart = np.hypot(*(self._bodies.positions[rows, :2] - here).T)
            found.append(self.npc(int(rows[apart.argmin()])))
        return min(found, key=lambda one: np.hypot(*(self.eyes(one)[:2] - here)), default=None)

    def has(self, person: PersonId, thing: str) -> bool:
        """Whether someone has a thing. Everyone has the thing with no name."""
        return not thing or find_name(thing, self.belongings.of(person)) is not None
