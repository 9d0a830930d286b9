"""Users read and call strangers by their first names, and named NPCs as their files wrote them."""

import math
from itertools import islice

import numpy as np
import pytest

from npc.labels import label_of
from passerby.ui import cards
from passerby.ui.feedback import Feedback, tags_over_heads
from tests.support.meetings import npc
from worlds.model.first_names import MEN_DEALT, WOMEN_DEALT, unused_names

UP = (0.1, 0, 9)


def test_first_names_are_many_and_none_is_a_named_person_s():
    assert len({*WOMEN_DEALT, *MEN_DEALT}) == len(WOMEN_DEALT) + len(MEN_DEALT) > 300
    names = list(islice(unused_names(MEN_DEALT, {"Ben", "bob2"}), 1000))
    assert names[:3] == ["arjun", "bob", "carlos"]
    assert len(set(names)) == 1000 and "bob2" not in names
    assert "Ben" not in {label_of(name, is_named=False) for name in names}


@pytest.mark.parametrize("name", ["R2", "guard2", "ada"])
def test_a_named_person_s_label_is_as_written(meet, name):
    meeting = meet(npc(name)).look(name, 2)
    ((panel, _),) = tags_over_heads(meeting.sim.snapshot(), meeting.state, meeting.eyes)
    assert panel == cards.label(name)


@pytest.fixture
def namesakes(meet):
    """A meeting, and the two nearest who share a label, both with a number to their names."""
    meeting = meet("[crowd]\ncount = 1200")
    snapshot = meeting.sim.snapshot()
    order = np.linalg.norm(snapshot.positions[:, :2], axis=1).argsort()
    seen = {}
    for name in (snapshot.names[row] for row in order):
        if name[-1].isdigit() and (other := seen.setdefault(snapshot.label(name), name)) != name:
            return meeting, other, name
    raise AssertionError("nobody shares a first name")


def test_a_first_name_calls_whoever_is_looked_at_or_else_the_nearest(namesakes):
    meeting, _, further = namesakes
    snapshot = meeting.sim.snapshot()
    label = snapshot.label(further)
    assert label.isalpha() and label.istitle()
    assert meeting.call(further, name=label, loudness=90).of("called")[-1].npc == further
    assert Feedback().after(snapshot, meeting.events, "me").title == f"called {label}"
    meeting.look(UP, 0.6)
    same = [name for name in snapshot.names if snapshot.label(name) == label]
    nearest = min(same, key=lambda name: math.hypot(*meeting.sim.npc(name).position[:2]))
    assert meeting.call(UP, name=label, loudness=90).of("called")[-1].npc == nearest


def test_a_unique_name_calls_its_owner_whoever_is_looked_at(namesakes):
    meeting, nearer, further = namesakes
    assert meeting.call(nearer, name=further, loudness=90).of("called")[-1].npc == further
