from fractions import Fraction

import pytest

from protocol.bet_names import read_bet
from server.games.casino.bets import InvalidBet, Spot
from server.games.casino.edge import house_edge
from server.games.casino.money import CHIP, to_chips
from server.games.craps.rules import CrapsRules
from tests.server.games.casino.figures import craps_edge

RULES = CrapsRules()


def spot(name):
    return Spot(*read_bet(name))


def bets(*names):
    return dict.fromkeys(map(spot, names), 10)


def verdicts(after):
    return {str(settlement.spot): settlement.verdict for settlement in after.settlements}


def test_every_bet_has_its_published_edge():
    assert len(RULES.offers) == 48
    for offered in RULES.offers:
        assert house_edge(RULES, offered) == craps_edge(offered), offered
    assert house_edge(CrapsRules(triple_field=True), spot("field")) == Fraction(1, 36)


def test_the_dont_bets_push_on_twelve():
    assert verdicts(RULES.settle(None, bets("pass", "dont_pass"), (6, 6))) == {
        "pass": "lost",
        "dont_pass": "pushed",
    }
    assert verdicts(RULES.settle(4, bets("pass", "dont_come"), (6, 6))) == {"dont_come": "pushed"}


def test_a_seven_out_empties_the_table():
    winners = ["dont_pass", "dont_pass_odds", "come", "dont_come 5", "dont_come_odds 5", "lay 4", "any_seven"]
    losers = [
        "pass",
        "pass_odds",
        "dont_come",
        "come 5",
        "come_odds 5",
        "place 6",
        "buy 4",
        "hardway 8",
        "field",
    ]

    after = RULES.settle(6, bets(*winners, *losers), (3, 4))

    assert (after.point, after.bets) == (None, {})
    assert verdicts(after) == dict.fromkeys(winners, "won") | dict.fromkeys(losers, "lost")


@pytest.mark.parametrize(("faces", "right", "wrong"), [((3, 4), "lost", "won"), ((3, 3), "won", "lost")])
def test_place_buy_and_come_odds_rest_on_a_come_out_and_all_else_works(faces, right, wrong):
    for_six, against = ["come 6", "hardway 6"], ["dont_come 6", "dont_come_odds 6", "lay 6"]

    after = RULES.settle(None, bets("place 6", "buy 6", "come_odds 6", *for_six, *against), faces)

    assert after.bets == bets("place 6", "buy 6")
    assert verdicts(after) == dict.fromkeys(for_six, right) | dict.fromkeys(against, wrong) | {
        "come_odds 6": "pushed"
    }


def test_a_throw_decides_the_come_bet_on_its_number_before_a_new_one_moves_there():
    after = RULES.settle(4, {spot("come"): 3, spot("come 9"): 5}, (4, 5))

    assert after.bets == {spot("come 9"): 3}
    assert [to_chips(settlement.paid) for settlement in after.settlements] == [0, 10]


@pytest.mark.parametrize(
    ("name", "amount", "price"), [("buy 4", 20, 21), ("lay 5", 30, 31), ("place 4", 20, 20)]
)
def test_the_fee_is_paid_on_placing(name, amount, price):
    assert RULES.place(None, {}, spot(name), amount, cash=price * CHIP, maximum=amount)[1] == price * CHIP


@pytest.mark.parametrize(
    ("point", "down", "name", "reason"),
    [
        (None, [], "come", "only while the point is on"),
        (None, [], "dont_come", "only while the point is on"),
        (None, ["pass"], "pass_odds", "only while the point is on"),
        (6, [], "pass", "only while the point is off, and it is on 6"),
        (6, [], "dont_pass", "only while the point is off"),
        (6, ["pass"], "dont_pass_odds", "needs a Don't Pass bet"),
        (6, ["come", "come 5"], "come_odds 4", "needs a Come bet on the 4"),
        (6, [], "come 5", "takes no number"),
        (6, [], "hardway 5", "Choose from 4, 6, 8, 10"),
    ],
)
def test_a_refusal_says_why(point, down, name, reason):
    with pytest.raises(InvalidBet, match=reason):
        RULES.check(point, bets(*down), spot(name))


@pytest.mark.parametrize(
    ("odds", "point", "line", "most"),
    [
        ("3-4-5x", 4, "pass", 30),
        ("3-4-5", 8, "pass", 50),
        ("3-4-5", 9, "dont_pass", 60),
        ("2", 6, "dont_pass", 24),
    ],
)
def test_a_multiple_caps_the_odds_taken_and_the_win_of_odds_laid(odds, point, line, most):
    rules, behind = CrapsRules(odds=odds), spot(f"{line}_odds")
    down = bets(line) | {behind: 10}

    rules.check(point, down, behind, most - 10)
    with pytest.raises(InvalidBet, match=f"allows odds of {most} behind your 10"):
        rules.check(point, down, behind, most - 9)


def test_only_a_pass_or_come_bet_with_its_number_cannot_be_taken_back():
    assert RULES.take_back(None, bets("pass"), spot("pass")) == {}
    assert RULES.take_back(6, bets("come"), spot("come")) == {}
    assert RULES.take_back(6, bets("pass", "pass_odds"), spot("pass_odds")) == bets("pass")
    for point, name in (6, "pass"), (None, "come 5"):
        with pytest.raises(InvalidBet, match="stays until"):
            RULES.take_back(point, bets(name), spot(name))


def test_laid_odds_come_down_with_their_bet():
    down = bets("dont_come 5", "dont_come_odds 5", "field")
    assert RULES.take_back(6, down, spot("dont_come 5")) == bets("field")


CASINO = CrapsRules(casino=True)


@pytest.mark.parametrize(
    ("name", "amount", "price"), [("buy 4", 25, 26), ("buy 4", 30, 32), ("lay 4", 50, 51)]
)
def test_a_casinos_fee_is_the_nearest_chip(name, amount, price):
    assert to_chips(CASINO.price(spot(name), amount)) == price


def test_a_casino_limits_each_bet_but_the_odds():
    limits = {"cash": 10**6, "minimum": 5, "maximum": 10}
    down, _ = CASINO.place(6, bets("pass", "field"), spot("pass_odds"), 50, **limits)

    for name, amount, reason in (
        ("field", 1, "maximum is 10"),
        ("horn", 4, "minimum is 5"),
        ("pass_odds", 1, "odds of 50"),
    ):
        with pytest.raises(InvalidBet, match=reason):
            CASINO.place(6, down, spot(name), amount, **limits)


def test_a_casino_pays_whole_chips_and_leaves_winners_up():
    after = CASINO.settle(4, bets("place 6", "buy 6", "hardway 6", "come 6"), (3, 3))

    assert [to_chips(settlement.paid) for settlement in after.settlements] == [11, 12, 90, 20]
    assert after.bets == bets("place 6", "buy 6", "hardway 6")
