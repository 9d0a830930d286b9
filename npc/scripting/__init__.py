"""What a script is given: `async def greet(npc: Npc, user: User) -> None`.

Every await runs on simulation time. Rules' steps are carried out by these same methods.
"""

from npc.scripting.npc import Npc
from npc.scripting.person import Person, User

__all__ = ["Npc", "Person", "User"]
