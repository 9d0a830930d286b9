"""Whose scripts may run, and whose files may be recorded or served.

Every world that the application runs passes through `Trust.require`. Loading runs nothing, so a
world is loaded first, and what it turns out to use is then put to the user.
"""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

from passerby.files import data_folder, write_text
from passerby.terminal import confirm, is_interactive, printable
from passerby_base.errors import PasserbyError
from worlds import World, WorldError
from worlds.files.toml_tables import Table, read_table
from worlds.loading.provenance import outside_of, real_path, script_paths

HEADING = """\
# What you have told Passerby to trust. Delete a line to take that back.
#
# scripts        a folder, whose worlds may run the scripts in it, or a single script
# outside_files  a folder, whose worlds may have files from elsewhere recorded and served

"""
SCRIPTS_RISK = "A script is code: it can do whatever you can."
FILES_RISK = "Whoever gets the recording, or joins, gets a copy."


class TrustFile(Table, frozen=True):
    """The keys of trusted.toml, which HEADING explains."""

    version: int = 1
    scripts: tuple[str, ...] = ()
    outside_files: tuple[str, ...] = ()


@dataclass(frozen=True)
class TrustRequest:
    """What a folder's world would use, and has no permission for. All are real paths."""

    folder: Path
    scripts: tuple[Path, ...] = ()
    outside_files: tuple[Path, ...] = ()

    def names(self, paths: Iterable[Path]) -> list[str]:
        """The paths for display: short within the folder, and whole beyond it."""
        folder = self.folder
        return [
            printable(path.relative_to(folder) if path.is_relative_to(folder) else path)
            for path in paths
        ]

    def __str__(self) -> str:
        lines = [f"The folder {printable(self.folder)} is not trusted for this."]
        for paths, action, risk in (
            (self.scripts, "run these scripts", SCRIPTS_RISK),
            (self.outside_files, "record or serve these files from outside it", FILES_RISK),
        ):
            if paths:
                lines.append(f"It would {action}. {risk}")
                lines += [f"  {name}" for name in self.names(paths)]
        return "\n".join(lines)


class Untrusted(PasserbyError):
    """Permission is needed, and has not been given."""

    def __init__(self, request: TrustRequest, mend: str) -> None:
        super().__init__(f"{request}\n{mend}")
        self.request = request


@dataclass(frozen=True)
class Trust:
    """What a run may do unasked, and how it asks for the rest."""

    everything: bool = False
    """Whether all is allowed, as by --trust: nothing is asked, and nothing remembered."""
    shares: bool = False
    """Whether the run is recorded or served, so that a world's files go elsewhere."""
    asks: bool = True
    """Whether to ask in the terminal, if someone is at one. A world in mid-run cannot wait."""
    granted: list[TrustRequest] = field(default_factory=list)
    """What was allowed in this run, so that an answer holds even if it could not be stored."""

    def require_world(self, world: World) -> None:
        """Get permission for what a world uses, or raise Untrusted."""
        self.require(world.folder, [world])

    def require(
        self,
        folder: Path,
        worlds: Sequence[World] = (),
        *,
        scripts: Iterable[Path] = (),
        files: Iterable[Path] = (),
    ) -> None:
        """Get permission for a folder's worlds and further scripts and files, or raise Untrusted.

        A study's worlds may lie in folders of their own.
        """
        if self.everything:
            return
        code = list(scripts)
        outside = outside_of(folder, files)
        for world in worlds:
            if world.scripts:
                code += script_paths(world.folder, world.personality_files)
            outside += outside_of(folder, world.source.paths)
            outside += outside_of(world.folder, world.source.paths)
        folders = [real_path(path) for path in (folder, *(world.folder for world in worlds))]
        request = self._still_needed(folders, code, outside if self.shares else [])
        if request is None:
            return
        hint = " With --no-scripts, it runs without them." if request.scripts else ""
        if not (self.asks and is_interactive()):
            mend = "To allow that, run it once in a terminal and answer yes, or add --trust."
            raise Untrusted(request, mend + hint)
        if not confirm(f"{request}\nAllow that, now and from now on?"):
            raise Untrusted(request, "Nothing was run." + hint)
        self.grant(request)

    def grant(self, request: TrustRequest) -> None:
        """Remember a yes. A script outside the folder is trusted alone, and not its neighbours."""
        self.granted.append(request)
        store_trust(*_trust_file_entries(request))

    def _still_needed(
        self, folders: Sequence[Path], scripts: Sequence[Path], outside: Sequence[Path]
    ) -> TrustRequest | None:
        if not (scripts or outside):
            return None
        stored = read_trust_file()
        may_run = set(map(Path, stored.scripts))
        may_share = set(map(Path, stored.outside_files))
        for for_scripts, for_files in map(_trust_file_entries, self.granted):
            may_run.update(for_scripts)
            may_share.update(for_files)
        # A trusted folder vouches for its subfolders only in its own worlds. Otherwise one yes in
        # Downloads would cover everything that is ever unpacked there.
        roots = may_run.intersection(folders)
        unknown = [
            path
            for path in dict.fromkeys(scripts)
            if not ({path, path.parent} & may_run or any(map(path.is_relative_to, roots)))
        ]
        unshared = () if folders[0] in may_share else tuple(dict.fromkeys(outside))
        return TrustRequest(folders[0], tuple(unknown), unshared) if unknown or unshared else None


def trust_file() -> Path:
    return data_folder() / "trusted.toml"


def read_trust_file() -> TrustFile:
    # Not Path.exists, which raises in a folder that is closed to us.
    return _read(file) if os.path.exists(file := trust_file()) else TrustFile()  # noqa: PTH110


def describe_trust_file(file: Path) -> str:
    stored = _read(file)
    lines = [f"  scripts        {path}" for path in stored.scripts]
    lines += [f"  outside files  {path}" for path in stored.outside_files]
    return "\n".join([f"{file}: what is trusted", *lines])


def store_trust(scripts: Iterable[Path], outside_files: Iterable[Path]) -> None:
    """Add to the stored lists. If that fails, the only cost is to be asked again."""
    try:
        stored = read_trust_file()
        document = tomlkit.document().add("version", tomlkit.item(stored.version))
        for key, new in (("scripts", scripts), ("outside_files", outside_files)):
            paths = tomlkit.array().multiline(True)
            paths.extend(dict.fromkeys([*getattr(stored, key), *map(str, new)]))
            document[key] = paths
        write_text(trust_file(), HEADING + tomlkit.dumps(document))
    except PasserbyError as error:
        print(f"That this is trusted will not be remembered. {error}", file=sys.stderr)


def _read(file: Path) -> TrustFile:
    try:
        return read_table(file, TrustFile)
    except WorldError as error:
        raise WorldError(f"{error} Or delete the file, to be asked again.") from None


def _trust_file_entries(request: TrustRequest) -> tuple[list[Path], list[Path]]:
    """What granting a request adds to `scripts` and to `outside_files`."""
    folder = request.folder
    scripts = [folder if path.is_relative_to(folder) else path for path in request.scripts]
    return scripts, [folder] if request.outside_files else []
