"""Craps as a room plays it: a casino table with a point and a shooter."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

from msgspec.structs import replace

from protocol.games import Move
from server.games.base import Event, Options
from server.games.casino.bets import InvalidBet, Point, Verdict
from server.games.casino.dealer import Dealer
from server.games.casino.live import LiveTable, is_casino
from server.games.casino.money import CHIP
from server.games.casino.table import EVENTS, Payout, TableState, Wager, as_wagers
from server.games.craps.layout import COME_BETS, ODDS_BEHIND, POINTS, Faces
from server.games.craps.rules import CrapsRules, backing, is_seven_out, is_working, spread, why_not_now

_rules = lru_cache(maxsize=64)(CrapsRules)


class DicePassed(Event, frozen=True, tag="dice_passed.1"):
    seat: int | None


class CrapsState(TableState, frozen=True):
    shooter: int | None = None


class LiveCraps(LiveTable[CrapsState]):
    kind = "craps"
    state_type = CrapsState
    event_types = (*EVENTS, DicePassed)

    def rules(self, options: Options) -> CrapsRules:
        return _rules(odds=options["odds"], triple_field=options["triple_field"], casino=is_casino(options))

    def evolve(self, state: CrapsState, event: Event) -> CrapsState:
        if isinstance(event, DicePassed):
            return replace(state, shooter=event.seat)
        return super().evolve(state, event)

    def decide(self, state: CrapsState, seat: int, move: Move) -> Sequence[Event]:
        dealer = self.dealer(state, seat)
        match move.kind:
            case "inside" | "across":
                return dealer.place(as_wagers(spread(move.kind, move.amount)))
            case "max_odds":
                return dealer.place(_most_odds(self.rules(state.options), dealer))
        return super().decide(state, seat, move)

    def advance(
        self, state: CrapsState, present: frozenset[int], hurry: bool, rng: Random
    ) -> Sequence[Event]:
        unheld = state.shooter is None or not state.gamblers[state.shooter].seated
        if unheld and (heir := _next_shooter(state, present)) != state.shooter:
            return [DicePassed(heir)]
        return super().advance(state, present, hurry, rng)

    def after_round(self, state: CrapsState, result: Faces, present: frozenset[int]) -> Sequence[Event]:
        return [DicePassed(_next_shooter(state, present))] if is_seven_out(state.point, result) else []

    def view(self, state: CrapsState) -> dict[str, Any]:
        spots = dict.fromkeys(spot for gambler in state.gamblers for spot in gambler.bets)
        resting = [str(spot) for spot in spots if not is_working(state.point, spot)]
        return super().view(state) | {"point": state.point, "shooter": state.shooter, "resting": resting}

    def guide(self, options: Options) -> dict[str, Any]:
        """A cap on odds changes no payout, and the edges take too long to work out for every cap."""
        return super().guide({**options, "odds": None})

    def show(self, result: Faces) -> object:
        return {"dice": result}

    def call(self, point: Point, result: Faces) -> str:
        total = sum(result)
        if is_seven_out(point, result):
            return "7, seven out"
        if total == point:
            return f"{total}, the point is made"
        if point is not None:
            return f"{total}, the point is still {point}"
        if total in POINTS:
            return f"{total}, the point is on"
        return f"{total}, a natural" if total in (7, 11) else f"{total}, craps"

    def explain(self, table: CrapsState, payout: Payout, result: Faces) -> str:
        total = sum(result)
        if payout.verdict == Verdict.MOVED:
            return f"its number is {total}"
        if payout.verdict == Verdict.PUSHED:
            return "odds rest on a come-out" if payout.bet in ODDS_BEHIND else f"{total} is barred"
        if payout.bet in self.rules(table.options).one_roll:
            return f"{total} was thrown"
        number = payout.number or (None if payout.bet in COME_BETS else table.point_before)
        if number is None:
            return f"{total} on its first throw"
        if total == 7:
            return f"7 came before {number}"
        if payout.bet == "hardway":
            return f"{total} came the {'hard' if payout.verdict == Verdict.WON else 'easy'} way"
        return f"{total} came before 7"


def _most_odds(rules: CrapsRules, dealer: Dealer) -> list[Wager]:
    """As much as the cap, the maximum and the chips allow, in sizes that are paid in full if they can be."""
    bets, point = dealer.gambler.bets, dealer.point
    room = dealer.gambler.cash // CHIP
    if not rules.casino:
        room = min(room, dealer.maximum - sum(bets.values()))
    backed = (spot for spot in rules.offers if spot.bet in ODDS_BEHIND and backing(spot) in bets)
    if not (spots := [spot for spot in backed if not why_not_now(point, spot)]):
        raise InvalidBet("Odds go behind a line or come bet that has its number, and you have none.")
    wagers = []
    for spot in spots:
        lying, cap = bets.get(spot, 0), rules.odds_cap(point, bets, spot)
        most = lying + room if cap is None else min(cap, lying + room)
        if (more := (most - most % rules.unit(point, spot) or most) - lying) > 0:
            wagers.append(Wager(*spot, more))
            room -= more
    if not wagers:
        raise InvalidBet("You have all the odds that the table and your chips allow.")
    return wagers


def _next_shooter(table: CrapsState, present: frozenset[int]) -> int | None:
    """Round the table, passing over those who are offline unless everyone is."""
    seats = [seat for seat, gambler in enumerate(table.gamblers) if gambler.seated]
    after = -1 if table.shooter is None else table.shooter
    return min(seats, key=lambda seat: (seat not in present, seat <= after, seat), default=None)
