"""Who you are on each server. A client holds one numbered slot, under a lock, for as long as it runs."""

import hashlib
import itertools
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_config_path
from pydantic import Field, field_validator

from client.net.address import LONGEST_CODE, Address, parse_address
from client.net.names import login_name, read_name
from client.net.private_files import UnusableFile, read_private, write_private
from protocol.base import Lenient, Word
from protocol.errors import CommandError
from protocol.text import name_key

_MOST_RECENT_SERVERS = 9
_MOST_ALIASES = 8
_MOST_TOKENS_TRIED = 12  # in one greeting: a server throttles those who show it many that it does not know


class Identity(Lenient):
    server: str
    name: Word
    token: Word = Field(repr=False)
    room: Word | None = Field(
        None, max_length=LONGEST_CODE, description="Where you sat, until you saw it end."
    )
    used: float = 0
    aliases: list[Word] = Field(
        default=[], description="What you were called here before the server said otherwise."
    )
    is_renamed: bool = Field(default=False, description="The server has yet to be told the name.")

    @field_validator("server")
    @classmethod
    def _canonical(cls, server: str) -> str:
        try:
            return parse_address(server).url
        except CommandError as error:
            raise ValueError(error) from None

    @field_validator("name")
    @classmethod
    def _fit_for_hello(cls, name: str) -> str:
        return read_name(name)

    def is_called(self, name: str) -> bool:
        return name_key(self.name) == name_key(name)

    def answers_to(self, name: str) -> bool:
        return name_key(name) in map(name_key, [self.name, *self.aliases])


class Slot:
    """With no name, any saved identity will do. `notices` holds what the player has yet to be told."""

    def __init__(self, address: Address, name: str | None) -> None:
        self.identity: Identity | None = None
        self.notices: list[str] = []
        self._address, self._wanted = address, name
        self._path: Path | None = None
        # The first is held to the end, so that it is still ours when the server knows it again.
        self._locks: dict[Path, BaseFileLock] = {}
        self._refused: set[Path | None] = set()  # since the server last let us in
        self._saved: tuple[str, str | None, str] | None = None
        self._has_complained = False

    @property
    def name(self) -> str:
        if self.identity and not (self._wanted and self.identity.is_called(self._wanted)):
            return self.identity.name
        return self._wanted or login_name()

    def claim(self) -> None:
        """Best first: those of the name, then those with a match under way, then the latest."""

        def rank(one: Identity) -> tuple[bool, bool, float]:
            fits = one.is_called(self._wanted) if self._wanted else one.answers_to(login_name())
            return fits, bool(one.room), one.used

        known = self._known(self._wanted)
        self._take(sorted(known, key=lambda path: rank(known[path]), reverse=True))

    def claim_unused(self) -> None:
        self._take([])

    def pass_over(self) -> str | None:
        """The server does not know this token, which stays on disk. Returns another to try, if any."""
        if self._wanted is None and self.identity:  # Never one that belongs to someone else at this login.
            self._wanted = login_name() if self.identity.answers_to(login_name()) else self.identity.name
        self._refused.add(self._path)
        known = self._known(self._wanted) if self._path and len(self._refused) < _MOST_TOKENS_TRIED else {}
        untried = known.keys() - self._refused
        self._take(sorted(untried, key=lambda path: (path in self._locks, known[path].used), reverse=True))
        return self.identity.token if self.identity else None

    def release(self, keeping: int = 0) -> None:
        for path in list(self._locks)[keeping:]:
            self._locks.pop(path).release()

    def save(self, token: str, room: str | None, name: str | None = None) -> None:
        """A name that the server has changed still finds this identity, so the same command does too."""
        self._refused.clear()
        name = name or self.name
        if (token, room, name) == self._saved or self._path is None:
            return
        self._saved = token, room, name
        names = dict.fromkeys([*(self.identity.aliases if self.identity else ()), self.name])
        aliases = [one for one in names if name_key(one) != name_key(name)][-_MOST_ALIASES:]
        self.identity = Identity(
            server=self._address.url, name=name, token=token, room=room, used=time.time(), aliases=aliases
        )
        try:
            write_private(self._path, self.identity)
        except OSError as error:
            self._complain(error)

    def forget(self) -> None:
        """The player has been erased, so the token is of no more use, and the name should not come back."""
        with suppress(OSError):
            if self._path:
                self._path.unlink()
        self._path = None

    def _known(self, name: str | None) -> dict[Path, Identity]:
        known = {path: found for path in _files(self._address) if (found := self._read(path))}
        return {path: one for path, one in known.items() if name is None or one.answers_to(name)}

    def _take(self, candidates: list[Path]) -> None:
        """The first that no other client holds, or else an unused one."""
        self.release(keeping=1)
        self._path = self.identity = self._saved = None
        try:
            for path in candidates:
                if lock := self._locks.get(path) or _try_lock(path):
                    self.identity = self._read(path)  # again, as its last holder may have changed it
                    break
            else:
                path, lock = next(unused_paths(self._address))
            self._path, self._locks[path] = path, lock
        except OSError as error:
            self._complain(error)
            # With no lock to be had, being oneself matters more than being two players.
            self.identity = self._read(candidates[0]) if candidates else None

    def _read(self, path: Path) -> Identity | None:
        try:
            identity = read_private(path, Identity)
        except UnusableFile as error:
            notice = f"The identity file {path} {error}. It is left as it is, and not used."
            if notice not in self.notices:
                self.notices.append(notice)
            return None
        return identity if identity and identity.server == self._address.url else None

    def _complain(self, error: OSError) -> None:
        if not self._has_complained:
            self.notices.append(
                f"Cannot save your identity in {identity_folder()} ({error.strerror}), "
                "so you may not get your seat back if you quit."
            )
        self._has_complained = True


@contextmanager
def claimed_slot(address: Address, name: str | None) -> Iterator[Slot]:
    """An address with a device code brings an identity of its own."""
    slot = Slot(address, name)
    try:
        (slot.claim_unused if address.device_code else slot.claim)()
        yield slot
    finally:
        slot.release()


def unused_paths(address: Address) -> Iterator[tuple[Path, BaseFileLock]]:
    """Each comes locked. Raises OSError."""
    identity_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for number in itertools.count(1):
        path = identity_folder() / f"{_stem(address)}-{number}.json"
        if not os.path.lexists(path) and (lock := _try_lock(path)):
            if os.path.lexists(path):  # Another client was quicker.
                lock.release()
            else:
                yield path, lock


def _try_lock(path: Path) -> BaseFileLock | None:
    lock = lock_on(path)
    try:
        lock.acquire()
    except Timeout:
        return None
    return lock


def lock_on(path: Path) -> BaseFileLock:
    return FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False, blocking=False)


def identity_folder() -> Path:
    return user_config_path("flip", appauthor=False) / "identities"


def recent_servers() -> list[Address]:
    newest_first = sorted(saved_identities().values(), key=lambda identity: -identity.used)
    servers = dict.fromkeys(identity.server for identity in newest_first)
    return [parse_address(server) for server in servers][:_MOST_RECENT_SERVERS]


def saved_identities(address: Address | None = None) -> dict[Path, Identity]:
    identities = {}
    for path in _files(address):
        with suppress(UnusableFile):
            if identity := read_private(path, Identity):
                identities[path] = identity
    return identities


def _files(address: Address | None) -> list[Path]:
    try:
        return sorted(identity_folder().glob(f"{_stem(address) if address else '*'}-*.json"))
    except OSError:
        return []


def _stem(address: Address) -> str:
    return hashlib.sha256(address.url.encode()).hexdigest()[:16]
