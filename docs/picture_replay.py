"""Makes docs/replay.jpg with the product itself: uv run docs/picture_replay.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from passerby.recording import Recorder, Recording
from passerby.render.gl.context import open_window
from passerby.render.quality import HIGH_QUALITY
from passerby.replay.flat_view import FlatView, bar_width
from passerby.replay.options import VIEWS
from passerby.replay.player import Player
from passerby.replay.timeline import Timeline
from passerby.replay.video import ANSWERED, best_moment
from passerby.runner.scripted_run import visit
from passerby.ui.forms import Button
from worlds import load_world

LARGE, SMALL, SECONDS = (1000, 640), (400, 318), 45


def main():
    window, gl = open_window()
    with TemporaryDirectory() as folder:
        world, file = load_world("park"), Path(folder, "park.mcap")
        with Recorder(world, file=file, simulated=True, live=False) as recorder:
            for _ in visit(world, 0, SECONDS, recorder):
                pass
        with Recording(file) as recording:
            player = Player(recording)
            player.seek(best_moment(player, SECONDS) - ANSWERED - 0.15)
            player.toggle()
            flat_view, timeline = FlatView(gl, player, HIGH_QUALITY, "free"), Timeline(player)
            views = [Button(view.title(), print, view == "free") for view in VIEWS]
            timeline.lay_out(bar_width(LARGE), [*views, Button("Keys", print)])
            sheet = Image.new("RGB", (LARGE[0] + 4 + SMALL[0], LARGE[1]), "white")
            flat_view.draw(LARGE, timeline.layers())
            sheet.paste(flat_view.renderer.picture())
            flat_view.bare, flat_view.top.wanted_span = True, 12
            for k, flat_view.view in enumerate(("user", "top")):
                flat_view.draw(SMALL, ())
                sheet.paste(flat_view.renderer.picture(), (LARGE[0] + 4, k * (SMALL[1] + 4)))
    window.close()
    sheet.save(Path(__file__).with_name("replay.jpg"), quality=74, optimize=True)


if __name__ == "__main__":
    main()
