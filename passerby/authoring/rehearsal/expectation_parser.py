"""Reads what follows "expect". A slip is refused, since it would let "expect not" pass."""

import difflib
import re

from npc.behaviour.rules.steps import LONGEST_WAIT
from npc.behaviour.rules.triggers import TRIGGER_FORMS
from npc.behaviour.rules.values import parse_assignment
from npc.behaviour.rules.who import without_article
from npc.body.clips import UPPER_BODY_CLIPS
from passerby.authoring.rehearsal.expectations import (
    Compares,
    Expectation,
    Has,
    Inside,
    Near,
    Says,
    State,
    Told,
)
from passerby.authoring.rehearsal.names import Who, WorldNames, known_among
from passerby.runner.options import USER
from passerby_base.errors import PasserbyError
from passerby_base.spelling import find_name, fold, known_name, no_such, number_in

WAITS, WATCHES = 30.0, 5.0
"""Seconds for which an expectation waits, and for which a negated one watches. Our choices: a
walk across a square, and a line with its answer."""
OWN_VERBS = ("says", "has", "near", "in")
NARRATED_VERBS = (
    *("answers", "asks", "breaks", "bumps", "calls", "cannot", "closes", "does", "enters"),
    *("face", "finds", "gestures", "gives", "goes", "greeting", "high-fives", "is", "joins"),
    *("leaves", "looks", "mood", "moves", "notices", "opens", "passes", "plays"),
    *("pushes", "puts", "question", "raises", "script", "sets", "shakes", "stops"),
    *("takes", "touches", "waits", "sits", "gets"),
)
"""What the narration may have after a name."""
PLAIN_WORDS = (
    *("and", "away", "closer", "event", "for", "from", "gesture", "gone", "hands", "hanging"),
    *("has", "heard", "not", "now", "off", "over", "queue", "released", "rule", "served"),
    *("shows", "stands", "the", "timer", "turn", "turns", "way", "with", "down", "up"),
)
"""Other words of the narration, which are never taken for a misspelt name."""
NEAR_MISS = 0.75
"""How like a name a word must be, by difflib's ratio, to be taken for a slip: "gaet" for "gate"."""
AS_WRITTEN = "To seek words of the narration just as they are, put them in quotes."


def parse_expectation(text: str, rest: str, names: WorldNames) -> Expectation:
    """`text` is the whole step, and `rest` what follows "expect"."""
    is_negated = fold(rest).startswith("not ")
    claim = rest[len("not ") :] if is_negated else rest
    within = WATCHES if is_negated else WAITS
    if timed := re.fullmatch(r"(?i)(.+) within ([-+\d.,]+)(?: ?s| seconds?)?", claim):
        claim = timed[1]
        within = number_in(timed[2], 0, LONGEST_WAIT, "within", "seconds", "10")
    if not fold(claim) or fold(claim) == "not":
        raise PasserbyError('say what is expected, as in "expect ada says Hello".')
    return Expectation(text, _parse_claim(claim, names, is_negated), is_negated, within)


def _parse_claim(text: str, names: WorldNames, is_negated: bool) -> Says | Told | State:
    if (quoted := _unquoted(text)) != text:
        return Told(None, re.compile(re.escape(fold(quoted))))
    who, rest = _split_subject(text, names)
    verb, _, argument = re.sub(r"(?i)^is (?=(near|in) )", "", rest).partition(" ")
    is_narrated = fold(verb) == "has" and fold(argument).startswith(("gone", "no rule"))
    if who and fold(verb) in OWN_VERBS and not is_narrated:
        return _parse_own(who, fold(verb), argument, names)
    compared = re.fullmatch(r"([^=<>]+?) ?([<>]=?|==?) ?(.*)", text)
    if compared and not (who and fold(verb) in NARRATED_VERBS):
        return _parse_comparison(compared[1], compared[2], compared[3], names)
    _check_opening(text, who, verb, names)
    if is_negated:
        _check_spelling(text, names)
    return _told(text, who, rest, names)


def _unquoted(text: str) -> str:
    quoted = re.fullmatch(r"""(["'])(.*[^\s_].*)\1""", text)
    return quoted[2] if quoted else text


def _split_subject(text: str, names: WorldNames) -> tuple[Who | None, str]:
    """The person that a text begins with, and the rest, which may begin with "'s"."""
    ends = [found.start() for found in re.finditer(r" |'s |$", text)]
    found = [(who, text[end:].strip()) for end in ends if (who := names.find_who(text[:end]))]
    # The words for a person may go on, as in "child with red ball", and so may a name.
    verbs = (*OWN_VERBS, *NARRATED_VERBS, "'s")
    followed = (pair for pair in found if fold(pair[1].partition(" ")[0]) in verbs)
    who, rest = next(followed, found[0] if found else (None, text))
    return who and names.checked(who), rest


def _parse_own(who: Who, verb: str, argument: str, names: WorldNames) -> Says | State:
    if verb == "says":
        if who.kind == "user":
            raise PasserbyError('the visitor says nothing. Expect that the "user answers".')
        return Says(who, _unquoted(argument))
    if verb == "near":
        return Near(who, names.target(argument))
    if verb == "has":
        return Has(who, known_among(argument, names.things, "thing"))
    return Inside(who, names.zones[known_among(argument, names.zones, "zone")])


def _parse_comparison(written: str, operator: str, value_text: str, names: WorldNames) -> Compares:
    name = known_among(written, names.variables, "variable or door")
    if not value_text:
        raise PasserbyError(f'give it a value, as in "expect {name} = 2".')
    value = parse_assignment(f"{name} = {value_text}", "expect").result(None)
    operator = operator.replace("==", "=")
    if name in names.doors:
        value = known_name(value_text.strip("\"'"), ("open", "closed"), "state of a door")
    if operator != "=" and isinstance(value, str | bool):
        raise PasserbyError(f'"{operator}" takes a number. For anything else, use "=".')
    return Compares(name, operator, value)


def _check_opening(text: str, who: Who | None, verb: str, names: WorldNames) -> None:
    """Refuse words that no line of the narration begins with."""
    if who is None:
        things = (*names.variables, *names.places, "event:", "it is")
        if not any(f"{fold(without_article(text))} ".startswith(f"{fold(n)} ") for n in things):
            first = without_article(text).split(" ")[0]
            unknown = no_such(first, {*names.people, *names.variables}, "person, tag or variable")
            raise PasserbyError(f"{unknown} {AS_WRITTEN}")
    elif verb != "'s" and fold(verb).strip(":,") not in (*NARRATED_VERBS, "has"):
        unknown = no_such(verb, (*OWN_VERBS, *NARRATED_VERBS), "verb")
        raise PasserbyError(f"{unknown} {AS_WRITTEN}")


def _check_spelling(text: str, names: WorldNames) -> None:
    """Refuse a word that is nearly one of the world's names. Lines and reasons are free."""
    clips = (*UPPER_BODY_CLIPS, *names.world.vocabulary.clips)
    kinds = names.people, names.places, names.variables, names.things, names.events
    known = {word for kind in kinds for name in kind for word in fold(name).split()}
    known.update(name.casefold() for name in (*clips, *names.gestures))
    known.update(word for form in TRIGGER_FORMS for word in form.split() if len(word) > 3)
    spelt = {*fold(" ".join(known)).split(), *known, *NARRATED_VERBS, *PLAIN_WORDS}
    for word in re.findall(r"[^\W\d]{3,}", re.sub(r'[":].*', "", text).casefold()):
        if word not in spelt and (close := difflib.get_close_matches(word, known, 1, NEAR_MISS)):
            raise PasserbyError(f'no name "{word}". Did you mean "{close[0]}"? {AS_WRITTEN}')


def _told(text: str, who: Who | None, rest: str, names: WorldNames) -> Told:
    """A pattern for the words, in which a tag stands for any name."""
    parts: list[Who | str] = [who] if who else []
    for word in re.findall(r"'s\b|\S+", fold(rest if who else without_article(text))):
        other = names.find_who(word) if find_name(word, names.people) else None
        parts.append(other if other and other.kind != "npc" else word)
    pattern = ""
    groups = []
    for part in parts:
        if part != "'s" and pattern:
            pattern += " (?:the )?"
        if isinstance(part, str):
            pattern += re.escape(part)
        elif part.kind == "user":
            pattern += f"(?:{USER}|user)"  # a rule's own words, which are quoted, have the second
        elif part.kind == "npc":
            pattern += re.escape(without_article(fold(part.name)))
        else:
            cast = (re.escape(fold(npc.name)) for npc in names.world.npcs)
            pattern += "(" + "|".join([*cast, r"[\w-]+"]) + ")"
            groups.append(part)
    return Told(who, re.compile(rf"(?<!\w){pattern}(?!\w)"), tuple(groups))
