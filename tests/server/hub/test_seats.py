"""Creating, joining, quick match, watching, chatting and leaving."""

import asyncio
from collections import Counter

import pytest

from tests.harness import Wire, eventually, start_match
from tests.server.support import (
    answer,
    come_back,
    ending,
    finished_match,
    is_finished,
    metric,
    moving,
    online,
    refusal,
    unread,
)


def players(state):
    return [seat["player"] for seat in state["seats"]]


async def test_a_room_is_public_with_five_dice_to_fifty_unless_told_otherwise(url):
    state = await (await Wire.open(url)).ask(type="create", game="flip")

    assert (state["status"], state["game"], state["private"], state["seq"]) == ("waiting", None, False, 1)
    assert (state["options"]["target"], state["options"]["dice"]) == (50, 5)


@pytest.mark.parametrize(
    ("option", "least", "most"),
    [("target", 1, 500), ("dice", 1, 9), ("clock", 1, 10800), ("increment", 0, 180)],
)
async def test_an_option_stays_within_its_bounds(url, option, least, most):
    wire = await Wire.open(url)
    for value in (least, most):
        assert (await wire.ask(type="create", game="flip", options={option: value}))["options"][
            option
        ] == value
    for value in (least - 1, most + 1):
        assert await refusal(wire, type="create", game="flip", options={option: value}) == "bad_message"


async def test_a_code_survives_lower_case_spaces_and_hyphens(url):
    north, south = await Wire.open(url), await Wire.open(url)
    code = (await north.ask(type="create", game="flip", private=True))["room"]

    state = await south.ask(type="join", room=f" {code[:4].lower()}-{code[4:6]} {code[6:]}")

    assert (state["room"], state["status"]) == (code, "playing")
    assert not set(code) & set("0O1IL")


@pytest.mark.parametrize("code", ["AAAAAAAA", "", "é\x00\x1b[2J", "ß" * 64])
async def test_an_unknown_code_is_no_such_room(url, code):
    wire = await Wire.open(url)
    for kind in ("join", "watch", "leave", "resign", "claim", "rematch", "get_transcript"):
        assert await refusal(wire, type=kind, room=code) == "no_such_room"
        assert (wire.seen[-1]["message"] + wire.seen[-1]["room"]).isprintable()


async def test_joining_your_own_room_does_not_make_you_your_opponent(url):
    north = await Wire.open(url)
    state = await north.ask(type="quick_match")

    assert await north.ask(type="join", room=state["room"]) == state
    assert await north.ask(type="quick_match") == state


async def test_of_those_who_race_for_a_seat_one_gets_it(url):
    north, *rivals = [await Wire.open(url) for _ in range(6)]
    room = (await north.ask(type="create", game="flip"))["room"]

    answers = await asyncio.gather(*(wire.ask(type="join", room=room) for wire in rivals))

    assert Counter(it.get("code") for it in answers) == {None: 1, "room_full": 4}


async def test_a_rush_of_quick_matches_pairs_everyone_off(url):
    wires = [await Wire.open(url) for _ in range(20)]

    states = await asyncio.gather(*(wire.ask(type="quick_match") for wire in wires))

    assert list(Counter(state["room"] for state in states).values()) == [2] * 10


async def test_quick_match_takes_the_longest_waiting_public_room_that_agrees(url):
    async def waiting(**more):
        wire = await Wire.open(url)
        return (await wire.ask(type="create", game="flip", **more))["room"]

    async def matched(**more):
        return (await (await Wire.open(url)).ask(type="quick_match", **more))["room"]

    private = await waiting(private=True)
    first, second, short = await waiting(), await waiting(), await waiting(options={"target": 5})

    assert [await matched(options={"target": 5}), await matched(), await matched()] == [short, first, second]
    assert await matched() != private


async def test_quick_match_passes_over_a_waiter_who_has_gone_until_they_return(server):
    north, south = await Wire.open(server.url), await Wire.open(server.url)
    old = await north.ask(type="quick_match")
    await north.close()
    await eventually(lambda: metric(server, "flip_players") == 1)

    new = await south.ask(type="quick_match")
    assert players(new) == [south.player]

    again, _ = await come_back(server.url, north)
    assert players(await again.ask(type="quick_match")) == [south.player, north.player]
    assert await again.next() == {"type": "left", "room": old["room"]}
    assert (await Wire.open(server.url, token=north.token)).welcome["rooms"] == [new["room"]]


async def test_quick_match_does_not_seat_someone_who_hung_up_while_it_was_busy(server, stall_store):
    north, quitter = await Wire.open(server.url), await Wire.open(server.url)
    waiting = await north.ask(type="quick_match")

    with stall_store(server):
        await quitter.send(type="quick_match")
        await quitter.close()
    await eventually(lambda: metric(server, "flip_players") == 1)

    assert await answer(north, type="join", room=waiting["room"]) == waiting


async def test_leaving_gives_up_a_waiting_room(url):
    north, south = await Wire.open(url), await Wire.open(url)
    room = (await north.ask(type="quick_match"))["room"]

    assert await north.ask(type="leave", room=room) == {"type": "left", "room": room}

    last = await south.ask(type="join", room=room)
    assert (last["status"], last["game"], players(last)) == ("finished", None, [north.player])
    assert await unread(north) == []
    assert await refusal(south, type="get_transcript", room=room) == "wrong_phase"
    welcome = (await Wire.open(url, token=north.token)).welcome
    assert welcome["rooms"] == welcome["finished"] == []


async def test_leaving_resigns_a_match_even_as_the_last_word_before_hanging_up(url):
    north, south, state = await start_match(url)

    await north.send(type="leave", room=state["room"])
    await north.close()

    assert ending(await south.until("state", is_finished)) == (1, "resignation")


async def test_one_who_resigns_stays_in_the_room_and_cannot_resign_again(url):
    _, south, state = await finished_match(url)

    assert (ending(state), online(state)) == ((0, "resignation"), [True, True])
    assert await refusal(south, type="resign", room=state["room"]) == "wrong_phase"


async def test_spectators_are_counted_and_can_do_nothing_to_the_match(url):
    north, _, state = await start_match(url)
    watcher, room = await Wire.open(url), state["room"]

    assert (await watcher.ask(type="watch", room=room))["game"] == state["game"]
    assert (await north.next())["spectators"] == 1
    assert await refusal(watcher, **moving(state, state["game"]["legal"][0])) == "not_seated"
    for kind in ("resign", "claim", "rematch"):
        assert await refusal(watcher, type=kind, room=room) == "not_seated"
    assert await refusal(watcher, type="add_bot", room=room, level="easy") == "not_seated"
    assert (await watcher.ask(type="leave", room=room))["type"] == "left"
    assert await north.next() == state


async def test_a_crowd_is_counted_in_the_end_though_not_at_every_arrival(url):
    north, _, state = await start_match(url)
    crowd = [await Wire.open(url) for _ in range(30)]
    await unread(north)
    before = len(north.seen)

    await asyncio.gather(*(wire.ask(type="watch", room=state["room"]) for wire in crowd))

    await north.until("state", lambda it: it["spectators"] == 30)
    assert len(north.seen) - before < 30
    await asyncio.gather(*(wire.close() for wire in crowd))
    await north.until("state", lambda it: it["spectators"] == 0)


async def test_entering_another_room_drops_a_finished_one_and_join_brings_it_back(url):
    north, south, state = await finished_match(url)

    await north.ask(type="create", game="flip")
    assert online(await south.next()) == [False, True]
    assert await north.ask(type="join", room=state["room"]) == state


async def test_chat_reaches_everyone_in_the_room_and_nobody_else(url):
    north, south, state = await start_match(url, rated=False)
    watcher, stranger, room = await Wire.open(url, "watcher"), await Wire.open(url), state["room"]
    await watcher.ask(type="watch", room=room)

    assert await refusal(stranger, type="chat", room=room, text="psst") == "not_in_room"
    assert await refusal(watcher, type="chat", room=room, text="x" * 501) == "bad_message"
    await watcher.send(type="chat", room=room, text="x" * 500)

    line = {"room": room, "name": "watcher", "text": "x" * 500, "player": watcher.player, "number": 1}
    for wire in (north, south, watcher):
        assert await wire.until("chat") == {"type": "chat", **line}
    assert await unread(stranger) == []


async def test_the_last_fifty_lines_follow_the_state_for_someone_who_returns(serve):
    server = await serve(throttle=False, store=":memory:")
    north = await Wire.open(server.url)
    room = (await north.ask(type="quick_match"))["room"]
    for number in range(1, 54):
        await north.ask(type="chat", room=room, text=f"line {number}")
    recent = [f"line {number}" for number in range(4, 54)]

    for _ in ("while the room is in memory", "after it has left"):
        north, _ = await come_back(server.url, north)
        assert [line["text"] for line in (await north.next())["lines"]] == recent
        await north.close()
        await eventually(lambda: not server.hub.registry.rooms)
