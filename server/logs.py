"""The host's log: one line for each thing that matters."""

import logging
import os
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from protocol.text import clean

logger = logging.getLogger("flip")
logger.addHandler(logging.NullHandler())

_REPEAT_SECONDS = 10
_MOST_UNWRITTEN_LINES = 10_000
_last_warned: dict[str, float] = {}


def warn_now_and_then(message: str, *values: object) -> None:
    """For what a stranger, or a failing disk, could otherwise fill the log with."""
    now = time.monotonic()
    if now >= _last_warned.get(message, now - _REPEAT_SECONDS) + _REPEAT_SECONDS:
        _last_warned[message] = now
        logger.warning(message, *values)


def report_fault(doing: str, error: BaseException) -> None:
    """A bug of ours, as opposed to a client's mistake."""
    logger.error("fault while %s: %s: %s", doing, type(error).__name__, error, exc_info=error)


class _Handoff(logging.Handler):
    """Leaves the writing to a thread, so that a terminal or pipe that stalls cannot stall the game."""

    def __init__(self, lines: queue.Queue[str | None]) -> None:
        super().__init__()
        self._lines = lines

    def emit(self, record: logging.LogRecord) -> None:
        line = (
            f"{time.strftime('%Y-%m-%d %H:%M:%S')} {record.levelname.lower()}: {clean(record.getMessage())}"
        )
        if record.exc_info and os.environ.get("FLIP_DEBUG"):
            line += "\n" + logging.Formatter().formatException(record.exc_info)
        with suppress(queue.Full):
            self._lines.put_nowait(line)


def _write(lines: queue.Queue[str | None]) -> None:
    # Unbuffered, as a thread stuck inside sys.stderr would hold its lock at exit. Yet not by os.write,
    # which a Windows console reads in its code page: open() gives the console a writer that takes UTF-8.
    while line := lines.get():
        with suppress(OSError), open(sys.stderr.fileno(), "wb", buffering=0, closefd=False) as stderr:
            stderr.write(f"{line}\n".encode(sys.stderr.encoding, "replace"))


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    lines: queue.Queue[str | None] = queue.Queue(_MOST_UNWRITTEN_LINES)
    writer = threading.Thread(target=_write, args=(lines,), name="log", daemon=True)
    writer.start()
    logging.getLogger().addHandler(_Handoff(lines))
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        with suppress(queue.Full):
            lines.put_nowait(None)
        writer.join(0.5)
