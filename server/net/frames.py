"""WebSocket frames as a server reads and writes them (RFC 6455, section 5), with no extensions.

The parser of `websockets` costs a tenth of a move, and refuses a close between fragments. Tests hold
this one to it in everything else.
"""

from functools import lru_cache
from struct import pack

from websockets.frames import CloseCode

from protocol.limits import MOST_MESSAGE_BYTES

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10

_FINAL, _RESERVED, _OPCODE = 0x80, 0x70, 0x0F  # in the first byte
_MASKED, _LENGTH = 0x80, 0x7F  # in the second
_TWO_BYTES, _EIGHT_BYTES = 126, 127  # as a length, these say that the real one follows
_SENDABLE_CODES = range(1000, 1004), range(1007, 1015), range(3000, 5000)


class BadFrame(Exception):
    """The connection must close, with this code and reason."""


@lru_cache(1024)
def frame_header(opcode: int, size: int) -> bytes:
    if size < _TWO_BYTES:
        return pack("!BB", _FINAL | opcode, size)
    if size < 2**16:
        return pack("!BBH", _FINAL | opcode, _TWO_BYTES, size)
    return pack("!BBQ", _FINAL | opcode, _EIGHT_BYTES, size)


class FrameReader:
    __slots__ = ("_fragments", "_opcode", "_start", "unread")

    def __init__(self) -> None:
        self.unread = b""
        self._start = 0
        self._opcode = CONTINUATION  # or that of the message whose fragments are arriving
        self._fragments = b""

    def feed(self, data: bytes) -> None:
        self.unread, self._start = self.unread[self._start :] + data, 0

    def read(self) -> tuple[int, bytes] | None:
        """The next frame, once it has all arrived. Raises BadFrame.

        A message in fragments is an empty CONTINUATION for each but the last, which brings the whole.
        """
        data, start = self.unread, self._start
        if len(data) < start + 2:
            return None
        first, second, mask_at = data[start], data[start + 1], start + 2
        opcode, size = first & _OPCODE, second & _LENGTH
        if first & _RESERVED or not second & _MASKED:
            raise BadFrame(CloseCode.PROTOCOL_ERROR, "a frame is masked, and sets no reserved bit")
        if size >= _TWO_BYTES:
            mask_at += 2 if size == _TWO_BYTES else 8
            size = int.from_bytes(data[start + 2 : mask_at])  # too small, if not all here yet
        if size + (len(self._fragments) if opcode < CLOSE else 0) > MOST_MESSAGE_BYTES:
            raise BadFrame(CloseCode.MESSAGE_TOO_BIG, f"a message has at most {MOST_MESSAGE_BYTES} bytes")
        end = mask_at + 4 + size
        if len(data) < end:
            return None
        self.unread, self._start = (b"", 0) if len(data) == end else (data, end)
        mask = (data[mask_at : mask_at + 4] * (size // 4 + 1))[:size]
        payload = (int.from_bytes(data[mask_at + 4 : end]) ^ int.from_bytes(mask)).to_bytes(size)
        if opcode > BINARY:
            return _control(opcode, payload, bool(first & _FINAL))
        if self._opcode or not (opcode and first & _FINAL):
            opcode, payload = self._add_fragment(opcode, payload, bool(first & _FINAL))
        if opcode == TEXT and not payload.isascii():
            _check_text(payload)
        return opcode, payload

    def _add_fragment(self, opcode: int, payload: bytes, is_final: bool) -> tuple[int, bytes]:
        if (opcode == CONTINUATION) == (self._opcode == CONTINUATION):
            raise BadFrame(CloseCode.PROTOCOL_ERROR, "fragments are out of order")
        so_far, nothing = (opcode or self._opcode, self._fragments + payload), (CONTINUATION, b"")
        self._opcode, self._fragments = nothing if is_final else so_far
        return so_far if is_final else nothing


def _control(opcode: int, payload: bytes, is_final: bool) -> tuple[int, bytes]:
    if opcode not in (CLOSE, PING, PONG) or len(payload) >= _TWO_BYTES or not is_final:
        raise BadFrame(CloseCode.PROTOCOL_ERROR, "no such control frame")
    if opcode == CLOSE and payload:
        if not any(int.from_bytes(payload[:2]) in codes for codes in _SENDABLE_CODES):
            raise BadFrame(CloseCode.PROTOCOL_ERROR, "no such close code")
        _check_text(payload[2:])
    return opcode, payload


def _check_text(payload: bytes) -> None:
    try:
        payload.decode()
    except UnicodeDecodeError:
        raise BadFrame(CloseCode.INVALID_DATA, "text must be UTF-8") from None
