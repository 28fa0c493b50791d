"""Lends request ids to a server of the first release, which has none but answers in order.

A refusal ends a request. Any other reply may have come unasked, so it is followed by a second `hello`, whose
refusal marks the end. That spends no look-up, and every move that lands earns one refusal back.
"""

from collections import deque

from protocol.base import RequestId
from protocol.replies import Done, Error, KnownReply
from protocol.requests import Hello, Request
from protocol.version import PROTOCOL_VERSION

MARKER = Hello(protocol=PROTOCOL_VERSION, name="marker")


def without_additions(hello: Hello) -> Hello:
    """Such a server refuses any field that it does not know."""
    return hello.model_copy(update={"shared": None, "device": None, "program": None, "away": None})


class ReleasedServer:
    """One for each socket."""

    def __init__(self, outgoing: deque[Request]) -> None:
        self._outgoing = outgoing
        self._unmarked: RequestId | None = None
        self._marked: deque[RequestId] = deque()

    def send(self, request: Request) -> None:
        self._unmarked = request.id
        self._outgoing.append(request.model_copy(update={"id": None}))

    def translate(self, reply: KnownReply) -> KnownReply:
        """The reply as a server with ids would have sent it. `done` may follow a request's `error`."""
        is_marker = isinstance(reply, Error) and reply.request == MARKER.type
        if self._marked and is_marker:
            return Done(id=self._marked.popleft())
        if self._marked and isinstance(reply, Error):
            return reply.model_copy(update={"id": self._marked[0]})
        asked, self._unmarked = self._unmarked, None
        if isinstance(reply, Error):
            return reply.model_copy(update={"id": asked})
        if asked is not None:
            self._marked.append(asked)
            self._outgoing.append(MARKER)
        return reply
