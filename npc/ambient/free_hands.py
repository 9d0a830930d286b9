"""How many hands someone has to gesture or fidget with."""

from npc.body.items import CALL, NOTHING, PHONE, SIP
from npc.body.pose import LEANING
from passerby_base.arrays import Floats, Ints
from passerby_base.jit import njit


@njit(cache=True)
def free_hands(held: Ints, support: Floats, row: int) -> int:
    """None, the right one, or both."""
    if support[row, LEANING] > 0.0 or held[row] in (PHONE, CALL, SIP):
        return 0
    return 2 if held[row] == NOTHING else 1
