"""The overlay's card: figures and variables, over the trace of the person who is looked at."""

from passerby.runner.trace import Trace, TraceLine
from passerby.ui import cards, shapes
from passerby.ui.shapes import Box, Panel, Rgba, plate, text
from passerby.ui.text import cached_layout, width_of, wrapped

SIZE, PAD, STEP = 13, 16, 19
"""Points: of the letters, round the edge, and from one line to the next."""
ROOM = 330
"""Points across for a value or a line of the trace. The card so stays right of the crosshair."""
MOST_FACT_LINES = 4
MOST_TRACE_LINES = 14
"""So that the card fits on the screen. The trace keeps its latest."""
INKS = {"fired": shapes.WHITE, "passed over": shapes.CORAL, "no rule": shapes.GREY}
Row = tuple[str, str, Rgba]


@cached_layout(16)
def overlay_card(rows: cards.Rows, trace: Trace | None) -> Panel:
    facts = [(left, right, shapes.WHITE) for left, right in rows]
    for heading, value in trace.facts if trace else ():
        facts += _rows(heading, value, shapes.WHITE, MOST_FACT_LINES)
    traced = _latest_rows(trace.lines) if trace else []
    indent = max(width_of(left, SIZE, True) for left, _, _ in facts + traced) + 14
    widest = ROOM if traced else max(width_of(right, SIZE) for _, right, _ in facts)
    width = indent + widest + 2 * PAD
    parts = [text("Overlay", PAD, PAD + 7, 16, shapes.WHITE, bold=True)]
    y = PAD + 14.0
    for k, (left, right, ink) in enumerate(facts + traced):
        if k == len(facts):
            parts.append(plate(Box(PAD, y + 15, width - 2 * PAD, 1), 0, (255, 255, 255, 60)))
            y += 12
        y += STEP + 2 * bool(left)
        if left:
            parts.append(text(left, PAD, y, SIZE, shapes.GOLD, bold=True))
        parts.append(text(right, PAD + indent, y, SIZE, ink))
    height = y + PAD + 4
    return Panel(width, height, (plate(Box(0, 0, width, height), 12, shapes.DARK), *parts))


def _latest_rows(lines: tuple[TraceLine, ...]) -> list[Row]:
    rows: list[Row] = []
    for line in reversed(lines):
        more = _rows(f"{line.time:.1f} s", line.words, INKS[line.outcome], MOST_FACT_LINES)
        if len(rows) + len(more) > MOST_TRACE_LINES:
            break
        rows = more + rows
    return rows


@cached_layout(256)
def _rows(heading: str, words: str, ink: Rgba, most: int) -> list[Row]:
    lines = wrapped(" ".join(words[:1000].split()), SIZE, ROOM - width_of(" …", SIZE))
    if len(lines) > most:
        lines = [*lines[: most - 1], lines[most - 1] + " …"]
    return [(heading if k == 0 else "", line, ink) for k, line in enumerate(lines)]
