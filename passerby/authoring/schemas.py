"""The JSON Schemas by which editors complete worlds, personalities, studies and gear files.

They are made from the structs that read those files. After changing one of those, run:

    python -m passerby.authoring.schemas
"""

import ast
import inspect
import json
import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from gestures.templates import shipped_templates
from npc.body.clips import UPPER_BODY_CLIPS
from npc.face import EXPRESSIONS
from npc.personality import PersonalityFile
from npc.steps import BARE, LOOKS, VERBS
from npc.triggers import FORMS, PLAIN, SPELLINGS
from passerby.devices.lab.gear_file import GearFile
from passerby.files import write_text
from passerby.study.study_file import StudyFile
from worlds.personalities import SHIPPED_NAMES
from worlds.programme import USUAL
from worlds.tables import VERSION
from worlds.world_file import WorldFile

HERE = Path(__file__).parent
KINDS = {"world": WorldFile, "personality": PersonalityFile, "study": StudyFile, "gear": GearFile}
Schema = dict[str, Any]


def schema_of(name: str) -> Schema:
    """In draft 7, which is the newest that TOML editors know."""
    (root,), tables = msgspec.json.schema_components([KINDS[name]], ref_template="{name}")
    meanings = tomllib.loads((HERE / "meanings.toml").read_text(encoding="utf-8"))
    for struct in _structs(msgspec.inspect.type_info(KINDS[name])):
        described = _docstrings(struct) | meanings.get(struct.__name__, {})
        for key, field in tables[struct.__name__]["properties"].items():
            field["description"] = described[key]
    tables[KINDS[name].__name__]["properties"]["version"]["enum"] = [VERSION]
    if name == "personality":
        _offer_rules(tables)
    elif name == "world":
        tables["NpcTable"]["properties"]["personality"] |= _offering(SHIPPED_NAMES, _FILE_OR_NAME)
    schema = _for_toml(root, tables)
    if name == "study":
        _offer_changes(schema)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        **schema,
        "title": f"A Passerby {name}{' file' * (name == 'gear')}",
        "description": "Passerby takes keys and choices in any letter case, and this schema only "
        "in lower case. `passerby check` has the last word.",
    }


def _offer_changes(study: Schema) -> None:
    """They are a world's keys, of which none is required."""
    keys = schema_of("world")["properties"]
    world = {"type": "object", "properties": keys, "additionalProperties": False}
    study["definitions"] = {"changes": world}
    for table in (study, study["properties"]["condition"]["items"]):
        table["properties"]["changes"]["allOf"] = [{"$ref": "#/definitions/changes"}]


def _offer_rules(tables: Schema) -> None:
    gestures = [f"gesture {it.name}" for it in shipped_templates()]
    triggers = [*PLAIN, "gesture", *gestures, "event", *(f"event {it}" for it in USUAL), "timer 20"]
    steps = [*BARE, "follow", "lead", "point", "wait 0.5", *(f"look {it}" for it in LOOKS)]
    steps += [f"play {it}" for it in sorted(UPPER_BODY_CLIPS)]
    steps += [f"express {it}" for it in EXPRESSIONS]
    steps += ["say Hello!", "go to GOAL", "mood WORD", "raise EVENT"]
    steps += ["remember NAME", "remember NAME = 1", "count NAME", "forget NAME"]
    rule, step = tables["RuleTable"], _offering(steps, _beginning_with(VERBS))
    rule["oneOf"] = [{"required": [key]} for key in ("do", "one_of", "script")]
    rule["dependencies"] = {"weights": ["one_of"]}
    keys = rule["properties"]
    keys["on"] |= _offering(triggers, _beginning_with([*FORMS, *SPELLINGS]))
    keys["do"]["anyOf"][0]["items"] = keys["one_of"]["anyOf"][0]["items"]["items"] = step
    keys["script"]["pattern"] = r"\.[pP][yY]\s*:\s*\S+\s*$"
    tables["Range"]["minProperties"] = 1
    tables["PersonalityFile"]["properties"]["extends"] |= _offering(SHIPPED_NAMES, _FILE_OR_NAME)


def _offering(choices: Iterable[str], pattern: str) -> Schema:
    """Editors complete from the choices, and accept whatever fits the pattern."""
    return {
        "anyOf": [{"enum": list(dict.fromkeys(choices))}, {"type": "string", "pattern": pattern}]
    }


def _beginning_with(words: Iterable[str]) -> str:
    """Schemas' patterns have no flag for ignoring case."""
    either = re.sub("[a-z]", lambda it: f"[{it[0]}{it[0].upper()}]", "|".join(words))
    spaced = either.replace(" ", r"[\s_]+")
    return rf"^\s*({spaced})(\s|$)"


_FILE_OR_NAME = rf"\.[tT][oO][mM][lL]\s*$|{_beginning_with(SHIPPED_NAMES)}"


def _for_toml(node: Schema, tables: Schema) -> Schema:
    """With tables written out in place, and without null, which TOML lacks."""
    node = dict(node)
    if "anyOf" in node:
        node["anyOf"] = [_for_toml(it, tables) for it in node["anyOf"] if it != {"type": "null"}]
        if len(node["anyOf"]) == 1:
            node = node.pop("anyOf")[0] | node
    if "$ref" in node:
        node = tables[node.pop("$ref")] | node
        del node["title"]
        node["properties"] = {key: _for_toml(it, tables) for key, it in node["properties"].items()}
    if "prefixItems" in node:  # a point, whose numbers are alike
        node["items"] = node.pop("prefixItems")[0]
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _for_toml(node[key], tables)
    if "properties" in node:  # its keys have defaults of their own
        node.pop("default", None)
    return {key: value for key, value in node.items() if value not in (None, [], ())}


def _structs(kind: msgspec.inspect.Type) -> Iterator[type]:
    inner = [getattr(kind, key) for key in ("item_type", "value_type") if hasattr(kind, key)]
    inner += getattr(kind, "types", ())
    if isinstance(kind, msgspec.inspect.StructType):
        yield kind.cls
        inner += [field.type for field in kind.fields]
    for each in inner:
        yield from _structs(each)


def _docstrings(struct: type) -> dict[str, str]:
    """Python keeps the text under a field only in the source."""
    found, ours = {}, ("npc.", "worlds.", "passerby.study.", "passerby.devices.")
    for base in (it for it in reversed(struct.__mro__) if it.__module__.startswith(ours)):
        (body,) = ast.parse(textwrap.dedent(inspect.getsource(base))).body
        for pair in pairwise(ast.iter_child_nodes(body)):
            match pair:
                case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                    found[key] = " ".join(text.split())
    return found


def text_of(name: str) -> str:
    return json.dumps(schema_of(name), indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for kind in KINDS:
        write_text(HERE / f"{kind}.schema.json", text_of(kind))
