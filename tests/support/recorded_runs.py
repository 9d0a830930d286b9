"""Small recordings for the analysis tests, with what the live simulation showed meanwhile."""

import csv

import numpy as np

from passerby.recording import Recorder
from tests.support.meetings import EYES, SQUARE, Meeting, npc, rule
from worlds import TICK, InputFrame, Pose, load_world

HOSTILE = '=1+1,"$\\frac{$ <script>alert(1)</script> 日本'
CAPTION = '@SUM(A1) <img src="http://example.invalid/x">, "é" $^$'
USER = "-me\t<b>&\x07"
MAP = np.array([500_000.0, 5_400_000.0])


class RecordedRun(Meeting):
    """A meeting that is recorded."""

    def __init__(self, folder, *tables, user="me", files=(), **recording):
        folder.mkdir(exist_ok=True)
        for name, text in {"world.toml": "\n".join([SQUARE, *tables]), **dict(files)}.items():
            (folder / name).write_text(text, encoding="utf-8")
        self.file, self.user, self.others = folder / "run.mcap", user, {}
        world = load_world(folder / "world.toml")
        self.sim = Recorder(world, file=self.file, live=False, **recording)
        self.events, self.eyes = [], np.array([0.0, 0.0, EYES])

    def step(self, frame):
        self.events += self.sim.step({self.user: frame, **self.others})

    def end(self):
        self.sim.close()
        return self.file


def hostile_run(folder):
    """Every text that a user can choose is one that a spreadsheet or a page might act on."""
    person = npc(personality="own.toml").replace('"ada"', f"'{HOSTILE}'")
    own = {"own.toml": rule("gesture wave", f"say {CAPTION}")}
    labels = {"<i>who": "+44 </b><iframe>"}
    run = RecordedRun(folder, person, user=USER, files=own, simulated=True, labels=labels)
    run.look(HOSTILE, 1.5).gesture("wave", HOSTILE).look(HOSTILE, 1)
    run.sim.note("</text>$\\x$", text="\r=2\nsecond line", level=-3)
    run.look(HOSTILE, 0.2)
    return run


def crowd_run(folder, seconds=8):
    """Thirty people on map coordinates, and a user who walks east at 1 m/s.

    Returns the file, the live positions by frame and id, and the file's size halfway through.
    """
    (x, y), live = MAP, {}
    ring = ((0, 0), (14, 0), (14, 12), (0, 12), (0, 0))
    hole = ((9, 8), (11, 8), (11, 10), (9, 10), (9, 8))
    ground, block = (", ".join(f"{x + a} {y + b}" for a, b in corners) for corners in (ring, hole))
    (folder / "site.toml").write_text(
        f'[ground]\narea = "POLYGON (({ground}))"\n[crowd]\ncount = 30\n'
        f'[[obstacle]]\narea = "POLYGON (({block}))"\nheight = 3'
    )
    with Recorder(load_world(folder / "site.toml"), file=folder / "site.mcap", live=False) as sim:
        for tick in range(round(seconds / TICK) + 1):
            if tick:
                sim.step({"me": InputFrame(Pose.facing((x + 1 + tick * TICK, y + 3, EYES), 0.0))})
            if tick % 6 == 0:
                now = sim.snapshot()
                live[tick // 6] = dict(zip(now.ids.tolist(), now.positions[:, :2], strict=True))
            if tick == round(seconds / TICK / 2):
                halfway = sim.file.stat().st_size
    return sim.file, live, halfway


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
