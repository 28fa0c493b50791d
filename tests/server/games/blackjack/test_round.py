from copy import copy

import pytest

from server.games.blackjack.cards import ACE, hand_of
from server.games.blackjack.round import settle, start, step
from server.games.blackjack.rules import BlackjackRules, read_natural
from server.games.casino.money import CHIP
from server.games.errors import IllegalMove


def dealt(first, *cards):
    return start(BlackjackRules(), iter(cards).__next__, bet=10, cash=90 * CHIP, first=first)


@pytest.mark.parametrize(
    ("cards", "total", "is_soft"),
    [
        ((ACE, 6), 17, True),
        ((ACE, 6, 10), 17, False),
        ((ACE, ACE), 12, True),
        ((ACE, ACE, 9), 21, True),
        ((ACE, ACE, 10), 12, False),
        ((10, 10, 2), 22, False),
    ],
)
def test_an_ace_counts_eleven_unless_that_would_bust(cards, total, is_soft):
    assert (hand_of(*cards).total, hand_of(*cards).is_soft) == (total, is_soft)


def test_a_step_leaves_the_round_before_it_as_it_was():
    before = dealt(8, 6, 8, 10, 3)
    kept = copy(before)

    after = step(before, "split")

    assert before == kept
    assert (str(after.hand), after.halves, after.cash) == ("8-3", 1, 80 * CHIP)


def test_the_offer_of_insurance_gives_nothing_away():
    assert dealt(9, ACE, 9, 10).moves == dealt(9, ACE, 9, 5).moves == ("insure", "decline")


def test_a_refused_move_lists_those_that_are_allowed():
    with pytest.raises(IllegalMove, match="With 10-6 you may 'hit', 'stand' or 'double', not 'split'"):
        step(dealt(10, 7, 6, 10), "split")


def test_no_move_follows_the_last():
    over = step(dealt(10, 7, 9, 10), "stand")

    with pytest.raises(IllegalMove, match="The round is over"):
        step(over, "hit")
    assert settle(over) == 110 * CHIP


def test_the_odds_of_a_natural_are_read_as_people_write_them():
    assert read_natural("6:5") == read_natural("6/5") == read_natural(" 6 to 5") == CHIP * 6 // 5


@pytest.mark.parametrize("text", ["", "1.5", "2:3", "3:0", "8:7", "99:1"])
def test_other_odds_are_refused(text):
    with pytest.raises(ValueError, match="such as 3:2"):
        read_natural(text)
