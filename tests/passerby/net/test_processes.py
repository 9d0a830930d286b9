"""The commands themselves, each in a process of its own, on loopback."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image

from passerby.recording import Recording
from tests.support import fork_server
from tests.support.commandline import passerby
from tests.support.meetings import SQUARE, npc, stroke
from tests.support.window import MENU, DesktopUser

pytestmark = pytest.mark.realtime
WORLD = f"{SQUARE}\n[user]\nat = [0, 0]\nfacing = 0\n{npc(at=(4, 0))}\n"


class Command:
    def __init__(self, folder, name, *arguments, **variables):
        self._output, self._log = folder / f"{name}.txt", folder / f"{name}.jsonl"
        logged = ("--events", self._log) * (arguments[0] != "relay")
        place = {"cwd": folder, "env": os.environ | variables, "output": self._output}
        self.process = fork_server.python("-m", "passerby", *arguments, *logged, **place)

    @property
    def output(self):
        return self._output.read_text()

    def says(self, pattern):
        deadline = time.monotonic() + 300
        while True:
            ended = self.process.poll() is not None
            if found := re.search(pattern, self.output):
                return found[found.re.groups]
            assert not ended and time.monotonic() < deadline, f"no {pattern!r} in: {self.output}"
            time.sleep(0.05)

    @property
    def guests(self):
        return self.says(r"passerby join (\S+)\n")

    @property
    def operators(self):
        return self.says(r"passerby console (\S+)\n")

    @property
    def events(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]


@pytest.fixture
def start(tmp_path, write):
    def start(*arguments, **variables):
        running.enter_context((command := Command(tmp_path, *arguments, **variables)).process)
        running.callback(command.process.kill)
        return command

    write("w.toml", WORLD)
    with ExitStack() as running:
        yield start


def tagged(picture):
    """How many pixels are of a name tag's blue."""
    return (np.abs(np.array(picture, int)[..., :3] - (36, 102, 184)).max(axis=2) < 22).sum()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_from_an_invitation_to_a_recording_of_everyone(start, gl, tmp_path):
    server = start("server", "serve", "w.toml", "--port", 0, "--record", "all.mcap")
    relay = start("relay", "relay", server.guests, "--port", 0)
    watcher = start(
        "watcher", "join", relay.guests, "--spectate", "--screenshot", "s.png", "--seconds", 200
    )
    watcher.says("Watching w, as guest 1.")
    zoe = start(
        "zoe",
        "join",
        "-",
        "--headless",
        "--name",
        "Zoë",
        "--seconds",
        200,
        PASSERBY_INVITATION=relay.guests,
    )
    watcher.says("ada answers gesture wave")
    late = start("late", "join", server.guests, "--headless", "--no-udp", "--seconds", 200)
    late.says("In w, as guest 3.")

    script = b"\xef\xbb\xbfusers\r\n\r\nspawn box 9 9 # a comment\r\ncrowd many\r\nclear\r\n"
    command = [sys.executable, "-m", "passerby", "console", server.operators]
    done = subprocess.run(command, input=script, capture_output=True, check=False)
    assert re.search(rb"Zo.+ ms +UDP +relay at 127.0.0.1 +with ada", done.stdout)
    assert b"Spawned box" in done.stdout and b"people are gone" not in done.stdout
    assert done.returncode == 2 and b"line 4: COUNT must be a whole number" in done.stderr
    assert passerby("console", server.guests, "clear")[0] == 2
    assert passerby("console", server.operators, "move", "box", -9, -9) == (0, "Moved box.\n")

    zoe.process.kill()
    late.says("ada is released: left")
    os.kill(server.process.pid, signal.SIGINT)
    assert [command.process.wait() for command in (server, relay, late, watcher)] == [0, 0, 0, 0]
    assert "Zoë has dropped out.\n" in server.output and "Saved all.mcap" in server.output
    assert watcher.events == server.events
    assert tagged(Image.open(tmp_path / "s.png")) > 500
    with Recording(tmp_path / "all.mcap") as recording:
        assert recording.users == ("Zoë", "guest 3")
    assert passerby("replay", "all.mcap", "--verify")[0] == 0


def test_with_its_keys_a_server_can_be_killed_and_its_clients_come_back(start):
    with socket.create_server(("127.0.0.1", 0)) as own:
        port = own.getsockname()[1]
        code, said = passerby("serve", "w.toml", "--port", port)
        assert code == 2 and f"cannot listen on 127.0.0.1, port {port}" in said
    first = start("first", "serve", "w.toml", "--port", port, "--keys", "keys.toml")
    bo = start("bo", "join", first.guests, "--headless", "--name", "Bo", "--seconds", 200)
    first.says("Bo has joined")
    first.process.kill()
    first.process.wait()
    code, said = passerby("join", first.guests, "--headless")
    assert code == 2 and "nothing is listening there" in said
    second = start("second", "serve", "lab", "--port", port, "--keys", "keys.toml")
    second.says("Bo has joined")
    while " at " not in passerby("console", first.operators, "users")[1]:
        assert bo.process.poll() is None
    assert passerby("console", first.operators, "shutdown") == (0, "Stopping.\n")
    assert (bo.process.wait(), second.process.wait()) == (0, 0)
    assert "Left lab." in bo.output


@pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool")
def test_a_desk_and_a_headset_see_each_other(start, steamvr, new_display):
    server = start("server", "serve", "w.toml", "--port", 0, "--record", "both.mcap")
    desk = start(
        "desk", "join", server.guests, "--name", "Desk", DISPLAY=(display := new_display())
    )
    player = DesktopUser(display, desk.process, desk._log)
    search = ("search", "--onlyvisible", "--name", "Passerby")
    window = player.until(lambda: player.do(*search).stdout.strip(), "the window", 600)
    player.do("windowfocus", "--sync", window)
    assert player.hears("engaged")["user"] == "Desk"
    player.draw(stroke("wave", 50))
    assert player.hears("response")["detail"]["gesture"] == "wave"

    room = steamvr.start("join", server.guests, "--runtime", "openvr", "--name", "Headset")
    assert tagged(room.picture()) < 50
    room.head.face(left=140)  # to the left, where the first to come stands
    room.until(lambda: tagged(room.picture()) > 300, "the other user's name")
    player.do("keydown", "Right")
    room.until(lambda: tagged(player.screen()[:400]) > 800, "the wearer's name")
    player.do("keyup", "Right", "key", "Escape")
    player.until(lambda: player.dark(slice(330, 400), MENU[1]), "the menu")

    assert passerby("console", server.operators, "load", "lab")[0] == 0
    room.until(lambda: player.do("search", "--name", "Passerby: lab").stdout, "the next world")
    room.until(lambda: "no poses" not in passerby("console", server.operators, "users")[1], "both")
    assert passerby("console", server.operators, "remove", "desk")[0] == 0
    assert desk.process.wait(60) == 2 and "the operator has removed you" in desk.output
    passerby("console", server.operators, "shutdown")
    assert (room.ends(), server.process.wait()) == (0, 0)
    with Recording("both.mcap") as recording:
        assert {note.user for note in recording.notes if note.kind == "avatar"} == {
            "Desk",
            "Headset",
        }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["join", "park"], "that is no invitation"),
        (["join", "passerby://lab.example:7420/abc/def"], "secret has 3 characters, not 26"),
        (["join", "-"], "PASSERBY_INVITATION is not set"),
        (["join", "x", "--vr", "--headless"], "use no headset"),
        (["serve", "nowhere"], 'no world "nowhere"'),
        (["serve", "--seconds", "nan"], "--seconds must be above 0"),
        (["serve", "--known-as", "a b/c"], "--known-as"),
    ],
)
def test_a_slip_on_the_command_line_is_named(arguments, cause):
    code, said = passerby(*arguments)
    assert code == 2 and cause in said
