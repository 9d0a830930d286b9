"""The words for a person, such as "nearest guard with key"."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from passerby_base.spelling import find_name, fold

USER, THEM, ME, ANYONE = "user", "them", "me", "anyone"
COMMON_WORDS = (USER, THEM, ME, ANYONE, "npc", "stranger", "adult", "child")
"""What any world has, beside its own names and tags."""
_SYNONYMS = {"": ANYONE, "person": ANYONE, "someone": ANYONE, "i": ME}


class Who(NamedTuple):
    """A description that fits some people. A step takes the nearest of them."""

    word: str
    """A name, a tag, or one of COMMON_WORDS."""
    thing: str = ""
    """What they must have with them."""

    def __str__(self) -> str:
        return f"{self.word} with {self.thing}" if self.thing else self.word


class Description(NamedTuple):
    """All that the words for a person can go by."""

    name: str
    words: frozenset[str]
    """Folded."""
    things: Collection[str] = ()

    def fits(self, text: str) -> bool:
        if fold(text) in self.words:  # a name may have "with" in it
            return True
        word, thing = parse_who(text)
        return fold(word) in self.words and not (thing and find_name(thing, self.things) is None)


@lru_cache(1024)
def parse_who(text: str) -> Who:
    words, *thing = re.split(r"(?i)\b(?:with|has) ", " ".join(text.split()), maxsplit=1)
    word = re.sub(r"(?i)^((the|an?|any) )?(nearest\b)?", "", words).strip()
    is_said = word or "nearest" in fold(words)
    word = _SYNONYMS.get(fold(word), word) if is_said else word
    return Who(word, without_article(thing[0]) if thing else "")


def without_article(text: str) -> str:
    return re.sub(r"(?i)^(the|an?|my|their) ", "", text.strip())
