"""The short cuts through framing and parsing, each held to the long way."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from protocol.codec import decode_request
from protocol.errors import Refusal
from server.hub.plain_moves import read_plain_move
from server.net import frames
from tests.harness import Wire


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, 65_535, 65_536])
def test_frames_are_read_written_and_measured_as_the_library_does(size):
    frame = Frame(Opcode.TEXT, bytes(index % 251 for index in range(size)))
    masked = frame.serialize(mask=True)

    assert frames.write_text(frame.data) == frame.serialize(mask=False)
    assert frames.least_size(frame) == len(masked)
    assert frames.read_short_text(masked) == (frame.data if size < 126 else None)


@given(st.binary(min_size=1, max_size=100))
def test_anything_but_one_whole_masked_text_frame_is_left_to_the_library(payload):
    whole = Frame(Opcode.TEXT, payload).serialize(mask=True)
    others = (
        Frame(Opcode.BINARY, payload),
        Frame(Opcode.PING, payload),
        Frame(Opcode.TEXT, payload, fin=False),
    )

    for data in (whole[:-1], whole + whole, Frame(Opcode.TEXT, payload).serialize(mask=False)):
        assert frames.read_short_text(data) is None
    assert [frames.read_short_text(frame.serialize(mask=True)) for frame in others] == [None] * 3


async def test_bytes_inside_a_frame_are_never_taken_for_a_frame(server):
    wire = await Wire.open(server.url)
    (connection,) = server.listener._connections
    inner = Frame(Opcode.TEXT, json.dumps({"type": "get_record"}).encode()).serialize(mask=True)
    header = bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0])

    connection.data_received(header)
    connection.data_received(inner)
    connection.data_received(inner)

    assert [(await wire.next())["type"] for _ in range(2)] == ["error", "record"]


MOVE = {"type": "move", "room": "K7QM2XRF", "seq": 3, "move": {"kind": "take", "faces": [1, 2]}}
ODD_VALUES = st.sampled_from(
    [None, True, 3, 3.0, "3", "move", [], {}, {"kind": "ready"}, {"kind": "flip", "face": True}]
)


@given(
    st.dictionaries(st.sampled_from([*MOVE, "extra"]), ODD_VALUES, max_size=1), st.sampled_from([None, *MOVE])
)
@example({}, None)
@settings(max_examples=300)
def test_the_short_cut_reads_a_move_just_as_the_full_parser_does(changed, missing):
    frame = json.dumps({name: value for name, value in (MOVE | changed).items() if name != missing}).encode()
    try:
        request = decode_request(frame)
    except Refusal:
        assert read_plain_move(frame) is None
    else:
        assert read_plain_move(frame) == (request.room, request.seq, request.move)


@pytest.mark.parametrize("frame", [b"", b"\xff", b'{"room": "\xff"}', b'{"move":' + b"[" * 16_000])
def test_the_short_cut_leaves_junk_alone(frame):
    assert read_plain_move(frame) is None
