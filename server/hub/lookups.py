"""Answers that are read from the store: the leaderboard, records, history and transcripts."""

import asyncio
from collections.abc import Mapping

import msgspec

from protocol import replies
from protocol.errors import Code, Refusal
from server.games.base import MatchGame
from server.hub.appends import listing
from server.rooms import storage
from server.rooms.room import AnyRoom
from server.store import log, players
from server.store.records import Bookmark, Listing, Sitter
from server.store.store import Store

PAGE_SIZE = 20


def first_of(page: int) -> int:
    return (page - 1) * PAGE_SIZE


def person(sitter: Sitter) -> replies.Person:
    return replies.Person(player=sitter.player, name=sitter.name, bot=sitter.bot, rating=sitter.rating)


def listed(code: str, room: Listing) -> replies.ListedRoom:
    return replies.ListedRoom(
        room=code,
        kind=room.kind,
        status=room.status,
        options=room.options,
        players=[person(sitter) for sitter in room.sitters],
        joinable=room.joinable,
    )


def preview(room: AnyRoom, names: Mapping[str, str]) -> replies.Preview:
    rated = room.settings.rated if room.status == "waiting" else room.rated
    return replies.Preview(
        **dict(listed(room.code, listing(room).renamed(names))), private=room.private, rated=rated
    )


async def leaderboard(store: Store, page: int) -> replies.Leaderboard:
    found = await store.ask(players.leaderboard, first_of(page), PAGE_SIZE + 1)
    ranked = [replies.RankedStanding(**standing._asdict()) for standing in found[:PAGE_SIZE]]
    return replies.Leaderboard(page=page, more=len(found) > PAGE_SIZE, players=ranked)


async def record(store: Store, player: str) -> replies.Record:
    standing = await store.ask(players.standing, player) if player.isalnum() else None
    if standing is None:
        raise Refusal(Code.NO_SUCH_PLAYER, "Nobody here has that id. The leaderboard lists ids.")
    return replies.Record(**standing._asdict())


async def history(store: Store, player: str, page: int) -> replies.History:
    found = await store.ask(players.history, player, first_of(page), PAGE_SIZE + 1)
    matches = [
        replies.PastMatch(
            room=code,
            players=(person(result.sitters[0]), person(result.sitters[1])),
            scores=result.scores,
            winner=result.winner,
            reason=result.reason,
            rated=result.rated,
            ended=int(ended),
            rating_changes=msgspec.to_builtins(result.rating_changes),
            not_counted=result.not_counted,
        )
        for code, ended, result in found[:PAGE_SIZE]
    ]
    return replies.History(page=page, more=len(found) > PAGE_SIZE, matches=matches)


async def guide(room: AnyRoom) -> replies.Guide:
    game = await asyncio.to_thread(room.game.guide, room.options)
    return replies.Guide.model_validate({"room": room.code, "game": game})


async def transcript(store: Store, room: AnyRoom) -> replies.Transcript:
    game = room.game
    if room.state is None or not isinstance(game, MatchGame):
        raise Refusal(Code.WRONG_PHASE, "Only a match that has begun has a transcript.")
    (news,) = await store.ask(log.read, [Bookmark(room.code, seq=0)])
    events = (event for entry in storage.read_entries(news.entries if news else ()) for event in entry.events)
    first, second = (seat.name for seat in room.sitters().values())
    return replies.Transcript(
        room=room.code, lines=game.transcript((first, second), room.options, events).splitlines()
    )
