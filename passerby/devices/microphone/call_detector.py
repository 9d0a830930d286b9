"""From what the microphone hears to calls."""

from collections.abc import Collection, Sequence

import numpy as np

from passerby.audio.mixer import Samples
from passerby.devices.microphone.echo import EchoFilter
from passerby.devices.microphone.names import NameSpotter
from passerby.devices.microphone.utterances import BLOCK, UtteranceDetector
from worlds import Call

FULL_SCALE = 85.0
"""Decibels at a metre that would fill the microphone's range. Our guess: none is calibrated."""
QUIETEST, LOUDEST = 50.0, 90.0
"""Below the first is a mutter, or someone else in the room."""
MOST_MET = 6
"""How many strangers' first names are listened for. With all of them, few would be told apart."""


class CallDetector:
    """Finds calls in a microphone's samples, and the name in each."""

    def __init__(self, gain: float = 0.0, rest: float = 0.0) -> None:
        """`gain` is in decibels. `rest` is as for `NameSpotter.spot`."""
        self._gain = gain
        self._rest = rest
        self._utterances = UtteranceDetector()
        self._echo = EchoFilter()
        self._names: NameSpotter | None = None
        self._met: tuple[str, ...] = ()
        self._listened_for: tuple[str, ...] = ()
        self._spare: Samples = np.zeros(0, np.int16)

    def expect(self, names: Sequence[str], first_names: Collection[str] = ()) -> None:
        """Listen for these names, and get ready to `meet` any of the others. It takes a moment."""
        self._names = NameSpotter(names, first_names) if names or first_names else None
        self._met = ()
        self._listened_for = ()

    def meet(self, first_name: str) -> None:
        """Listen for a stranger's first name, until more are met. Any thread may call it."""
        self._met = (*(name for name in self._met if name != first_name), first_name)[-MOST_MET:]

    def hear(self, samples: Samples, played_power: float = 0.0) -> list[Call]:
        """The calls that end in these samples. `played_power` is our own sound's meanwhile."""
        if self._names and (met := self._met) != self._listened_for:
            self._names.listen_for(met)
            self._listened_for = met
        samples = np.concatenate([self._spare, samples])
        calls = []
        whole, self._spare = np.split(samples, [len(samples) - len(samples) % BLOCK])
        for block in whole.reshape(-1, BLOCK):
            utterance = self._utterances.hear(block)
            self._echo.observe(self._utterances.level, played_power)
            if utterance is None or self._echo.explains(utterance):
                continue
            if (loudness := utterance.level + FULL_SCALE + self._gain) >= QUIETEST:
                name = self._names.spot(utterance.samples, self._rest) if self._names else None
                calls.append(Call(round(min(loudness, LOUDEST), 1), name))
        return calls
