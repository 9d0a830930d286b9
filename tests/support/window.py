"""Drives a real window with real key and mouse events."""

import json
import os
import subprocess
import time

import numpy as np
from PIL import ImageGrab

MENU = (slice(350, 560), slice(300, 980))


class DesktopUser:
    def __init__(self, display, process, log):
        self.display, self.process, self.log = display, process, log

    def do(self, *words):
        command, variables = ["xdotool", *map(str, words)], os.environ | {"DISPLAY": self.display}
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)

    def until(self, condition, what, seconds=60):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert self.process.poll() is None, f"the window closed before {what}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.05)
        return found

    def events(self, kind):
        events = map(json.loads, self.log.read_text().split("\n")[:-1])
        return [event for event in events if event["kind"] == kind]

    def hears(self, kind):
        return self.until(lambda: self.events(kind), kind)[-1]

    def click(self, x, y):
        self.do("mousemove", x, y, "sleep", 0.4, "click", 1, "sleep", 0.4)

    def move(self, *corners):
        """Through points that are pixels right of and above where the mouse is."""
        for step in np.diff(np.round([(0, 0), *corners]), axis=0).astype(int):
            self.do("mousemove_relative", "--", step[0], -step[1], "sleep", 0.01)

    def draw(self, points):
        self.do("mousedown", 3)
        self.move(*(900 * (points - points[0])[:, :2]))
        self.do("mouseup", 3)

    def screen(self):
        return np.array(ImageGrab.grab(xdisplay=self.display), int)

    def dark(self, rows, columns):
        return (self.screen()[rows, columns].max(axis=2) < 80).mean() > 0.5
