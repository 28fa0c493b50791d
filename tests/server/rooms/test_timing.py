"""Clocks, claims and expiry, to the second."""

import pytest

from protocol.errors import Refusal
from server.rooms import decisions
from server.rooms.match import claim
from tests.server.rooms.support import LoggedRoom
from tests.server.support import READY, ending, flip, north_first, one_move_games, play


def match(**options):
    return LoggedRoom(north_first(), dice=3, **options).join()


def between_games(**options):
    it = LoggedRoom(one_move_games(), dice=1, **options).join()
    it.move(0, play(6))
    return it


def test_a_move_costs_its_mover_the_time_taken_less_the_increment():
    it = match(clock=100, increment=3)
    it.now = 10
    it.move(0, flip(1))
    it.now = 14

    assert it.state()["clock"] == {"left": [93, 96], "running": 1}


def test_waiting_for_an_opponent_costs_no_time():
    it = LoggedRoom(north_first(), dice=3, clock=100)
    it.now = 5000
    assert it.join().state()["clock"] == {"left": [100, 100], "running": 0}


def test_a_flag_falls_at_zero_and_not_before():
    it = match(clock=100)
    it.now = 99.99
    assert it.do(decisions.tick) is None

    it.now = 100
    it.do(decisions.tick)
    assert ending(it.state()) == (1, "time")


def test_clocks_stand_between_games_and_ready_earns_no_increment():
    it = between_games(clock=100, increment=5)
    it.now = 500
    assert it.do(decisions.tick) is None
    it.move(0, READY)
    it.move(1, READY)

    assert it.state()["clock"] == {"left": [105, 100], "running": 0}


def test_a_service_clock_that_steps_back_after_a_crash_gives_nobody_time():
    it = match(clock=100)
    it.now = 10
    it.move(0, flip(1))
    it.now = 9

    assert it.state()["clock"]["left"] == [90, 100]


def test_the_countdown_starts_when_the_absent_players_turn_does():
    it = match()
    it.go("south")
    it.now = 500
    assert "claim" not in it.state()
    it.move(0, flip(1))

    it.now = 559
    assert it.state()["claim"] == {"against": 1, "left": 1}
    with pytest.raises(Refusal, match="1 more second"):
        it.do(claim, "north")
    it.now = 560
    it.do(claim, "north")
    assert ending(it.state()) == (0, "absence")


def test_coming_and_going_does_not_hold_an_opponent_hostage():
    it = match()
    for it.now in range(0, 661, 30):
        it.come("north")
        it.go("north")

    assert it.state()["claim"] == {"against": 0, "left": 0}


def test_time_on_a_clock_may_be_spent_in_silence_but_not_offline():
    it = match(clock=3600)
    it.now = 3000
    assert "claim" not in it.state()

    it.go("north")
    assert it.state()["claim"] == {"against": 0, "left": 60}


def test_after_a_break_that_both_took_the_first_to_be_ready_cannot_claim_at_once():
    it = between_games(clock=3600)
    it.now = 5000
    assert "claim" not in it.state()

    it.move(0, READY)
    assert "claim" not in it.state()
    it.now += 600
    assert it.state()["claim"] == {"against": 1, "left": 60}


def test_a_room_expires_a_day_after_its_last_change_if_nobody_is_there():
    it = match()
    it.now = 50
    it.move(0, flip(1))
    it.go("north")
    it.now = 86450
    assert it.do(decisions.expire) is None

    it.go("south")
    it.now = 86449
    assert it.do(decisions.expire) is None
    it.now = 86450
    it.do(decisions.expire)
    assert (ending(it.state()), it.state()["tally"]) == ((None, "abandoned"), [0, 0])
