"""One client's conversation: each request is decoded, handled and answered, one at a time and in order."""

from protocol.codec import decode_request, id_of
from protocol.errors import Code, Refusal
from protocol.replies import Done, Error
from protocol.requests import Hello, Request
from protocol.room_codes import normal_code
from server.hub import limits
from server.hub.client import POLICY_VIOLATION, TRY_AGAIN_LATER, Client
from server.hub.handlers import HANDLERS
from server.hub.handlers.play import Stale
from server.hub.hub import Hub
from server.store.database import StoreError

_UNAVAILABLE = Refusal(
    Code.UNAVAILABLE, "The server cannot reach its storage, so nothing was done. Try again."
)
_FAULT = Refusal(Code.SERVER_FAULT, "The server failed at that request, and has logged why.")


def serve(hub: Hub, client: Client) -> None:
    hub.clients.add(client)
    client.task = hub.tasks.spawn("serving a client", _converse(hub, client))


async def _converse(hub: Hub, client: Client) -> None:
    inbox, loop, turns = client.inbox, hub.tasks.loop, client.turns
    while client in hub.clients:
        await inbox.wait(loop)
        if turn := turns.take():
            await turn
        try:
            if inbox.messages:
                await _answer(hub, client, inbox.messages.pop(0))
            elif not inbox.is_open:
                await hub.forget(client)
        finally:
            turns.give_back()


async def _answer(hub: Hub, client: Client, frame: bytes | None) -> None:
    request = None
    try:
        if frame is None:
            raise Refusal(Code.BAD_MESSAGE, "Send JSON in text frames, not binary ones.")
        request = decode_request(frame)
        if not client.player and not isinstance(request, Hello):
            raise Refusal(Code.HELLO_FIRST, "Say hello first.")
        await HANDLERS[request.type](hub, client, request)
        if request.id is not None:
            client.reply(Done(id=request.id))
    except Refusal as refusal:
        _send_error(hub, client, refusal, request, frame)
        _count_refusal(hub, client, refusal)
    except Exception as error:
        hub.tasks.report(f"answering {request.type if request else 'a frame'}", error)
        _send_error(hub, client, _UNAVAILABLE if isinstance(error, StoreError) else _FAULT, request, frame)
        if client.player and isinstance(request, Hello):
            # The client is owed a welcome and a state for each of its rooms, so it must start over.
            client.hang_up(TRY_AGAIN_LATER, Code.UNAVAILABLE)


def _send_error(
    hub: Hub, client: Client, refusal: Refusal, request: Request | None, frame: bytes | None
) -> None:
    hub.metrics.refusals.labels(refusal.code).inc()
    room = getattr(request, "room", None)
    error = Error(
        code=refusal.code,
        message=refusal.message,
        request=request.type if request else None,
        room=None if room is None else normal_code(room)[:64],
        id=request.id if request else id_of(frame or b""),
    )
    client.reply(error)
    if isinstance(refusal, Stale):
        client.outbox.send(refusal.state)


def _count_refusal(hub: Hub, client: Client, refusal: Refusal) -> None:
    if refusal.code == Code.THROTTLED and not client.player:
        # Or a guesser of tokens, whose right guess is let in regardless, would lose nothing.
        client.hang_up(POLICY_VIOLATION, refusal.code)
    try:
        client.refused_lately = True
        hub.allowances.spend(limits.REFUSALS, client.key)
    except Refusal as throttled:
        hub.metrics.dropped.labels("refusals").inc()
        client.dismiss(throttled, POLICY_VIOLATION)
