"""Commands about other players."""

import re
from functools import partial

from client.games.options import read_wish
from client.state.action import Action
from client.state.actions import (
    DEFAULT_KIND,
    ChallengePlayer,
    Send,
    SetBlock,
    ShowBlocked,
    ShowPlayers,
    ShowRecord,
    Visit,
    WithPlayer,
)
from client.state.command import ON_SERVER, ON_SHARED_SERVER, Command, Need
from client.state.model import Model
from client.state.room import tag
from protocol.errors import CommandError
from protocol.requests import DeclineChallenge, DeclineRematch
from protocol.text import name_key


def _players(model: Model, text: str) -> Action:
    return ShowPlayers(int(text)) if re.fullmatch(r"[1-9]\d{0,4}", text) else ShowPlayers(1, text or None)


def _challenge(model: Model, text: str) -> Action:
    """A name may have spaces, so the options begin at the first word with an equals sign."""
    name, *options = re.split(r"\s+(?=[a-zA-Z]+\s*=)", text, maxsplit=1)
    if not name:
        raise CommandError("Challenge whom? For example: challenge Ann target=20 clock=5+3")
    wish = read_wish(" ".join(options))
    if wish.kind != DEFAULT_KIND:
        raise CommandError("A challenge is to a match of Flip.")
    return WithPlayer(name, partial(ChallengePlayer, wish=wish))


def _challenge_from(model: Model, name: str) -> str:
    """Its room. Without a name, that of the oldest, which is the one on show."""
    for offer in model.challenges:
        if name_key(name) in ("", name_key(offer.name), name_key(offer.name + tag(offer.player))):
            return offer.room
    raise CommandError(f"You have no challenge{f' from {name}' if name else ''}.")


def _is_offered_a_rematch(model: Model) -> bool:
    offer = model.room and model.room.state.rematch
    return bool(model.room and offer and offer.room is None and model.room.is_you(1 - offer.offered_by))


def _decline(model: Model, name: str) -> Action:
    if model.room and not name and (_is_offered_a_rematch(model) or not model.challenges):
        return Send(DeclineRematch(room=model.room.code))
    return Send(DeclineChallenge(room=_challenge_from(model, name)))


def _block(model: Model, name: str, blocked: bool) -> Action:
    return WithPlayer(name, partial(SetBlock, blocked=blocked)) if name else ShowBlocked()


def _names(model: Model) -> list[str]:
    return sorted(set(model.people.values()))


_HAS_PEOPLE = Need(
    lambda model: bool(model.server and model.server.has_people), ON_SHARED_SERVER[1].otherwise
)
_command = partial(Command, needs=(ON_SERVER, _HAS_PEOPLE), arguments=_names)
URGENT = (
    _command(
        "accept [NAME]",
        "Accept a challenge",
        lambda model, name: Visit(_challenge_from(model, name)),
        offered=lambda model: bool(model.challenges),
    ),
    _command(
        "decline [NAME]",
        "Turn down a rematch or a challenge",
        _decline,
        offered=lambda model: bool(model.challenges) or _is_offered_a_rematch(model),
    ),
)
COMMANDS = (
    _command("players [NAME]", "List who is online, or search them", _players, aliases=("who",)),
    _command("challenge NAME", "Offer a match: challenge Ann target=20 clock=5+3", _challenge),
    *URGENT,
    _command(
        "record [NAME]",
        "Show your rating and recent matches, or another's",
        lambda model, name: WithPlayer(name, ShowRecord) if name else ShowRecord(None),
        needs=(ON_SERVER,),
    ),
    _command("block [NAME]", "Get no chat or matches from a player", partial(_block, blocked=True)),
    _command("unblock [NAME]", "Undo that, or list whom you have blocked", partial(_block, blocked=False)),
)
