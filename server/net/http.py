"""HTTP: reading a request's head, and answering one that is not for a WebSocket."""

import logging
import re
from collections.abc import Mapping
from functools import cache
from http import HTTPStatus
from importlib import resources

from websockets.datastructures import Headers
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from server.web.files import lookup

_HANDSHAKES = ServerProtocol(logger=logging.Logger("websockets", logging.CRITICAL))
_MOST_HEAD_BYTES = 32 * 1024
_MOST_HEADERS = 128
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_REQUEST_LINE = re.compile(r"(?P<method>[A-Za-z-]+) (?P<path>[!-~]+) (?P<protocol>HTTP/1\.[01])")
_HEADER = re.compile(r"([-!#$%&'*+.^_`|~0-9A-Za-z]+):([\t -~\x80-\xff]*)")
_PLAIN = {"Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff"}


def split_head(data: bytes) -> tuple[bytes, bytes] | None:
    """The head of a request and what follows it, once it is all there, too long, or plainly not HTTP."""
    if end := _END_OF_HEAD.search(data, 0, _MOST_HEAD_BYTES):
        return data[: end.start()], data[end.end() :]
    first, is_whole, _ = data.partition(b"\n")
    may_be_http = b" HTTP/1." in first if is_whole else first[:1].isalpha()
    return None if may_be_http and len(data) < _MOST_HEAD_BYTES else (data, b"")


def read_request(head: bytes) -> Request | Response:
    """Or the answer to what is not a request. A body is never read: the socket closes after one answer."""
    first, *lines = (line.removesuffix("\r") for line in head.decode("latin-1").split("\n"))
    if len(head) >= _MOST_HEAD_BYTES or len(lines) > _MOST_HEADERS:
        return text(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too long.")
    start, fields = _REQUEST_LINE.fullmatch(first), [_HEADER.fullmatch(line) for line in lines]
    if not start or not all(fields):
        return text(HTTPStatus.BAD_REQUEST, "That is not an HTTP/1 request.")
    headers = Headers([(field[1], field[2].strip(" \t")) for field in fields if field])
    return Request(start["path"], headers, start["method"], start["protocol"])


def write_response(response: Response) -> bytes:
    fields = (f"{name}: {value}" for name, value in response.headers.raw_items())
    lines = f"HTTP/1.1 {response.status_code} {response.reason_phrase}", *fields, "", ""
    return "\r\n".join(lines).encode("latin-1") + response.body


def upgrade(request: Request) -> Response:
    """101 if it is a good WebSocket handshake, and otherwise why not."""
    response = _HANDSHAKES.accept(request)
    if error := _HANDSHAKES.handshake_exc:
        # These lead to the caller's connection, and would keep it in memory until a full collection.
        error.__traceback__ = error.__cause__ = error.__context__ = None
    return response


def respond(request: Request, web: bool, healthy: bool) -> Response:
    path = request.path.partition("?")[0]
    if request.method not in ("GET", "HEAD"):
        response = text(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
        response.headers["Allow"] = "GET, HEAD"
    elif path == "/healthz":
        response = text(HTTPStatus.OK, "ok") if healthy else text(HTTPStatus.SERVICE_UNAVAILABLE, "no store")
    elif path == "/schema.json":
        response = _response(HTTPStatus.OK, _schema(), {"Content-Type": "application/schema+json"})
    elif web and (file := lookup(path, ",".join(request.headers.get_all("Accept-Encoding")))):
        response = _response(HTTPStatus.OK, file.body, file.headers)
    else:
        status = HTTPStatus.OK if path == "/" else HTTPStatus.NOT_FOUND
        response = text(status, "This is a Flip server. To play, run flip-client --host with this address.")
    if request.method == "HEAD":
        response.body = b""
    return response


def text(status: HTTPStatus, line: str) -> Response:
    return _response(status, f"{line}\n".encode(), _PLAIN)


def _response(status: HTTPStatus, body: bytes, headers: Mapping[str, str]) -> Response:
    fields = Headers({**headers, "Content-Length": str(len(body)), "Connection": "close"})
    return Response(status.value, status.phrase, fields, body)


@cache
def _schema() -> bytes:
    return (resources.files("protocol") / "schema.json").read_bytes()
