"""SteamVR's manifest and binding files, and OpenXR's bindings, against each other."""

import json
from pathlib import Path

import pytest

from passerby.devices.vr import actions
from passerby.devices.vr.actions import ACTIONS

pytestmark = pytest.mark.vr
FOLDER = Path(actions.__file__).with_name("openvr") / "steamvr"
MANIFEST = json.loads((FOLDER / "actions.json").read_text())
TYPES = {action["name"]: action["type"] for action in MANIFEST["actions"]}
FEEDS = {
    ("trigger", "pull"): "vector1",
    ("button", "click"): "boolean",
    ("joystick", "position"): "vector2",
    ("trackpad", "position"): "vector2",
    ("trackpad", "click"): "boolean",
    **{(mode, "touch"): "boolean" for mode in ("trigger", "button", "joystick", "trackpad")},
}
CONTROLLERS = {
    "oculus_touch": ("oculus/touch_controller", "trigger grip joystick thumbrest x y a b"),
    "knuckles": ("valve/index_controller", "trigger grip thumbstick trackpad a b"),
    "vive_controller": ("htc/vive_controller", "trigger grip trackpad application_menu"),
    "holographic_controller": (
        "microsoft/motion_controller",
        "trigger grip trackpad joystick application_menu",
    ),
}
"""OpenXR's name for each, and the inputs that SteamVR gives it."""


def bound(kind):
    """The names of each hand's actions."""
    [entry] = [entry for entry in MANIFEST["default_bindings"] if entry["controller_type"] == kind]
    file = json.loads((FOLDER / entry["binding_url"]).read_text())
    assert file["controller_type"] == kind
    assert list(file["bindings"]) == [action_set["name"] for action_set in MANIFEST["action_sets"]]
    [bindings] = file["bindings"].values()
    links = [(link["path"], link["output"], "pose") for link in bindings["poses"]]
    links += [(link["path"], link["output"], "vibration") for link in bindings["haptics"]]
    for source in bindings["sources"]:
        assert source["path"].split("/input/")[1] in CONTROLLERS[kind][1].split()
        for part, link in source["inputs"].items():
            links.append((source["path"], link["output"], FEEDS[source["mode"], part]))
    hands = {"left": set(), "right": set()}
    for path, action, fed in links:
        assert TYPES[action] == fed
        hands[path.split("/")[3]].add(action.rsplit("/", 1)[1])
    return list(hands.values())


def test_the_manifest_lists_and_names_the_actions_that_are_read():
    skeletons = {"left_skeleton": "skeleton", "right_skeleton": "skeleton"}
    assert {name.rsplit("/", 1)[1]: kind for name, kind in TYPES.items()} == ACTIONS | skeletons
    assert all(("/out/" in name) == (kind == "vibration") for name, kind in TYPES.items())
    assert set(MANIFEST["localization"][0]) == {"language_tag", "/actions/passerby", *TYPES}
    listed = {entry["binding_url"] for entry in MANIFEST["default_bindings"]}
    assert {file.name for file in FOLDER.iterdir()} == {"actions.json", *listed}


@pytest.mark.parametrize("kind", CONTROLLERS)
def test_each_hand_of_each_controller_can_do_everything(kind):
    for names in bound(kind):
        assert names >= {"palm", "aim", "trigger", "menu", "call", "pulse"}
        assert "stick" in names or names >= {"pad", "pad_button"}
        assert names & {"grip", "grip_button"}


@pytest.mark.parametrize("kind", CONTROLLERS)
def test_both_runtimes_bind_the_same_actions(gl, kind):
    pytest.importorskip("xr", reason="needs the extra openxr")
    from passerby.devices.vr.openxr.input import BINDINGS

    assert [set(hand) for hand in BINDINGS[CONTROLLERS[kind][0]]] == bound(kind)
