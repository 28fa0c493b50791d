"""A whole tournament among players who come back after any fault, while servers are killed."""

import asyncio
import json
from collections import Counter, defaultdict
from contextlib import suppress
from random import Random

from websockets.exceptions import WebSocketException

from tests.harness import Wire, eventually

PLAYERS, ROUNDS = 7, 3


class Witness:
    """All that any player has seen. Nothing that was seen may turn out otherwise."""

    def __init__(self):
        self.rooms = {}  # the round and the players of each
        self.winners = {}
        self.byes = {}
        self.latest = {"round": 0}

    def see(self, message):
        if message["type"] == "state":
            players = [seat["player"] for seat in message["seats"]]
            self._agree(self.rooms, message["room"], (message["round"], players))
            if message["status"] == "finished":
                self._agree(self.winners, message["room"], players[message["game"]["winner"]])
        elif message["type"] == "tournament":
            self.latest = max(self.latest, message, key=lambda it: it.get("seq", 0))
            self._agree(self.byes, message["round"], [it["player"] for it in message["byes"]])
            for table in message["tables"]:
                self._agree(
                    self.rooms, table["room"], (message["round"], [it["player"] for it in table["players"]])
                )
                if table["finished"]:
                    self._agree(self.winners, table["room"], table["winner"])

    @staticmethod
    def _agree(known, key, value):
        assert known.setdefault(key, value) == value, "history was rewritten"


async def _play(urls, token, code, witness, rng):
    while True:
        with suppress(OSError, EOFError, WebSocketException):
            wire = await Wire.connect(rng.choice(urls))
            try:
                await wire.send(type="hello", protocol=1, name="player", token=token)
                await wire.send(type="get_tournament", code=code)
                return await _converse(wire, witness, rng)
            finally:
                wire.socket.transport.abort()
        await asyncio.sleep(rng.uniform(0.05, 0.3))


async def _converse(wire, witness, rng):
    while True:
        witness.see(message := json.loads(await wire.socket.recv()))
        if message["type"] == "welcome":
            wire.player = message["player"]
        elif message["type"] == "error":
            assert message["code"] in ("stale", "wrong_phase"), message
        elif message["type"] == "tournament" and message["status"] == "finished":
            return
        elif message["type"] == "state" and wire.seat(message) in message.get("forfeit", {}).get(
            "against", ()
        ):
            await asyncio.sleep(rng.uniform(0, 0.02))
            await wire.move(message, rng.choice(message["game"]["legal"]))


async def play_through_kills(servers):
    """A server is killed as the start is asked for, as the first round ends, and within the second."""
    rng, witness, urls = Random(17), Witness(), [server.url for server in servers]
    host = await Wire.open(urls[0], "host")
    terms = {"name": "Cup", "format": "swiss", "options": {"target": 6, "dice": 2}}
    code = (await host.ask(type="create_tournament", **terms))["code"]
    wires = [await Wire.open(urls[number % len(urls)]) for number in range(PLAYERS)]
    await asyncio.gather(*(wire.ask(type="join_tournament", code=code) for wire in wires))

    async def kill(server):
        server.kill()
        await asyncio.to_thread(server.start)

    async with asyncio.TaskGroup() as group:
        for seed, wire in enumerate(wires):
            group.create_task(_play(urls, wire.token, code, witness, Random(seed)))
        await host.send(type="start_tournament", code=code)
        await kill(servers[0])
        host = await Wire.open(urls[-1], "host", host.token)
        await host.send(type="start_tournament", code=code)
        for results in (PLAYERS // 2, PLAYERS // 2 + 1):
            await eventually(lambda results=results: len(witness.winners) >= results)
            await kill(rng.choice(servers))

    placed = defaultdict(list, {number: list(byes) for number, byes in witness.byes.items() if number})
    for number, players in witness.rooms.values():
        placed[number] += players
    everyone = sorted(wire.player for wire in wires)
    assert [sorted(placed[number]) for number in sorted(placed)] == [everyone] * ROUNDS
    assert len({frozenset(players) for _, players in witness.rooms.values()}) == ROUNDS * (PLAYERS // 2)
    wins = Counter()
    for wire in wires:
        again = await Wire.open(urls[0], token=wire.token)
        matches = (await again.ask(type="get_history"))["matches"]
        assert {it["room"] for it in matches} == {
            r for r, (_, two) in witness.rooms.items() if wire.player in two
        }
        wins[wire.player] = sum(it["players"][it["winner"]]["player"] == wire.player for it in matches)
    byes = Counter(player for it in witness.byes.values() for player in it)
    assert set(byes.values()) == {1}
    assert Counter({it["player"]: it["points"] for it in witness.latest["standings"]}) == wins + byes
