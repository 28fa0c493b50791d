"""Everything that a player can ask for. `session.dispatch` says what carries each out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from client.net.address import Address
from client.state.action import Action
from client.state.screens import Screen
from protocol.requests import CreateTournament, Request

DEFAULT_KIND = "flip"


class Wish(NamedTuple):
    """A game, and only those options that were asked for."""

    kind: str = DEFAULT_KIND
    private: bool = False
    options: Mapping[str, Any] = {}


# On the screen


class Open(Action, frozen=True):
    screen: Screen


class Back(Action, frozen=True): ...


class ShowTable(Action, frozen=True): ...


class Tell(Action, frozen=True):
    lines: Sequence[str]


class Suggest(Action, frozen=True):
    """Offer the start of a command, for the player to finish."""

    command: str


class Switch(Action, frozen=True):
    setting: Literal["muted", "tutor", "bell"]
    on: bool
    said: str


# In a room


class Play(Action, frozen=True):
    moves: Sequence[BaseModel]


class Remember(Action, frozen=True):
    """Keep something in the room's memo."""

    name: str
    value: object
    said: str


class Send(Action, frozen=True):
    """A request whose effect shows by itself."""

    request: Request


class Speak(Action, frozen=True):
    text: str


class GiveUp(Action, frozen=True):
    """Resign, leave the room, or both. A person is asked before it loses them a match."""

    leave: bool
    is_sure: bool = False


# Coming and going


class Start(Action, frozen=True):
    way: Literal["match", "create", "host", "hotseat", "solo"]
    wish: Wish = Wish()


class PlayBot(Action, frozen=True):
    level: str
    wish: Wish = Wish()


class Visit(Action, frozen=True):
    room: str
    to_watch: bool = False


class Consider(Action, frozen=True):
    """See who is in a room and on what terms, and then choose whether to sit down."""

    room: str


class GoTo(Action, frozen=True):
    """Another of the rooms in which we sit."""

    room: str


class Connect(Action, frozen=True):
    address: Address
    is_sure: bool = False  # a device code makes us another player, so we are asked first


class Learn(Action, frozen=True): ...


class GoHome(Action, frozen=True): ...


class Quit(Action, frozen=True):
    how: str = ""  # in mid-match, resign or later


# The club


class ShowLobby(Action, frozen=True):
    page: int = 1


class ShowLeaderboard(Action, frozen=True):
    page: int = 1


class ShowHistory(Action, frozen=True):
    page: int = 1


# Other players


class WithPlayer(Action, frozen=True):
    """Find out who is meant by a typed name, and then act on their id."""

    typed: str
    then: Callable[[str], Action]


class ShowRecord(Action, frozen=True):
    player: str | None


class ShowPlayers(Action, frozen=True):
    page: int = 1
    name: str | None = None


class ChallengePlayer(Action, frozen=True):
    player: str
    wish: Wish = Wish()


class SetBlock(Action, frozen=True):
    player: str
    blocked: bool


class ShowBlocked(Action, frozen=True): ...


# One player on several devices


class ShowDeviceCode(Action, frozen=True):
    on_light: bool = False


class ShowDevices(Action, frozen=True): ...


class EraseSelf(Action, frozen=True):
    is_sure: bool = False


class ListPlayers(Action, frozen=True):
    """For the host."""

    search: str = ""
    banned: bool = False
    page: int = 1


class Moderate(Action, frozen=True):
    verb: str  # as typed after `admin`, or else "show"
    who: str  # an id or a name
    name: str = ""
    room: str = ""
    hours: float = 0
    is_sure: bool = False


class SignOutDevice(Action, frozen=True):
    device: str
    label: str
    is_sure: bool = False


# Tournaments


class Organise(Action, frozen=True):
    request: CreateTournament


class ShowTournament(Action, frozen=True):
    code: str


class ActInTournament(Action, frozen=True):
    code: str
    verb: str  # join, withdraw, start, end, export or qr
    path: Path | None = None  # for export
    on_light: bool = False  # for qr
    is_sure: bool = False


# Study


class Hint(Action, frozen=True):
    move: BaseModel | None = None  # one to weigh, in place of the best


class TakeBack(Action, frozen=True): ...


class Analyse(Action, frozen=True):
    position: str = ""  # or else the table on show


class PlayOn(Action, frozen=True):
    """From the table on show, against a bot."""

    level: str


class Undo(Action, frozen=True): ...


class SetPuzzle(Action, frozen=True):
    skip: bool = False


class OpenReplay(Action, frozen=True):
    source: Path | str | None  # a file, a room's code, or the match at hand
    review: bool = False


class Step(Action, frozen=True):
    """Through a replay's moves, or a review's games."""

    by: int


class Export(Action, frozen=True):
    path: Path | None
