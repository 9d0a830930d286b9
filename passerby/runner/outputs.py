"""The files that a run leaves behind: events, a picture, a video."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

from PIL import Image

from passerby.files import GrowingFile, atomic_write, unused_name, writing
from passerby_base.errors import PasserbyError
from worlds import Event

VIDEO_RATE = 30
SCREENSHOT = Path("passerby.png")
EventLog: TypeAlias = Callable[[Sequence[Event]], None]


@contextmanager
def event_log(path: Path | None, *, overwrite: bool) -> Iterator[EventLog]:
    """Yields a function that logs events as JSON Lines, at once so that they can be followed."""
    if path is None:
        yield lambda events: None
        return
    with writing(path):
        output = GrowingFile(path, overwrite=overwrite)
    is_empty = True

    def log(events: Sequence[Event]) -> None:
        nonlocal is_empty
        for event in events:
            fields = asdict(event) | {"time": round(event.time, 4)}
            line = f"{json.dumps(fields)}\n".encode()
            with writing(path):
                while line:  # a disk that is nearly full takes only a part
                    line = line[output.file.write(line) :]
                    is_empty = False

    try:
        yield log
        with writing(path):
            output.finish()
    except BaseException:
        output.file.close()
        if is_empty:
            output.discard()
        if output.replaces:
            print(output.whereabouts, file=sys.stderr)
        raise


def save_picture(picture: Image.Image, path: Path) -> None:
    with atomic_write(path) as draft, writing(path):
        picture.save(draft, quality=92)


def save_screenshot(picture: Image.Image) -> None:
    """Saves a picture in the current folder, in mid-walk."""
    try:
        path = unused_name(SCREENSHOT)
        save_picture(picture, path)
        print(f"Saved {path}", flush=True)
    except PasserbyError as error:  # no reason to end the walk
        print(error, file=sys.stderr)


@contextmanager
def video_file(path: Path, size: tuple[int, int]) -> Iterator[Callable[[Image.Image], None]]:
    """Yields a function that adds a frame. The video is H.264, at VIDEO_RATE frames a second."""
    import av  # slow to import, and seldom needed

    with atomic_write(path) as draft, writing(path), draft.open("wb") as file:
        container = av.open(file, "w", format="mp4")
        with container:
            stream = container.add_stream("libx264", VIDEO_RATE, {"crf": "20"})
            stream.width, stream.height = size
            stream.pix_fmt = "yuv420p"
            yield lambda picture: container.mux(stream.encode(av.VideoFrame.from_image(picture)))
            container.mux(stream.encode())
