import socket
from random import Random

import psutil
import pytest

from client.local.hosting import open_hosted
from client.local.hotseat import open_hotseat
from client.local.lesson import STEPS, open_lesson
from client.local.private import open_private
from client.net.events import Answered, Instruction, Notice
from client.net.link import move_request
from client.net.remote import open_remote
from protocol.flip import FlipMove, FlipOptions, PlayMove, TakeMove
from protocol.replies import Chat, Error
from protocol.requests import Create, GetRecord, Rematch, Resign, Say
from protocol.state import State
from tests.client.net.support import events_until, next_move, seat_both, until


def listening():
    return {each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}


async def test_a_bot_plays_offline_with_no_port_and_no_files(tmp_path):
    before = listening()
    async with open_private("ann", bot_pause=0, rng=Random(1)) as link:
        link.send(Create(game="flip", private=True, options=FlipOptions(bot="easy", dice=2)))
        state = await until(link, State, lambda state: state.game and state.game.to_act == link.seat(state))
        link.send(next_move(state))
        await until(link, State, lambda later: later.seq > state.seq + 1)
        assert listening() == before
    assert not list(tmp_path.iterdir())


async def test_one_keyboard_plays_both_seats_to_the_end_and_a_rematch():
    async with open_hotseat(("ann", "bob"), FlipOptions(dice=2, target=12), rng=Random(2)) as link:
        state, seen = await until(link, State), []
        assert link.seats(state) == [0, 1]
        while state.status == "playing":
            assert link.seat(state) == (state.game.to_act or 0)
            link.send(next_move(state))
            seen += await events_until(link, Answered)
            state = seen[-1].reply
        assert state.game.number > 1
        seqs = [event.seq for event in seen if isinstance(event, State)]
        assert seqs == sorted(set(seqs))
        assert not any(any(event.game.ready) for event in seen if isinstance(event, State))
        again = await link.ask(Rematch(room=state.room))
        agreed, fresh = await until(link, State), await until(link, State)
        assert agreed.rematch.room == fresh.room == again.room
        assert all(seat.online for seat in fresh.seats)
        assert (await link.ask(next_move(again))).seq > again.seq


async def test_at_the_hot_seat_the_player_to_act_is_the_one_who_speaks_and_resigns():
    async with open_hotseat(("ann", "bob"), rng=Random(1)) as link:
        state = await until(link, State)
        if state.game.to_act == 0:
            state = await link.ask(next_move(state))
        await link.ask(Say(room=state.room, text="I give up"))
        assert (await link.ask(Resign(room=state.room))).game.winner == 0
        seen = await events_until(link, Answered, lambda answered: isinstance(answered.request, Resign))
        assert [event.name for event in seen if isinstance(event, Chat)] == ["bob"]


def typed_at_the_end_of(text):
    kind, *faces = text.rpartition(": ")[2].split()
    if kind == "take":
        return TakeMove(faces=[int(face) for face in reversed(faces)])
    return FlipMove(face=int(faces[0])) if kind == "flip" else PlayMove(face=int(faces[0]), locked=False)


async def answer(link, move):
    return await link.ask(move_request(*link.rooms.values(), move))


async def test_doing_as_the_lesson_says_flips_meets_a_lock_plays_takes_change_and_wins():
    async with open_lesson("ann", pause=0) as link:
        done = []
        while (instruction := await until(link, Instruction)).step < instruction.steps:
            correction = await answer(link, TakeMove(faces=[]))
            move = typed_at_the_end_of(instruction.text)
            assert (correction.code, typed_at_the_end_of(correction.message)) == ("lesson", move)
            reply = await answer(link, move)
            done.append(reply.code if isinstance(reply, Error) else move.kind)
        assert done == ["flip", "die_locked", "play", "take", "play", "play"]
        assert (reply.status, reply.game.winner, reply.game.scores) == ("finished", link.seat(reply), (5, 0))


async def test_the_locked_die_need_not_be_tried():
    async with open_lesson("ann", pause=0) as link:
        await answer(link, STEPS[0].move)
        assert (await answer(link, STEPS[2].move)).game.last.move.kind == "play"
        await until(link, Instruction, lambda instruction: instruction.step == 4)


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


async def test_a_friend_joins_a_hosted_match_which_outlasts_the_client(taken, capfd):
    port = taken.getsockname()[1]
    taken.close()
    async with open_hosted("ann", host="127.0.0.1", port=port) as ann, open_remote(ann.address, "bob") as bob:
        room = (await seat_both(ann, bob)).room
    async with open_hosted("ann", host="127.0.0.1", port=port) as again:
        assert (again.address.port, again.player, list(again.rooms)) == (port, ann.player, [room])
    assert capfd.readouterr() == ("", "")


async def test_hosting_finds_a_free_port_and_says_so(taken):
    async with open_hosted("ann", host="127.0.0.1", port=taken.getsockname()[1], password="sesame") as ann:
        assert f"port {ann.address.port}" in (await until(ann, Notice)).text
        async with open_remote(ann.address, "bob", password="sesame") as bob:
            assert (await bob.ask(GetRecord(player=ann.player))).name == "ann"
