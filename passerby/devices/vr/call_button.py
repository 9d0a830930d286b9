"""When a press of the call button is a call."""

from collections.abc import Mapping

from passerby.devices.vr.headset import Controller, Side

LONGEST_TAP = 0.35
"""Seconds. A wand's grip that is held for longer is a pointing hand."""


class CallButton:
    """A or X calls as it is pressed. A wand's grip also closes the hand, so only a tap calls."""

    def __init__(self) -> None:
        self._held = False
        self._tap: float | None = None
        """Seconds for which a wand's grip has been held."""

    def read(self, controllers: Mapping[Side, Controller], elapsed: float, paused: bool) -> bool:
        """Follow the buttons for a frame. Returns whether the user calls out."""
        pressing = [controller for controller in controllers.values() if controller.call]
        was_held, self._held = self._held, bool(pressing)
        tap, self._tap = self._tap, None
        if paused:
            return False
        if pressing and not was_held:
            if not all(held.grip == 1 and held.curls is None for held in pressing):
                return True
            self._tap = 0.0
        elif pressing and tap is not None:
            self._tap = tap + elapsed
        return not pressing and tap is not None and tap < LONGEST_TAP
