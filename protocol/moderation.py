"""What the server answers to the host's requests, and to erasing."""

from typing import Literal

from pydantic import Field

from protocol.base import Count, Lenient, Word

ERASED_NAME = "Erased player"
MOST_ADDRESS_HOURS = 24 * 365


class ManagedPlayer(Lenient):
    player: Word
    name: Word
    online: bool
    rooms: list[Word] = Field(description="Those in which they sit, or which they watch.")
    address: Word | None = Field(description="From which they last connected.")
    banned: bool
    address_ban_seconds: Count = Field(description="Until their address may make new players again.")
    name_fixed: bool
    erased: bool


class AdminPlayer(ManagedPlayer):
    type: Literal["admin_player"] = "admin_player"


class AdminPlayers(Lenient):
    """Those who are online come first."""

    type: Literal["admin_players"] = "admin_players"
    page: Count
    more: bool
    players: list[ManagedPlayer]


class Erased(Lenient):
    type: Literal["erased"] = "erased"
    player: Word
    finished: bool = Field(description="If not, the server is still going through its store.")
