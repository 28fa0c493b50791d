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

_MOST_RECENT_SERVERS = 9


class Identity(Lenient):
    server: str
    name: Word
    token: Word = Field(repr=False)
    room: Word | None = Field(
        None, max_length=LONGEST_CODE, description="Where you sat, until you saw it end."
    )
    used: float = 0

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
        return self.name.casefold() == name.casefold()


class Slot:
    """With no name, any saved identity will do. `notices` holds what the player has yet to be told."""

    def __init__(self, address: Address, name: str | None) -> None:
        self.identity: Identity | None = None
        self.notices: list[str] = []
        self._address, self._wanted = address, name
        self._path: Path | None = None
        self._lock: BaseFileLock | None = None
        self._saved: tuple[str, str | None] | None = None
        self._has_complained = False

    @property
    def name(self) -> str:
        return self._wanted or (self.identity.name if self.identity else login_name())

    def claim(self, *, unused: bool = False) -> None:
        try:
            identity_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            if unused or not any(map(self._try_known, self._candidates())):
                any(map(self._try_unused, itertools.count(1)))
        except OSError as error:
            self._complain(error)
            # With no lock to be had, being oneself matters more than being two players.
            if not unused and (paths := self._candidates()):
                self.identity = self._read(paths[0])

    def release(self) -> None:
        if self._lock:
            self._lock.release()

    def save(self, token: str, room: str | None) -> None:
        if (token, room) == self._saved or self._path is None:
            return
        self._saved = token, room
        identity = Identity(
            server=self._address.url, name=self.name, token=token, room=room, used=time.time()
        )
        try:
            write_private(self._path, identity)
        except OSError as error:
            self._complain(error)

    def _candidates(self) -> list[Path]:
        """Best first: those of the login name, then those with a match under way, then the latest."""
        known = {path: found for path in _files(self._address) if (found := self._read(path))}
        rank = {
            path: (one.is_called(self.name), bool(one.room), one.used)
            for path, one in known.items()
            if self._wanted is None or one.is_called(self._wanted)
        }
        return sorted(rank, key=rank.__getitem__, reverse=True)

    def _try_known(self, path: Path) -> bool:
        if self._try_lock(path):
            self.identity = self._read(path)  # again, as its last holder may have changed it meanwhile
            return True
        return False

    def _try_unused(self, number: int) -> bool:
        path = identity_folder() / f"{_stem(self._address)}-{number}.json"
        if not self._try_lock(path):
            return False
        if os.path.lexists(path):
            self.release()
            self._path = None
        return self._path is not None

    def _try_lock(self, path: Path) -> bool:
        lock = lock_on(path)
        try:
            lock.acquire()
        except Timeout:
            return False
        self._lock, self._path = lock, path
        return True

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
def claimed_slot(address: Address, name: str | None, *, unused: bool = False) -> Iterator[Slot]:
    slot = Slot(address, name)
    try:
        slot.claim(unused=unused)
        yield slot
    finally:
        slot.release()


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
