"""Makes each world's simulation, and records it if that was asked for."""

import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from passerby.app.options import Options
from passerby.app.startup import stage
from passerby.recording import Recorder, RecordingError
from worlds import Simulation, World


class Takes:
    """A recording holds one world, so a change of world goes on in walk-2.mcap, and so on."""

    def __init__(
        self,
        options: Options,
        *,
        live: bool = True,
        simulated: bool = False,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self._options, self._live, self._simulated, self._labels = options, live, simulated, labels
        self._recorders: list[Recorder] = []
        self._told: set[Path] = set()

    def begin(self, world: World) -> Simulation:
        options, first = self._options, not self._recorders
        if options.record is None:
            return Simulation(world, options.seed)
        with stage("Compiling the recorder"):
            recorder = Recorder(
                world,
                options.seed,
                file=options.record if first else unused_sequel(options.record),
                overwrite=options.overwrite and first,
                simulated=self._simulated,
                labels=self._labels,
                live=self._live,
            )
        self._end()
        self._recorders.append(recorder)
        return recorder

    def new_fault(self) -> str | None:
        """Once, and on the terminal too."""
        for recorder in self._recorders[-1:]:
            if recorder.fault and recorder.file not in self._told:
                self._told.add(recorder.file)
                print(recorder.fault, file=sys.stderr, flush=True)
                return recorder.fault
        return None

    def raise_fault(self) -> None:
        """At the end, so that a program which started the run learns of it."""
        if cut := [str(it.file) for it in self._recorders if it.fault]:
            raise RecordingError(f"{', '.join(cut)}: only a part of the run was recorded.")

    def close(self) -> None:
        self._end()
        for recorder in self._recorders:
            if not recorder.fault:
                print(f"Saved {recorder.file}", flush=True)

    def _end(self) -> None:
        for recorder in self._recorders[-1:]:
            recorder.close()
            self.new_fault()


def unused_sequel(first: Path) -> Path:
    names = (first.with_stem(f"{first.stem}-{n}") for n in count(2))
    return next(path for path in names if not path.exists())
