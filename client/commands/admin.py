"""The host's commands, which are all words after `admin`, and erasing oneself."""

import re

from client.net.address import read_code
from client.net.names import read_name
from client.state.action import Action
from client.state.actions import EraseSelf, ListPlayers, Moderate
from client.state.command import ON_SERVER, Command, Need
from client.state.model import Model
from protocol.errors import CommandError
from protocol.moderation import MOST_ADDRESS_HOURS

_FORMS = (
    "admin list [TEXT], admin banned, admin rename PLAYER to NAME, admin remove PLAYER from ROOM, "
    "admin ban PLAYER [for HOURS], or admin unban, unlock, link or erase PLAYER"
)
_VERBS = ("list", "banned", "rename", "unlock", "remove", "ban", "unban", "link", "erase")


def _admin(model: Model, text: str) -> Action:
    verb, _, rest = text.partition(" ")
    verb = verb.lower()
    if verb in ("", "list", "banned"):
        return ListPlayers(rest, banned=verb == "banned")
    if verb == "rename" and (found := re.fullmatch(r"(.+?) to (.+)", rest)):
        try:
            return Moderate(verb, found[1], name=read_name(found[2]))
        except ValueError as error:
            raise CommandError(f"That name will not do: {error}.") from None
    if verb == "remove" and (found := re.fullmatch(r"(.+) from (.+)", rest)):
        return Moderate(verb, found[1], room=read_code(found[2])[0])
    if verb == "ban" and (found := re.fullmatch(r"(.+) for ([0-9]*\.?[0-9]+) ?(?:h|hours?)?", rest)):
        if (hours := float(found[2])) > MOST_ADDRESS_HOURS:
            raise CommandError(f"An address can be banned for up to {MOST_ADDRESS_HOURS} hours.")
        return Moderate(verb, found[1], hours=hours)
    if verb in ("unlock", "ban", "unban", "link", "erase") and rest:
        return Moderate(verb, rest)
    # What was typed is not repeated, as it may be the password.
    raise CommandError(f"Type admin alone, and it asks for the password. Its other forms are {_FORMS}.")


COMMANDS = (
    Command(
        "erase",
        "Erase yourself from this server, for good",
        EraseSelf(),
        (
            ON_SERVER,
            Need(
                lambda model: model.server is not None and model.server.can_erase,
                "This server is of an earlier release, which cannot do that.",
            ),
        ),
        is_final=True,
    ),
    Command(
        "admin [WORDS]",
        "For the host: list, rename, remove, ban or erase players",
        _admin,
        (
            ON_SERVER,
            Need(
                lambda model: model.server is not None and model.server.has_admin,
                "This server was started without an admin password.",
            ),
        ),
        arguments=lambda model: _VERBS,
    ),
)
