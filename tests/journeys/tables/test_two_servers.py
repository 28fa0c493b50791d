"""One table, with its players split between two servers on one PostgreSQL."""

import asyncio

import pytest

from server.hub import hub
from tests.harness import ServerProcess
from tests.journeys.tables.support import READY, Gambler, Loaded, adds_up, bet, in_round, lying
from tests.postgres import fresh_database


@pytest.fixture
def postgres(monkeypatch):
    monkeypatch.setattr(hub, "_BEAT_SECONDS", 0.2)
    yield from fresh_database()


@pytest.fixture
def two_servers(postgres, serve):
    """Each has the results to itself, as a server that loses a race has drawn in vain."""

    async def start(result):
        return [(await serve(rng=Loaded(*[result] * 20), store=postgres)).url for _ in range(2)]

    return start


async def seat_across(urls, game, players, **options):
    gamblers = [await Gambler.open(urls[seat % 2], f"player{seat}") for seat in range(players)]
    room = (await gamblers[0].ask(type="create", game=game, options=options))["room"]
    for gambler in gamblers[1:]:
        await gambler.ask(type="join", room=room)
    for gambler in gamblers:
        await gambler.see(lambda state: sum(seat["online"] for seat in state["seats"]) == players)
    return gamblers


async def test_six_who_bet_and_finish_at_one_instant_play_each_round_once(two_servers):
    gamblers = await seat_across(await two_servers("1"), "roulette", 6, countdown=600)
    for number in 1, 2, 3:
        for move in bet("red", 5), READY:
            assert await asyncio.gather(*(one.attempt(move) for one in gamblers)) == [None] * 6
        states = [await one.see(in_round(number)) for one in gamblers]
        assert states == [states[0]] * 6
        assert states[0]["game"]["chips"] == [1000 + 5 * number] * 6


async def test_of_two_who_race_for_the_last_seat_one_gets_it(two_servers):
    urls = await two_servers("1")
    room = (await seat_across(urls, "roulette", 5))[0].state["room"]
    rivals = [await Gambler.open(url) for url in urls]
    answers = await asyncio.gather(*(one.ask(type="join", room=room) for one in rivals))
    assert sorted(answer.get("code", "seated") for answer in answers) == ["room_full", "seated"]


async def test_a_bet_sent_again_to_the_other_server_is_placed_once(two_servers):
    urls = await two_servers("1")
    ann, _ = await seat_across(urls, "roulette", 2)
    before = ann.state
    await ann.do(bet("red", 5))
    again = await Gambler.open(urls[1], "player0", ann.token)
    assert (await again.attempt(bet("red", 5), before))["code"] == "stale"
    assert again.own("bets") == [lying("red", 5)]


async def test_a_countdown_that_ends_on_both_servers_spins_once(two_servers):
    ann, bob = await seat_across(await two_servers("1"), "roulette", 2, countdown=1)
    await bob.do(bet("red", 10))
    await ann.do(READY)
    await bob.see(in_round(1))
    game = await bob.do(bet("red", 1))
    assert (game["round"], game["chips"]) == (1, [1000, 1009])


async def test_the_bets_of_those_whose_server_is_killed_are_played(postgres, serve, tmp_path):
    url = (await serve(rng=Loaded((2, 2), (2, 2)), store=postgres)).url
    with ServerProcess(tmp_path, "--store", postgres) as doomed:
        ann, bob = await seat_across([url, doomed.url], "craps", 2, countdown=600)
        await bob.do(bet("pass", 10), READY)
        await ann.do(READY)
        await bob.see(in_round(1))
        await bob.do(bet("pass_odds", 10))
        await ann.do(READY)
    await ann.see(in_round(2))
    back = await Gambler.open(url, "player1", bob.token)
    assert (await back.do())["chips"] == [1000, 1030]
    assert adds_up(back.game)
