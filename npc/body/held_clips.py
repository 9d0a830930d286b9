"""The poses of the arms with something in hand."""

from npc.body.pose_builder import Clip

CLIPS: dict[str, Clip] = {}
