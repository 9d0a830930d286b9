"""Starts Python processes that have a start-up's work already done.

A start takes seconds: imports, compiled code, clips and sounds. Here one process does that once,
and is forked for each test. A test of starting itself asks for a `cold` process, which is all that
systems other than Linux get.
"""

import atexit
import gc
import os
import runpy
import signal
import subprocess
import sys
import time
from functools import cache
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from tempfile import TemporaryDirectory

PATHS = {"PYTHONPATH": str(Path(__file__).parents[2])}
"""This checkout, or a second one would test whichever is installed."""


def python(*arguments, cwd, env, output, errors=None, loader=(), cold=False):
    """Like `subprocess.Popen`. It prints to files: `output`, and `errors` if that is given."""
    arguments, env = [str(argument) for argument in arguments], env | PATHS
    for file in filter(None, (output, errors)):
        file.write_text("")
    files = output, errors or output
    if sys.platform == "linux" and not cold:
        return Forked(_parent(tuple(loader)), arguments, cwd, env, files)
    with files[0].open("a") as stdout, files[1].open("a") as stderr:
        command = [*loader, sys.executable, *arguments]
        return subprocess.Popen(command, cwd=cwd, env=env, stdout=stdout, stderr=stderr)


def run(*arguments, cwd, cold=False, **variables):
    """Like `subprocess.run`, with both streams captured as text."""
    with TemporaryDirectory() as folder:
        output, errors = Path(folder, "output"), Path(folder, "errors")
        place = {"cwd": cwd, "env": os.environ | variables, "output": output, "errors": errors}
        process = python(*arguments, **place, cold=cold)
        try:
            code = process.wait(600)
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, code, output.read_text(), errors.read_text())


class Forked:
    def __init__(self, parent, *launch):
        self._parent, self.returncode = parent, None
        self.pid = self._ask("start", launch)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.wait()

    def poll(self):
        if self.returncode is None:
            self.returncode = self._ask("poll", self.pid)
        return self.returncode

    def wait(self, timeout=600):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            assert time.monotonic() < deadline, "the process runs on"
            time.sleep(0.02)
        return self.returncode

    def kill(self):
        if self.poll() is None:  # until it is polled as ended, the id is still its own
            os.kill(self.pid, signal.SIGKILL)

    def _ask(self, *question):
        self._parent.send(question)
        return self._parent.recv()


@cache
def _parent(loader):
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [*loader, sys.executable, "-m", __name__, str(theirs.fileno())],
            env=os.environ | PATHS,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
    atexit.register(lambda: (ours.close(), process.wait()))
    return ours


def _warm_up():
    """All but what depends on a display, a runtime or the user's folder."""
    import scipy.spatial.transform  # noqa: F401

    import passerby.app.launch
    import passerby.app.remote.joining
    import passerby.net.server.server  # noqa: F401
    from passerby.audio.soundscape import prepare_sound
    from passerby.avatar.ik.solver import Solver
    from passerby.avatar.proportions import Proportions
    from passerby.avatar.targets import Targets
    from passerby.render.gl.noise import noise
    from passerby.render.scenery.props.leaf_textures import paint_plant_textures
    from passerby.render.warm_up import prepare_meshes
    from passerby.runner import warm_up
    from worlds import TICK, Hand, Pose, load_world

    world, head = load_world("park"), Pose((0, 0, 1.6))
    warm_up.compile_simulation(world)
    prepare_sound(world)
    prepare_meshes()
    Solver(Proportions.of(1.6)).solve(Targets(head=head, right=Hand(head)), TICK)
    paint_plant_textures()
    noise()
    gc.collect()
    gc.freeze()


def _serve(tests):
    """It returns only in a child, with what that is to run."""
    while True:
        try:
            question, subject = tests.recv()
        except EOFError:
            os._exit(0)
        if question == "poll":
            ended, status = os.waitpid(subject, os.WNOHANG)
            tests.send(os.waitstatus_to_exitcode(status) if ended else None)
        elif child := os.fork():
            tests.send(child)
        else:
            tests.close()
            return subject


def _run(arguments, cwd, env, files):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for stream, file in zip((sys.stdout, sys.stderr), files, strict=True):
        with file.open("a") as opened:
            os.dup2(opened.fileno(), stream.fileno())
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    elif arguments[0] == "-c":
        sys.argv = ["-c", *arguments[2:]]
        exec(arguments[1], {"__name__": "__main__"})
    else:
        sys.argv = arguments
        runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    _warm_up()
    _run(*_serve(Connection(int(sys.argv[1]))))
