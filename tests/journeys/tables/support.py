"""Loaded dice, and a gambler who speaks the wire."""

import random
from fractions import Fraction

from tests.harness import Wire

READY, REPEAT, REBUY = {"kind": "ready"}, {"kind": "repeat"}, {"kind": "rebuy"}


class Loaded(random.Random):
    """Gives the results that it is loaded with, and counts the draws."""

    def __init__(self, *results):
        super().__init__(0)
        self.results, self.draws = list(results), 0

    def choice(self, among):
        self.draws += 1
        result = self.results.pop(0)
        assert result in among
        return result


def bet(name, amount, number=None):
    return {"kind": "bet", "bet": name, "number": number, "amount": amount}


def remove(name, number=None):
    return {"kind": "remove", "bet": name, "number": number}


def lying(name, amount, number=None):
    return {"bet": name, "number": number, "amount": amount}


def in_round(number):
    return lambda state: state["game"]["round"] == number


def exact(number):
    return Fraction(round(number * 120), 120)


def adds_up(game):
    on_table = sum(wager["amount"] for wagers in game["bets"] for wager in wagers)
    return sum(map(exact, game["chips"])) + on_table + exact(game["house"]) == exact(game["issued"])


class Gambler(Wire):
    @property
    def state(self):
        return next(message for message in reversed(self.seen) if message["type"] == "state")

    @property
    def game(self):
        return self.state["game"]

    def own(self, field):
        return self.game[field][self.seat(self.state)]

    async def look(self):
        """Read all that the server has sent so far, and return the refusal among it, if any."""
        start = len(self.seen)
        await self.send(type="get_record")
        await self.until("record")
        return next((message for message in self.seen[start:] if message["type"] == "error"), None)

    async def attempt(self, move, state=None):
        await self.move(state or self.state, move)
        return await self.look()

    async def do(self, *moves):
        await self.look()
        for move in moves:
            assert await self.attempt(move) is None
        return self.game

    async def leave(self):
        await self.send(type="leave", room=self.state["room"])
        await self.until("left")

    async def see(self, condition):
        if not condition(self.state):
            await self.until("state", condition)
        return self.state


async def seat_table(url, game, players=1, **options):
    """Gamblers in seat order, each of whom has seen them all sit down."""
    gamblers = [await Gambler.open(url, f"player{seat}") for seat in range(players)]
    state = await gamblers[0].ask(type="create", game=game, options=options)
    for gambler in gamblers[1:]:
        await gambler.ask(type="join", room=state["room"])
    for gambler in gamblers:
        await gambler.look()
    return gamblers
