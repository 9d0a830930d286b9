"""The text that a world is known to show: getting its fonts ready, and finding what none has."""

from collections.abc import Iterator

from passerby.ui.text.fallback import FontSet, fonts_in_use, use_fonts
from passerby.ui.text.painting import paint
from passerby.ui.text.segments import han_language, is_plain
from passerby.ui.text.system_fonts import SYSTEM_FONTS
from worlds import World
from worlds.loading.personalities import personalities_of, spoken_lines

MOST_PREPARED = 200
"""Texts that are painted once at load, so that their fonts are open and read from the disk."""
MOST_WARNINGS = 10


def known_text(world: World) -> Iterator[tuple[str, str]]:
    """Each text that can be known in advance, after a word for what it is."""
    yield from (("name", npc.name) for npc in world.npcs)
    yield from (("sign", prop.text) for prop in world.props if prop.text)
    yield from (("line", line) for line in spoken_lines(world))
    rules = (rule for one in personalities_of(world).values() for rule in one.rules)
    for rule in (*world.gestures.responses, *rules):
        for question in rule.questions.values():
            yield from (("reply", answer.reply) for answer in question.answers if answer.reply)
    yield from (("thing", thing) for thing in world.things)
    yield from (("gesture", template.name) for template in world.gestures.templates)


def prepare_fonts(world: World) -> None:
    """Put the world's fonts into use, and open whichever of the system's its text needs."""
    texts = list({words: None for _, words in known_text(world) if not is_plain(words)})
    use_fonts(world.fonts, han_language("".join(texts)))
    fonts_in_use().missing_letters("".join(texts))  # which waits for the index, if that is needed
    with SYSTEM_FONTS.waiting(True):
        for words in texts[:MOST_PREPARED]:
            paint(words, False)


def font_warnings(world: World) -> list[str]:
    """A warning for each text with letters that no font here has, unless an earlier had them."""
    fonts = FontSet(world.fonts)
    warnings = []
    reported: set[str] = set()
    for kind, words in dict.fromkeys(known_text(world)):
        missing = "" if words.isascii() else fonts.missing_letters(words)
        if not reported.issuperset(missing):
            reported.update(missing)
            shown = ", ".join(map(_with_number, missing[:3]))
            more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
            opening = words[:40] + "…" * (len(words) > 40)
            warnings.append(f'the {kind} "{opening}": no font here has {shown}{more}.')
    if len(warnings) > MOST_WARNINGS:
        warnings[MOST_WARNINGS:] = [f"{len(warnings) - MOST_WARNINGS} more texts lack a font."]
    if warnings:
        warnings[-1] += (
            " Such letters are drawn as boxes. Install a font that has them, or put one beside "
            'the world and name it, as in [text] fonts = ["NotoSansJP-Regular.ttf"].'
        )
    return warnings


def _with_number(letter: str) -> str:
    number = f"U+{ord(letter):04X}"
    return f'"{letter}" ({number})' if letter.isprintable() else number
