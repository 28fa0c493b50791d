"""A player of Blackjack, who has one strategy for betting and another for playing."""

from server.games.blackjack.cards import DECK, Card, Hand
from server.games.blackjack.rules import HAND, Move
from server.games.casino.money import Money
from server.lab.sim.blackjack.plays import BasicStrategy, PlayingStrategy
from server.lab.sim.blackjack.shoe import Shoe
from server.lab.sim.model.bets import Outcome
from server.lab.sim.model.player import Player
from server.lab.sim.model.strategies import BettingStrategy, NoChangeBetting
from server.lab.sim.model.table import Table


class BlackjackPlayer(Player):
    """Bets flat and plays basic strategy, unless told otherwise."""

    def __init__(
        self, table: Table, outcome: Outcome | None = None, system: type[BettingStrategy] | None = None
    ) -> None:
        super().__init__(table)
        shoe = table.game.event_factory
        assert isinstance(shoe, Shoe)
        self._shoe = shoe
        self._strategy = (system or NoChangeBetting)(outcome or shoe.outcomes[HAND.title])
        self.strategies.append(self._strategy)
        self.playing_strategy: PlayingStrategy = BasicStrategy(shoe.rules)

    @property
    def seen(self) -> tuple[Card, ...]:
        """The cards of the rounds since the shuffle, the dealer's included."""
        return tuple(self._shoe.discards)

    @property
    def decks_left(self) -> float:
        """The cards that are not among those seen, in decks."""
        return self._shoe.rules.decks - len(self._shoe.discards) / len(DECK)

    def place_bets(self) -> None:
        self.wager(self._strategy.create_bet(self.base_bet))

    def play(self, hand: Hand, upcard: Card, moves: tuple[Move, ...]) -> Move:
        return self.playing_strategy.play(hand, upcard, moves)

    def insure(self, hand: Hand) -> bool:
        return self.playing_strategy.insure(hand)

    def hear_net(self, per_chip: Money) -> None:
        """Hear what the round gained or lost in all, for each chip of the initial bet."""
