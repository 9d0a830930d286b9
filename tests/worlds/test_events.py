import copy
import json
import pickle
import re
from dataclasses import asdict, fields, replace
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect as types

from npc.base_event import TypedEvent
from npc.events import Noticed, Said
from passerby.codec.events import decode_event, encode_event
from passerby.recording import Recording
from passerby.runner.narration import narrate
from worlds import Event
from worlds.events import EVENT_KINDS, Left, WorldEventBegan, parse_event

ROOT = Path(__file__).parents[2]
every_kind = pytest.mark.parametrize("kind", EVENT_KINDS)
VALUES = {types.StrType: "x", types.FloatType: 1.5, types.IntType: 2, types.BoolType: True}
REJECTION = {"name": None, "score": 0.0, "nearest": None, "hands": "left", "hands_free": False}


def sample_value(of):
    match of:
        case types.UnionType():
            return sample_value(of.types[0])
        case types.ListType():
            return [sample_value(of.item_type)] * (of.min_length or 2)
        case types.LiteralType():
            return of.values[0]
    return VALUES[type(of)]


def sample(kind):
    """An event with every field given, in the reverse of their order."""
    declared = types.type_info(EVENT_KINDS[kind].detail_type).fields
    values = {field.name: sample_value(field.type) for field in reversed(declared)}
    return EVENT_KINDS[kind](1.0, "me", "ada", **values)


def documented():
    """For each kind in the docs' table, the words in its last column that are set as code."""
    table = (ROOT / "docs/running.md").read_text(encoding="utf-8").split("\n## Events\n")[1]
    rows = re.findall(r"^\| (`.*?) \|.*\| (.*) \|$", table.split("\n## ")[0], re.MULTILINE)
    code = re.compile(r"`([^`]+)`").findall
    return {kind: set(code(detail)) for kinds, detail in rows for kind in code(kinds)}


def test_each_kind_is_declared_once_and_the_docs_list_no_other():
    assert len(EVENT_KINDS) == len(TypedEvent.__subclasses__())
    assert documented().keys() == EVENT_KINDS.keys()


@every_kind
def test_the_docs_list_a_kind_s_detail(kind):
    assert set(sample(kind).detail) <= documented()[kind]
    assert EVENT_KINDS[kind].__doc__


@every_kind
def test_a_kind_comes_back_from_storage_as_it_was(kind):
    event = sample(kind)
    stored = decode_event(encode_event(event))
    assert stored == event and event == stored
    for again in (parse_event(**asdict(stored)), pickle.loads(pickle.dumps(event))):
        assert type(again) is type(event) and encode_event(again) == encode_event(event)


@every_kind
def test_a_kind_is_narrated_alike_whether_live_or_read_back(kind):
    event = sample(kind)
    stored = decode_event(encode_event(event))
    assert narrate(event) == narrate(stored) == f"   1.0 s  {event.describe('me')}"


@every_kind
def test_a_kind_is_still_a_dataclass_of_five_fields(kind):
    event = sample(kind)
    assert fields(event) == fields(Event) and type(event.detail) is dict
    assert list(asdict(event)) == ["time", "kind", "user", "npc", "detail"]
    later = replace(event, time=2.0)
    assert (type(later), later.time, later.detail) == (type(event), 2.0, event.detail)
    assert later != event == copy.deepcopy(event)
    for field in msgspec.structs.fields(event.detail_type):
        assert getattr(event, field.name) == event.detail[field.encode_name]
        with pytest.raises(AttributeError):
            setattr(event, field.name, None)


def test_a_detail_has_its_keys_in_the_declared_order_and_no_defaults():
    began = WorldEventBegan(0.0, None, None, at=[1.0, 2.0], event_kind="bang", name="boom")
    assert json.dumps(began.detail) == '{"name": "boom", "kind": "bang", "at": [1.0, 2.0]}'
    assert (began.kind, began.event_kind) == ("event", "bang")
    left = Left(0.0, None, "ada", exit=None, reason=None)
    assert (left.detail, left.reason) == ({"exit": None}, None)


@pytest.mark.parametrize("given", [{}, {"text": "Hi", "loud": True}])
def test_a_missing_or_unknown_field_is_refused(given):
    with pytest.raises(TypeError):
        Said(0.0, "me", "ada", **given)


def test_a_later_version_s_keys_are_kept():
    match parse_event(0.0, "noticed", "me", "ada", {"angle": 3, "distance": 2}):
        case Noticed(distance=2, detail=detail):
            assert list(detail) == ["angle", "distance"]
        case other:
            pytest.fail(repr(other))


@pytest.mark.parametrize(
    ("kind", "detail"),
    [
        ("high_five", {"hand": "left"}),
        ("said", {}),
        ("said", {"text": 7}),
        ("noticed", {"distance": 10**400}),
        ("touched", {"by": "foot", "side": "left"}),
        ("touched", {"by": "\ud800", "side": "left"}),
        ("unreachable", {"goal": [1.0]}),
        ("gesture", REJECTION | {"reason": None}),
    ],
)
def test_what_does_not_fit_is_a_plain_event_and_is_told_by_its_kind(kind, detail):
    event = parse_event(1.0, kind, "me", "ada", detail)
    assert type(event) is Event and event.detail == detail
    assert narrate(event) == f"   1.0 s  {kind}"


@pytest.mark.parametrize("change", [{"kind": "sang"}, {"detail": {"text": 7}}])
def test_an_event_that_is_changed_beyond_its_kind_becomes_plain(change):
    event = sample("said")
    changed = replace(event, **change)
    assert type(changed) is Event and asdict(changed) == asdict(event) | change


def test_every_event_of_the_first_release_fits():
    events = Recording(ROOT / "tests/samples/recording-1.mcap").events
    assert events and all(isinstance(parse_event(**asdict(it)), TypedEvent) for it in events)
