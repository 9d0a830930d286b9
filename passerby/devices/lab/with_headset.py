"""Gear beside a headset. The room is the playspace, and the head is always the headset's."""

from dataclasses import replace

from passerby.devices.lab.mapping import ASLEEP, Sample
from passerby.devices.vr.headset import SIDES, Controller, Side, Tracking


def merge_gear(tracking: Tracking, sample: Sample, main_hand: Side) -> Tracking:
    """The tracking with the gear's hands as controllers, which then work like any others."""
    controllers = dict(tracking.controllers)
    for side in SIDES:
        ours, theirs = sample.controller(side), controllers.get(side, ASLEEP)
        main = side == main_hand
        across, ahead = theirs.stick
        turn = sample.levels.get("turn", 0.0) if main else 0.0
        both = Controller(
            ours.palm or theirs.palm,
            ours.aim or theirs.aim,
            max(ours.trigger, theirs.trigger),
            max(ours.grip, theirs.grip),
            (across + turn, ahead),
            theirs.menu or (main and "menu" in sample.held),
            theirs.call or (main and "call" in sample.held),
            theirs.curls,
            None if ours.palm else theirs.joints,
            theirs.steering,
        )
        # One that is asleep must stay absent, or its stroke would be taken to have ended.
        if both.palm or both != ASLEEP or (main and "turn" in sample.levels):
            controllers[side] = both
    return replace(tracking, controllers=controllers, bones=sample.points(), walk=sample.walk)
