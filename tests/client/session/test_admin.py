"""The host's commands, and erasing oneself."""

import os

import pytest

from client.net.address import parse_address
from client.net.identity import saved_identities
from protocol.errors import CommandError
from tests.harness import Wire
from tests.server.support import ADMIN_PASSWORD, answer


async def unlocked(player, url):
    host = player("host", url)
    await host.see("Connected")
    await host.do("admin", "Type the admin password")
    await host.do("a-near-miss", "That is wrong")
    await host.do(ADMIN_PASSWORD, "Players: choose one")
    return host


async def test_the_host_keeps_order_by_name_and_the_password_is_nowhere(pair, player, tmp_path):
    north, south = await pair(names=("north", "Bad Name"), admin_password=ADMIN_PASSWORD)
    host, room = await unlocked(player, north.url), south.model.room.code

    await host.do("admin rename bad name to Sue", "is now called Sue")
    await south.see("You are now called Sue")
    await host.do(f"admin remove Sue from {room.lower()}", f"is out of room {room}")
    await south.see("The host has removed you")
    await host.do("admin link north", r"Whoever uses it is north \(")
    await host.do("admin ban Sue for 2", "is banned, and their address for 2 h")
    with pytest.raises(CommandError, match="banned you"):
        await south.running
    await host.do("admin erase Sue", "Erase Sue .* for good")
    await host.do("no", "Nothing was done")
    await host.do("admin erase Sue", "Erase Sue .* for good")
    await host.do("yes", "is erased")
    await host.do("admin banned", "Erased player .*: banned, address banned for 120 minutes")
    await host.do(f"admin {ADMIN_PASSWORD}", "Type admin alone")

    assert "another device" not in south.text
    stored = [file.read_text() for file in (tmp_path / "home").rglob("*.json")]
    assert stored
    assert not [text for text in (host.text, *stored) if ADMIN_PASSWORD in text or "near-miss" in text]


async def test_a_name_that_two_have_is_not_guessed_at_and_an_id_outranks_a_name(serve, player):
    server = await serve(admin_password=ADMIN_PASSWORD)
    first, second = await Wire.open(server.url, "Sam"), await Wire.open(server.url, "Sam")
    host = await unlocked(player, server.url)
    await host.do("admin ban Sam", "Choose which player")
    await answer(second, type="rename", name=first.player)
    await host.do(f"admin ban {first.player}", rf"Sam \({first.player}\) is banned")


async def test_piped_input_takes_the_password_from_the_environment(serve, player):
    host = player("host", (await serve(admin_password=ADMIN_PASSWORD)).url, piped=True)
    await host.do("admin", "FLIP_ADMIN_PASSWORD")
    os.environ["FLIP_ADMIN_PASSWORD"] = ADMIN_PASSWORD
    await host.do("admin", "Players: choose one")


async def test_the_password_is_not_asked_for_where_it_would_travel_in_the_clear(serve, player):
    host = player("host", (await serve(admin_password=ADMIN_PASSWORD)).url)
    await host.see("Connected")
    host.runner.session.channel.address = parse_address("192.168.1.7")
    await host.do("admin", "is not encrypted")
    assert "Type the admin password" not in host.text


def test_an_address_keeps_secrets_if_it_is_encrypted_or_this_machine():
    safe, unsafe = ["localhost", "[::1]:9", "https://example.org"], ["example.org", "10.0.0.1", "localhost.a"]
    assert [it for it in safe + unsafe if parse_address(it).keeps_secrets] == safe


async def test_a_player_erases_themselves_after_being_asked_and_their_terminal_forgets_them(pair):
    north, south = await pair()
    await south.do("admin", "without an admin password")
    await south.do("erase", "for good")
    south.type("yes")
    ending = await south.running
    assert ending.status == 0
    await north.see("resign")
    assert [it.name for it in saved_identities().values()] == ["north"]
