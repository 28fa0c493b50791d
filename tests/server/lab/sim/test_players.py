from fractions import Fraction
from random import Random

import pytest

from server.lab.sim.craps.players import CrapsMartingale
from server.lab.sim.model.strategies import FibonacciBetting, NoChangeBetting
from server.lab.sim.plan import House, Plan
from server.lab.sim.roulette.players import RouletteRandom
from server.lab.sim.runs import build_simulator, enter
from tests.server.lab.sim.tables import blacks, play


def plan(game, base_bet=1, stop_loss=None, stop_win=None, **options):
    return Plan(House(game, **options), (), 100, 30, 1, 1, base_bet, stop_loss, stop_win)


def player(game, name, **options):
    return enter(plan(game, **options), name).player


@pytest.mark.parametrize(
    ("name", "record", "bets", "stakes"),
    [
        ("passenger57", "WLLW", [1, 1, 1, 1], [101, 100, 99, 100]),
        ("martingale", "LLLWL", [1, 2, 4, 8, 1], [99, 97, 93, 101, 100]),
        ("1326", "WWWWWL", [1, 3, 2, 6, 1, 3], [101, 104, 106, 112, 113, 110]),
        ("1326", "WWLW", [1, 3, 2, 1], [101, 104, 102, 103]),
        ("cancellation", "LWWWWW", [7, 8, 8, 8, 4, 0], [93, 101, 109, 117, 121, 121]),
        ("fibonacci", "LLLLWL", [1, 1, 2, 3, 5, 1], [99, 98, 96, 93, 98, 97]),
        ("d'Alembert", "WLLWW", [1, 1, 2, 3, 2], [101, 100, 98, 101, 103]),
        ("paroli", "WWWWLW", [1, 2, 4, 1, 2, 1], [101, 103, 107, 108, 106, 107]),
        ("Oscar's Grind", "LLLWLWWL", [1, 1, 1, 1, 2, 2, 3, 1], [99, 98, 97, 98, 96, 98, 101, 100]),
        ("oscars-grind", "LWW", [1, 1, 1], [99, 100, 101]),
    ],
)
def test_each_progression_follows_its_worked_example_in_every_session(name, record, bets, stakes):
    seated = player("roulette", name)
    assert play(seated, blacks(record)) == play(seated, blacks(record)) == (bets, stakes)


def test_a_bet_is_cut_to_a_short_stake():
    seated = player("roulette", "martingale")
    bets, stakes = play(seated, blacks("L" * 7))

    assert (stakes[5], bets[6], stakes[6]) == (37, 37, 0)
    assert not seated.playing()


def test_a_bet_is_cut_to_the_maximum():
    bets, stakes = play(player("roulette", "martingale"), blacks("L" * 7 + "W"), stake=1000)
    assert (bets[7], stakes[7]) == (100, 973)


def test_a_cut_bet_advances_the_progression_as_though_made_in_full():
    bets, _ = play(player("roulette", "dalembert", maximum=2), blacks("LLLWWWW"))
    assert bets == [1, 2, 2, 2, 2, 2, 1]


def test_a_stake_equal_to_the_minimum_may_play():
    seated = player("roulette", "flat", minimum=5, base_bet=5)
    assert play(seated, blacks("W"), stake=5)[1] == [10]
    assert play(seated, blacks("W"), stake=4)[1] == [4]


def test_a_bet_with_a_fee_is_cut_to_what_the_stake_covers_or_not_made():
    seated = player("craps", "flat@buy 4", minimum=10, base_bet=20)
    assert play(seated, [2], stake=20)[1] == [Fraction(1, 20)]
    assert play(seated, [2], stake=10)[1] == [10]


def test_the_random_player_picks_from_every_outcome_with_its_own_generator():
    class Picks(Random):
        names = iter(["Red", "Straight 17", "Dozen 1"])

        def choice(self, outcomes):
            assert len(set(outcomes)) == len(outcomes) == 153
            name = next(self.names)
            return next(outcome for outcome in outcomes if outcome.name == name)

    assert play(RouletteRandom(House("roulette").open().table, Picks()), ["2", "17", "5"])[1] == [
        99,
        134,
        136,
    ]


def test_seven_reds_bets_while_the_run_lasts_and_then_waits():
    bets, stakes = play(player("roulette", "seven-reds"), ["1"] * 9 + ["2", "1"])
    assert (bets, stakes[7:]) == ([0] * 7 + [1, 2, 4, 0], [99, 97, 101, 101])


def test_seven_reds_keeps_its_doubling_through_the_wait():
    bets, _ = play(player("roulette", "seven-reds"), ["1"] * 9 + ["0"] + ["1"] * 8)
    assert bets[10:] == [0] * 7 + [8]


def test_the_pass_player_bets_at_every_come_out():
    assert play(player("craps", "pass"), [7, 2, 6, 8, 6])[1] == [101, 100, 99, 99, 101]


def test_the_craps_martingale_doubles_only_the_odds():
    bets, stakes = play(player("craps", "martingale"), [4, 7, 3, 6, 7, 5, 5])
    assert (bets, stakes) == ([1, 1, 1, 1, 2, 1, 4], [99, 98, 97, 96, 94, 93, 101])


def test_other_systems_and_the_dont_side_fit_the_same_two_slots():
    game = House("craps").open()
    dont_pass = game.dice.get_outcome("dont_pass")
    seated = CrapsMartingale(game.table, NoChangeBetting(dont_pass), FibonacciBetting(dont_pass))

    assert play(seated, [4, 4, 4, 4, 10, 7]) == ([1, 1, 1, 1, 1, 2], [99, 98, 97, 96, 95, 98])


def test_a_push_is_neither_win_nor_loss_to_a_system():
    assert play(player("craps", "martingale@dont_pass"), [7, 12, 2])[0] == [1, 2, 2]


def test_a_system_on_come_odds_makes_the_come_bets_that_it_needs():
    bets, stakes = play(player("craps", "martingale@come_odds 9"), [4, 9, 7, 4, 9, 9])
    assert (bets, stakes[-1]) == ([0, 1, 1, 0, 1, 2], 102)


@pytest.mark.parametrize(
    ("name", "odds", "throws", "down"),
    [
        ("dont-pass-odds", None, [4, 2], {"dont_pass": 5, "dont_pass_odds": 20}),
        ("dont-pass-odds", "3-4-5", [6, 2], {"dont_pass": 5, "dont_pass_odds": 30}),
        ("martingale", "1", [4, 7, 4, 2], {"pass": 5, "pass_odds": 5}),
        ("place-6-8", None, [4, 6, 2], {"place 6": 5, "place 8": 5}),
        ("iron-cross", None, [4, 5], {"place 6": 5, "place 8": 5}),
        (
            "three-point-molly",
            "3-4-5",
            [4, 5, 6, 8],
            {"pass": 5, "pass_odds": 15, "come 5": 5, "come_odds 5": 20, "come 6": 5, "come_odds 6": 25},
        ),
    ],
)
def test_the_craps_systems_lay_out_their_bets(name, odds, throws, down):
    seated = player("craps", name, base_bet=5, odds=odds)
    play(seated, throws)
    assert {str(spot): amount for spot, amount in seated.table.by_spot().items()} == down


@pytest.mark.parametrize("total", [2, 3, 4, 5, 6, 8, 9, 10, 11, 12])
def test_the_iron_cross_gains_on_every_throw_but_a_seven(total):
    seated = player("craps", "iron-cross")
    play(seated, [4, total])
    assert seated.stake + seated.table.total > 100


def test_a_stop_ends_play_once_it_is_reached():
    seated = player("roulette", "flat", stop_loss=2, stop_win=3)
    assert play(seated, blacks("LLW"))[1] == [99, 98, 98]
    assert play(seated, blacks("WWWL"))[1] == [101, 102, 103, 103]


def test_chips_on_the_table_are_not_yet_lost_to_a_stop():
    assert play(player("craps", "pass", stop_loss=1), [4, 4, 7])[1] == [99, 101, 102]


@pytest.mark.parametrize("game", ["roulette", "craps"])
def test_a_system_plays_every_bet_of_either_game(game):
    tight = plan(game, maximum=8, **({"odds": "2"} if game == "craps" else {}))
    for spot in tight.house.open().rules.offers:
        simulator = build_simulator(tight, f"fibonacci@{spot}")
        heard = set()
        strategy = simulator.player.strategies[0]
        strategy.win = lambda bet, heard=heard: heard.add(bet.outcome.spot.bet)
        strategy.lose = strategy.win
        simulator.samples = 3
        simulator.gather()
        assert heard == {spot.bet}


def test_pass_with_odds_takes_all_that_the_table_allows():
    assert play(player("craps", "pass-odds", base_bet=100, casino=True), [6, 6], stake=1000) == (
        [100, 500],
        [900, 1700],
    )


def test_press_and_regress_doubles_a_hit_and_goes_back_after_the_next():
    seated = player("craps", "press-and-regress", base_bet=5, casino=True)
    assert play(seated, [4, 6, 6, 6, 7, 4, 2])[0] == [0, 12, 12, 6, 12, 0, 12]


def test_in_a_casino_a_system_sizes_its_bets_to_suit_and_pays_no_fee_for_one_that_stays_up():
    assert play(player("craps", "martingale@place 6", base_bet=5, casino=True), [4, 7, 4, 6])[1] == [
        94,
        94,
        82,
        108,
    ]
    assert play(player("craps", "flat@buy 4", base_bet=20, casino=True), [5, 4, 4])[1] == [79, 119, 159]
