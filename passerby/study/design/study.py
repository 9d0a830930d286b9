"""A study, with its worlds loaded and everything that its file names resolved."""

import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, get_args

import msgspec

from npc.perception.settings import Social
from passerby.runner.script_notice import own_scripts
from passerby.study.design import questionnaires
from passerby.study.design.counterbalancing import orders
from passerby.study.design.instruments import INSTRUMENTS
from passerby.study.design.questionnaires import Questionnaire, require_distinct
from passerby.study.design.study_file import ConditionTable, StudyFile
from passerby.ui.visual_aids import Overlay
from passerby_base.spelling import find_name, known_name, no_such
from worlds import World, WorldError
from worlds.errors import located
from worlds.files.reading import read_text, resolve_path
from worlds.files.toml_tables import as_table, parse_toml
from worlds.files.value_types import MAX_PEOPLE
from worlds.files.versions import check_version, upgraded
from worlds.files.world_file import WorldFile
from worlds.loading.loader import SHIPPED, find_world, load_changed, with_changes
from worlds.loading.personalities import personalities_of
from worlds.simulation.hidden_spawns import max_crowd_size

EXAMPLES = Path(__file__).parents[1] / "examples"
SPARE_PLACES = 200
"""How many people the operator can add to a world that sets no limit of its own."""
FRIENDLINESS_POLES = ("rude", "friendly")
"""The personalities that everyone has at a friendliness of -1, and of 1."""
SOCIAL_LEVELS: tuple[Social, ...] = get_args(Social)


@dataclass(frozen=True, eq=False)
class Condition:
    """One version of the world that a study compares, with the study's defaults filled in."""

    name: str
    world: World
    seconds: float
    questionnaires: tuple[Questionnaire, ...]
    overlays: frozenset[Overlay]
    written: ConditionTable


class Trial(NamedTuple):
    """One participant in one condition."""

    position: int
    """From 1."""
    condition: Condition
    seed: int


@dataclass(frozen=True, eq=False)
class Study:
    """A loaded study. `written` is its file as it was parsed."""

    file: Path
    text: str
    written: StudyFile
    conditions: tuple[Condition, ...]
    before: tuple[Questionnaire, ...]
    after: tuple[Questionnaire, ...]

    @property
    def questionnaires(self) -> list[Questionnaire]:
        """The questionnaires that are asked, each once."""
        between = (asked for condition in self.conditions for asked in condition.questionnaires)
        return list({asked.name: asked for asked in (*self.before, *between, *self.after)}.values())

    @property
    def scripts(self) -> list[str]:
        """The files of the scripts that its worlds name, less those that we ship."""
        groups = (personalities_of(condition.world).values() for condition in self.conditions)
        return own_scripts(personality for group in groups for personality in group)

    @property
    def orders(self) -> list[list[Condition]]:
        rows = orders(self.written.order, len(self.conditions))
        return [[self.conditions[k] for k in row] for row in rows]

    def trials(self, participant: int) -> list[Trial]:
        order = self.orders[(participant - 1) % len(self.orders)]
        return [
            Trial(k, condition, self._seed(participant, condition))
            for k, condition in enumerate(order, 1)
        ]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of what the study and its worlds say. Comments and layout do not change it."""
        said = _without_defaults((self.written, tuple(self.questionnaires)))
        digest = hashlib.sha256(json.dumps(said, sort_keys=True).encode())
        for world in (condition.world for condition in self.conditions):
            gestures = {name: text.encode() for name, text in world.gestures.files.items()}
            digest.update(json.dumps(parse_toml(world.source.text), sort_keys=True).encode())
            digest.update("".join(world.withheld).encode())
            for files in (world.source.files, world.personality_files, gestures):
                for name in sorted(files):
                    digest.update(files[name].replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:10]

    def _seed(self, participant: int, condition: Condition) -> int:
        seed = self.written.seed
        per = self.written.crowd_per
        if per == "study":
            return seed
        name = condition.name if per == "trial" else ""
        return zlib.crc32(f"{seed} {participant} {name}".encode())


def example_names() -> list[str]:
    return sorted(file.stem for file in EXAMPLES.glob("*.toml"))


def find_study(name: str) -> Path:
    path = Path(name)
    if path.suffix or path.name != name:
        return path
    if found := find_name(name, example_names()):
        return EXAMPLES / f"{found}.toml"
    raise WorldError(f"{no_such(name, example_names(), 'example study')} Or name a .toml file.")


def load_study(name: str, *, scripts: bool = True) -> Study:
    """Loads a study with all of its worlds, so that none fails with a participant waiting."""
    path = find_study(name)
    with located(name):
        data = upgraded(parse_toml(text := read_text(path)), StudyFile)
        if find_name("ground", data):
            raise WorldError('this is a world, not a study. Name it in one, with world = "...".')
        if not find_name("condition", data):
            raise WorldError('a study needs at least one [[condition]], with a name = "...".')
        written = as_table(data, StudyFile)
        known = questionnaires.read_questionnaires(written.questionnaire)
        before = _asked(written.before, known, "before")
        after = _asked(written.after, known, "after")
        _asked(written.after_each, known, "after_each")
        require_distinct((table.name for table in written.condition), "conditions")
        conditions = []
        for number, table in enumerate(written.condition, 1):
            with located(f'condition {number} ("{table.name}")'):
                conditions.append(_condition(table, written, known, path.parent, scripts))
    return Study(path, text, written, tuple(conditions), before, after)


def _asked(
    names: Sequence[str], known: Mapping[str, Questionnaire], key: str
) -> tuple[Questionnaire, ...]:
    with located(key):
        for name in names:
            if not find_name(name, known) and (instrument := find_name(name, INSTRUMENTS)):
                raise WorldError(
                    f"Passerby scores {instrument}, but does not ship its wording. "
                    f'"passerby study wording {instrument}" prints a form to fill in.'
                )
        require_distinct(names, "of its questionnaires")
        return tuple(known[known_name(name, known, "questionnaire")] for name in names)


def _condition(
    table: ConditionTable,
    study: StudyFile,
    known: Mapping[str, Questionnaire],
    folder: Path,
    scripts: bool,
) -> Condition:
    seconds = table.seconds or study.seconds
    names = study.after_each if table.after_each is None else table.after_each
    asked = _asked(names, known, "after_each")
    world = _world(table, study, folder, scripts)
    for number, entry in enumerate(table.schedule, 1):
        with located(f"schedule {number}"):
            only_count = entry.friendliness is None and entry.social is None
            if entry.count is None and (entry.over or only_count):
                raise WorldError('give it a count, friendliness or social. "over" needs a count.')
            if entry.time >= seconds or entry.time + entry.over > seconds:
                raise WorldError(f"the trial ends before it does, at {seconds:g} s.")
            if (entry.count or 0) > max_crowd_size(world):
                raise WorldError(
                    f"this crowd holds at most {max_crowd_size(world):,}. "
                    "Lower the count, raise changes.crowd.limit, or enlarge the ground."
                )
    if any(a.time > b.time for a, b in pairwise(table.schedule)):
        raise WorldError("schedule: put it in order of time.")
    overlays = frozenset(study.overlays if table.overlays is None else table.overlays)
    return Condition(table.name, world, seconds, asked, overlays, table)


def _world(table: ConditionTable, study: StudyFile, folder: Path, scripts: bool) -> World:
    """A condition's world, with the room and personalities that mid-trial changes may need."""
    name = (table.world or study.world).strip()
    path = resolve_path(folder, name) if Path(name).suffix else find_world(name)
    changes = with_changes(study.changes, table.changes)
    with located(name):
        data = parse_toml(read_text(path))
        check_version(data, WorldFile)
    with located(f"{name}, with the changes"):
        written = as_table(with_changes(data, changes), WorldFile)
    mix = dict(written.crowd.personalities)
    poles = {pole: 0 for pole in FRIENDLINESS_POLES if not find_name(pole, mix)}
    crowd: dict[str, Any] = {"personalities": mix | poles}
    if written.crowd.limit is None and not written.entrance:
        most = max([written.crowd.count, *(entry.count or 0 for entry in table.schedule)])
        crowd["limit"] = min(most + SPARE_PLACES, MAX_PEOPLE)
    own = folder if path.parent == SHIPPED else None
    return load_changed(path, with_changes(changes, {"crowd": crowd}), scripts=scripts, folder=own)


def _without_defaults(value: object) -> Any:
    """Plain data without the defaults, so that a key which a later version adds changes nothing."""
    if isinstance(value, msgspec.Struct):
        pairs = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
        given = ((field.name, own) for field, own in pairs if own not in (field.default, {}))
        return {name: _without_defaults(own) for name, own in given}
    if isinstance(value, tuple):
        return list(map(_without_defaults, value))
    return msgspec.to_builtins(value)
