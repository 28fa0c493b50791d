"""Entries and checkpoints as the text that a store keeps."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

import msgspec
from msgspec import defstruct

from protocol.version import __version__
from server.games.base import Options
from server.games.catalog import GAMES, MATCH_GAMES
from server.rooms.events import ROOM_EVENTS, Entry
from server.rooms.room import AnyRoom, Room

CHECKPOINT_EVERY = 200
CHECKPOINT_BYTES = 32 * 1024  # of entries since the last one, as a busy table's are large

_ANY_EVENT = reduce(or_, {*ROOM_EVENTS, *(kind for game in GAMES.values() for kind in game.event_types)})
_GENERICS: tuple[Any, Any] = list, Room  # subscripted at run time, which the type checker cannot follow
_STORED_ENTRY = defstruct("StoredEntry", [("events", _GENERICS[0][_ANY_EVENT])], bases=(Entry,))
_encode = msgspec.json.Encoder().encode
_entry_decoder: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(_STORED_ENTRY)
_room_decoders = {kind: msgspec.json.Decoder(_GENERICS[1][game.state_type]) for kind, game in GAMES.items()}


def write_entry(entry: Entry) -> str:
    return _encode(entry).decode()


def read_entries(texts: Iterable[str]) -> list[Entry]:
    return [_entry_decoder.decode(text) for text in texts]


def write_checkpoint(room: AnyRoom) -> str:
    """A folded room, which spares a long log from being folded again. It is a cache, not a format."""
    return f"{__version__} {room.kind} {_encode(room).decode()}"


def read_checkpoint(text: str) -> AnyRoom | None:
    """None unless this very version wrote it; the caller then folds the log from its start."""
    try:
        version, kind, body = text.split(" ", 2)
        room: AnyRoom = _room_decoders[kind].decode(body)
    except (ValueError, KeyError):
        return None
    return room if version == __version__ and write_checkpoint(room) == text else None


def transcript(kind: str, names: tuple[str, str], options: Options, entries: Iterable[str]) -> list[str]:
    events = (event for entry in read_entries(entries) for event in entry.events)
    return MATCH_GAMES[kind].transcript(names, options, events).splitlines()
