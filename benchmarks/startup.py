"""Seconds from the command to a drawn frame of the park: uv run benchmarks/startup.py

The peer is a process that only imports the same libraries and opens an OpenGL context.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

PEER = """
import numba, shapely, PIL.Image
from passerby.render.gl.context import open_window
open_window()
"""


def seconds(folder: str, *arguments: str) -> float:
    variables = os.environ | {"PASSERBY_CACHE": folder}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    one_frame = ("-m", "passerby", "--seconds", "0.01", "--screenshot", "frame.png", "--overwrite")
    runs = {"libraries alone": ("-c", PEER), "--help": ("-m", "passerby", "--help")}
    with tempfile.TemporaryDirectory() as folder:
        times = {"first start": seconds(folder, *one_frame)}
        for name, arguments in {"later starts": one_frame, **runs}.items():
            times[name] = statistics.median(seconds(folder, *arguments) for _ in range(5))
    for name, taken in times.items():
        print(f"{name:<16} {taken:6.2f} s {taken / times['libraries alone']:7.2f} x the libraries")
