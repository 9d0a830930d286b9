"""Where text divides into graphemes, scripts and lines, and which language its Han is in."""

import re
from functools import lru_cache

import uharfbuzz as hb

_PLAIN = re.compile("[\x20-\x7e\xa0-\u024f\u2010-\u2027\u20ac\u2190-\u22ff\u25a0-\u25fa]*")
_KANA = re.compile("[\u3041-\u30fa]")
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7a3]")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
_CHARACTER_SETS = {"zh-Hans": "gb2312", "zh-Hant": "big5", "ja": "shift_jis", "ko": "euc_kr"}


def is_plain(words: str) -> bool:
    """Whether it has only Latin letters and common signs, which need neither ICU nor ordering."""
    return bool(_PLAIN.fullmatch(words))


def graphemes(words: str) -> list[str]:
    """What a reader takes for single letters, such as a vowel with its accents, or a flag."""
    if is_plain(words):
        return list(words)
    from icu4py.breakers import CharacterBreaker

    return list(CharacterBreaker(words, "en"))


def unbreakable_pieces(paragraph: str) -> list[str]:
    """The text, cut wherever a line may end. ICU has dictionaries for Thai and its neighbours."""
    if is_plain(paragraph):
        return re.findall("[^ ]+ *| +", paragraph)
    from icu4py.breakers import LineBreaker

    # Korean has spaces, and reads better with its words kept whole.
    locale = "ko@lw=phrase" if _HANGUL.search(paragraph) else "en@lb=strict"
    return list(LineBreaker(paragraph, locale))


@lru_cache(16384)
def script_of(letter: str) -> str:
    """Its ISO 15924 code, or "" if it belongs to no one script. Kana count as Han."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(letter)])
    buffer.guess_segment_properties()
    return "Hani" if buffer.script in ("Hira", "Kana") else buffer.script or ""


def han_language(words: str, likeliest: str = "") -> str:
    """The language whose forms of Han characters suit the text, or "" if it has none.

    With neither kana nor Hangul to go by, it is the first whose national character set has them.
    """
    if _KANA.search(words):
        return "ja"
    if _HANGUL.search(words):
        return "ko"
    if not (han := "".join(_HAN.findall(words))):
        return ""
    languages = sorted(_CHARACTER_SETS, key=lambda language: language != likeliest)
    return min(languages, key=lambda name: han.encode(_CHARACTER_SETS[name], "replace").count(b"?"))
