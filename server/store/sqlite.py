"""A store in one SQLite file, for one server."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from server.logs import logger
from server.store import schema, sqlite_wal
from server.store.database import LONGEST_BEAT, Beat, Database, Row, StoreError
from server.store.sqlite_entries import UNFILED, EntryWriter
from server.store.sqlite_wiping import Wiper

IN_MEMORY = ":memory:"
_APPLICATION_ID = int.from_bytes(b"Flip")
_HEADER = b"SQLite format 3\0"
_FULL_CHECK_BYTES = 32 * 2**20
_UNATTENDED_SAVE_SECONDS = 60
_LOCK_SECONDS = 1


class SqliteDatabase(Database):
    server = "here"
    shared = False

    def __init__(self, location: str, name: str | None = None) -> None:
        self.name = name or location
        self._entries = EntryWriter(self)
        self._written = threading.Event()
        self._locked_out = False
        self._wiper: Wiper | None = None
        with ExitStack() as cleanup:
            try:
                self._open(location, cleanup)
            except (OSError, sqlite3.Error) as error:
                raise StoreError(f"cannot open {self.name}: {getattr(error, 'strerror', error)}") from None
            self._cleanup = cleanup.pop_all()
        self._served: float = self.execute("SELECT value FROM counters WHERE name = 'served'")[0][0]
        self._saved = self._served
        self._beat_at = time.monotonic()

    def _open(self, location: str, cleanup: ExitStack) -> None:
        version = 0
        if location != IN_MEMORY:
            path = Path(location).expanduser().resolve()
            location = str(path)
            _check_header(path)
            cleanup.enter_context(_sole_use(path))
            version = self._inspect(path)
            self._wiper = cleanup.enter_context(closing(Wiper(path)))
        self._connection = sqlite3.connect(
            location, isolation_level=None, check_same_thread=False, timeout=_LOCK_SECONDS
        )
        cleanup.callback(self._connection.close)
        # Each move rewrites its room's last page, so small pages make a commit cheap.
        pragmas = (
            "page_size=1024",
            "journal_mode=WAL",
            "synchronous=FULL",
            "fullfsync=ON",
            "temp_store=MEMORY",
            "secure_delete=ON",
        )
        for pragma in (*pragmas, "cache_size=-2000", f"wal_autocheckpoint={sqlite_wal.MOST_PAGES}"):
            self.execute(f"PRAGMA {pragma}")
        if version < len(schema.MIGRATIONS):
            if version:
                self._back_up(Path(f"{location}.format-{version}"))
            with self.transaction():
                self.execute(f"PRAGMA application_id={_APPLICATION_ID}")
                self.execute(f"PRAGMA user_version={len(schema.MIGRATIONS)}")
                schema.migrate(self, version, clustered="WITHOUT ROWID")
        self.execute(f"CREATE TEMP TABLE {schema.PRESENCE} WITHOUT ROWID")
        self.execute(f"CREATE INDEX {schema.PRESENCE_INDEX}")
        self.execute(f"CREATE TABLE IF NOT EXISTS {UNFILED}")
        self.file_entries()
        if location != IN_MEMORY:
            self._written = cleanup.enter_context(sqlite_wal.copying_in_background(location))

    def _back_up(self, target: Path) -> None:
        """A migration cannot be undone, and the release before it cannot open the result."""
        partial = target.with_name(f"{target.name}.partial")
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        try:
            with closing(sqlite3.connect(partial)) as copy:
                self._connection.backup(copy)
            partial.replace(target)
        except (OSError, sqlite3.Error) as error:
            partial.unlink(missing_ok=True)
            raise StoreError(f"cannot back {self.name} up to {target} before upgrading it: {error}") from None
        logger.info("upgrading %s; the file as it was is kept in %s", self.name, target)

    def _inspect(self, path: Path) -> int:
        """The file's format, found without writing to it; 0 if it is new."""
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            return 0
        # Without a write-ahead log to read, `immutable` keeps SQLite from leaving one behind.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        self._connection = sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)
        try:
            tables = {name for (name,) in self._connection.execute("SELECT name FROM sqlite_master")}
            if not tables:
                return 0
            if self.execute("PRAGMA application_id") != [(_APPLICATION_ID,)]:
                raise StoreError(f"{self.name} is a database of some other program. Choose another file")
            schema.check_readable(self, self.execute("PRAGMA user_version")[0][0])
            version = schema.stored_format(self)
            self._check_pages(path, tables)
            return version
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{self.name} is damaged ({error}). Restore a backup of it") from None
        finally:
            self._connection.close()

    def _check_pages(self, path: Path, tables: set[str]) -> None:
        """A large file has only the top of each table read, so that starting never gets slow."""
        if path.stat().st_size <= _FULL_CHECK_BYTES:
            (verdict,) = self._connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        for table in tables.intersection(schema.TABLES):
            self._connection.execute(f"SELECT * FROM {table} LIMIT 1").fetchall()

    def execute(self, sql: str, *values: object) -> list[Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                self._be_locked_out(True)
            raise StoreError(f"{self.name}: {error}") from error

    def _be_locked_out(self, locked_out: bool) -> None:
        """Once one write has waited in vain for another program, the rest fail at once and let reads by."""
        if locked_out != self._locked_out:
            self._locked_out = locked_out
            self._connection.execute(f"PRAGMA busy_timeout={0 if locked_out else _LOCK_SECONDS * 1000}")

    def rows(self, table: str) -> Iterator[Row]:
        try:
            yield from self._connection.execute(f"SELECT * FROM {table}")
        except sqlite3.Error as error:
            raise StoreError(f"{self.name}: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN")
        try:
            yield
            self.execute("COMMIT")
            if not self._written.is_set():
                self._written.set()
        except BaseException:
            self._entries.doubt()
            raise
        finally:
            if self._connection.in_transaction:
                self.execute("ROLLBACK")

    def insert_entries(self, rows: Sequence[tuple[str, int, str]]) -> set[str]:
        return self._entries.insert(rows)

    def file_entries(self, rooms: Iterable[str] | None = None) -> None:
        if self._entries.may_hold(rooms):
            with self.transaction():
                self._entries.file()

    def entry_tables(self, rooms: Iterable[str]) -> Sequence[str]:
        try:
            self.file_entries(rooms)
        except StoreError:
            return ["entries", "unfiled"]
        return ["entries"]

    def wipe_unused(self, page: int) -> int | None:
        if not (wiper := self._wiper):
            return None
        try:
            self.execute("PRAGMA busy_timeout=0")  # a backup may be reading, and moves must not wait for it
            written = wiper.written_pages() if page > 1 else set()
            wiper.release_log()
            self.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            with self.transaction():
                self.execute("DELETE FROM counters WHERE 0")  # keeps other programs from writing
                return wiper.step(page, written)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"{self.name}: {error}") from None
        finally:
            self.execute("PRAGMA shrink_memory")  # or its cache would write the old bytes back
            self.execute(f"PRAGMA busy_timeout={0 if self._locked_out else _LOCK_SECONDS * 1000}")

    def beat(self, attended: bool) -> Beat:
        self.file_entries()
        with self.transaction():
            self.execute("DELETE FROM counters WHERE 0")  # takes a move's lock, and writes nothing
            now = time.monotonic()
            gap = now - self._beat_at
            served = self._served + (gap if gap <= LONGEST_BEAT else 0)
            if is_saved := attended or served > self._saved + _UNATTENDED_SAVE_SECONDS:
                self.execute("UPDATE counters SET value = ? WHERE name = 'served'", served)
        self._served, self._beat_at, self._saved = served, now, served if is_saved else self._saved
        self._be_locked_out(False)
        return Beat(served)

    def close(self) -> None:
        with self._cleanup, suppress(StoreError):
            self.beat(attended=True)


@contextmanager
def snapshot(location: str) -> Iterator[SqliteDatabase]:
    """A temporary copy of a store that no server is using. Recovery and migration change only the copy."""
    path = Path(location).expanduser().resolve()
    with ExitStack() as cleanup:
        try:
            if not path.stat().st_size:
                raise StoreError(f"{location} is empty")
            _check_header(path)
            cleanup.enter_context(_sole_use(path))
            copy = Path(cleanup.enter_context(TemporaryDirectory(prefix="flip-")), "flip.db")
            shutil.copyfile(path, copy)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}-wal", f"{copy}-wal")
        except OSError as error:
            raise StoreError(f"cannot copy {location}: {error.strerror}") from None
        yield cleanup.enter_context(closing(SqliteDatabase(str(copy), name=location)))


def _check_header(path: Path) -> None:
    with suppress(FileNotFoundError), path.open("rb") as file:
        if file.read(len(_HEADER)) not in (_HEADER, b""):
            raise StoreError(f"{path} is not a Flip database. Choose another file")


@contextmanager
def _sole_use(path: Path) -> Iterator[None]:
    """The lock is a file of its own, so that a backup can read the database while the server runs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{path}.lock", thread_local=False)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        raise StoreError(
            f"another flip-server is already using {path}. Stop it, or choose another file"
        ) from None
    try:
        yield
    finally:
        lock.release()
