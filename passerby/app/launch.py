"""Chooses how to run a world, from what was asked and what the machine has."""

import os
from dataclasses import replace

from passerby.app.headless import run_headless
from passerby.app.options import Options
from passerby.app.outputs import unused_picture_name
from passerby.app.startup import stage
from passerby.app.windowed import run_windowed
from passerby.errors import NoGraphics
from passerby.render.context import has_display
from worlds import load_world


def launch(name: str, count: int | None, options: Options, *, headless: bool) -> None:
    with stage("Compiling the navmesh"):
        world = load_world(name, count=count)
    if headless or options.screenshot or options.video:
        run_headless(world, options)
    elif has_display():
        run_windowed(world, options)
    else:
        named = os.environ.get("DISPLAY")
        lack = f"The display {named} cannot be opened" if named else "There is no display"
        print(f"{lack}, so the scripted visitor takes a short walk offscreen.", flush=True)
        options = replace(options, screenshot=unused_picture_name())
        try:
            run_headless(world, options)
        except NoGraphics as cause:  # nobody asked for OpenGL, so its absence need not end the walk
            print(f"The picture will be a plan from above, because {cause}", flush=True)
            run_headless(world, options, plan_only=True)
