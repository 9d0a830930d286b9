"""How a gaze spreads, beside Milgram's figures: uv run benchmarks/lookers.py [FIRST_SEED]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from harness.milgram import passers_by

MILGRAM = {1: "42% and 4%", 5: "80% look", 15: "85% and 40%"}
TRIALS = 10

if __name__ == "__main__":
    first = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with TemporaryDirectory() as folder:
        for lookers, theirs in MILGRAM.items():
            trials = [passers_by(Path(folder), lookers, first + k) for k in range(TRIALS)]
            look, stop = np.vstack(trials).mean(axis=0)
            print(
                f"{lookers:>2} look up: of {sum(map(len, trials))} passers-by, "
                f"{look:.0%} look and {stop:.0%} stop. Milgram: {theirs}.",
                flush=True,
            )
