"""Which way each character of a line runs, by Unicode's bidirectional algorithm (UAX #9).

The marks LRM, RLM and ALM count. Explicit embeddings, overrides and isolates are ignored. The
rules are written out here because the libraries that give levels are all under the LGPL.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import TypeVar

Run = TypeVar("Run")
_CODES = {
    "L": "L", "R": "R", "AL": "A", "EN": "1", "AN": "3", "ES": "+", "ET": "$", "CS": ",",
    "NSM": "m", "ON": "n", "WS": "n", "S": "n", "B": "n",
}  # fmt: skip
"""One character for each class, so that a rule can be a pattern. Other classes are ignored."""
_WEAK_RULES = (
    (r"(?<=1)[+,](?=1)", "1"),  # W4
    (r"(?<=3),(?=3)", "3"),
    (r"\$+(?=1)|(?<=1)\$+", "1"),  # W5
    (r"[+,$]", "n"),  # W6
)
_AS_STRONG = str.maketrans("13", "RR")
MOST_BRACKETS = 63
"""How deep they may nest, by rule BD16."""


def is_right_to_left(words: str) -> bool:
    ways = (way for way in map(unicodedata.bidirectional, words) if way in ("L", "R", "AL"))
    return next(ways, "L") != "L"


def embedding_levels(line: str) -> list[int]:
    """A level for each character. Odd ones run from right to left."""
    codes = [_CODES.get(unicodedata.bidirectional(letter), "") for letter in line]
    if not {"R", "A", "3"}.intersection(codes):
        return [0] * len(line)
    base = int(is_right_to_left(line))
    kept = "".join(letter for letter, code in zip(line, codes, strict=True) if code)
    side = "LR"[base]
    classes = _resolve_weak(side + "".join(codes))[1:]
    classes = _resolve_brackets(kept, classes, side)
    classes = _resolve_neutral(side + classes + side)[1:-1]
    found = iter({"L": 2 * base, "R": 1}.get(code, 2) for code in classes)
    levels = [base]
    for code in codes:
        levels.append(next(found) if code else levels[-1])
    end = len(line.rstrip(" "))
    return levels[1 : end + 1] + [base] * (len(line) - end)


def in_visual_order(runs: Sequence[Run], levels: Sequence[int]) -> list[Run]:
    """The runs from left to right (L2)."""
    order = list(range(len(runs)))
    for level in range(max(levels, default=0), 0, -1):
        raised = "".join("x" if levels[k] >= level else " " for k in order)
        for stretch in re.finditer("x+", raised):
            span = slice(*stretch.span())
            order[span] = order[span][::-1]
    return [runs[k] for k in order]


def _resolve_weak(classes: str) -> str:
    """Marks, numbers and their separators (W1 to W7). The first class is the line's side."""
    classes = re.sub(r"([^m])m+", lambda found: found[1] * len(found[0]), classes)
    classes = re.sub(r"A[^LRA]*", lambda found: found[0].replace("1", "3"), classes)
    classes = classes.replace("A", "R")
    for pattern, code in _WEAK_RULES:
        classes = _replace_each(pattern, code, classes)
    return re.sub(r"L[^LR]*", lambda found: found[0].replace("1", "L"), classes)


def _resolve_brackets(line: str, classes: str, side: str) -> str:
    """Gives both brackets of a pair the same direction (N0)."""
    resolved = list(classes)
    for opening, closing in _bracket_pairs(line):
        strong = "".join(resolved[:closing]).translate(_AS_STRONG)
        inside = set(strong[opening:]) - {"n"}
        if inside:
            before = (side + strong[:opening]).rstrip("n")[-1]
            resolved[opening] = resolved[closing] = side if side in inside else before
    return "".join(resolved)


def _resolve_neutral(classes: str) -> str:
    """Neutrals follow neighbours that agree, or else the line's side, which is at each end."""
    strong = classes.translate(_AS_STRONG)

    def direction(found: re.Match[str]) -> str:
        before, after = strong[found.start() - 1], strong[found.end()]
        return (before if before == after else classes[0]) * len(found[0])

    return re.sub("n+", direction, classes)


def _bracket_pairs(line: str) -> list[tuple[int, int]]:
    pairs = []
    unclosed: list[tuple[str, int]] = []
    for k, letter in enumerate(line):
        category = unicodedata.category(letter) if unicodedata.mirrored(letter) else ""
        if category == "Ps":
            if len(unclosed) == MOST_BRACKETS:
                break
            # A closing bracket is the next character, or in "[\]" and "{|}" the next but one.
            gap = 1 if unicodedata.category(chr(ord(letter) + 1)) == "Pe" else 2
            unclosed.append((chr(ord(letter) + gap), k))
        elif category == "Pe" and letter in dict(unclosed):
            while (opened := unclosed.pop())[0] != letter:
                pass
            pairs.append((opened[1], k))
    return sorted(pairs)


def _replace_each(pattern: str, code: str, classes: str) -> str:
    return re.sub(pattern, lambda found: code * len(found[0]), classes)
