"""Copies SQLite's write-ahead log into its file on a thread of its own, so that no commit waits for that."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

# Under steady writing the thread never quite catches up, and only a log that is all copied starts afresh.
# So a commit still copies the last of it, once it has this many pages.
MOST_PAGES = 64_000
_EVERY_SECONDS = 0.4


@contextmanager
def copying_in_background(path: str) -> Iterator[threading.Event]:
    """Yields an event to set after each commit."""
    written, stopped = threading.Event(), threading.Event()

    def copy() -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0)) as connection:
            while written.wait() and not stopped.wait(_EVERY_SECONDS):
                written.clear()
                with suppress(sqlite3.Error):  # the commits report a disk that fails
                    connection.execute("PRAGMA checkpoint_fullfsync=ON")
                    connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    thread = threading.Thread(target=copy, name="wal", daemon=True)
    thread.start()
    try:
        yield written
    finally:
        stopped.set()
        written.set()
        thread.join()
