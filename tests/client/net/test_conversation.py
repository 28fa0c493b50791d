import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from client.net.conversation import MOST_ROOMS, Conversation, Dropped
from client.net.events import Notice
from client.net.socket_channel import greeting
from protocol.flip import FlipMove, ReadyMove
from protocol.replies import Error
from protocol.requests import (
    Create,
    GetLobby,
    Join,
    Leave,
    MakeMove,
    QuickMatch,
    Rematch,
    Resign,
    Say,
    SetAway,
)
from protocol.state import State
from tests.client.support import WELCOME

SEATS = [{"player": player, "name": player, "online": True} for player in ("me", "you")]
HAND = [{"face": 1, "locked": False}]
GAME = {"kind": "flip", "phase": "turn", "number": 1, "target": 5, "scores": [0, 0], "to_act": 0}
GAME |= {"hands": [HAND, HAND], "middle": [], "played": None, "winner": None, "legal": [], "last": None}
RECORD = {"type": "record", "player": "me", "name": "me", "rating": None, "provisional": True}
RECORD |= {"wins": 0, "losses": 0, "rank": None}
FLIP = MakeMove(room="R", seq=2, move=FlipMove(face=1))
READY = MakeMove(room="R", seq=2, move=ReadyMove())


def state(seq=2, room="R", **game):
    return {
        "type": "state",
        "room": room,
        "seq": seq,
        "status": "playing",
        "seats": SEATS,
        "game": GAME | game,
    }


def game_over(seq, ready):
    return state(seq, phase="game_over", to_act=None, winner=0, ready=ready)


def error(code, **fields):
    return {"type": "error", "code": code, "message": "No.", **fields}


def done(conversation):
    return {"type": "done", "id": conversation.outgoing[-1].id}


def refusal(conversation, code):
    return error(code, id=conversation.outgoing[-1].id)


def sent(conversation):
    return [request.model_copy(update={"id": None}) for request in conversation.outgoing]


def put(conversation, request):
    conversation.request(request, lambda answer: conversation.answers.append((request, answer)))


def feed(conversation, *frames):
    """The requests that these frames answer."""
    conversation.events.clear()
    conversation.answers = []
    for frame in frames:
        conversation.receive(json.dumps(frame))
    return [request for request, _ in conversation.answers]


def seated(snapshot, *requests):
    conversation = Conversation(greeting("ann"))
    feed(conversation, WELCOME | {"rooms": ["R"]}, snapshot)
    for request in requests:
        put(conversation, request)
    return conversation


def test_a_change_of_presence_does_not_answer_a_move():
    conversation = seated(state(), FLIP)
    assert feed(conversation, state(2), state(9, room="OTHER")) == []
    assert feed(conversation, state(3), done(conversation)) == [FLIP]


def test_the_opponents_ready_does_not_answer_mine():
    conversation = seated(game_over(2, [False, False]), READY)
    assert feed(conversation, game_over(3, [False, True])) == []
    assert feed(conversation, state(4), done(conversation)) == [READY]


def test_another_players_bet_does_not_answer_mine():
    table = state() | {"kind": "bingo", "game": {"kind": "bingo"}}
    conversation = seated(table, READY)
    assert feed(conversation, table | {"seq": 3}, table | {"seq": 4}, {"type": "done", "id": "other"}) == []
    assert feed(conversation, done(conversation)) == [READY]
    assert [answer[State].seq for _, answer in conversation.answers] == [4]
    assert sent(conversation) == [READY]


@pytest.mark.parametrize("rooms", [("NEW", "R"), ("R", "NEW")])
def test_a_move_in_another_room_is_not_taken_for_the_room_that_was_created(rooms):
    conversation = seated(state(), Create(game="flip"))
    feed(conversation, *(state(3, room) for room in rooms), done(conversation))
    assert conversation.answers[0][1][State].room == "NEW"


def test_the_room_that_done_names_is_the_answer_though_another_device_sat_down_meanwhile():
    conversation = seated(state(), Create(game="flip"))
    feed(conversation, state(1, "THEIRS"), state(1, "NEW"), done(conversation) | {"room": "NEW"})
    assert conversation.answers[0][1][State].room == "NEW"


@pytest.mark.parametrize(("said", "greeted"), [([True], True), ([True, False], None)])
def test_a_reconnect_says_in_its_hello_that_nobody_is_looking(said, greeted):
    conversation = seated(state())
    for away in said:
        put(conversation, SetAway(away=away))
        feed(conversation, done(conversation))
    conversation.disconnected()
    conversation.connected()
    assert conversation.outgoing[0].away is greeted


def test_a_stale_move_that_was_sent_only_once_is_shown():
    conversation = seated(state(), FLIP)
    assert feed(conversation, refusal(conversation, "stale")) == [FLIP]
    assert conversation.answers[0][1][Error].code == "stale"


def test_the_opponents_next_move_does_not_answer_a_resent_one():
    conversation = seated(state(), FLIP)
    conversation.disconnected()
    theirs = state(4, last={"seat": 1, "move": {"kind": "flip", "face": 1}})
    assert feed(conversation, WELCOME | {"rooms": ["R"]}, state(3, to_act=1), theirs) == []
    assert feed(conversation, refusal(conversation, "stale")) == [FLIP]
    assert Error not in conversation.answers[0][1]


def test_a_request_waits_for_the_answer_to_the_one_before():
    conversation = seated(state(), FLIP, Resign(room="r"))
    assert sent(conversation) == [FLIP]
    feed(conversation, state(3), done(conversation))
    assert sent(conversation) == [FLIP, Resign(room="r")]


def test_a_chat_line_that_was_cut_off_is_not_said_twice():
    line = Say(room="R", text="hello")
    conversation = seated(state(), line)
    conversation.disconnected()
    assert feed(conversation, WELCOME | {"rooms": ["R"]}, state()) == [line]
    assert not conversation.outgoing


def test_a_room_is_not_given_up_because_the_server_is_busy():
    conversation = seated(state())
    conversation.disconnected()
    feed(conversation, WELCOME | {"finished": ["R"]})
    with pytest.raises(Dropped):
        feed(conversation, refusal(conversation, "unavailable"))
    conversation.disconnected()
    feed(conversation, WELCOME | {"finished": ["R"]})
    assert sent(conversation) == [Join(room="R")]


def test_junk_is_mentioned_once_and_later_message_types_not_at_all():
    conversation = seated(state())
    feed(conversation, {"type": "fireworks"}, [], {"type": "state"}, state(3, hands=[]))
    assert [type(event) for event in conversation.events] == [Notice]


def test_a_server_cannot_fill_memory_with_rooms():
    conversation = seated(state())
    feed(conversation, *(state(room=f"R{number}") for number in range(2 * MOST_ROOMS)))
    assert len(conversation.rooms) == MOST_ROOMS


PLAUSIBLE = [
    WELCOME,
    WELCOME | {"player": "new", "rooms": ["R"], "finished": ["F"]},
    state(),
    state(3, room="F") | {"status": "finished"},
    state(3) | {"kind": "bingo", "game": {"kind": "bingo"}},
    game_over(4, [True, False]),
    RECORD,
    WELCOME | {"features": []},
    error("bad_message", request="hello"),
    *({"type": "done", "id": number} for number in range(1, 4)),
    {"type": "left", "room": "R"},
    {"type": "lobby", "page": 1, "more": False, "rooms": [], "total": 0},
    *map(error, ["stale", "bad_token", "shutting_down", "no_such_room"]),
]
VALUES = st.one_of(
    st.none(), st.integers(), st.floats(), st.text(), st.sampled_from([[], {}, "x" * 100, "\x1b[2J"])
)
MANGLED = st.sampled_from(PLAUSIBLE).flatmap(
    lambda frame: st.builds(lambda key, value: frame | {key: value}, st.sampled_from(list(frame)), VALUES)
)
REQUESTS = [FLIP, READY, QuickMatch(), Create(game="flip"), GetLobby(follow=True), Say(room="R", text="hi")]
REQUESTS += [kind(room="R") for kind in (Join, Leave, Resign, Rematch)]
HAPPENINGS = st.one_of(
    st.sampled_from(PLAUSIBLE).map(json.dumps),
    MANGLED.map(json.dumps),
    st.binary(),
    st.sampled_from([*REQUESTS, None]),
)


@settings(max_examples=100)
@given(st.lists(HAPPENINGS, min_size=10, max_size=40))
def test_whatever_a_server_sends_each_request_is_answered_once_and_in_order(happenings):
    conversation, asked = Conversation(greeting("ann"), last_room="F"), []
    feed(conversation, WELCOME | {"finished": ["F"]})
    for happening in happenings:
        if happening is None:
            conversation.disconnected()
        elif isinstance(happening, str | bytes):
            with suppress(Dropped):
                conversation.receive(happening)
        else:
            asked.append(happening)
            put(conversation, happening)
    conversation.receive(json.dumps(WELCOME))
    while conversation.awaited:
        conversation.stop_waiting()
    assert [request for request, _ in conversation.answers] == asked
    notices = "".join(event.text for event in conversation.events if isinstance(event, Notice))
    assert not re.search(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e]", notices)


def test_a_room_whose_code_could_not_be_sent_back_is_ignored():
    conversation = Conversation(greeting("ann"))
    for reply in WELCOME, state(room="R" * 65):
        conversation.receive(json.dumps(reply))
    assert not conversation.rooms
    assert "too long" in conversation.events[-1].text
