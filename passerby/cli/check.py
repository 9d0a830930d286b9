"""What a file holds, in a few lines."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec
import shapely

from crowd.inputs import as_area
from gestures.templates import read_template, shipped_templates
from npc.personality import Personality, PersonalityFile
from npc.settings import MODELS
from npc.spelling import find_name
from passerby.app.startup import stage
from passerby.audio.decoding import decode, decode_all
from passerby.audio.mixer import RATE
from passerby.settings import Settings, read_settings
from worlds import World, WorldError, load_world
from worlds.errors import located
from worlds.personalities import SHIPPED, Personalities
from worlds.reading import read_text
from worlds.sounds import read_sound_file
from worlds.tables import parse_toml
from worlds.world_file import WorldFile

SOUNDS = (".wav", ".flac", ".mp3", ".ogg")


def describe(file: str) -> str:
    path = Path(file)
    library = Personalities([template.name for template in shipped_templates()])
    if find_name(file, [shipped.stem for shipped in SHIPPED.glob("*.toml")]):
        return _personality(file, library.find(file, SHIPPED))
    if not path.suffix:
        return _world(file)
    with located(file):
        if path.suffix.lower() in SOUNDS:
            return f"{file}: a sound of {len(decode(read_sound_file(path))) / RATE:.2f} s"
        text = read_text(path)
        if path.suffix.lower() == ".wkt":
            return f"{file}: an area of {_area(as_area(text))}"
        if path.suffix.lower() not in (".toml", ".json"):
            raise WorldError(
                "expected a world or personality (.toml), template (.json), area (.wkt) "
                f"or sound ({', '.join(SOUNDS)})."
            )
        kind = _kind(list(parse_toml(text))) if path.suffix.lower() == ".toml" else None
    if kind is None:
        return _template(file, text)
    if kind is Settings:
        return _settings(file)
    return _personality(file, library.read(path)) if kind is PersonalityFile else _world(file)


def _kind(keys: list[str]) -> type[msgspec.Struct]:
    """Whichever has most of the keys, so that a mistyped one gets the right complaint."""
    if not keys or find_name("ground", keys):
        return WorldFile
    known = {
        kind: sum(find_name(key, kind.__struct_fields__) is not None for key in keys)
        for kind in (PersonalityFile, WorldFile, Settings)
    }
    return max(known, key=known.__getitem__) if any(known.values()) else WorldFile


def _world(file: str) -> str:
    with stage("Compiling the navmesh"):
        world: World = load_world(file)
    with located(file):
        sounds = decode_all(world.sounds)
    total = sum(weight for _, weight in world.personalities)
    mix = ", ".join(f"{weight / total:.0%} {kind.name}" for kind, weight in world.personalities)
    props = Counter(prop.kind for prop in world.props)
    model = next((name for name, known in MODELS.items() if known == world.attention), "custom")
    rows = {
        "ground": f"{_area(world.mesh.area)}; {len(world.mesh.triangles):,} triangles",
        "obstacles": _listed(f"{o.area.area:.1f} m² by {o.height:g} m" for o in world.obstacles),
        "props": _listed(f"{count} {kind}" for kind, count in props.most_common()),
        "sounds": _listed(f"{name} ({len(clip) / RATE:.1f} s)" for name, clip in sounds.items()),
        "crowd": f"{world.count:,} ({mix})" if world.count else "none",
        "named": _listed(f"{npc.name} ({npc.personality.name})" for npc in world.npcs),
        "goals": str(len(world.goals) or f"anywhere on the {'paths' if world.paths else 'ground'}"),
        "user": f"starts at [{world.start[0]:.2f}, {world.start[1]:.2f}]",
        "attention": model,
    }
    return "\n".join([f"{file}: a world", *(f"  {key:<10} {text}" for key, text in rows.items())])


def _settings(file: str) -> str:
    keys = msgspec.structs.asdict(read_settings(Path(file)))
    return "\n".join(
        [f"{file}: settings", *(f"  {key:<14} {value}" for key, value in keys.items())]
    )


def _personality(file: str, personality: Personality) -> str:
    lines = [f"{file}: a personality"]
    if personality.hold_to_engage is not None:
        lines.append(f"  stops after {personality.hold_to_engage:g} s of gaze")
    for rule in personality.rules:
        when = "" if rule.when.times_met is None else f", when times_met = {rule.when.times_met}"
        lines.append(f"  on gesture {rule.gesture}{when} ({rule.file}, rule {rule.number})")
        for k, steps in enumerate(rule.answers):
            lines.append(f"    {'or ' if k else ''}{'; '.join(map(str, steps)) or 'nothing'}")
    return "\n".join(lines)


def _template(file: str, text: str) -> str:
    template = read_template(text, file)
    return (
        f'{file}: the gesture "{template.name}"\n'
        f"  takes: {len(template.takes)}; source: {template.source or 'not given'}\n"
        f"  mirror: {str(template.mirror).lower()}; directed: {str(template.directed).lower()}"
    )


def _area(area: shapely.Geometry) -> str:
    left, bottom, right, top = area.bounds
    pieces = shapely.get_num_geometries(area)
    split = f", in {pieces} pieces" if pieces > 1 else ""
    return f"{area.area:,.1f} m² within {right - left:.1f} by {top - bottom:.1f} m{split}"


def _listed(items: Iterable[str], most: int = 10) -> str:
    found = list(items)
    rest = f" and {len(found) - most:,} more" if len(found) > most else ""
    return ", ".join(found[:most]) + rest or "none"
