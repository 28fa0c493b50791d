"""Real processes, killed at random moments while connections are cut."""

import asyncio
import sqlite3
from contextlib import closing
from random import Random

import pytest

from tests.harness import ServerProcess, Wire, eventually
from tests.journeys.faults.players import WitnessedMatch
from tests.journeys.faults.tournament import play_through_kills
from tests.server.support import running

KILLS = 4
MOVES_BETWEEN_FAULTS = 5, 30


async def test_every_match_outlives_kills_and_cuts_and_equals_its_replay(tmp_path):
    rng = Random(4)
    with ServerProcess(tmp_path, "--seed", 4) as server:
        matches = [WitnessedMatch(server.url, seed, pause=0.01, target=30) for seed in range(8)]
        players = [player for match in matches for player in match.players]
        playing = asyncio.gather(*(match.play() for match in matches))

        async def some_moves():
            goal = sum(match.seq for match in matches) + rng.randint(*MOVES_BETWEEN_FAULTS)
            await eventually(lambda: playing.done() or sum(match.seq for match in matches) >= goal)

        for _ in range(KILLS):
            for _ in range(3):
                await some_moves()
                rng.choice(players).cut()
            await some_moves()
            assert not playing.done(), playing.result()
            server.kill()
            await asyncio.to_thread(server.start)
        await playing

        assert all(player.returns for player in players)
        for player in players:
            record = await (await Wire.open(server.url, token=player.token)).ask(type="get_record")
            won = player.match.games[player.match.seq]["winner"] == player.seat
            assert (record["wins"], record["losses"]) == (won, not won)
    assert "fault" not in server.log().replace(str(tmp_path), "")


async def test_every_pairing_and_point_of_a_tournament_lands_once(tmp_path):
    with ServerProcess(tmp_path) as server:
        await play_through_kills([server])
    assert "fault" not in server.log().replace(str(tmp_path), "")


async def test_a_match_that_began_while_its_host_was_away_equals_its_replay(tmp_path):
    async with running(tmp_path) as server:
        match = WitnessedMatch(server.url, seed=0, target=1)
        for seq, player in enumerate(match.players, 1):
            visit = asyncio.create_task(player.play())
            await eventually(lambda seq=seq: match.seq >= seq)
            visit.cancel()
            await asyncio.wait([visit])
        await match.play()
    assert match.step_at(match.seq) == match.seq - 1


async def test_the_players_would_notice_a_lost_move(tmp_path):
    async with running(tmp_path) as server:
        match = WitnessedMatch(server.url, seed=0, pause=0.01)
        playing = asyncio.create_task(match.play())
        await eventually(lambda: match.seq > 4)
    with closing(sqlite3.connect(tmp_path / "flip.db")) as database, database:
        database.execute("DELETE FROM entries WHERE seq >= ?", (match.seq,))

    async with running(tmp_path, port=server.port):
        with pytest.raises(ExceptionGroup) as caught:
            await playing
    assert caught.group_contains(AssertionError, match="was seen, and now it is")
