"""What a recording holds, in a few lines."""

from collections import Counter

from passerby.cli.check_world import listed
from passerby.recording import Recording


def describe_recording(file: str) -> str:
    with Recording(file) as it:
        kinds = Counter(event.kind for event in it.events).most_common()
        rows = {
            "world": f"{it.scenery.name}, with seed {it.seed}",
            "lasts": f"{it.duration:.1f} s, from {it.began}"
            + f", {it.under_way:.1f} s into a run" * bool(it.under_way),
            "users": listed(it.users) + ", simulated" * it.simulated,
            "people": f"{len(it.people):,}",
            "events": listed((f"{count:,} {kind}" for kind, count in kinds), most=20),
            "commands": f"{len(it.commands):,}",
            "labels": listed(f"{key} = {value}" for key, value in it.labels.items()),
            "scripts": listed(it.scripts)
            + ". They are code, and run only if asked." * bool(it.scripts),
            "made with": it.made_with,
            "damage": " ".join(it.damage) or "none",
        }
    return "\n".join(
        [f"{file}: a recording", *(f"  {key:<10} {text}" for key, text in rows.items())]
    )
