"""Today's server stands in for the release by hiding its features. Where git has it, the release runs too."""

import asyncio
import subprocess
import tarfile
from collections import deque
from io import BytesIO

import pytest

from client import connect
from client.net import conversation
from client.net.address import parse_address, with_device_code
from client.net.channel import Refused, move_request
from client.net.identity_chores import rename_identity
from client.net.released_server import MARKER, ReleasedServer
from client.net.remote import open_remote
from protocol.casino import BetMove, RemoveMove
from protocol.replies import Done, Error, Left, Lobby, Record, Welcome
from protocol.requests import Create, GetLobby, GetRecord, Say
from tests.client.support import ask, at, real_server
from tests.harness import ROOT, ServerProcess

ARCHIVE = ["git", "-C", ROOT, "archive", "d07ff03", "server", "protocol"]


def released_source():
    try:
        return subprocess.run(ARCHIVE, capture_output=True).stdout
    except OSError:
        return b""


SOURCE = released_source()


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    home = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=BytesIO(SOURCE)) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (home / member.name).parent.mkdir(parents=True, exist_ok=True)
            (home / member.name).write_bytes(archive.extractfile(member).read())
    with ServerProcess(home, env={"PYTHONPATH": str(home)}) as server:
        yield parse_address(server.url)


@pytest.fixture(params=["stand-in", *["release"] * bool(SOURCE)])
async def address(request, monkeypatch):
    if request.param == "release":
        yield request.getfixturevalue("release")
        return

    def without_features(frame, decode=conversation.decode_reply):
        reply = decode(frame)
        return reply.model_copy(update={"features": []}) if isinstance(reply, Welcome) else reply

    monkeypatch.setattr(conversation, "decode_reply", without_features)
    async with real_server(throttle=True) as server:
        yield at(server.port)


async def test_many_quick_bets_are_each_answered_and_spend_no_look_ups(address):
    async with open_remote(address, "ann") as ann:
        assert not ann.welcome.features
        room = (await ask(ann, Create(game="roulette"))).room
        for _ in range(200):
            for move, lying in (BetMove(bet="red", amount=1), 1), (RemoveMove(bet="red"), 0):
                assert len((await ask(ann, move_request(ann.rooms[room], move))).game.bets[0]) == lying
        too_much = move_request(ann.rooms[room], BetMove(bet="red", amount=101))
        assert {(await ask(ann, too_much)).code for _ in range(200)} == {"invalid_bet"}
        assert isinstance(await ask(ann, GetLobby()), Lobby)


async def test_a_throttled_request_is_refused_and_never_taken_for_done(address):
    async with open_remote(address, "ann") as ann:
        while isinstance(reply := await ask(ann, GetRecord()), Record):
            pass
        assert (reply.code, reply.request) == ("throttled", "get_record")
        assert (await ask(ann, Create(game="flip"))).status == "waiting"


async def test_two_bots_play_a_match(address):
    async with connect(address.url, "a") as a, connect(address.url, "b") as b:
        one, other = await asyncio.gather(
            *(bot.play(lambda game: game.legal[-1], target=9) for bot in (a, b))
        )
    assert (one.room, one.won, one.reason) == (other.room, not other.won, "points")


@pytest.mark.skipif(not SOURCE, reason="git does not have the release")
async def test_the_release_is_greeted_again_without_additions_and_cannot_link(release):
    async with open_remote(release, "old") as first:
        room = (await ask(first, Create(game="flip", private=True))).room
        assert (await ask(first, Say(room=room, text="hello"))).text == "hello"
    rename_identity("old", "new", release)
    async with open_remote(release, "new") as again:
        assert (again.welcome.player, again.welcome.name) == (first.welcome.player, "new")
    with pytest.raises(Refused, match="cannot link"):
        async with open_remote(with_device_code(release, "1" * 15), "new"):
            pass


def test_a_refusal_that_follows_an_unasked_reply_still_ends_its_own_request():
    server = ReleasedServer(outgoing := deque())
    server.send(GetRecord(id=1))
    server.translate(Left(room="R"))
    assert list(outgoing) == [GetRecord(), MARKER]
    assert server.translate(Error(code="throttled", message="No.", request="get_record")).id == 1
    server.send(GetRecord(id=2))
    assert server.translate(Error(code="bad_message", message="No.", request="hello")) == Done(id=1)
    assert server.translate(Error(code="no_such_player", message="No.", request="get_record")).id == 2
