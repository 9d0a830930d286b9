"""The words beside a replay: what has just happened, and what is amiss with the moment."""

from passerby.replay.player import Player
from passerby.replay.timeline import clock
from passerby.ui import cards
from passerby.ui.shapes import DARK, GREY, WHITE, Box, Panel, plate, text
from passerby.ui.text import cached_layout, shortened, width_of

WIDEST_LINE = 470


@cached_layout(16)
def log_card(lines: tuple[tuple[float, str], ...]) -> Panel:
    size = 13
    pad = 12
    step = 19
    rows = [(clock(at, tenths=True), shortened(line, size, WIDEST_LINE)) for at, line in lines]
    indent = pad + max(width_of(at, size) for at, _ in rows) + 10
    width = indent + max(width_of(words, size) for _, words in rows) + pad
    shapes = [plate(Box(0, 0, width, len(rows) * step + pad), 10, DARK)]
    for k, (at, words) in enumerate(rows):
        middle = pad / 2 + (k + 0.5) * step
        shapes += [text(at, pad, middle, size, GREY), text(words, indent, middle, size, WHITE)]
    return Panel(width, len(rows) * step + pad, tuple(shapes))


def warnings(player: Player) -> list[Panel]:
    """Labels that keep a program's walk, or a stretch that was lost, from passing for another."""
    recording = player.recording
    state = player.latest.users.get(player.user)
    name = shortened(player.user, 15, 200)
    found = [cards.label("simulated", "a program is the user")] if recording.simulated else []
    if any(start < player.time < end for start, end in recording.gaps):
        found.append(cards.label("damaged", "this stretch is lost"))
    elif name and state is None:
        found.append(cards.label(name, "is not here"))
    elif state and state.frame.paused:
        found.append(cards.label(name, "is in a menu, or away"))
    return found
