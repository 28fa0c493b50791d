"""Reasons to leave. Each is called with the player on sitting down (`is_start`), and after every round."""

from contextlib import suppress
from dataclasses import dataclass

from server.games.casino.bets import InvalidBet
from server.games.casino.money import CHIP, Money
from server.lab.sim.model.player import Player
from server.lab.sim.model.strategies import BoldBetting


def worth(player: Player) -> Money:
    """The chips in hand and on the table."""
    return player.cash + player.table.total * CHIP


def leave(player: Player, reason: str) -> None:
    player.left_because = player.left_because or reason
    player.quit()


@dataclass(frozen=True)
class StopWin:
    chips: int

    def __call__(self, player: Player, is_start: bool) -> None:
        if worth(player) - player.opening_cash >= self.chips * CHIP:
            leave(player, "stop_win")


@dataclass(frozen=True)
class StopLoss:
    chips: int

    def __call__(self, player: Player, is_start: bool) -> None:
        if worth(player) <= player.opening_cash - self.chips * CHIP:
            leave(player, "stop_loss")


@dataclass(frozen=True)
class Goal:
    """At the goal a player takes down what they may, and waits for the rest. If that loses, they play on."""

    chips: int

    def __call__(self, player: Player, is_start: bool) -> None:
        if worth(player) < self.chips * CHIP:
            player.has_quit = player.left_because is not None
            for strategy in player.strategies:
                if isinstance(strategy, BoldBetting):
                    strategy.in_hand, strategy.to_goal = player.cash, self.chips * CHIP - worth(player)
            return
        player.has_quit = True
        for spot in player.table.by_spot():
            with suppress(InvalidBet):
                player.take_back(str(spot))
        if not player.table.bets:
            player.left_because = "goal"
