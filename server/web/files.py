"""The files of the page, looked up in a fixed table so that no path can reach anything else."""

import gzip
import re
from functools import cache
from importlib import resources
from pathlib import PurePath
from typing import NamedTuple

_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # No string can be turned into markup, even by a bug in the page.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # The files are small, and a cached module of an older release would not fit the others.
    "Cache-Control": "no-cache",
    "Vary": "Accept-Encoding",
}
_ACCEPTS_GZIP = re.compile(r"(?:^|,)\s*gzip\s*(?:,|$|;\s*q=(?:1|0\.0*[1-9]))", re.IGNORECASE)


class WebFile(NamedTuple):
    body: bytes
    headers: dict[str, str]


def lookup(path: str, accept_encoding: str = "") -> WebFile | None:
    """The file at a request's path, which has no query string."""
    found = _files().get("/index.html" if path == "/" else path)
    if found is None:
        return None
    body, content_type = found
    headers = {"Content-Type": content_type, **_HEADERS}
    if _ACCEPTS_GZIP.search(accept_encoding):
        return WebFile(_gzipped(body), headers | {"Content-Encoding": "gzip"})
    return WebFile(body, headers)


@cache
def _gzipped(body: bytes) -> bytes:
    return gzip.compress(body, mtime=0)


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    return {
        f"/{file.name}": (file.read_bytes(), content_type)
        for file in (resources.files("server.web") / "page").iterdir()
        if (content_type := _CONTENT_TYPES.get(PurePath(file.name).suffix))
    }
