"""Identities, tokens and the password."""

import asyncio
import hashlib
import logging

import pytest

from tests.harness import Wire, start_match
from tests.server.support import (
    answer,
    close_code,
    come_back,
    finished_match,
    flip,
    moved,
    moving,
    north_first,
    online,
    refusal,
    running,
    unread,
)

HELLO = {"type": "hello", "protocol": 1, "name": "north"}


async def test_a_newcomer_is_welcomed_with_an_id_and_a_secret_of_their_own(url):
    one, another = await Wire.open(url, "Ann"), await Wire.open(url, "Ann")

    assert one.welcome | {"protocol": 1, "name": "Ann", "rooms": [], "finished": []} == one.welcome
    assert one.player != another.player
    assert one.token != another.token
    assert len(one.token) >= 43


async def test_nothing_but_errors_is_sent_before_hello_succeeds(url):
    north, _, state = await start_match(url)
    stranger = await Wire.connect(url)

    assert (await stranger.ask(**HELLO, token=north.player))["code"] == "bad_token"
    for kind in ("watch", "join", "get_transcript"):
        assert (await stranger.ask(type=kind, room=state["room"]))["code"] == "hello_first"
    await answer(north, type="resign", room=state["room"])

    await stranger.hello()
    assert await unread(stranger) == []


async def test_a_bad_message_is_named_before_the_missing_hello(url):
    wire = await Wire.connect(url)
    assert (await wire.ask(type="join"))["code"] == "bad_message"


@pytest.mark.parametrize("more", [{}, {"from_the_future": True}])
async def test_another_protocol_is_refused_as_such_before_the_password(serve, more):
    wire = await Wire.connect((await serve(password="sesame")).url)
    assert (await wire.ask(**HELLO | {"protocol": 2} | more))["code"] == "unsupported_protocol"


async def test_hello_is_said_once(url):
    assert await refusal(await Wire.open(url), **HELLO) == "bad_message"


async def test_the_password_is_needed_even_with_a_token(serve):
    url = (await serve(password="sésame")).url
    member = await Wire.open(url, password="sésame")
    wire = await Wire.connect(url)

    for more in ({}, {"password": ""}, {"password": "sesame"}, {"token": member.token}, {"token": "x"}):
        assert (await wire.ask(**HELLO, **more))["code"] == "bad_password"
    assert await unread(member) == []
    assert (await wire.hello(token=member.token, password="sésame")).player == member.player


async def test_a_returning_player_gets_a_state_for_each_unfinished_room_in_order(url):
    north, _, over = await finished_match(url)
    rooms = [(await answer(north, type="create", game="flip"))["room"] for _ in range(3)]
    await north.close()

    again = await Wire.open(url, "renamed", north.token)

    assert (again.player, again.welcome["name"]) == (north.player, "renamed")
    assert (again.welcome["rooms"], again.welcome["finished"]) == (rooms, [over["room"]])
    assert [state["room"] for state in await unread(again)] == rooms


async def test_a_token_retakes_its_seat_from_a_socket_that_still_looks_alive(serve):
    url = (await serve(north_first())).url
    north, south, state = await start_match(url, dice=3)

    again, same = await come_back(url, north)

    assert (await north.next())["code"] == "replaced"
    assert await close_code(north) == 1000
    assert same == state
    assert online(await moved(again, state, flip(1))) == [True, True]
    assert [seen["seq"] for seen in await unread(south)] == [state["seq"] + 1]


async def test_of_many_who_use_one_token_at_once_one_keeps_the_seat(url):
    north, south, state = await start_match(url)
    wires = [await Wire.connect(url) for _ in range(8)]

    await asyncio.gather(*(wire.send(**HELLO, token=north.token) for wire in wires))
    closing = {asyncio.create_task(close_code(wire)): wire for wire in wires}
    while len(closing) > 1:
        for done in (await asyncio.wait(closing, return_when=asyncio.FIRST_COMPLETED))[0]:
            assert closing.pop(done).seen[-1]["code"] == "replaced"
    ((reading, last),) = closing.items()
    reading.cancel()
    await asyncio.wait([reading])

    assert online(await answer(last, type="resign", room=state["room"])) == [True, True]
    assert all(online(seen) == [True, True] for seen in await unread(south))


async def test_a_seat_belongs_to_a_player_and_not_to_a_name(url):
    north, _, state = await start_match(url)
    await north.close()
    namesake = await Wire.open(url, "north")

    assert await refusal(namesake, type="join", room=state["room"]) == "room_full"
    assert await refusal(namesake, **moving(state, state["game"]["legal"][0])) == "not_seated"


async def test_the_opponent_sees_a_player_go_and_return_at_the_same_seq(url):
    north, south, state = await start_match(url)

    north.socket.transport.abort()
    gone = await south.next()
    await come_back(url, north)
    back = await south.next()

    assert (online(gone), online(back)) == ([False, True], [True, True])
    assert gone["seq"] == back["seq"] == state["seq"]


async def test_secrets_reach_neither_the_store_nor_the_log_nor_other_players(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "flip")
    async with running(tmp_path, password="open-sesame") as server:
        north = await Wire.open(server.url, password="open-sesame")
        south = await Wire.open(server.url, password="open-sesame")
        state = await north.ask(type="quick_match")
        await south.ask(type="quick_match")
        await Wire.open(server.url, token=north.token, password="open-sesame")
        await answer(south, type="resign", room=state["room"])

    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir()).decode("latin-1")
    logged = " ".join(record.getMessage() for record in caplog.records if record.name != "websockets.client")
    assert hashlib.sha256(north.token.encode()).hexdigest() in stored
    assert north.player in logged
    for secret in (north.token, "open-sesame"):
        assert secret not in stored + logged + str(south.seen)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("Zoë 山田 مريم 👩‍👩‍👧", "Zoë 山田 مريم 👩‍👩‍👧"),
        ("\x1b[2Jev\x07il\u202e\x9b0m", "evil"),
        ("two\nlines\x00", "two lines"),
        ("'); DROP TABLE players; --", "'); DROP TABLE players; --"),
    ],
)
async def test_names_and_chat_keep_any_script_and_lose_all_controls(url, caplog, given, shown):
    north, south = await Wire.open(url, given), await Wire.open(url)
    await north.ask(type="quick_match")
    state = await south.ask(type="quick_match")

    chat = await answer(north, type="chat", room=state["room"], text=given)

    assert state["seats"][0]["name"] == chat["name"] == chat["text"] == shown
    assert f"{shown} ({north.player})" in caplog.text


@pytest.mark.parametrize("name", ["", " ", "\x1b[0m", "\u200d", "x" * 33, None])
async def test_a_name_must_be_visible_and_short(url, name):
    wire = await Wire.connect(url)
    assert (await wire.ask(**HELLO | {"name": name}))["code"] == "bad_message"
    await wire.hello("x" * 32)
