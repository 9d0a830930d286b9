"""The cache: its keys, its faults and its pruning."""

import ast
import asyncio
import errno
import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest

from passerby.cli.doctor import report
from passerby.net.protocol.messages import WorldManifest
from passerby.net.protocol.world_bundle import WORTH_KEEPING, WorldBundle
from passerby_base.cache import Cache, pruning, sources
from tests.support.paths import ROOT

SOURCES = [file for package in sources.PACKAGES for file in (ROOT / package).rglob("*.py")]
SMALL_CROWD = {
    "__init__.py": "",
    "units.py": "PACE = 2\n",
    "stride.py": """
from crowd.units import PACE
from passerby_base.jit import njit

@njit(cache=True)
def stride(seconds):
    return PACE * seconds
""",
    "walk.py": """
from crowd import stride as strides
from passerby_base.jit import njit

kernel = njit(cache=True, error_model="numpy")

@kernel
def walk(seconds):
    return strides.stride(seconds) + 1
""",
    "unrelated.py": "",
}
PROGRAM = """
from crowd.walk import walk

print(walk(10), walk(0.5), "compiled" if walk.stats.cache_misses else "loaded")
"""
DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "four zeros": lambda content: bytes(4),
    "one bit flipped": lambda content: content[:-9] + bytes([content[-9] ^ 1]) + content[-8:],
}


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSERBY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def installed(tmp_path):
    """A copy of the cache's package, beside a `crowd` that is quick to compile."""
    folder = tmp_path / "installed"
    shutil.copytree(ROOT / "passerby_base", folder / "passerby_base")
    (folder / "crowd").mkdir()
    for name, text in SMALL_CROWD.items():
        (folder / "crowd" / name).write_text(text)
    return folder


def run(folder, program=PROGRAM, **variables):
    """What a program that imports only `crowd` prints, and its lines of notice."""
    command = [sys.executable, "-B", "-c", program]
    result = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip(), result.stderr.splitlines()


def files(folder):
    return sorted(file for file in folder.rglob("*") if file.is_file())


def age(file, days):
    os.utime(file, (time.time() - days * 86400,) * 2)


def fill_the_disk(monkeypatch):
    def write_half(file, content):
        with file.open("wb") as stream:
            stream.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)


def test_code_is_compiled_again_only_when_a_source_that_it_depends_on_changes(installed):
    assert run(installed) == ("21 2.0 compiled", [])
    moved = installed.rename(installed.with_name("moved"))
    (moved / "crowd/unrelated.py").write_text("PACE = 5\n")
    assert run(moved) == ("21 2.0 loaded", [])
    (moved / "crowd/units.py").write_text("PACE = 3\n")  # two imports away, with nothing compiled
    assert run(moved) == ("31 2.5 compiled", [])


def test_damaged_code_is_compiled_again_with_one_line_of_notice(installed, root):
    run(installed)
    assert len(files(root)) == 2
    for file in files(root):
        file.write_bytes(DAMAGE["one bit flipped"](file.read_bytes()))
    printed, [notice] = run(installed)
    assert printed == "21 2.0 compiled"
    assert f"{root} is damaged" in notice
    assert run(installed) == ("21 2.0 loaded", [])


def test_code_runs_with_one_line_of_notice_where_nothing_can_be_written(installed, root):
    root.touch()
    printed, [notice] = run(installed)
    assert printed == "21 2.0 compiled"
    assert "cannot be written" in notice and "PASSERBY_CACHE" in notice


def test_a_signature_of_another_program_s_does_no_harm(installed):
    (installed / "crowd/first.py").write_text(
        "from passerby_base.jit import njit\nfirst = njit(cache=True)(lambda pair: pair[0])"
    )
    theirs = installed / "theirs.py"
    theirs.write_text("import collections\nPair = collections.namedtuple('Pair', 'x y')")
    start = "from crowd.first import first\n"
    assert run(installed, f"{start}import theirs\nprint(first(theirs.Pair(1, 2)))") == ("1", [])
    theirs.unlink()
    assert run(installed, f"{start}print(first((3, 4)))") == ("3", [])


def test_compiling_can_be_turned_off(installed, root):
    program = "from crowd.walk import walk\nprint(walk(10))"
    assert run(installed, program, NUMBA_DISABLE_JIT="1") == ("21", [])
    assert not root.exists()


def test_no_module_takes_its_decorator_straight_from_numba():
    straight = r"^\s*from numba import .*\b(n?jit|cfunc|\w*vectorize)\b|^\s*import numba"
    found = [file for file in SOURCES if re.search(straight, file.read_text("utf-8"), re.MULTILINE)]
    assert found == [ROOT / "passerby_base/jit.py"]


def test_the_key_follows_every_import_that_python_s_parser_finds():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    assert set(sources.PACKAGES) == set(wheel["targets"]["wheel"]["packages"])
    for file in SOURCES:
        imported = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, file
                imported |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        _, followed = sources._read(module)
        assert set(filter(sources.is_ours, imported)) <= set(followed), module


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damaged_entries_are_never_returned_and_cost_one_line(damage, root, capsys):
    caches = [Cache("models"), Cache("speech")]
    for cache in caches:
        cache.write("entry", b"some content" * 9)
    for file in files(root):
        file.write_bytes(damage(file.read_bytes()))
    assert [cache.read("entry") for cache in caches] == [None, None]
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize("debris", ["a", "a/b/c"])
def test_a_file_or_folder_in_an_entry_s_way_is_cleared(debris):
    cache = Cache("models")
    cache.write(debris, b"old")
    cache.write("a/b", b"new")
    assert cache.read("a/b") == b"new"


def test_a_full_disk_costs_one_line_and_leaves_no_half_entry(root, monkeypatch, capsys):
    cache = Cache("models")
    cache.write("kept", b"old")
    fill_the_disk(monkeypatch)
    cache.write("kept", b"newer")
    cache.write("other", b"newer")
    assert (cache.read("kept"), len(files(root))) == (b"old", 1)
    [notice] = capsys.readouterr().err.splitlines()
    assert "No space left on device" in notice


def test_a_guest_fetches_a_large_file_again_only_if_the_cache_fails(root, monkeypatch, capsys):
    content = os.urandom(WORTH_KEEPING)
    scene = WorldManifest(1, None, {"a.glb": (hashlib.sha256(content).digest(), len(content))})

    def fetches():
        asked = []

        async def fetch(wanted):
            asked.extend(wanted)
            return [content] * len(wanted)

        asyncio.run(WorldBundle.fetched(scene, fetch))
        return len(asked)

    assert (fetches(), fetches()) == (1, 0)
    [file] = files(root)
    file.write_bytes(b"")
    fill_the_disk(monkeypatch)
    assert (fetches(), fetches()) == (1, 1)
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_the_doctor_sees_damage_and_a_folder_that_takes_nothing(root):
    for name in "abc":
        Cache("compiled").write(name, b"code")
    assert report._cache().verdict == "ok"
    for file in files(root)[:2]:
        file.write_bytes(b"junk")
    assert "Damaged entries: 2." in report._cache().text
    assert (report._cache().verdict, len(files(root))) == ("ok", 1)
    shutil.rmtree(root)
    root.touch()
    assert "cannot be written" in report._cache().text


def test_a_full_kind_drops_what_was_used_longest_ago(root, monkeypatch):
    monkeypatch.setitem(pruning.MOST_BYTES, "speech", 250)
    speech = Cache("speech")
    for days, name in enumerate("cba", 1):
        speech.write(name, bytes(100))
        age(speech.folder / name, days)
    speech.read("a")
    pruning.prune(root)
    assert [name for name in "abc" if name in speech] == ["a", "c"]


def test_a_run_that_adds_to_the_cache_prunes_old_entries_and_nothing_else(installed, root):
    meshes = Cache("models")
    meshes.write("stale/bench", b"mesh")
    meshes.write("recent/bench", b"mesh")
    released = root / f"compiled-{'0' * 16}/crowd_1/walk-1.py311.nbi"
    others = [root / "notes.txt", root / "speech/talk.wav", root / "shared/plan.wkt"]
    for file in (released, *others):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    for file in files(root):
        age(file, 29 if "recent" in file.parts else 31)
    run(installed)
    assert [folder.name for folder in meshes.folder.iterdir()] == ["recent"]
    assert not released.parents[1].exists()
    assert all(file.exists() for file in others)
