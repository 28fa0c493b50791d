"""Deals chosen cards from the real shoe."""

from random import Random

from server.games.blackjack.cards import ACE
from server.games.blackjack.rules import BlackjackRules
from server.lab.sim.blackjack.game import BlackjackGame
from server.lab.sim.blackjack.players import BlackjackPlayer
from server.lab.sim.blackjack.shoe import Shoe
from server.lab.sim.model.table import Table


class Rigged(Random):
    """Picks the cards that are wanted, which must still be in the shoe."""

    def random(self):
        left = self.shoe.left
        return (left.index(self.wanted.pop(0)) + 0.5) / len(left)


def seat(kind=BlackjackPlayer, *, stake=100, bet=10, maximum=100, system=None, **options):
    shoe = Shoe(Rigged(), BlackjackRules(**options))
    shoe.rng.shoe = shoe
    player = kind(BlackjackGame(shoe, Table(1, maximum)).table, system=system)
    player.base_bet = bet
    player.sit_down(stake, 100)
    return player


def cards(text):
    return [ACE if card == "A" else int(card) for card in text.split()]


def deal(player, hand, dealer, draws=""):
    """What one round gains. It must use the player's two cards, the dealer's two, and just these draws."""
    game, before = player.table.game, player.stake
    (first, second), (upcard, hole) = cards(hand), cards(dealer)
    game.shoe.rng.wanted = [first, upcard, second, hole, *cards(draws)]
    assert game.cycle(player)
    assert game.shoe.rng.wanted == []
    assert not player.table.bets
    return player.stake - before


def discard(player, gone):
    """As if earlier rounds had used these cards."""
    shoe = player.table.game.shoe
    for card in gone:
        shoe.left.remove(card)
        shoe.discards.append(card)
