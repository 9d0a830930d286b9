"""A recording in a few numbers, for one row of a study's table."""

from collections.abc import Iterable

import numpy as np

from passerby.analysis.encounters import Encounter, encounters_in, is_answer
from passerby.analysis.frames import FRAME_RATE
from passerby.analysis.user_walks import ZONES, Measurements, measure
from passerby.recording import Recording
from passerby_base.arrays import Floats

Summary = dict[str, float | int | None]


def summarise(recording: Recording, user: str | None = None) -> Summary:
    """A recording's measures, always with the same keys. A mean or a least of nothing is None.

    It is of one user, or else of them all: counts and times are then added, and means pooled.
    """
    if user is not None:
        recording.poses(user)  # which names the users that there are, if this is not one
    measured = measure(recording)
    return summary_of(measured, encounters_in(measured), user)


def summary_of(measured: Measurements, encounters: list[Encounter], user: str | None) -> Summary:
    recording = measured.recording
    walks = [walk for name, walk in measured.walks.items() if user in (None, name)]
    events = [event for event in recording.events if user in (None, event.user)]
    encounters = [encounter for encounter in encounters if user in (None, encounter.user)]
    engagements = [encounter for encounter in encounters if encounter.engaged_at is not None]
    gestures = [event for event in events if event.kind == "gesture"]
    touched_by = [event.detail.get("by") for event in events if event.kind == "touched"]
    watchers = _finite(walk.watchers for walk in walks)
    displacements = _finite(walk.displacements for walk in walks)
    nearest = _finite(walk.nearest for walk in walks)
    summary: Summary = {
        "duration_s": recording.duration,
        "users": len(walks),
        "people": len(recording.people),
        "mean_crowd": _mean(_finite([measured.crowd])),
        "encounters": len(encounters),
        "engagements": len(engagements),
        "people_engaged": len({encounter.npc for encounter in engagements}),
        "time_engaged_s": float(sum(encounter.time_engaged for encounter in engagements)),
        "mean_dwell_s": _mean(encounter.dwell for encounter in encounters),
        "mean_engaged_distance_m": _mean(encounter.engaged_distance for encounter in engagements),
        "gestures": len(gestures),
        "recognised": sum(bool(event.detail.get("name")) for event in gestures),
        "answers": sum(map(is_answer, events)),
        "bumps": touched_by.count("body"),
        "touches": len(touched_by) - touched_by.count("body"),
        "calls": sum(event.kind == "called" for event in events),
        "path_length_m": float(displacements.sum()),
        "mean_speed_m_per_s": _mean(displacements * FRAME_RATE),
        "teleports": sum(int(walk.poses.teleported.sum()) for walk in walks),
        "nearest_distance_m": float(nearest.min()) if len(nearest) else None,
        "mean_nearest_distance_m": _mean(nearest),
        "time_in_personal_space_s": float((nearest < ZONES["personal"]).sum() / FRAME_RATE),
        "time_looked_at_s": float((watchers > 0).sum() / FRAME_RATE),
    }
    for kind, name in (("reach", "reaches"), ("step", "steps")):
        done = [note for note in recording.notes if note.kind == kind and user in (None, note.user)]
        times = (note.detail.get("seconds") for note in done)
        summary[name] = len(done)
        summary[f"mean_{kind}_time_s"] = _mean(time for time in times if isinstance(time, float))
    return {
        key: round(value, 3) if isinstance(value, float) else value
        for key, value in summary.items()
    }


def _finite(arrays: Iterable[Floats]) -> Floats:
    values = np.concatenate([np.zeros(0), *arrays])
    return values[np.isfinite(values)]


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None
