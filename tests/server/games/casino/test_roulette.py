from collections import Counter
from random import Random

import pytest

from server.games.casino.bets import InvalidBet, Settlement, Spot
from server.games.casino.edge import house_edge
from server.games.casino.money import CHIP
from server.games.roulette.layout import COVERS, colour
from server.games.roulette.rules import RouletteRules
from tests.server.games.casino.figures import WHEELS, roulette_edge

AMERICAN = RouletteRules()
RED = Spot("red")


def test_the_american_layout_has_153_bets_and_the_european_151():
    inside = {"straight": 38, "split": 57, "street": 12, "corner": 22, "five": 1, "line": 11}
    outside = {"dozen": 3, "column": 3} | dict.fromkeys(("red", "black", "even", "odd", "low", "high"), 1)

    assert Counter(spot.bet for spot in AMERICAN.offers) == inside | outside
    assert AMERICAN.offers.keys() - RouletteRules(european=True).offers == {
        ("straight", "00"),
        ("five", None),
    }


def test_outside_bets_cover_the_numbers_that_they_name():
    def covered(*spot):
        return sorted(map(int, COVERS[Spot(*spot)]))

    assert covered("red") == [1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36]
    assert covered("column", "1")[:3] == [1, 4, 7]
    assert covered("dozen", "2") == list(range(13, 25))
    assert [covered(bet)[0] for bet in ("even", "odd", "low", "high")] == [2, 1, 1, 19]
    assert [colour(pocket) for pocket in ("1", "2", "0", "00")] == ["red", "black", "green", "green"]


@pytest.mark.parametrize(("european", "half_back"), WHEELS)
def test_every_bet_has_its_published_edge(european, half_back):
    rules = RouletteRules(european=european, half_back=half_back)
    for spot in rules.offers:
        assert house_edge(rules, spot) == roulette_edge(spot, european, half_back), spot


def test_half_back_returns_half_of_an_even_money_bet_on_zero_and_it_is_still_lost():
    after = RouletteRules(european=True, half_back=True).settle(None, {RED: 5, Spot("dozen", "1"): 5}, "0")

    assert after.bets == {}
    assert after.settlements == (
        Settlement(RED, 5, "lost", 300),
        Settlement(Spot("dozen", "1"), 5, "lost", 0),
    )


def test_the_maximum_is_inclusive_and_on_the_sum_of_the_bets():
    assert AMERICAN.place(None, {RED: 60}, RED, 40, cash=40 * CHIP, maximum=100) == ({RED: 100}, 40 * CHIP)
    with pytest.raises(InvalidBet, match=r"maximum is 100 .* 101"):
        AMERICAN.place(None, {RED: 60}, Spot("odd"), 41, cash=99 * CHIP, maximum=100)


@pytest.mark.parametrize(
    ("spot", "amount", "reason"),
    [
        (Spot("split", "3-4"), 1, "There is no Split 3-4. Choose from 1-2"),
        (Spot("dozen"), 1, "needs a number. Choose from 1, 2, 3"),
        (Spot("red", "1"), 1, "takes no number"),
        (Spot("pass"), 1, "It has straight, split"),
        (RED, 0, "whole number"),
        (RED, 1.5, "whole number"),
        (RED, True, "whole number"),
        (RED, 11, "costs 11, and you have 10"),
    ],
)
def test_a_refusal_says_why(spot, amount, reason):
    with pytest.raises(InvalidBet, match=reason):
        AMERICAN.place(None, {}, spot, amount, cash=10 * CHIP, maximum=100)


def test_every_pocket_can_be_drawn():
    rng = Random(1)
    assert len({AMERICAN.draw(rng) for _ in range(1000)}) == 38


@pytest.mark.parametrize(
    ("european", "numbers"),
    [(True, "0-1 0-2 0-3 0-1-2 0-2-3 0-1-2-3"), (False, "0-1 0-2 00-2 00-3 0-00 0-1-2 0-00-2 00-2-3")],
)
def test_a_casino_takes_the_bets_on_a_zero_at_the_usual_edge(european, numbers):
    casino = RouletteRules(european=european, casino=True)
    added = [spot for spot in casino.offers if spot not in RouletteRules(european=european).offers]

    assert [spot.number for spot in added] == numbers.split()
    assert {1 / house_edge(casino, spot) for spot in added} == {37 if european else 19}
