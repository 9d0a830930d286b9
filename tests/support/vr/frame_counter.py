"""The command, which adds a byte to frames.txt whenever it has read the headset.

Monado runs in real time, and this lets a test keep pace with however slow a machine.
"""

from pathlib import Path

from passerby.cli import main
from passerby.devices.vr import runtimes
from tests.support.vr.room import shrink_companion_window

open_openxr = runtimes._open_openxr


def open_counted(window, gl):
    headset = open_openxr(window, gl)
    wait = headset.wait

    def wait_and_count(**options):
        tracking = wait(**options)
        with Path("frames.txt").open("a") as file:
            file.write(".")
        return tracking

    headset.wait = wait_and_count
    return headset


runtimes._open_openxr = open_counted
shrink_companion_window()
main()
