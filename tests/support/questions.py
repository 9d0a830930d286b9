"""A scene in which ada asks a question, and what follows from its answers."""

from tests.support.meetings import SQUARE

REPLIES = ("Yes, please.", "What is behind it?", "No.")
GATE = "POLYGON ((5 -20, 5.4 -20, 5.4 20, 5 20, 5 -20))"
SCENE = f"""{SQUARE}
[user]
at = [0, 0]
facing = 0
has = ["ticket"]

[[obstacle]]
name = "gate"
area = "{GATE}"
height = 2

[[npc]]
name = "ada"
at = [3, 0]
facing = 180
attention = {{ hold_to_engage = 0.3 }}

[[npc.rule]]
on = "engaged"
do = ["ask offer"]

[[npc.question]]
name = "offer"
say = "Shall I open the gate?"
wait = 120
answer = [
  {{ reply = "{REPLIES[0]}", do = ["open gate"] }},
  {{ reply = "{REPLIES[1]}", do = ["ask offer"] }},
  {{ on = "shake", reply = "{REPLIES[2]}", do = ["close gate"] }},
]
"""


def answers(events):
    return [event.detail["answer"] for event in events if event.kind == "answered"]


def middle_of(chooser, index):
    """The point of the list's panel that is in the middle of a reply."""
    box, _ = chooser.buttons[index]
    return box.left + box.width / 2, box.top + box.height / 2
