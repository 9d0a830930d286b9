"""Keys of descriptions that are valid, but do not do what they seem to."""

from collections.abc import Iterator

from worlds.files.description_tables import SEXES, DescriptionTable
from worlds.files.world_file import WorldFile
from worlds.model.descriptions.description import given_values, read_description
from worlds.model.world import World

NO_EFFECT = "this has no effect, because"


def description_warnings(written: WorldFile, world: World) -> Iterator[str]:
    """A warning for each, naming its place, the cause and the mend."""
    imports = world.imports
    for number, npc in enumerate(world.npcs, 1):
        imported = f'"{npc.character}" is imported' if npc.character in imports.names else ""
        yield from _of_table(f"npc {number}", npc.description, imported)
    imported = "" if imports.shares[0] else "the whole crowd is imported"
    for number, table in enumerate(written.crowd.mix, 1):
        if table.weight:
            yield from _of_table(f"crowd, mix {number}", table, imported)
        else:
            yield f"crowd, mix {number}: {NO_EFFECT} its weight is 0. Raise that."


def _of_table(place: str, table: DescriptionTable, imported: str) -> Iterator[str]:
    """`imported` says who keep their own models, if these people do."""
    given = given_values(table)
    if imported:
        for key in (key for key in given if key != "height"):
            yield f"{place}, {key}: {NO_EFFECT} {imported}, so only height applies. Remove it."
        return
    if given.get("legs", 0.5) != 0.5:
        yield f"{place}, legs: {NO_EFFECT} only an avatar's legs can differ. Remove it."
    if {"build", "girth", "belly"} <= given.keys():
        yield f"{place}, build: {NO_EFFECT} girth and belly are both given. Remove it, or them."
    description = read_description(table)
    if "curves" in given:
        least, most = description.ranges["curves"]
        sexes = {SEXES[number] for number in description.lists.get("sex", ())}
        if "female" in sexes and least <= 0.5:
            yield f"{place}, curves: at 0.5 or less a woman has a man's voice. Raise it."
        elif "male" in sexes and most > 0.5:
            yield f"{place}, curves: over 0.5 a man has a woman's voice. Lower it."
