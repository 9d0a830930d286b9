"""What a world gives its personalities to name, and reading such names from a step."""

import re
from collections.abc import Collection
from typing import NamedTuple

from npc.behaviour.rules.who import COMMON_WORDS, parse_who
from npc.errors import PersonalityError
from passerby_base.spelling import find_name, fold, no_such

_FOR_USER = ("you", "player", "visitor")


class Vocabulary(NamedTuple):
    """The names in a world. With no `places` there is no world to ask, and any name will do."""

    gestures: Collection[str]
    clips: Collection[str] = ()
    """Its own, beside the shipped ones."""
    places: Collection[str] | None = None
    """Goals and exits."""
    landmarks: Collection[str] = ()
    """Whatever else has a name and a position: zones, doors, and the kinds of its props."""
    people: Collection[str] = ()
    """Names and tags."""
    zones: Collection[str] = ()
    doors: Collection[str] = ()
    queues: Collection[str] = ()

    @property
    def is_open(self) -> bool:
        return self.places is None

    def find_place(self, text: str) -> str | None:
        """The place that a text names. People write "to the fountain" as readily as "fountain"."""
        return _find(text, self.places or ())

    def find_landmark(self, text: str) -> str | None:
        return _find(text, self.landmarks)

    def find_person(self, text: str) -> str | None:
        """The words for a person, as they are spelt here, if they can mean anyone."""
        if name := find_name(text, self.people):
            return name
        who = parse_who(bare(text))
        word = find_name(who.word, self.people) or find_name(who.word, COMMON_WORDS)
        return word and str(who._replace(word=word))

    def person(self, text: str) -> str:
        if found := self.find_person(text) or (self.is_open and bare(text)):
            return found
        if fold(bare(text)) in _FOR_USER:
            raise PersonalityError(f'no person or tag "{bare(text)}". Write "user".')
        known = (*self.people, *COMMON_WORDS)
        missing = no_such(parse_who(bare(text)).word, known, "person or tag")
        raise PersonalityError(missing)

    def target(self, text: str) -> str:
        """The name of a place, or the words for a person."""
        if found := self.find_place(text) or self.find_person(text) or self.find_landmark(text):
            return found
        if self.is_open and bare(text):
            return bare(text)
        if re.fullmatch(r"\[?[-\d. ]+,[-\d. ]+\]?", bare(text)):
            raise PersonalityError("a step takes a name. Put a [[goal]] there, with weight = 0.")
        if fold(bare(text)) in _FOR_USER:
            return self.person(text)
        known = (*(self.places or ()), *self.people, *self.landmarks)
        if not known:
            raise PersonalityError(
                f'no goal "{bare(text)[:100]}". Give a [[goal]] or [[npc]] of the world that name.'
            )
        raise PersonalityError(no_such(bare(text), known, "goal"))

    def name(self, text: str, known: Collection[str], what: str, table: str) -> str:
        """One of `known`, which the world's tables of some kind have as their names."""
        if found := _find(text, known) or (self.is_open and bare(text)):
            return found
        if known:
            raise PersonalityError(no_such(bare(text), known, what))
        raise PersonalityError(
            f'no {what} "{bare(text)[:100]}". Give one [[{table}]] of the world that name.'
        )


def bare(text: str) -> str:
    """A name without the small words that lead up to it."""
    return re.sub(r"(?i)^((to|at|from|with|behind) )?(the )?", "", " ".join(text.split()))


def _find(text: str, known: Collection[str]) -> str | None:
    return find_name(text, known) or find_name(bare(text), known)
