import pytest

from protocol.bet_names import read_amount, read_bet, read_wager
from server.games.craps.rules import CrapsRules
from server.games.roulette.rules import RouletteRules


@pytest.mark.parametrize("rules", [RouletteRules(casino=True), CrapsRules()])
def test_every_bet_is_read_by_its_wire_name_and_by_its_title(rules):
    for spot in rules.offers:
        assert read_bet(str(spot)) == read_bet(spot.title) == read_bet(spot.title.upper()) == spot


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Don’t Pass", ("dont_pass", None)),
        ("dont-come odds 6", ("dont_come_odds", "6")),
        ("Pass Line", ("pass", None)),
        ("any 7", ("any_seven", None)),
        ("place6", ("place", "6")),
        ("split 10/7", ("split", "7-10")),
        ("corner 5, 4, 2, 1", ("corner", "1-2-4-5")),
        ("2nd dozen", ("dozen", "2")),
        ("place-6", ("place", "6")),
        ("split 1 -2", ("split", "1-2")),
        ("07", ("straight", "7")),
        ("00", ("straight", "00")),
        ("0", ("straight", "0")),
    ],
)
def test_a_bet_is_read_as_people_type_it(typed, meant):
    assert read_bet(typed) == meant


@pytest.mark.parametrize("typed", ["1000", "$1000", "$1,000", "1000.00", "1000€"])
def test_an_amount_may_be_written_as_money(typed):
    assert read_amount(typed) == 1000


@pytest.mark.parametrize("typed", ["-5", "2.5", "1.000", "1,5", "1e3", "ten", "", "9" * 5000])
def test_an_amount_that_is_not_plainly_whole_is_never_guessed(typed):
    with pytest.raises(ValueError, match="whole number"):
        read_amount(typed)


def test_the_amount_of_a_wager_comes_last():
    assert read_wager("Place\t6 $ 12") == read_wager("place 6 12 €") == ("place", "6", 12)
    with pytest.raises(ValueError, match="then its amount"):
        read_wager("don't pass")


@pytest.mark.parametrize("typed", ["straight -1", "-1", "place −6"])
def test_a_negative_number_is_not_taken_for_a_positive_one(typed):
    with pytest.raises(ValueError, match="negative"):
        read_bet(typed)


def test_a_line_that_reads_both_ways_keeps_the_meaning_that_it_had_in_a_script_and_at_a_table():
    bets = CrapsRules().offers
    assert (read_wager("6 place 8", bets), read_wager("6 place 8", bets, chip=5)) == (
        ("place", "6", 8),
        ("place", "8", 6),
    )
    assert read_wager("1,2 split 5", RouletteRules().offers) == ("split", "1-2", 5)
