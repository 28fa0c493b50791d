from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from server.games.blackjack.cards import DECK
from server.games.blackjack.rules import BlackjackRules, read_natural
from server.games.casino.bets import InvalidBet
from server.lab.sim.blackjack.game import BlackjackGame
from server.lab.sim.blackjack.players import BlackjackPlayer
from server.lab.sim.blackjack.shoe import Shoe
from server.lab.sim.model.simulator import Simulator
from server.lab.sim.model.strategies import MartingaleBetting
from server.lab.sim.model.table import Table
from tests.server.lab.sim.blackjack.stacked import cards, deal, discard, seat


class Scripted(BlackjackPlayer):
    def play(self, hand, upcard, moves):
        self.offers.append(set(moves))
        return self.script.pop(0)

    def insure(self, hand):
        return {"insure": True, "decline": False}[self.script.pop(0)]


def played(hand, dealer, script="", draws="", **table):
    """What a bet of 10 gains, and the moves that were offered. The player is asked for just this script."""
    player = seat(Scripted, **table)
    player.script, player.offers = script.split(), []
    gain = deal(player, hand, dealer, draws)
    assert player.script == []
    return gain, player.offers


def gain(*deal, **table):
    return played(*deal, **table)[0]


def offers(*deal, **table):
    return played(*deal, **table)[1]


def test_the_higher_total_wins_and_equal_totals_push():
    assert [gain(hand, "10 8", "stand") for hand in ("10 9", "10 8", "10 7")] == [10, 0, -10]


def test_the_dealer_draws_to_17_and_may_bust():
    assert gain("10 3", "10 2", "stand", "4 A") == -10
    assert gain("10 3", "10 2", "stand", "4 6") == 10


def test_a_player_who_busts_loses_before_the_dealer_draws():
    assert gain("10 6", "10 6", "hit", "6") == -10


def test_a_natural_pays_3_to_2_at_once_in_exact_money():
    assert gain("A 10", "6 5") == 15
    assert gain("10 A", "6 5", bet=1) == Fraction(3, 2)
    assert gain("A 10", "6 5", bet=1, natural=read_natural("6:5")) == Fraction(6, 5)


def test_two_naturals_push():
    assert gain("A 10", "10 A") == 0


def test_21_in_three_cards_stands_by_itself_and_is_no_natural():
    assert gain("7 7", "10 10", "hit", "7") == 10
    assert gain("7 7", "10 6", "hit", "7 5") == 0


def test_the_peek_ends_the_round_before_a_double_a_split_or_a_surrender():
    assert gain("6 5", "10 A") == -10
    assert gain("8 8", "A 10", "decline", surrender=True) == -10


def test_insurance_costs_half_the_bet_and_pays_2_to_1():
    assert gain("10 9", "A 10", "insure") == 0
    assert gain("10 9", "A 7", "insure stand") == 10 - 5
    assert gain("10 9", "A 9", "insure stand", bet=1) == -Fraction(3, 2)


def test_an_insured_natural_wins_even_money_either_way():
    assert gain("A 10", "A 10", "insure") == gain("A 10", "A 5", "insure") == 10


def test_a_soft_hand_turns_hard_in_place_of_busting():
    assert gain("A 6", "10 9", "hit hit stand", "8 5") == 10


def test_the_dealer_hits_soft_17_only_where_the_rules_say():
    assert gain("10 8", "6 A", "stand") == 10
    assert gain("10 8", "6 A", "stand", "2", hit_soft_17=True) == -10
    assert gain("10 8", "6 A", "stand", "10", hit_soft_17=True) == 10
    assert gain("10 9", "7 A", "stand", hit_soft_17=True) == 10


def test_a_double_takes_one_card_for_twice_the_bet():
    assert gain("6 5", "10 7", "double", "9") == 20
    assert gain("6 5", "10 7", "double", "2") == -20
    assert gain("10 6", "10 6", "double", "10") == -20


def test_only_two_cards_may_be_doubled_and_only_a_pair_split():
    assert offers("2 3", "10 7", "hit stand", "2") == [{"hit", "stand", "double"}, {"hit", "stand"}]


def test_each_half_of_a_split_is_played_out_in_turn():
    assert gain("8 8", "10 8", "split hit stand stand", "2 10 9") == 10 - 10
    assert gain("8 8", "6 10", "split hit stand", "7 10 9 10") == -10 + 10


def test_a_split_hand_may_be_doubled_only_where_the_rules_say():
    assert gain("8 8", "10 7", "split double stand", "3 10 10") == 30
    refused = offers("8 8", "10 7", "split stand stand", "3 10", double_after_split=False)
    assert refused[1:] == [{"hit", "stand"}] * 2


def test_pairs_split_to_four_hands_and_no_further():
    won, offered = played("9 9", "10 7", "split split split stand stand stand stand", "9 9 9 10 9 10")

    assert won == 40
    assert ["split" in moves for moves in offered] == [True] * 3 + [False] * 4


def test_finished_hands_count_towards_the_four():
    offered = offers("9 9", "10 7", "split stand split stand split stand stand", "10 9 10 9 10 9")

    assert ["split" in moves for moves in offered] == [True, False, True, False, True, False, False]


def test_split_aces_get_one_card_each_and_do_not_split_again():
    assert gain("A A", "10 7", "split", "A 2") == -20


def test_21_after_a_split_is_no_natural():
    assert gain("A A", "10 7", "split", "10 10") == 20
    assert gain("10 10", "10 6", "split", "A A 5") == 0


def test_surrender_returns_half_and_the_dealer_draws_nothing():
    assert gain("10 6", "10 2", "surrender", surrender=True) == -5


def test_surrender_is_only_the_first_move_and_only_where_the_rules_say():
    split = offers("8 8", "10 7", "split hit stand stand", "2 3 9", surrender=True)

    assert ["surrender" in moves for moves in split] == [True, False, False, False]
    assert "surrender" not in offers("10 6", "10 7", "stand")[0]


def test_a_short_stake_cannot_double_split_or_insure():
    assert offers("5 5", "10 7", "stand", stake=20) == [{"hit", "stand", "double", "split"}]
    assert offers("5 5", "10 7", "stand", stake=19) == [{"hit", "stand"}]
    assert gain("10 9", "A 10", "insure", stake=15) == 0
    assert gain("10 9", "A 10", stake=14) == -10


def test_insurance_and_earlier_splits_use_up_the_stake():
    assert offers("5 5", "A 7", "insure stand", stake=24) == [{"hit", "stand"}]
    assert offers("8 8", "10 7", "split stand stand", "8 3", stake=29)[1:] == [{"hit", "stand"}] * 2


def test_the_limits_hold_for_the_initial_bet_alone():
    assert gain("8 8", "10 7", "split double double", "3 10 2 10", bet=50, maximum=10) == 40


def test_a_round_takes_one_bet():
    player = seat()
    player.bet("hand", 5)

    with pytest.raises(InvalidBet, match="one bet"):
        player.bet("hand", 5)


def test_a_betting_system_hears_the_sign_of_the_whole_round_once():
    player = seat(Scripted, system=MartingaleBetting, bet=2)
    rounds = [
        ("8 8", "10 10", "split stand stand", "9 9"),  # two hands lose
        ("8 8", "10 8", "split stand stand", "A 9"),  # one wins and one loses
        ("10 9", "A 10", "insure", ""),  # the insurance makes up for the hand
        ("10 9", "A 8", "insure stand", ""),  # the hand pushes, and the insurance is lost
        ("8 8", "10 8", "split double stand", "3 10 9"),  # a double wins and a hand loses
    ]
    heard = []
    for hand, dealer, script, draws in rounds:
        player.script, player.offers = script.split(), []
        heard.append((deal(player, hand, dealer, draws), player.strategies[0].size))

    assert heard == [(-4, 2), (0, 2), (0, 2), (-2, 4), (8, 1)]


def test_the_shoe_draws_without_replacement_until_it_is_shuffled():
    shoe = Shoe(Random(1), BlackjackRules(decks=2))
    orders = []
    for _ in range(2):
        orders.append([shoe.choose().result for _ in range(104)])
        shoe.shuffle()

    assert orders[0] != orders[1]
    assert Counter(orders[0]) == Counter(orders[1]) == Counter(DECK * 2)


@pytest.mark.parametrize(("earlier", "left"), [(229, 79), (230, 312)])
def test_the_shoe_is_shuffled_once_three_quarters_are_dealt(earlier, left):
    player = seat()
    discard(player, ((DECK * 6)[:earlier]))

    deal(player, "10 10", "10 10")

    assert len(player.table.game.shoe.left) == left


def test_a_single_deck_that_runs_out_goes_on_with_the_discards_and_is_then_shuffled():
    last = cards("2 2 2 2 3 3 3 3 4 4 4 4 A A")
    player = seat(Scripted, decks=1)
    discard(player, (Counter(DECK) - Counter(last)).elements())
    player.script, player.offers = ["split", "split", "split", *["hit", "stand"] * 3, "hit", "stand"], []
    shoe, pick, drawn_from = player.table.game.shoe, player.table.game.shoe.rng.random, []
    shoe.rng.random = lambda: drawn_from.append(set(shoe.left)) or pick()

    assert deal(player, "2 2", "4 4", "2 2 3 3 3 3 4 4 A A 8 10") == 40

    assert drawn_from[14] == {5, 6, 7, 8, 9, 10, 11}  # all the twos, threes and fours are on the table
    assert Counter(shoe.left) == Counter(DECK)


def test_a_long_run_deals_naturals_and_swings_as_it_should():
    game = BlackjackGame(Shoe(Random(1)), Table())
    simulator = Simulator(game, BlackjackPlayer(game.table))
    simulator.init_stake, simulator.init_duration = 10_000, 30_000

    stakes = simulator.session()

    gains = Counter(after - before for before, after in zip([10_000, *stakes], stakes, strict=False))
    assert gains[Fraction(3, 2)] / 30_000 == pytest.approx(0.0453, abs=0.004)  # those that are not tied
    assert (sum(gain**2 * times for gain, times in gains.items()) / 30_000) ** 0.5 == pytest.approx(
        1.154, 0.02
    )
