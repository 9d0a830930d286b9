"""Saying when someone's Python will run."""

import sys
from collections.abc import Iterable, Sequence

from npc.behaviour.rules.personality import Personality

IS_CODE = "A script is code: it can do whatever you can. Read a stranger's, or use --no-scripts."


def own_scripts(personalities: Iterable[Personality]) -> list[str]:
    """The files of their scripts, less those that we ship."""
    rules = (rule for personality in personalities for rule in personality.rules)
    files = (rule.script.file for rule in rules if rule.script and not rule.shipped)
    return list(dict.fromkeys(files))


def announce_scripts(files: Sequence[str]) -> None:
    if files:
        print(f"Running the Python in {', '.join(files)}. {IS_CODE}", file=sys.stderr, flush=True)
