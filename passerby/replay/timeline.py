"""The bar that works a replay, with a mouse or a controller: a timeline over a row of buttons."""

from collections.abc import Iterable, Sequence
from functools import partial

from passerby.replay.player import JUMP, Player
from passerby.ui import shapes
from passerby.ui.forms import BUTTON, Button
from passerby.ui.shapes import Box, Kind, Panel, Rgba, Shape, plate, text
from passerby.ui.text import shortened, width_of

PAD = 14
GAP = 5
ROW = 30
SIZE = 14
CORNER = 7
NARROWEST = 560
TRACK_TOP, TRACK_HEIGHT = 6, 30
CLOCK_WIDTH, SPEED_WIDTH, WIDEST_BUTTON = 136, 46, 170
RAIL: Rgba = (84, 96, 112, 255)
FAINT_GOLD: Rgba = (150, 128, 78, 255)


class Timeline:
    """The bar's panel and buttons. The first is the track: it starts a drag, for `drag`."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._state: object = None
        self.buttons: list[tuple[Box, Button]] = []

    def lay_out(self, width: float, extras: Sequence[Button] | None) -> None:
        """Lay the bar out, with `extras` on its right or below. None gives it no buttons."""
        player = self._player
        labels = [(button.label, button.chosen) for button in extras or ()]
        state = width, player.playing, player.speed, player.user, labels
        if state == self._state:
            return
        self._state = state
        self.buttons = []
        self._shapes: list[Shape] = []
        if extras is None:
            self._track = Box(PAD + CLOCK_WIDTH, 2, width - 2 * PAD - CLOCK_WIDTH, TRACK_HEIGHT)
            self._clock = float(PAD), 2 + TRACK_HEIGHT / 2
            height = TRACK_HEIGHT + 4.0
            if player.speed != 1:
                self._track = self._track._replace(width=self._track.width - SPEED_WIDTH - GAP)
                self._add_speed(width - PAD - SPEED_WIDTH, self._clock[1])
        else:
            self._track = Box(PAD + 4, TRACK_TOP, width - 2 * PAD - 8, TRACK_HEIGHT)
            grip = Box(0, 0, width, TRACK_TOP + TRACK_HEIGHT)
            self.buttons.append((grip, Button("", self._start_drag)))
            height = self._add_controls(width, extras) + ROW + PAD - 2
        back = plate(Box(0, 0, width, height), 12, (*shapes.DARK[:3], 232))
        self.panel = Panel(width, height, (back, *self._marks(), *self._shapes))

    def index_at(self, x: float, y: float) -> int | None:
        return next((k for k, (box, _) in enumerate(self.buttons) if box.contains(x, y)), None)

    def drag(self, x: float) -> None:
        player = self._player
        time = min(max((x - self._track.left) / self._track.width, 0.0), 1.0) * player.duration
        if player.scrubbing and time != player.time:
            player.seek(time)

    def layers(self, hovered: int | None = None) -> tuple[Panel, Panel]:
        """What seldom changes, and then what does in every frame."""
        player = self._player
        middle = self._track.top + self._track.height / 2
        x = self._x(player.time)
        radius = 8.5 if hovered == 0 or player.scrubbing else 7.0
        now = clock(player.time, tenths=not player.running or player.speed < 1)
        moving = [
            plate(Box(x - reach, middle - reach, 2 * reach, 2 * reach), reach, ink)
            for reach, ink in ((radius + 1, shapes.INK), (radius, shapes.WHITE))
        ]
        moving.append(text(f"{now} / {clock(player.duration)}", *self._clock, SIZE, shapes.WHITE))
        if hovered and hovered < len(self.buttons):
            moving.append(Shape(Kind.OUTLINE, self.buttons[hovered][0], shapes.WHITE, CORNER))
        return self.panel, Panel(self.panel.width, self.panel.height, tuple(moving))

    def _start_drag(self) -> None:
        self._player.scrubbing = True

    def _add_controls(self, width: float, extras: Sequence[Button]) -> float:
        """Add the buttons, and return the top of their last line."""
        player = self._player
        left, top = float(PAD), TRACK_TOP + TRACK_HEIGHT + 2.0
        for button, wide in (
            (Button("|◀", partial(player.to_encounter, -1)), 38),
            (Button(f"\N{MINUS SIGN}{JUMP:g} s", partial(player.jump, -JUMP)), 50),
            (Button("Pause" if player.playing else "Play", player.toggle, not player.playing), 66),
            (Button(f"+{JUMP:g} s", partial(player.jump, JUMP)), 50),
            (Button("▶|", partial(player.to_encounter, 1)), 38),
        ):
            left = self._add(button, left, top, wide)
        self._clock = left + 2 * GAP, top + ROW / 2
        left += 2 * GAP + CLOCK_WIDTH
        left = self._add(Button("\N{MINUS SIGN}", partial(player.change_speed, -1)), left, top, 34)
        self._add_speed(left - GAP / 2, top + ROW / 2)
        left = self._add(Button("+", partial(player.change_speed, 1)), left + SPEED_WIDTH, top, 34)
        widths = [min(width_of(button.label, SIZE) + 22, WIDEST_BUTTON) for button in extras]
        start = width - PAD - sum(widths) - GAP * (len(extras) - 1)
        if start < left + GAP:
            share = (width - 2 * PAD - GAP * (len(extras) - 1)) / sum(widths)
            start, top = PAD, top + ROW + GAP
            widths = [share * own for own in widths]
        for button, own in zip(extras, widths, strict=True):
            start = self._add(button, start, top, own)
        return top

    def _add(self, button: Button, left: float, top: float, width: float) -> float:
        box = Box(left, top, width, ROW)
        ink = shapes.INK if button.chosen else shapes.WHITE
        words = shortened(button.label, SIZE, width - 2 * GAP)
        self._shapes += [
            plate(box, CORNER, shapes.GOLD if button.chosen else BUTTON),
            text(words, left + width / 2, top + ROW / 2, SIZE, ink, align=0.5),
        ]
        self.buttons.append((box, button))
        return left + width + GAP

    def _add_speed(self, left: float, middle: float) -> None:
        speed = self._player.speed
        words = f"{speed:.3g}\N{MULTIPLICATION SIGN}"
        ink = shapes.GREY if speed == 1 else shapes.GOLD
        self._shapes.append(text(words, left + SPEED_WIDTH / 2, middle, SIZE, ink, align=0.5))

    def _marks(self) -> list[Shape]:
        player = self._player
        index = player.event_index
        own = [span[:2] for span in index.encounters if span.user == player.user]
        others = [span[:2] for span in index.encounters if span.user != player.user]
        return [
            *self._spans([(0.0, player.duration)], 0, 6, RAIL),
            *self._spans(others, 0, 6, FAINT_GOLD),
            *self._spans(own, 0, 8, shapes.GOLD),
            *self._spans(player.recording.gaps, 0, 14, shapes.CORAL),
            *self._spans(((time, time) for time in index.gestures), -9, 5, shapes.WHITE),
            *self._spans(((time, time) for time in index.notes), 9, 5, shapes.BLUE),
        ]

    def _spans(
        self, spans: Iterable[tuple[float, float]], lower: float, height: float, ink: Rgba
    ) -> list[Shape]:
        """Marks for spans of time. Those that fall on the same points are drawn once."""
        top = self._track.top + self._track.height / 2 + lower - height / 2
        places = sorted({(round(self._x(start)), round(self._x(end))) for start, end in spans})
        return [plate(Box(a - 1.5, top, b - a + 3, height), 1.5, ink) for a, b in places]

    def _x(self, time: float) -> float:
        share = time / self._player.duration if self._player.duration else 0.0
        return self._track.left + self._track.width * min(max(share, 0.0), 1.0)


def clock(seconds: float, *, tenths: bool = False) -> str:
    minutes, rest = divmod(round(10 * seconds), 600)
    return f"{minutes}:{rest // 10:02}" + (f".{rest % 10}" if tenths else "")
