"""The menu's page that asks whether to trust a folder."""

from collections.abc import Callable

from passerby.terminal import printable
from passerby.trust import FILES_RISK, SCRIPTS_RISK, TrustRequest
from passerby.ui.forms import BODY, LINE, TEXT_SIZE, Button, Form, FormBody
from passerby.ui.shapes import GOLD, GREY, WHITE, Rgba, Shape, text
from passerby.ui.text import width_of

MOST_NAMES = 7
"""Lines for the names of files, or 2 for each list when there are two."""
INDENT = 20


def trust_page(request: TrustRequest, yes: Callable[[], None], no: Callable[[], None]) -> Form:
    """The question. Its only buttons are in the footer, where no second click on a world lands."""
    lines: list[tuple[str, Rgba, float]] = [(printable(request.folder), WHITE, 0)]
    most = 2 if request.scripts and request.outside_files else MOST_NAMES
    for paths, heading, risk in (
        (request.scripts, "This folder would run:", SCRIPTS_RISK),
        (request.outside_files, "It would record, from outside itself:", FILES_RISK),
    ):
        names = request.names(paths)
        if len(names) > most:
            names[most - 1 :] = [f"and {len(names) - most + 1:,} more, which the terminal lists"]
        if names:
            lines += [("", GREY, 0), (heading, GREY, 0)]
            lines += [(name, GOLD, INDENT) for name in names]
            lines.append((risk, GREY, 0))
    shapes: list[Shape] = []
    for number, (words, ink, indent) in enumerate(lines):
        if words:
            middle = BODY.top + (number + 0.5) * LINE
            ending = _ending(words, BODY.width - indent)
            shapes.append(text(ending, BODY.left + indent, middle, TEXT_SIZE, ink))
    footer = [Button("Not now", no), Button("Trust it from now on", yes)]
    return Form([], [], footer, title="Trust this?", body=FormBody(shapes, []))


def _ending(words: str, room: float) -> str:
    """The words, cut at the start if need be, since the end of a path says most."""
    while width_of(words, TEXT_SIZE) > room:
        words = "…" + words[max(2, len(words) // 10) :]
    return words
