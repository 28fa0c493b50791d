"""Players on different servers find, challenge and block each other."""

from tests.harness import Wire
from tests.server.support import answer, is_finished, refusal, unread


async def test_a_challenge_crosses_servers_and_a_spectators_chat_waits_for_the_end(urls):
    ann, cy = await Wire.open(urls[0], "Ann"), await Wire.open(urls[0], "Cy")
    await ann.ask(type="get_players", follow=True)
    bob = await Wire.open(urls[1], "Bob")
    await ann.until("players", lambda it: [one["name"] for one in it["players"]] == ["Ann", "Bob", "Cy"])

    await ann.send(type="challenge", player=bob.player)
    room = (await bob.until("challenges"))["received"][0]["room"]
    await bob.send(type="join", room=room)
    await ann.until("challenges", lambda it: not it["sent"])
    await cy.ask(type="watch", room=room)
    await answer(cy, type="chat", room=room, text="flip the 2")
    await ann.send(type="chat", room=room, text="hm")
    assert (await bob.until("chat"))["text"] == "hm"

    await ann.send(type="resign", room=room)
    await bob.until("state", is_finished)
    assert (await bob.until("recent_chat"))["lines"][0]["text"] == "flip the 2"
    assert (await answer(bob, type="get_record", player=ann.player))["recent"][0]["won"] is False


async def test_a_block_holds_on_every_server(urls):
    ann, bob = await Wire.open(urls[0], "Ann", shared=True), await Wire.open(urls[1], "Bob")
    phone = await Wire.open(urls[1], "Ann", ann.token, shared=True)
    await ann.ask(type="block", player=bob.player)
    await answer(ann, type="rename", name="Anna")
    await phone.until("renamed")

    assert await refusal(bob, type="challenge", player=ann.player) == "blocked"
    room = (await answer(phone, type="quick_match"))["room"]
    assert (await answer(bob, type="quick_match"))["room"] != room
    await answer(bob, type="watch", room=room)
    await answer(bob, type="chat", room=room, text="boo")
    assert "chat" not in [it["type"] for it in await unread(phone)]
