import asyncio
import json

import jsonschema
import pytest

from protocol.casino import CrapsOptions, TableOptions
from protocol.codec import decode_reply
from protocol.schema import SCHEMA_FILE
from server.games.casino import limits
from server.games.craps.rules import read_multiples
from tests.journeys.tables.support import (
    READY,
    REBUY,
    REPEAT,
    Gambler,
    Loaded,
    bet,
    lying,
    remove,
    seat_table,
)


@pytest.fixture
def table(serve):
    async def start(game, *results, players=1, **options):
        server = await serve(rng=Loaded(*results))
        return await seat_table(server.url, game, players, **options)

    return start


async def refusal(gambler, move):
    before = gambler.state
    error = await gambler.attempt(move)
    assert gambler.state == before
    return f"{error['code']}: {error['message']}"


async def test_a_table_plays_as_soon_as_one_player_sits(table):
    (ann,) = await table("roulette", "00")
    fixed = "kind", "round", "chips", "bets", "last"
    assert ann.state["status"] == "playing"
    assert [ann.game[name] for name in fixed] == ["roulette", 0, [1000], [[]], None]

    await ann.do(bet("red", 5), bet("straight", 2, "00"), bet("red", 5))
    assert (ann.game["chips"], ann.game["bets"]) == ([988], [[lying("red", 10), lying("straight", 2, "00")]])

    await ann.do(READY)
    assert [ann.game[name] for name in fixed] == ["roulette", 1, [1060], [[]], {"pocket": "00"}]
    assert ann.game["call"] == "00 green"
    assert [(one["verdict"], one["net"], one["why"]) for one in ann.own("settled")] == [
        ("lost", -10, "00 is not red"),
        ("won", 70, "it covers 00"),
    ]


async def test_craps_tells_why_each_bet_was_decided(table):
    (ann,) = await table("craps", (6, 6), (2, 2), (3, 3), (1, 3), (3, 4))

    async def throw(*bets):
        await ann.do(*bets, READY)
        return ann.game["call"], [(one["bet"], one["net"], one["why"]) for one in ann.own("settled")]

    assert await throw(bet("dont_pass", 5), bet("field", 5)) == (
        "12, craps",
        [("dont_pass", 0, "12 is barred"), ("field", 10, "12 was thrown")],
    )
    assert await throw(bet("pass", 10)) == ("4, the point is on", [])
    assert await throw(bet("come", 5), bet("hardway", 1, "6"), bet("hardway", 1, "4")) == (
        "6, the point is still 4",
        [("come", 0, "its number is 6"), ("hardway", 9, "6 came the hard way")],
    )
    assert lying("come", 5, "6") in ann.own("bets")
    assert await throw(bet("come_odds", 5, "6"), bet("place", 5, "9")) == (
        "4, the point is made",
        [("pass", 10, "4 came before 7"), ("hardway", -1, "4 came the easy way")],
    )
    assert ann.game["resting"] == ["come_odds 6", "place 9"]
    assert await throw() == (
        "7, a natural",
        [("come", -5, "7 came before 6"), ("come_odds", 0, "odds rest on a come-out")],
    )


async def test_a_refused_bet_says_why_and_changes_nothing(table):
    (ann,) = await table("craps", maximum=1500)
    assert "invalid_bet: Come can be bet only while the point is on" in await refusal(ann, bet("come", 5))
    assert "invalid_bet: The table maximum is 1,500" in await refusal(ann, bet("pass", 1501))
    assert "invalid_bet: Not enough chips" in await refusal(ann, bet("buy", 1000, "4"))
    assert "invalid_bet: This table has no bet called 'red'" in await refusal(ann, bet("red", 5))
    assert "invalid_bet: A bet is a whole number" in await refusal(ann, bet("pass", -5))
    assert "invalid_bet: You have no bet on Field" in await refusal(ann, remove("field"))
    assert "bad_message" in await refusal(ann, bet("pass", 2.5))
    assert "wrong_phase" in await refusal(ann, {"kind": "flip", "face": 2})


async def test_limits_count_for_each_player(table):
    ann, bob = await table("roulette", players=2, minimum=10)
    await ann.do(bet("red", 100))
    await bob.do(bet("red", 4))
    assert "The table minimum is 10" in await refusal(bob, READY)
    await bob.do(bet("odd", 96))
    assert "The table maximum is 100" in await refusal(bob, bet("odd", 1))


async def test_bets_under_the_minimum_go_back_if_the_table_plays_without_their_owner(table):
    ann, bob = await table("roulette", "1", players=2, minimum=10)
    await bob.do(bet("red", 4))
    await bob.close()
    await ann.do(bet("red", 10), READY)
    await ann.see(lambda state: state["game"]["round"] == 1)
    assert ann.game["chips"] == [1010, 1000]
    assert ann.game["settled"][1][0]["why"] == "under the table minimum of 10"


async def test_any_bet_but_a_contract_bet_can_be_taken_back(table):
    (ann,) = await table("craps", (2, 2))
    await ann.do(bet("pass", 10), remove("pass"), bet("buy", 20, "4"), remove("buy", "4"))
    assert (ann.own("chips"), ann.game["house"]) == (999, 1)

    await ann.do(bet("pass", 10), bet("dont_pass", 10), READY, bet("dont_pass_odds", 10))
    assert ann.own("choices")["fixed"] == ["pass"]
    assert "stays until it wins or loses" in await refusal(ann, remove("pass"))
    await ann.do(remove("dont_pass"))
    assert (ann.own("chips"), ann.own("bets")) == (989, [lying("pass", 10)])


async def test_the_snapshot_closes_exactly_the_bets_that_would_be_refused(table):
    (ann,) = await table("craps", (2, 2), (3, 3))
    await ann.do(bet("pass", 1), READY, bet("come", 1), READY)
    guide = await ann.ask(type="get_guide", room=ann.state["room"])
    closed, refused = ann.own("choices")["closed"], []
    for offer in guide["game"]["offers"]:
        if await ann.attempt(bet(offer["bet"], 1, offer["number"])):
            refused.append(f"{offer['bet']} {offer['number'] or ''}".strip())
    assert closed == refused
    assert {"pass", "come_odds 4"} <= set(closed)
    assert "come_odds 6" not in closed


@pytest.mark.parametrize(
    ("game", "options", "count", "name", "expected"),
    [
        ("roulette", {}, 153, "Five", {"pays": "6:1", "covers": ["0", "00", "1", "2", "3"]}),
        ("roulette", {"half_back": True}, 151, "Red", {"exact_edge": "1/74", "edge": 1 / 74}),
        ("craps", {"odds": "3-4-5"}, 48, "Buy 4", {"pays": "2:1", "exact_edge": "1/21", "fee": 0.05}),
        ("craps", {"triple_field": True}, 48, "Field", {"exact_edge": "1/36"}),
    ],
)
async def test_the_guide_has_every_bet_with_its_payout_and_edge(table, game, options, count, name, expected):
    (ann,) = await table(game, **options)
    guide = await ann.ask(type="get_guide", room=ann.state["room"])
    offers = {offer["title"]: offer for offer in guide["game"]["offers"]}
    assert len(offers) == count
    assert expected.items() <= offers[name].items()


async def test_repeat_puts_back_what_is_missing_and_open(table):
    (ann,) = await table("craps", (2, 2), (2, 2))
    assert "nothing to repeat" in await refusal(ann, REPEAT)
    await ann.do(bet("pass", 10), bet("place", 12, "6"), READY, bet("pass_odds", 10), bet("field", 5), READY)
    assert ann.own("choices")["repeat"] == 15

    await ann.do(REPEAT)
    assert ann.own("bets") == [lying("place", 12, "6"), lying("pass", 10), lying("field", 5)]
    assert "on the table already" in await refusal(ann, REPEAT)


async def test_repeat_outlasts_a_round_sat_out_and_places_all_or_nothing(table):
    (ann,) = await table("roulette", "1", "1")
    await ann.do(bet("red", 10), bet("odd", 50), READY, READY, bet("low", 50))
    assert "The table maximum" in await refusal(ann, REPEAT)
    await ann.do(remove("low"), REPEAT)
    assert ann.own("bets") == [lying("red", 10), lying("odd", 50)]


async def test_only_someone_who_is_broke_can_start_afresh(table):
    (ann,) = await table("roulette", "0", minimum=5, maximum=1000)
    assert "only when broke" in await refusal(ann, REBUY)
    await ann.do(bet("red", 996))
    assert "no bet on the table" in await refusal(ann, REBUY)
    await ann.do(READY)
    assert (ann.own("chips"), ann.own("choices")["rebuy"]) == (4, True)
    await ann.do(REBUY)
    assert (ann.own("chips"), ann.game["issued"], ann.game["house"]) == (1000, 1996, 996)


async def test_players_who_bet_at_the_same_instant_all_succeed(table):
    gamblers = await table("roulette", players=6)
    state = gamblers[0].state
    assert await asyncio.gather(*(one.attempt(bet("red", 5), state) for one in gamblers)) == [None] * 6
    assert (await gamblers[0].do())["bets"] == [[lying("red", 5)]] * 6


async def test_a_bet_sent_twice_across_a_reconnect_is_placed_once(url):
    (ann,) = await seat_table(url, "roulette")
    before = ann.state
    await ann.do(bet("red", 5))
    again = await Gambler.open(url, "ann", ann.token)
    assert (await again.attempt(bet("red", 5), before))["code"] == "stale"
    assert again.own("bets") == [lying("red", 5)]


async def test_the_result_is_drawn_only_when_betting_closes_and_a_late_bet_misses_it(serve):
    wheel = Loaded("17")
    ann, bob = await seat_table((await serve(rng=wheel)).url, "roulette", 2)
    await ann.do(bet("red", 5), READY)
    await bob.do(bet("red", 5))
    open_round = bob.state
    assert wheel.draws == 0
    await bob.do(READY)
    assert wheel.draws == 1
    assert (await ann.attempt(bet("straight", 5, "17"), open_round))["code"] == "stale"


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("roulette", {"minimum": 101}),
        ("roulette", {"half_back": True, "european": False}),
        ("roulette", {"odds": "2"}),
        ("craps", {"odds": "3-4"}),
        ("craps", {"odds": "2\n"}),
        ("craps", {"countdown": 0}),
        ("flip", {"minimum": 5}),
    ],
)
async def test_options_that_make_no_sense_are_refused(url, game, options):
    ann = await Gambler.open(url)
    assert (await ann.ask(type="create", game=game, options=options))["code"] == "bad_message"


def test_the_options_are_the_simulators():
    assert (TableOptions().minimum, TableOptions().maximum) == (
        limits.DEFAULT_MINIMUM,
        limits.DEFAULT_MAXIMUM,
    )
    for odds in ("1", "9999", "2x", "3-4-5x"):
        assert read_multiples(CrapsOptions(odds=odds).odds) == read_multiples(odds)


@pytest.mark.parametrize(
    ("game", "results", "wager"),
    [("roulette", ["0", "5"], bet("red", 5)), ("craps", [(2, 2), (3, 4)], bet("lay", 5, "5"))],
)
async def test_every_frame_is_valid_against_the_schema(table, game, results, wager):
    ann, bob = await table(game, *results, players=2)
    await ann.ask(type="get_guide", room=ann.state["room"])
    await ann.do(wager, remove(wager["bet"], wager["number"]), wager, READY)
    await bob.do(wager)
    await bob.leave()
    await ann.attempt(REPEAT)
    await ann.attempt(REBUY)
    await ann.do(READY)
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    for half, frames in ("ServerMessage", ann.seen), ("ClientMessage", ann.sent):
        validator = jsonschema.Draft202012Validator({"$ref": f"#/$defs/{half}", "$defs": schema["$defs"]})
        for frame in frames:
            validator.validate(frame)
    for frame in ann.seen:
        assert decode_reply(json.dumps(frame)).model_dump(mode="json", exclude_unset=True) == frame
