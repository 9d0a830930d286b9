"""The poses of the back and arms on a seat or at a rail."""

from npc.body.pose_builder import Clip

CLIPS: dict[str, Clip] = {}
