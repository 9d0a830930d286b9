"""Invitations, names and addresses, across restarts and dead connections."""

import socket
from dataclasses import replace
from pathlib import Path

import pytest
from websockets.asyncio.server import serve

from passerby.net.client.connection import open_connection
from passerby.net.protocol import limits
from passerby.net.protocol.errors import ConnectionLost, Refused
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.keys import Keys
from passerby.net.protocol.names import checked_name, folded
from passerby.net.server.address import Address
from passerby.trust import store_trust, trust_file
from tests.support.meetings import SQUARE, npc
from tests.support.paths import SAMPLES
from tests.support.shared_world import in_a_loop, served, until

KEYS = Path("keys.toml")
PERSIAN = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"


@in_a_loop
async def test_a_revoked_invitation_stays_revoked_after_a_restart():
    async with served(keys=Keys.read_or_create(KEYS)) as shared:
        mode, revoked = KEYS.stat().st_mode, [shared.guests.secret]
        revoked.append(Invitation.parse(await shared.command("invite new")).secret)
        current = Invitation.parse(await shared.command("invite new")).secret
    async with served(keys=Keys.read_or_create(KEYS)) as shared:
        assert (shared.guests.secret, KEYS.stat().st_mode) == (current, mode)
        for secret in revoked:
            with pytest.raises(Refused, match="no longer holds"):
                await shared.user("Cy", replace(shared.guests, secret=secret)).running


@in_a_loop
async def test_keys_that_were_deleted_do_not_come_back_and_a_failure_to_save_is_told():
    async with served(keys=Keys.read_or_create(KEYS)) as shared:
        KEYS.write_text("secret = ")
        reply = await shared.console.ask(["invite", "new"])
        assert not reply.done and "after a restart" in reply.text
        assert shared.server.listener.keys.guest_secret != shared.guests.secret
        KEYS.unlink()
        await shared.command("invite new")
        assert not KEYS.exists()


def test_the_sample_of_renewed_keys_opens():
    keys = Keys.read(SAMPLES / "keys-1-renewed.toml")
    assert keys.guest_secret == bytes(range(16))


@pytest.mark.parametrize("role", ["guest", "relay", "operator"])
@in_a_loop
async def test_no_redirect_is_followed(role):
    def redirect(connection, request):
        asked.append(request.path)
        response = connection.respond(302, "")
        response.headers["Location"] = "/elsewhere"
        return response

    keys, asked = Keys(), []
    async with serve(None, "127.0.0.1", 0, ssl=keys.context(), process_request=redirect) as server:
        port = server.sockets[0].getsockname()[1]
        with pytest.raises(ConnectionLost, match="no Passerby server"):
            async with open_connection(
                Invitation("127.0.0.1", port, keys.guest_secret, keys.fingerprint), role
            ):
                pass
    assert asked == ["/"]


@in_a_loop
async def test_udp_works_at_each_of_the_machines_addresses():
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("needs a second loopback address")
    async with served(address=Address("0.0.0.0", 0, "127.0.0.1")) as shared:
        users = [await shared.join("", replace(shared.guests, host=f"127.0.0.{n}")) for n in (2, 1)]
        await until(lambda: all(user.client.connection.uses_udp for user in users))
        await until(lambda: all(peer.uses_udp for peer in shared.server.sessions.slots.by_peer))


@pytest.mark.parametrize("relayed", [False, True])
@pytest.mark.parametrize("noticed", [False, True])
@in_a_loop
async def test_who_joins_afresh_after_a_dead_connection_keeps_their_name(
    monkeypatch, noticed, relayed
):
    async with served() as shared:
        invitation = await shared.relay() if relayed else shared.guests
        proxy = await shared.proxy(invitation)
        first = await shared.join("Mira", proxy.invitation)
        assert (await shared.join("mira", invitation)).client.name == "mira 2"
        proxy.is_down = True
        if noticed:
            proxy.cut()
            await until(lambda: "Mira has dropped out." in shared.told)
        else:
            proxy.stall()
            monkeypatch.setattr(limits, "ABSENT_AFTER", 0.5)
        assert (await shared.join("Mira", invitation)).client.name == "Mira"
        proxy.is_down = False
        proxy.stall(False)
        proxy.cut()
        await until(lambda: first.client.name == "Mira 3")


@pytest.mark.parametrize(
    "name", ["O\u2019Brien", PERSIAN, "Gal·la", "ジョン・スミス", "Anne\u2011Lise"]
)
def test_names_are_taken_as_people_write_them(name):
    assert checked_name(name) == name


def test_no_name_passes_for_another():
    assert folded("O\u2019Brien") == folded("o'brien")
    assert folded("Mi\u200cra \u200d") == folded("Mira")
    for name in ("\u200cMira", "Mira\u202e", "Mi\u200bra"):
        with pytest.raises(Refused):
            checked_name(name)


@in_a_loop
async def test_an_operator_can_read_and_remove_such_a_name():
    async with served() as shared:
        await shared.join(PERSIAN)
        await shared.join("O\u2019Brien")
        assert PERSIAN in await shared.command("users")
        await shared.command("remove O'Brien")


@pytest.mark.parametrize("flag", [False, True])
@in_a_loop
async def test_a_console_cannot_give_trust(write, tmp_path, monkeypatch, flag):
    monkeypatch.setattr("passerby.trust.is_interactive", lambda: True)
    write("s.py", "open('ran', 'w').close()\nasync def go(npc, user): pass")
    write("p.toml", '[[rule]]\non = "timer 0.5"\nscript = "s.py:go"')
    write("w.toml", f"{SQUARE}\n{npc(personality='p.toml')}")
    async with served(trusts=flag) as shared:
        if not flag:
            reply = await shared.console.ask(["load", "w.toml"])
            assert not reply.done and "s.py" in reply.text and "--trust" in reply.text
            assert not (await shared.console.ask(["load", "w.toml", "--trust"])).done
            assert shared.server.hosted_world.world.name == "world"
            assert not trust_file().exists()
            store_trust([tmp_path.resolve()], [])
        await shared.command("load w.toml")
        await shared.join()
        await until(Path("ran").exists)
