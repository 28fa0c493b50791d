"""One player whose devices are on different servers."""

from tests.harness import Wire
from tests.server.support import answer, online, unread


async def test_devices_on_two_servers_share_rooms_a_name_and_a_sign_out(urls):
    laptop, south = await Wire.open(urls[0], "north", shared=True), await Wire.open(urls[0], "south")
    phone = await Wire.open(urls[1], link=(await laptop.ask(type="link_device"))["code"], shared=True)

    room = (await laptop.ask(type="create", game="flip"))["room"]
    assert (await phone.next())["room"] == room
    await south.ask(type="join", room=room)
    await laptop.send(type="rename", name="nord")
    assert (await phone.until("renamed"))["name"] == "nord"

    devices = (await laptop.until("renamed") and await answer(laptop, type="get_devices"))["devices"]
    await phone.send(type="sign_out", device=devices[0]["device"])
    assert (await laptop.until("error"))["code"] == "signed_out"
    assert online(await answer(south, type="join", room=room)) == [True, True]
    assert all(online(it) == [True, True] for it in await unread(south))


async def test_a_reconnect_to_another_server_finds_the_match_and_says_a_line_once(urls):
    north, south = await Wire.open(urls[0], shared=True), await Wire.open(urls[0], "south")
    room = (await north.ask(type="create", game="flip"))["room"]
    await south.ask(type="join", room=room)
    await answer(north, type="chat", room=room, text="once", key="k")
    north.socket.transport.abort()

    again = await Wire.open(urls[1], token=north.token, shared=True)
    await again.send(type="chat", room=room, text="once", key="k")
    await again.send(type="chat", room=room, text="next", key="l")

    assert again.welcome["rooms"] == [room]
    assert [(await south.until("chat"))["text"] for _ in range(2)] == ["once", "next"]


async def test_sharing_and_sole_connections_replace_each_other_across_servers(urls):
    shared = await Wire.open(urls[0], shared=True)
    sole = await Wire.open(urls[1], token=shared.token)
    assert (await shared.next())["code"] == "replaced"

    await Wire.open(urls[0], token=shared.token, shared=True)
    assert (await sole.next())["code"] == "replaced"
