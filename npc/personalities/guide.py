"""The guide's tour: each place that the user has not been shown, for as long as they wave."""

from npc.scripting import Npc, User

WORTH_THE_WALK = 5.0


async def tour(npc: Npc, user: User) -> None:
    npc.memory["offered"] = False
    await npc.express("smile")
    while True:
        goal = _next_goal(npc)
        await npc.say(f"This way to the {goal}." if goal else "Follow me!")
        if goal:
            await npc.point(goal)
        await npc.play("beckon")
        arrived = await npc.lead(goal)
        if not arrived:
            await npc.play("shrug")
            await npc.say("There's no way through. Sorry!")
            return
        if user.distance > 3.0:
            await npc.wait(1.5)
        await npc.play("bow")
        await npc.say("Here we are. Wave for more.")
        if not await user.gesture(timeout=8, among=("wave", "come_here", "nod", "thumbs_up")):
            await npc.play("wave")
            await npc.say("Enjoy your visit!")
            return


def _next_goal(npc: Npc) -> str | None:
    """None, in a world that names no goals, leaves the choice to `lead`."""
    far = [name for name, metres in npc.goals.items() if metres > WORTH_THE_WALK]
    if not far:
        return None
    shown = npc.memory.setdefault("shown", [])
    shown.append(min(far, key=shown.count))
    return shown[-1]
