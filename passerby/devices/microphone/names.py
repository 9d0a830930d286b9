"""Spots one of a few names in an utterance, with PocketSphinx's model of American English."""

import time
from collections.abc import Collection, Sequence
from pathlib import Path

from pocketsphinx import Decoder, get_model_path

from passerby.audio.mixer import Samples
from passerby.devices.microphone.pronouncing import look_up, pronunciations, words_of
from passerby.devices.microphone.utterances import BLOCK

PHONES = (
    "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W"
    " Y Z ZH"
)
GREETINGS = (
    "hey hi hello oh excuse me sorry please you there here over come wait stop look good morning"
)
"""What people call besides a name. Unlisted, "hey" would be a fair likeness of "mei"."""
PHONE_ODDS, GREETING_ODDS, NAME_ODDS = 1e-5, 1e-4, 1e-2
"""A name has to fit better than any run of loose phones, each at these odds."""
SHORTEST = 27
"""Hundredths of a second. A name that is called lasts longer than the "may" in "maybe"."""
MOST_NAMES = 100


class NameSpotter:
    def __init__(self, names: Sequence[str], first_names: Collection[str] = ()) -> None:
        """It listens for `names`, and gets ready for any of `first_names` to be added."""
        self._always = names[:MOST_NAMES]
        names = list(dict.fromkeys([*self._always, *first_names]))
        model = Path(get_model_path("en-us"))
        words = {*GREETINGS.split(), *(word for name in names for word in words_of(name))}
        known = look_up(words, model / "cmudict-en-us.dict")
        self._decoder = Decoder(lm=None, dict=None, loglevel="FATAL", bestpath=False)
        # Numbered, so that the recogniser never has to parse what somebody wrote.
        self._names = {f"name{k}": name for k, name in enumerate(names) if words_of(name)}
        for word, name in self._names.items():
            self._add_word(word, pronunciations(name, known))
        others = {f"_{phone}": ([phone], PHONE_ODDS) for phone in PHONES.split()}
        others |= {word: (known[word], GREETING_ODDS) for word in GREETINGS.split()}
        self._arcs: list[tuple[int, int, float, str]] = []
        for word, (readings, odds) in others.items():
            self._add_word(word, readings)
            self._arcs += [(0, 0, odds, word), (1, 1, odds, word)]
        self._decoder.add_fsg("nothing", self._decoder.create_fsg("nothing", 0, 1, [(0, 1, 1.0)]))
        self.listen_for(())

    def listen_for(self, first_names: Collection[str]) -> None:
        """Listen for these too, in place of earlier ones. Each one more makes mistakes likelier."""
        wanted = {*self._always, *first_names}
        arcs = [(0, 1, NAME_ODDS, word) for word, name in self._names.items() if name in wanted]
        self._decoder.activate_search("nothing")  # the search that is replaced must not be in use
        grammar = self._decoder.create_fsg("names", 0, 1, [*self._arcs, *arcs, (0, 1, 1.0)])
        self._decoder.add_fsg("names", grammar)
        self._has_names = bool(arcs)

    def spot(self, samples: Samples, rest: float = 0.0) -> str | None:
        """The name that is said, if any.

        PocketSphinx keeps the GIL, so it gets a block at a time, with `rest` seconds between.
        """
        if not self._has_names:
            return None
        decoder = self._decoder
        decoder.set_cmn(self._mean_spectrum(samples))
        decoder.activate_search("names")
        decoder.start_utt()
        for start in range(0, len(samples), BLOCK):
            decoder.process_raw(samples[start : start + BLOCK].tobytes())
            time.sleep(rest)
        decoder.end_utt()
        segments = decoder.seg() or ()
        spans = (span for span in segments if span.end_frame - span.start_frame >= SHORTEST)
        words = [span.word.partition("(")[0] for span in spans]
        return next((self._names[word] for word in words if word in self._names), None)

    def _mean_spectrum(self, samples: Samples) -> str:
        """The utterance's cepstral mean. Fed by the block, the decoder would use earlier ones'."""
        decoder = self._decoder
        decoder.reinit_feat()
        decoder.activate_search("nothing")
        decoder.start_utt()
        decoder.process_raw(samples.tobytes(), full_utt=True)
        decoder.end_utt()
        return decoder.get_cmn()

    def _add_word(self, word: str, readings: Sequence[str]) -> None:
        for k, phones in enumerate(readings, 1):
            self._decoder.add_word(word if k == 1 else f"{word}({k})", phones, False)
