"""One client's conversation: its requests are answered one at a time, in order."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from protocol.codec import decode_request, encode
from protocol.errors import Code, Refusal
from protocol.replies import Address, Done, Error
from protocol.requests import Hello, Request
from protocol.room_codes import normal_code
from server.hub import limits
from server.hub.handlers import HANDLERS
from server.hub.live_room import LiveRoom
from server.hub.plain_moves import read_plain_move
from server.hub.services import NORMAL, POLICY_VIOLATION, Link
from server.rooms.change import Change
from server.store.database import StoreError
from server.store.records import Append

if TYPE_CHECKING:
    from server.hub.hub import Hub

_REPLACED = Refusal(Code.REPLACED, "You have connected from somewhere else, so this connection is closing.")
_UNAVAILABLE = Refusal(
    Code.UNAVAILABLE, "The server cannot reach its storage, so nothing was done. Try again."
)
_FAULT = Refusal(Code.SERVER_FAULT, "The server failed at that request, and has logged why.")


class Session:
    def __init__(self, hub: "Hub", link: Link, address: str, invitations: list[Address]) -> None:
        self.hub = hub
        self.link = link
        self.address = address
        self.invitations = invitations
        self.player = ""  # until hello succeeds
        self.name = ""
        self.login = 0
        self.rooms: dict[str, LiveRoom] = {}
        self.released = False
        self.inbox: list[bytes | None] = []
        self.working: asyncio.Future[Any] | None = None  # only while there is something to answer
        self._refused_lately = False
        self.listening = True
        self._release_when_done = False
        self._handed_over = False

    def receive(self, frame: bytes | None) -> None:
        """A text frame's bytes, or None for a binary frame."""
        if not self.listening or (self.working is None and frame and self._begin_move(frame)):
            return
        self.inbox.append(frame)
        if self.working is None:
            self.working = self.hub.loop.create_task(self._work())

    def _begin_move(self, frame: bytes) -> bool:
        """Nearly every request is a legal move, and a task for each would cost more than the rules do."""
        if (plain := read_plain_move(frame)) is None:
            return False
        code, seq, move = plain
        if (live := self.rooms.get(code)) is None or (
            begun := live.begin_move(self.player, seq, move)
        ) is None:
            return False
        # In the inbox until it has landed: if it does not, the long way retries it or says why not.
        self.inbox.append(frame)
        self.working = self.hub.services.store.append(begun[1])
        self.working.add_done_callback(partial(self._end_move, live, *begun))
        return True

    def _end_move(self, live: LiveRoom, change: Change, item: Append, commit: asyncio.Future[bool]) -> None:
        kept = not commit.cancelled() and not commit.exception() and commit.result()
        if kept:
            del self.inbox[:1]
            self.moved()
        self.working = self.hub.loop.create_task(self._work()) if self.inbox else None
        live.end_move(change, item, kept)
        if self._release_when_done and not self.working:
            self.release()

    def moved(self) -> None:
        self.hub.services.metrics.moves.value += 1
        if self._refused_lately:
            # A bot at full speed loses many a harmless race, and must not be dropped for it.
            self._refused_lately = not self.hub.allowances.refund(limits.REFUSALS, self.key)

    def reply(self, message: BaseModel) -> None:
        self.link.send(encode(message).encode())

    async def _work(self) -> None:
        try:
            while self.inbox:
                frame, request = self.inbox.pop(0), None
                try:
                    if frame is None:
                        raise Refusal(Code.BAD_MESSAGE, "Send JSON in text frames, not binary ones.")
                    request = decode_request(frame)
                    if not self.player and not isinstance(request, Hello):
                        raise Refusal(Code.HELLO_FIRST, "Say hello first.")
                    await HANDLERS[request.type](self, request)
                    if request.id is not None:
                        self.reply(Done(id=request.id))
                except Refusal as refusal:
                    self.refuse(refusal, request)
                except Exception as error:
                    self.hub.services.report(f"answering {request.type if request else 'a frame'}", error)
                    self._send_error(_UNAVAILABLE if isinstance(error, StoreError) else _FAULT, request)
        finally:
            self.working = None
            if self._release_when_done:
                self.release()

    def refuse(self, refusal: Refusal, request: Request | None, then: bytes | None = None) -> None:
        self._send_error(refusal, request)
        if then:
            self.link.send(then)
        if refusal.code == Code.THROTTLED and not self.player:
            # Or a guesser of tokens, whose right guess is let in regardless, would lose nothing.
            self.stop_listening()
            self.link.close(POLICY_VIOLATION, refusal.code)
        try:
            self._refused_lately = True
            self.hub.allowances.spend(limits.REFUSALS, self.key)
        except Refusal as throttled:
            self.hub.services.metrics.dropped.labels("refusals").inc()
            self.dismiss(throttled, POLICY_VIOLATION)

    def _send_error(self, refusal: Refusal, request: Request | None = None) -> None:
        self.hub.services.metrics.refusals.labels(refusal.code).inc()
        kind = request.type if request else None
        self.reply(
            Error(
                code=refusal.code,
                message=refusal.message,
                request=kind,
                room=_room_of(request),
                id=request.id if request else None,
            )
        )

    @property
    def key(self) -> str:
        """Whose allowances it spends: a player cannot renew them by reconnecting."""
        return self.player or f"{self.address} #{id(self)}"

    def stop_listening(self) -> None:
        """The request in hand is finished; those behind it are dropped."""
        self.listening = False
        self.inbox.clear()

    def dismiss(self, why: Refusal, close_code: int) -> None:
        self.stop_listening()
        self._send_error(why)
        self.link.close(close_code, why.code)

    def displace(self) -> None:
        self.dismiss(_REPLACED, NORMAL)

    async def hand_over(self) -> None:
        """Make way for a newer session of the same player, which will release this one."""
        self._handed_over, self._release_when_done = True, False
        self.displace()
        if self.working:
            await asyncio.wait([self.working])

    def disconnected(self) -> None:
        """What was sent before the connection closed, such as a last `leave`, is still done."""
        self.listening = False
        if self._handed_over:
            return
        if self.working:
            self._release_when_done = True
        else:
            self.release()

    def enter(self, live: LiveRoom) -> None:
        for other in list(self.rooms.values()):
            if other is not live and other.room.status == "finished":
                other.release(self)
        self.rooms[live.code] = live

    def release(self) -> None:
        self.released = True
        for live in list(self.rooms.values()):
            live.release(self)
        self.hub.forget(self)


def _room_of(request: Request | None) -> str | None:
    typed = getattr(request, "room", None)
    return None if typed is None else normal_code(typed)[:64]
