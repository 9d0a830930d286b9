"""The recorder's page of switches, which say what counts in a gesture."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from gestures.templates import Kind
from passerby.ui.forms import BODY, GAP, Button, FormBody
from passerby.ui.shapes import GREY, Box, text

SEVERAL = "several"
"""The one switch that is the recorder's own, and no key of a template."""
HEIGHT, WIDTH = 40, 240


class Switch(NamedTuple):
    """A key of a template, the kinds of gesture that have it, and what it means when it is on."""

    key: str
    label: str
    kinds: tuple[Kind, ...]
    meaning: str


SWITCHES = (
    Switch("hands_free", "No button", ("stroke", "pose", "head"), "It is spotted in a headset"),
    Switch("mirror", "Left hand mirrors", ("stroke", "pose"), "As in a beckon, but not a letter"),
    Switch("palm", "Palm counts", ("stroke", "pose"), "The hand must be turned this way"),
    Switch("fingers", "Fingers count", ("stroke", "pose"), "The hand must have this shape"),
    Switch("place", "Place counts", ("stroke", "pose"), "By the brow is not by the waist"),
    Switch("directed", "Direction counts", ("stroke",), "A push is not a pull"),
    Switch(SEVERAL, "Several strokes", ("stroke",), "A take waits for its next stroke"),
)


def options_page(
    kind: Kind, states: Mapping[str, object], turn: Callable[[str, bool], None]
) -> FormBody:
    body = FormBody([], [])
    for row, switch in enumerate(switch for switch in SWITCHES if kind in switch.kinds):
        on = bool(states[switch.key])
        box = Box(BODY.left, BODY.top + row * (HEIGHT + GAP), WIDTH, HEIGHT)
        label = f"{'☑' if on else '☐'} {switch.label}"
        body.buttons.append((box, Button(label, partial(turn, switch.key, not on))))
        x, y = box.left + WIDTH + 2 * GAP, box.top + HEIGHT / 2
        body.shapes.append(text(switch.meaning, x, y, 18, GREY))
    return body
