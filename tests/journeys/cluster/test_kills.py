"""Real servers and a real database, killed under live matches."""

import asyncio
import signal
from contextlib import ExitStack
from random import Random

import pytest

from tests.harness import ServerProcess, Wire, eventually, start_match
from tests.journeys.cluster.support import online, record
from tests.journeys.faults.players import WitnessedMatch
from tests.postgres import PASSWORD, Cluster, skip_unless_available, sql

MOVES_BETWEEN_FAULTS = 10, 40


@pytest.fixture
def database():
    skip_unless_available()
    with Cluster() as cluster:
        yield cluster, cluster.new_database()


@pytest.fixture
async def servers(database, tmp_path):
    """Two, started together on an empty database."""
    with ExitStack() as stack:
        pair = [
            ServerProcess(tmp_path / str(seed), "--store", database[1], "--seed", seed) for seed in (1, 2)
        ]
        await asyncio.gather(*(asyncio.to_thread(stack.enter_context, server) for server in pair))
        yield pair
    for server in pair:
        assert PASSWORD not in server.log()
        assert "fault while" not in server.log()


async def test_every_match_outlives_its_servers_and_its_database(database, servers):
    (cluster, url), rng = database, Random(7)
    urls = [server.url for server in servers]
    matches = [WitnessedMatch(urls, seed, target=20) for seed in range(6)]
    playing = asyncio.gather(*(match.play() for match in matches))

    def set_pause(seconds):
        for match in matches:
            match.pause = seconds

    async def some_moves():
        goal = sum(match.seq for match in matches) + rng.randint(*MOVES_BETWEEN_FAULTS)
        set_pause(0)
        await eventually(lambda: playing.done() or sum(match.seq for match in matches) >= goal)
        assert not playing.done(), playing.result()
        set_pause(1)  # or the matches could end on one server while the other is starting

    for server, stop_database in zip(servers, (cluster.crash, cluster.stop), strict=True):
        await some_moves()
        server.kill()
        await asyncio.to_thread(server.start)
        await some_moves()
        await asyncio.to_thread(stop_database)
        await asyncio.to_thread(cluster.start)
    set_pause(0)
    await playing

    assert sql(url, "SELECT count(*) FROM results") == [(len(matches),)]
    for player in (player for match in matches for player in match.players):
        won = player.match.games[player.match.seq]["winner"] == player.seat
        assert await record(await Wire.open(rng.choice(urls), token=player.token)) == (won, not won)


@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
async def test_a_dead_or_frozen_server_leaves_no_ghost_and_its_players_carry_on(
    postgres, serve, tmp_path, fate
):
    alive = await serve(store=postgres)
    with ServerProcess(tmp_path, "--store", postgres) as doomed:
        north, south, state = await start_match(alive.url, doomed.url, target=5)
        lonely = await Wire.open(doomed.url)
        await lonely.ask(type="quick_match")

        doomed.process.send_signal(getattr(signal, fate))

        await north.until("state", lambda it: online(it) == [True, False])
        assert (await north.ask(type="get_lobby"))["rooms"] == []
        south = await Wire.open(alive.url, token=south.token)
        last, _ = await asyncio.gather(north.play_out(state), south.play_out(state))
        assert last["game"]["reason"] == "points"
