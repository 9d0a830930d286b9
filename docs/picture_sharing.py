"""Makes the picture of a shared world with the product itself: uv run docs/picture_sharing.py

A server, a generated user and a spectator, whose screenshot it is, are three processes.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from passerby.app.remote.remote_world import RemoteWorld, first_delivery
from passerby.avatar.appearance import Appearance
from passerby.avatar.avatar_record import AvatarRecord
from passerby.net.client.client import Client
from passerby.net.client.client_thread import ClientThread
from passerby.net.protocol.invitation import Invitation
from worlds import TICK, Hand, InputFrame, Pose
from worlds.loading.loader import find_world

ADA = '\n[[npc]]\nname = "ada"\nat = [-8.2, 1.3]\nfacing = 250\npersonality = "friendly"\n'
PALM_FORWARD = np.array([0.5, -0.5, -0.5, -0.5])
MIRA = Appearance(hair="bob", curves=0.8, top_colour="#f08030", skin_colour="#8a5a3c")


def mira(seconds):
    """She waves for a second with the trigger held, and goes on without it."""
    head = Pose.looking((-8.9, -0.7, 1.6), (-8.2, 1.3, 1.5))
    sway, (w, _, _, z) = 0.1 * np.sin(14 * seconds), Pose.facing((0, 0, 0), head.heading).rotation
    turn = w * PALM_FORWARD + z * PALM_FORWARD[::-1] * (-1, -1, 1, 1)
    palm = Pose(head.position + (0.33, sway - 0.28, -0.04) @ head.axes, turn)
    return InputFrame(
        head, right=Hand(palm, 3 < seconds < 4.1, trigger=0.1) if seconds > 2.5 else None
    )


def passerby(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "passerby", *arguments], text=True, **options)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, ExitStack() as stack:
        os.environ["PASSERBY_HOME"] = folder
        (world := Path(folder, "park.toml")).write_text(find_world("park").read_text() + ADA)
        server = passerby("serve", world, "--port", "0", "--seed", "2", stdout=subprocess.PIPE)
        stack.callback(server.kill)
        text = next(line for line in server.stdout if "passerby join" in line).split()[-1]
        thread = stack.enter_context(closing(ClientThread(Client(Invitation.parse(text), "Mira"))))
        (source := RemoteWorld(thread, first_delivery(thread))).wear(AvatarRecord(MIRA, 1.6))
        picture = Path(__file__).with_name("sharing.jpg")
        spectator = passerby(
            "join", text, "--spectate", "--seconds", "9", "--screenshot", picture, "--overwrite"
        )
        next(line for line in server.stdout if "is watching" in line)
        time.sleep(2)
        for tick in range(round(8 / TICK)):
            source.step([mira(tick * TICK)] * source.ticks_due(TICK))
            time.sleep(0.9 * TICK)
        spectator.wait()
