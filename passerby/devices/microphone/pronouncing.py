"""How a name may be said, in the recogniser's phones, which are ARPAbet's."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, product
from pathlib import Path

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
MOST_READINGS = 12
SPELLINGS: tuple[tuple[str, tuple[str, ...]], ...] = (
    *(("t?ch", ("CH", "K")), ("sc?h", ("SH",)), ("th", ("TH", "T")), ("ph", ("F",))),
    *(("zh", ("ZH", "JH")), ("[kc]h|ck", ("K",)), ("qu", ("K W",)), ("ng$", ("NG",))),
    *(("c(?=[eiy])", ("S",)), ("g(?=[eiy])", ("G", "JH")), ("^x", ("SH", "Z")), ("x", ("K S",))),
    *(("[cq]", ("K",)), ("j", ("JH", "Y")), ("(?<=[aeioubdg])h(?![aeiou])|(?<=[bdg])h", ("",))),
    *(("h", ("HH",)), ("y(?=[aeiou])", ("Y",)), ("ee|ie$", ("IY",)), ("oo|ou", ("UW",))),
    *(("e[iy](?![aeiou])", ("EY", "AY")), ("a[iy](?![aeiou])", ("AY", "EY")), ("a[uo]", ("AW",))),
    *(("o[iy](?![aeiou])", ("OY",)), ("[eiu]r(?![aeiour])", ("ER", "IH R")), ("a$", ("AH",))),
    *(("e$", ("EY", "", "IY")), ("[iy]$", ("IY",)), ("o$", ("OW",)), ("a", ("AA", "AE", "AH"))),
    *(("e", ("EH", "EY")), ("[iy]", ("IY", "IH")), ("o", ("OW", "AA")), ("u", ("UW", "AH"))),
)
"""Spellings and their readings. The first that fits is used. Its first reading is that
of most languages, and then English's."""


def words_of(name: str) -> list[str]:
    """A name's words, without accents and with digits spelt out. Other alphabets give none."""
    letters = unicodedata.normalize("NFKD", name)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    found = re.findall(r"[a-z]+|[0-9]", bare.casefold())
    return [DIGITS[int(word)] if word.isdigit() else word for word in found]


def look_up(words: Collection[str], dictionary: Path) -> dict[str, list[str]]:
    known: dict[str, list[str]] = {}
    for line in dictionary.read_text(encoding="utf-8").splitlines():
        entry, _, phones = line.partition(" ")
        if (word := entry.partition("(")[0]) in words:
            known.setdefault(word, []).append(phones)
    return known


def pronunciations(name: str, known: Mapping[str, Sequence[str]]) -> list[str]:
    """A name's readings: the dictionary's, which are only American, and guesses at others."""
    by_word = (dict.fromkeys([*known.get(word, ()), *guesses(word)]) for word in words_of(name))
    return [" ".join(way) for way in islice(product(*by_word), MOST_READINGS) if way]


def guesses(word: str) -> list[str]:
    """The likeliest reading, and those that differ from it in one sound."""
    word = re.sub(r"([^eo])\1", r"\1", word)
    at = 0
    readings = []
    while at < len(word):
        fits = ((re.compile(spelling).match(word, at), ways) for spelling, ways in SPELLINGS)
        found, ways = next((fit for fit in fits if fit[0]), (None, (word[at].upper(),)))
        readings.append(ways)
        at = found.end() if found else at + 1
    first = [ways[0] for ways in readings]
    others = [
        [*first[:k], way, *first[k + 1 :]] for k, ways in enumerate(readings) for way in ways[1:]
    ]
    return [" ".join(filter(None, way)) for way in (first, *others) if any(way)]
