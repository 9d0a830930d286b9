"""What an operator can ask of a server. A console sends words, and the server reads them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from crowd import CrowdError
from gestures import GestureError
from npc.spelling import PersonalityError
from passerby.errors import PasserbyError
from passerby.net import orders_of_users, orders_of_world
from passerby.net.door import LOG
from passerby.net.messages import Reply
from passerby.net.words import Table
from worlds import WorldError

if TYPE_CHECKING:
    from passerby.net.server import Server

ORDERS = Table(orders_of_users.TABLE | orders_of_world.TABLE)


async def obey(server: "Server", words: Sequence[str]) -> Reply:
    try:
        done, text = True, await ORDERS.carry_out(server, words)
    except (CrowdError, GestureError, PasserbyError, PersonalityError, WorldError) as cause:
        done, text = False, str(cause)
    except Exception:  # a fault of ours, which must cost no more than this order
        LOG.exception("An order has failed.")
        done, text = False, "the server has failed at that. Its terminal says how."
    return Reply(done, text.encode(errors="replace").decode())
