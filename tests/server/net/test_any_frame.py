"""Arbitrary frames, and arbitrary ways of cutting them up, against a real server."""

import asyncio
import json
from contextlib import AsyncExitStack
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from protocol.codec import REQUESTS, UnknownReply, decode_reply
from tests.harness import PATIENCE, Wire, eventually, start_match
from tests.server.support import UPGRADE, framed, running, unread

OWN_ROOM = "(the sender's own room)"
PLAUSIBLE = {
    "room": [OWN_ROOM, OWN_ROOM, "AAAAAAAA"],
    "seq": [2, 3, 0],
    "move": [{"kind": "ready"}, {"kind": "flip", "face": 3}, {"kind": "bet", "bet": "red", "amount": 1}],
    "game": ["flip", "roulette", "craps"],
    "options": [None, {"dice": 9}, {"minimum": 5, "maximum": 1}],
    "level": ["perfect"],
    "page": [1, 1_000_000],
    "protocol": [1],
    "private": [True],
    "follow": [True],
}
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def near_requests(draw):
    """A request that is right, but for one field or none."""
    kind = draw(st.sampled_from(sorted(REQUESTS)))
    names = [name for name in REQUESTS[kind].model_fields if name != "type"]
    request = {"type": kind} | {
        name: draw(st.sampled_from(PLAUSIBLE[name]) if name in PLAUSIBLE else st.text(max_size=8))
        for name in names
    }
    if draw(st.booleans()):
        request[draw(st.sampled_from([*names, "type", "other"]))] = draw(any_json)
    return json.dumps(request)


frames = near_requests() | near_requests() | st.text() | st.binary() | any_json.map(json.dumps)


@pytest.fixture
def run_against_server(tmp_path):
    """Runs a check, and then sees that a match of bystanders has heard nothing of it."""
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        server = runner.run(stack.enter_async_context(running(tmp_path, store=":memory:", throttle=False)))
        north, _, _ = runner.run(start_match(server.url))

        async def checked(check):
            await check(server)
            assert await unread(north) == []

        yield lambda check: runner.run(checked(check))
        runner.run(eventually(lambda: len(server.hub.clients) == 2, "the others to be forgotten"))
        runner.run(stack.aclose())


@settings(max_examples=40)
@given(sent=st.lists(frames, min_size=4, max_size=12), greeted=st.sampled_from((True, True, False)))
def test_any_frame_is_answered_in_the_protocol_and_disturbs_nobody_else(run_against_server, sent, greeted):
    async def check(server):
        north, south, state = await start_match(server.url)
        wire = north if greeted else await Wire.connect(server.url)
        for frame in sent:
            await wire.socket.send(
                frame.replace(OWN_ROOM, state["room"]) if isinstance(frame, str) else frame
            )
            await wire.send(type="get_record", **{"end of the answer": 1})
            before = len(wire.seen)
            await wire.until("error", lambda it: "end of the answer" in it["message"])
            assert wire.seen[before:-1], "no answer"
        for message in wire.seen:
            assert not isinstance(decode_reply(json.dumps(message)), UnknownReply)
            assert message.get("code") not in ("server_fault", "unavailable")
        await asyncio.gather(*(it.close() for it in {north, south, wire}))

    run_against_server(check)


headers = st.builds(bytes, st.tuples(st.integers(0, 255), st.sampled_from((0, 0x80, 0x82, 0xFE, 0xFF))))


@given(pieces=st.lists(st.binary(max_size=12) | headers | st.just(framed(type="get_record")), max_size=6))
def test_any_bytes_after_the_handshake_harm_only_their_own_connection(run_against_server, pieces):
    async def check(server):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(UPGRADE + framed(type="hello", protocol=1, name="n"))
        await reader.readuntil(b"welcome")
        writer.write(b"".join(pieces))
        writer.write_eof()
        assert b"server_fault" not in await asyncio.wait_for(reader.read(), PATIENCE)
        writer.close()

    run_against_server(check)


@given(cuts=st.sets(st.integers(1, 480), max_size=6), fragmented=st.booleans())
def test_a_conversation_means_the_same_however_the_network_cuts_it_up(run_against_server, cuts, fragmented):
    request = json.dumps({"type": "get_history"}).encode()
    inside = Frame(Opcode.TEXT, request).serialize(mask=True)
    # A whole frame as the payload of another, which must never be taken for a message.
    decoy = bytes([0x82, 0x80 | len(inside), 0, 0, 0, 0]) + inside
    parts = (
        Frame(Opcode.TEXT, request[:9], fin=False),
        Frame(Opcode.PING, b""),
        Frame(Opcode.CONT, request[9:]),
    )
    history = b"".join(part.serialize(mask=True) for part in parts) if fragmented else inside
    opening = UPGRADE + framed(type="hello", protocol=1, name="n")
    stream = opening + decoy + history + framed(type="get_record", player="x" * 64) + framed(type="get_lobby")
    edges = sorted({0, len(stream), len(opening) + 6, len(opening) + len(decoy), *cuts})

    async def check(server):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        for start, end in pairwise(edges):
            writer.write(stream[start:end])
            await asyncio.sleep(0.001)
        heard = await asyncio.wait_for(reader.readuntil(b'"type":"lobby"'), PATIENCE)
        writer.close()
        kinds = [part.partition(b'"')[0] for part in heard.split(b'"type":"')[1:]]
        assert kinds == [b"welcome", b"error", b"history", b"error", b"lobby"]

    run_against_server(check)
