import asyncio
import json

import pytest

from client.net import socket_channel
from client.net.channel import MOST_UNHEARD_EVENTS
from client.net.dial import MOST_REPLY_BYTES
from client.net.events import Fatal, Notice, Offline, Online
from client.net.identity import saved_identities
from client.net.identity_chores import export_identity, import_identity, rename_identity
from client.net.remote import open_remote
from client.net.socket_channel import Refused, retry_delay
from protocol.replies import Chat, Error, Left, Lobby
from protocol.requests import Create, GetLobby, GetRecord, QuickMatch, Rematch, Resign, Say, Watch
from protocol.state import State
from tests.client.support import (
    Line,
    ask,
    at,
    drain,
    events_until,
    fake_server,
    greet,
    greet_and_listen,
    heard,
    next_move,
    real_server,
    seat,
    seat_both,
    until,
)
from tests.harness import Wire

pytestmark = pytest.mark.usefixtures("quick_retries")


@pytest.fixture
async def line():
    async with real_server() as server, Line(server.port) as line:
        yield line


@pytest.mark.parametrize("lost", ["requests", "replies"])
async def test_a_move_in_flight_lands_exactly_once(line, lost):
    async with open_remote(line.address, "ann") as ann, open_remote(line.address, "bob") as bob:
        state = await seat_both(ann, bob)
        mover = ann if seat(ann, state) == state.game.to_act else bob
        line.losing = lost
        answer = mover.send(next_move(state))
        await line.lost.wait()
        line.cut()
        assert Error not in await answer
        assert mover.rooms[state.room].seq == state.seq + 1
        seen = drain(mover)
        assert [type(event) for event in seen if isinstance(event, Offline | Online)] == [Offline, Online]
        await ask(mover, GetRecord())
        seen += drain(mover)
        assert not any(isinstance(event, Error) for event in seen)
        assert mover.rooms[state.room].seq == state.seq + 1


@pytest.mark.parametrize("opening", [Create(game="flip"), QuickMatch()])
@pytest.mark.parametrize("lost", ["requests", "replies"])
async def test_a_create_in_flight_makes_one_room(line, lost, opening):
    async with open_remote(line.address, "ann") as ann:
        line.losing = lost
        answer = ann.send(opening)
        await line.lost.wait()
        line.cut()
        created = (await answer)[State]
        assert [room.room for room in (await ask(ann, GetLobby())).rooms] == [created.room]


async def test_a_player_and_a_spectator_learn_how_the_match_ended_while_they_were_cut_off(line):
    async with (
        open_remote(at(line.target), "ann") as ann,
        open_remote(line.address, "bob") as bob,
        open_remote(line.address, "cat") as cat,
    ):
        room = (await seat_both(ann, bob)).room
        await ask(cat, Watch(room=room))
        line.is_down = True
        line.cut()
        await ask(ann, Resign(room=room))
        line.is_down = False
        for channel in (bob, cat):
            await until(channel, Online)
            assert channel.rooms[room].game.reason == "resignation"


async def test_accepting_a_rematch_brings_the_new_room(line):
    async with open_remote(line.address, "ann") as ann, open_remote(line.address, "bob") as bob:
        room = (await seat_both(ann, bob)).room
        await ask(ann, Resign(room=room))
        assert (await ask(ann, Rematch(room=room))).rematch.room is None
        again = (await ask(bob, Rematch(room=room))).rematch.room
        await until(bob, State, lambda state: state.room == again)
        assert (bob.rooms[again].status, list(bob.rooms)) == ("playing", [room, again])


async def test_a_followed_lobby_is_followed_again(line):
    async with open_remote(line.address, "ann") as ann, open_remote(at(line.target), "bob") as bob:
        await ask(ann, GetLobby(follow=True))
        line.cut()
        await until(ann, Online)
        state = await ask(bob, Create(game="flip"))
        assert (await until(ann, Lobby, lambda lobby: lobby.rooms)).rooms[0].room == state.room


async def test_a_server_that_forgot_us_gives_a_new_identity_and_a_notice(line):
    async with real_server() as forgetful:
        async with open_remote(line.address, "ann") as ann:
            room, former = (await ask(ann, Create(game="flip"))).room, ann.welcome.player
            line.target = forgetful.port
            line.cut()
            seen = await events_until(ann, Online)
        assert any(isinstance(event, Notice) and "new one" in event.text for event in seen)
        assert Left(room=room) in seen
        async with open_remote(line.address, "ann") as again:
            assert again.welcome.player == ann.welcome.player != former


async def test_a_replaced_client_ends_without_fighting_back(line):
    async with open_remote(line.address, "ann") as here:
        there = await Wire.open(line.address.url, "ann", here.welcome.token)
        last = await until(here, Fatal)
        assert (type(last), last.code) == (Fatal, "replaced")
        assert (await ask(here, GetRecord())).code == "closed"
        assert (await there.ask(type="get_record"))["player"] == here.welcome.player
        await there.close()


async def test_an_identity_that_was_carried_over_is_online_in_both_places(line, tmp_path, monkeypatch):
    async with open_remote(line.address, "ann") as here:
        export_identity(tmp_path / "carried")
        monkeypatch.setattr("client.net.identity.identity_folder", lambda: tmp_path / "other machine")
        import_identity(tmp_path / "carried")
        async with open_remote(line.address, "ann") as there:
            assert {(await ask(one, GetRecord())).player for one in (here, there)} == {here.welcome.player}


async def test_all_is_back_with_the_right_store_whether_the_clients_ran_on_or_not(line):
    right = line.target

    async def move_to(port, *channels):
        line.target = port
        line.cut()
        for channel in channels:
            await until(channel, Online)

    async with real_server() as wrong:
        async with open_remote(line.address, "sam") as one, open_remote(line.address, "sam") as two:
            room, players = (await seat_both(one, two)).room, (one.welcome.player, two.welcome.player)
            await move_to(wrong.port, one, two)
            assert not one.rooms
            await move_to(right, one, two)
            assert ((one.welcome.player, two.welcome.player), list(one.rooms)) == (players, [room])
            await move_to(wrong.port, one, two)
        await move_to(right)
        async with open_remote(line.address, "sam") as one, open_remote(line.address, "sam") as two:
            assert ({one.welcome.player, two.welcome.player}, list(two.rooms)) == ({*players}, [room])
    assert len(saved_identities()) == 4


@pytest.mark.parametrize("lost", ["requests", "replies"])
async def test_a_chat_line_and_a_resignation_in_flight_land_exactly_once(line, lost):
    async with open_remote(line.address, "ann") as ann, open_remote(at(line.target), "bob") as bob:
        room = (await seat_both(ann, bob)).room
        for request in Say(room=room, text="gg"), Say(room=room, text="gg"), Resign(room=room):
            line.lost.clear()
            line.losing = lost
            answer = ann.send(request)
            await line.lost.wait()
            line.cut()
            assert Error not in await answer
        await ask(ann, Say(room=room, text="bye"))
        seen = await events_until(bob, Chat, lambda chat: chat.text == "bye")
        assert [event.text for event in seen if isinstance(event, Chat)] == ["gg", "gg", "bye"]
        assert bob.rooms[room].game.reason == "resignation"


@pytest.mark.parametrize("lost", ["requests", "replies"])
async def test_a_ready_in_flight_lands_exactly_once(line, lost):
    async with open_remote(line.address, "ann") as ann, open_remote(at(line.target), "bob") as bob:
        state = await seat_both(ann, bob, dice=1)
        while state.game.phase != "game_over":
            state = await ask(ann if seat(ann, state) == state.game.to_act else bob, next_move(state))
        await ask(bob, next_move(state))
        await until(ann, State, lambda seen: seen.game and any(seen.game.ready))
        line.losing = lost
        answer = ann.send(next_move(state))
        await line.lost.wait()
        line.cut()
        assert Error not in await answer
        assert (ann.rooms[state.room].game.number, ann.rooms[state.room].seq) == (2, state.seq + 2)


async def test_a_name_changed_while_offline_is_told_once_and_a_stale_one_never(line):
    async with open_remote(line.address, "ann") as ann:
        token = ann.welcome.token
    rename_identity(None, "Anna", None)
    async with open_remote(line.address, "Anna") as ann:
        assert (await ask(ann, GetRecord())).name == "Anna"
    phone = await Wire.open(line.address.url, "Anna", token, shared=True)
    await phone.ask(type="rename", name="Annie")
    for name in "Anna", "Anna", "Annie":
        async with open_remote(line.address, name) as ann:
            assert (ann.welcome.player, ann.welcome.name) == (phone.player, "Annie")
    await phone.close()


async def test_a_password_is_asked_for_and_given_again_on_reconnecting():
    async with real_server(password="sesame") as server, Line(server.port) as line:
        with pytest.raises(Refused) as caught:
            async with open_remote(line.address, "ann"):
                pass
        assert caught.value.code == "bad_password"
        async with open_remote(line.address, "ann", password="sesame") as ann:
            line.cut()
            await until(ann, Online)


async def test_the_same_command_returns_to_the_seat_and_later_tells_the_end_once(line):
    async with open_remote(line.address, "ann") as ann:
        async with open_remote(line.address, "bob") as bob:
            room = (await seat_both(ann, bob)).room
        async with open_remote(line.address, "bob") as bob:
            assert (list(bob.rooms), bob.ended) == ([room], None)
        await ask(ann, Resign(room=room))
        async with open_remote(line.address, "bob") as bob:
            assert bob.ended.game.winner == seat(bob, bob.ended)
            assert (await until(bob, State)).room == room
        async with open_remote(line.address, "bob") as bob:
            assert (bob.rooms, bob.ended) == ({}, None)


async def test_a_server_that_greets_and_hangs_up_is_tried_ever_more_slowly():
    async with fake_server(greet) as port, open_remote(at(port), "ann") as channel:
        delays = [(await until(channel, Offline)).retry_in for _ in range(3)]
    assert delays[0] < delays[2]


def test_retries_are_jittered_and_bounded():
    delays = {retry_delay(10_000) for _ in range(20)}
    assert len(delays) > 1
    assert max(delays) <= socket_channel.LONGEST_RETRY_SECONDS


async def test_429_on_reconnecting_is_waited_out_as_long_as_it_asks():
    statuses = [None, 429]

    def throttle(socket, request):
        if status := statuses.pop(0):
            response = socket.respond(status, "")
            response.headers["Retry-After"] = "30"
            return response
        return None

    async with fake_server(greet, process_request=throttle) as port, open_remote(at(port), "ann") as channel:
        assert (await until(channel, Offline, lambda offline: "429" in offline.reason)).retry_in == 30


async def test_a_request_that_is_never_answered_does_not_hold_up_the_next(monkeypatch):
    monkeypatch.setattr(socket_channel, "ANSWER_SECONDS", 0.01)
    async with fake_server(greet_and_listen) as port, open_remote(at(port), "ann") as channel:
        assert [(await ask(channel, GetRecord())).code for _ in range(2)] == ["unanswered"] * 2


async def test_an_oversized_frame_drops_the_socket_and_not_the_client():
    async def bloat(socket):
        await greet(socket)
        await socket.send("x" * (MOST_REPLY_BYTES + 1))
        await socket.wait_closed()

    async with fake_server(bloat) as port, open_remote(at(port), "ann") as channel:
        await until(channel, Offline)
        await until(channel, Online)


async def test_a_flood_arrives_whole_and_clean_and_piles_up_nowhere():
    count, sent = 3 * MOST_UNHEARD_EVENTS, asyncio.Event()

    async def flood(socket):
        await greet(socket)
        for number in range(count):
            line = {"type": "chat", "room": "R", "name": "x", "text": "\x1b[2Jhi\u202e", "number": number}
            await socket.send(json.dumps(line))
        sent.set()
        await socket.wait_closed()

    async with fake_server(flood) as port, open_remote(at(port), "ann") as channel:
        heard(channel)
        await sent.wait()
        for number in range(count):
            chat = await until(channel, Chat)
            assert (chat.number, chat.text) == (number, "hi")
            assert not channel._unheard
