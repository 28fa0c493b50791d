"""Our reading and writing of frames, held to the library's."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from protocol.limits import MOST_MESSAGE_BYTES
from server.net import frames
from tests.harness import Wire
from tests.server.support import UPGRADE, exchange


def masked(opcode, payload, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def ours(pieces):
    """The whole messages and control frames, and the code of any failure."""
    reader, found = frames.FrameReader(), []
    try:
        for piece in pieces:
            reader.feed(piece)
            while frame := reader.read():
                found += [frame] if frame[0] else []
                if frame[0] == frames.CLOSE:
                    return found, None
    except frames.BadFrame as bad:
        return found, bad.args[0]
    return found, None


def theirs(data):
    protocol, found, parts = Protocol(Side.SERVER, max_size=MOST_MESSAGE_BYTES), [], []
    protocol.receive_data(data)
    for frame in protocol.events_received():
        if frame.opcode > Opcode.BINARY:
            found.append((frame.opcode, bytes(frame.data)))
            continue
        parts.append(frame)
        if frame.fin:
            found.append((parts[0].opcode, b"".join(part.data for part in parts)))
            parts = []
    return found, protocol.close_sent.code if protocol.close_sent and not protocol.close_rcvd else None


@pytest.mark.parametrize("size", [0, 1, 125, 126, 127, MOST_MESSAGE_BYTES, 65_535, 65_536])
def test_frames_of_every_length_are_read_and_written_as_the_library_does(size):
    payload = bytes(index % 127 for index in range(size))

    header = frames.frame_header(frames.TEXT, len(payload))

    assert header + payload == Frame(Opcode.TEXT, payload).serialize(mask=False)
    assert ours([masked(Opcode.TEXT, payload)]) == theirs(masked(Opcode.TEXT, payload))


@st.composite
def any_frame(draw):
    first = draw(
        st.sampled_from([0x81, 0x81, 0x82, 0x01, 0x02, 0x00, 0x80, 0x89, 0x8A, 0x09, 0x83, 0x8B, 0xC1])
    )
    payload = b"a" * draw(st.sampled_from([0, 3, 125, 126, 9000]))
    return bytes([first]) + Frame(Opcode.BINARY, payload).serialize(mask=draw(st.integers(0, 20)) > 0)[1:]


@given(st.lists(any_frame(), max_size=5), st.sampled_from([1, 7, 4096, 10**6]))
@settings(max_examples=200)
def test_any_run_of_frames_in_any_pieces_is_read_as_the_library_reads_it(sent, size):
    data = b"".join(sent)
    size = max(size, len(data) // 500)

    found, code = ours(data[start : start + size] for start in range(0, len(data), size))

    expected, their_code = theirs(data)
    assert found == expected
    assert (code is None) == (their_code is None)


@pytest.mark.parametrize(
    "code", [0, 999, 1000, 1003, 1004, 1005, 1006, 1011, 1014, 1015, 2999, 3000, 4999, 5000]
)
def test_a_close_code_is_judged_as_the_library_judges_it(code):
    data = masked(Opcode.CLOSE, code.to_bytes(2) + b"bye")
    assert ours([data]) == theirs(data)


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (masked(Opcode.TEXT, b'"\xff"'), 1007),
        (masked(Opcode.TEXT, b"\xc3", fin=False) + masked(Opcode.CONT, b"("), 1007),
        (masked(Opcode.CLOSE, b"\x03\xe8\xff"), 1007),
        (masked(Opcode.TEXT, b"{", fin=False) + masked(Opcode.CLOSE, b"\x03\xe8"), 1000),
        (Frame(Opcode.TEXT, b"{}").serialize(mask=False), 1002),
    ],
    ids=["text", "fragments", "reason", "close between fragments", "unmasked"],
)
async def test_a_connection_closes_with_the_code_that_the_standard_gives(server, sent, code):
    answer = (await exchange(server.port, UPGRADE + sent)).partition(b"\r\n\r\n")[2]
    assert (answer[0], int.from_bytes(answer[2:4])) == (0x88, code)


def test_a_character_may_be_split_between_fragments():
    data = masked(Opcode.TEXT, b"\xc3", fin=False) + masked(Opcode.CONT, b"\xa9")
    assert ours([data]) == ([(frames.TEXT, "é".encode())], None)


async def test_bytes_inside_a_frame_are_never_taken_for_a_frame(server):
    wire = await Wire.open(server.url)
    (transport,) = server.listener.admission.transports
    inner = masked(Opcode.TEXT, json.dumps({"type": "get_record"}).encode())
    header = bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0])

    for data in (header, inner, inner):
        transport.get_protocol().data_received(data)

    assert [(await wire.next())["type"] for _ in range(2)] == ["error", "record"]
