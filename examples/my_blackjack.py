"""A way to play and a way to bet, for Blackjack.

flip-sim blackjack --play examples/my_blackjack.py
flip-sim blackjack --player examples/my_blackjack.py --player flat
"""

from server.lab.sim import BasicStrategy, BlackjackPlayer


class Hunches(BasicStrategy):
    """Basic strategy, but for two popular mistakes."""

    def play(self, hand, upcard, moves):
        if hand.total == 16 and not hand.is_soft:
            return "stand"
        return super().play(hand, upcard, moves)

    def insure(self, hand):
        return hand.total >= 20


class AcesAndFives(BlackjackPlayer):
    """Raises the bet while more fives than aces have gone."""

    def place_bets(self):
        count = self.seen.count(5) - self.seen.count(11)
        self.bet_up_to("hand", self.base_bet * (8 if count >= 2 else 1))
