"""Exporting, importing and renaming saved identities. Each returns a line for the player."""

import os
import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from filelock import Timeout

from client.net.address import Address, parse_address
from client.net.identity import Identity, identity_folder, lock_on, saved_identities, unused_paths
from client.net.private_files import UnusableFile, read_private, write_private
from protocol.base import Lenient
from protocol.errors import CommandError
from protocol.text import name_key

_MOST_LISTED = 8


class _Export(Lenient):
    identities: list[Identity]


def export_identity(path: Path) -> str:
    identities = list(saved_identities().values())
    if not identities:
        raise CommandError("there is no identity to export: you get one by playing on a server")
    if os.path.lexists(path):
        raise CommandError(f"{path} already exists: choose another name")
    try:
        write_private(path, _Export(identities=identities))
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
    return f"Exported {_listed(identities)} to {path}. Keep it secret: whoever has it can play as you."


def import_identity(path: Path) -> str:
    """Adds to the identities here, and replaces none."""
    try:
        export = read_private(path, _Export)
    except UnusableFile as error:
        raise CommandError(f"{path} {error}") from None
    if export is None:
        raise CommandError(f"{path} does not exist")
    known = {(identity.server, identity.token) for identity in saved_identities().values()}
    offered = {(identity.server, identity.token): identity for identity in export.identities}
    new = [identity for key, identity in offered.items() if key not in known]
    if not new:
        return f"Everything in {path} was already here."
    places = {identity.server: unused_paths(parse_address(identity.server)) for identity in new}
    try:
        for identity in sorted(new, key=lambda identity: identity.used):
            place, lock = next(places[identity.server])
            try:
                write_private(place, identity.model_copy(update={"used": time.time()}))
            finally:
                lock.release()
    except OSError as error:
        raise CommandError(f"cannot write in {identity_folder()}: {error.strerror}") from None
    has_company = {identity.server for identity in new} & {server for server, _ in known}
    advice = " You had an identity there already: --name picks between them." if has_company else ""
    return f"Imported {_listed(new)}.{advice}"


def rename_identity(old: str | None, new: str, address: Address | None) -> str:
    """A server learns of the new name at the next visit."""
    meant = {path: one for path, one in saved_identities(address).items() if not old or one.is_called(old)}
    if not meant:
        raise CommandError(f"there is no identity{f' called {old}' if old else ''} to rename")
    if len({name_key(one.name) for one in meant.values()}) > 1:
        raise CommandError(f"say with --name whom to rename: {_listed(meant.values())}")
    try:
        with ExitStack() as locks:
            for path in meant:
                locks.enter_context(lock_on(path))
            for path, identity in meant.items():
                write_private(path, identity.model_copy(update={"name": new, "is_renamed": True}))
    except Timeout:
        raise CommandError("that identity is in use: quit its client first") from None
    except OSError as error:
        raise CommandError(f"cannot write in {identity_folder()}: {error.strerror}") from None
    return f"Renamed {_listed(meant.values())} to {new}."


def _listed(identities: Iterable[Identity]) -> str:
    names = list(dict.fromkeys(f"{one.name} on {parse_address(one.server).label}" for one in identities))
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)
