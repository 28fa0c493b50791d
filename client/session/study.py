"""Learning from a match: hints, the tutor, moves taken back, replays, reviews and transcripts."""

from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from client.games import game_in
from client.games.flip.words import is_under_way, table_of
from client.session.core import Session
from client.state.actions import Export, Hint, OpenReplay, Step, TakeBack
from client.state.command import room_of
from client.state.model import Model
from client.state.study import Replay, Study
from protocol import requests
from protocol.errors import CommandError
from protocol.replies import Done, Transcript

if TYPE_CHECKING:
    from client.local.coach import Coach

_NOT_YET = "The coach looks at a game between people online only once it is over."


@cache
def coach(session: Session) -> "Coach":
    from client.local.coach import Coach

    return session.resources.enter_context(closing(Coach()))


def require_fair_play(model: Model, replay: Replay | None = None) -> None:
    replay = replay or (model.study.replay if isinstance(model.study, Study) else None)
    is_live = model.room and is_under_way(model.room.state) and not model.may_be_coached
    if is_live or (replay and replay.under_way):
        raise CommandError("Finish the lesson first." if model.lesson else _NOT_YET)


def require_no_rival(model: Model) -> None:
    """A typed position could be that of any match of ours, on show or not."""
    require_fair_play(model)
    if model.is_networked and any(is_under_way(room.state) and not room.has_bot for room in model.our_rooms):
        raise CommandError(_NOT_YET)


def require_modern_server(session: Session, what: str) -> None:
    if session.channel and "analysis" not in session.channel.welcome.features:
        raise CommandError(f"This server is too old for {what}. Offline play has them: type home.")


async def hint(session: Session, action: Hint) -> None:
    model = session.model
    room = model.study.room if model.study else room_of(model)
    if model.study:
        require_fair_play(model)
    elif not (is_under_way(room.state) and (game := game_in(room)) and game.awaits_us(room)):
        raise CommandError("Ask for a hint when it is your turn.")
    with session.working("Thinking"):
        table = table_of(room)
        advice = await (
            coach(session).weigh(table, action.move) if action.move else coach(session).hint(table)
        )
    session.say(f"Hint: {advice.text}", "coach")


async def tutor_objects(session: Session, move: BaseModel) -> bool:
    """It warns of a move once. Judging an illegal move is left to the server."""
    model, room = session.model, room_of(session.model)
    memo, attempt = model.notes[room.code].memo, (room.state.seq, str(move))
    if (
        not (model.tutor and model.may_be_coached and is_under_way(room.state))
        or memo.get("warned") == attempt
    ):
        return False
    with session.working("The tutor is thinking"), suppress(CommandError):
        if (advice := await coach(session).weigh(table_of(room), move)).throws_win:
            memo["warned"] = attempt
            session.say(f"Tutor: {advice.text} Think again, or repeat {move} to insist.", "coach")
            return True
    return False


async def take_back(session: Session, _: TakeBack) -> None:
    require_modern_server(session, "moves taken back")
    state = room_of(session.model).state
    await session.ask(requests.TakeBack(room=state.room, seq=state.seq), Done)


async def _transcript(session: Session, code: str | None = None) -> list[str]:
    request = requests.GetTranscript(room=code or room_of(session.model).code)
    return (await session.ask(request, Transcript)).lines


async def _load(session: Session, source: Path | str | None) -> Replay:
    """The same match as last time keeps its review."""
    from client.local.replay import load_replay, replay_of

    model = session.model
    if isinstance(source, Path):
        replay = load_replay(source)
    elif source is None and model.room is None:
        raise CommandError("Name a file or a room's code. On a server, history lists your matches.")
    else:
        replay = replay_of(await _transcript(session, source))
        room = model.room if model.room and source in (None, model.room.code) else None
        replay.under_way = is_under_way(replay.frames[-1].state) and not (room and model.may_be_coached)
    names = [seat.name for seat in replay.frames[0].state.seats]
    own = session.channel.welcome.name if session.channel else session.launch.offline_name
    replay.seat = names.index(own) if own in names and len(model.players) < 2 else None
    if model.last_replay and model.last_replay.lines == replay.lines:
        replay.review = model.last_replay.review
    model.last_replay = replay
    return replay


async def open_replay(session: Session, action: OpenReplay) -> None:
    model = session.model
    study = next((screen for screen in reversed(model.screens) if isinstance(screen, Study)), None)
    if study is None or action.source is not None:
        study = Study(await _load(session, action.source))
        if action.review and action.source is None:
            study = replace(study, index=study.replay.starts[-1])
    if action.review:
        require_fair_play(model, study.replay)
        await ensure_review(session, study.replay)
    session.show(replace(study, graph=action.review))


async def ensure_review(session: Session, replay: Replay) -> None:
    def progress(game: int, games: int) -> None:
        session.model.working = f"Reviewing game {game} of {games}"
        session.changed()

    if replay.review is None:
        with session.working("Reviewing"):
            replay.review = await coach(session).review(replay.lines, progress, replay.seat)


async def step(session: Session, action: Step) -> None:
    if isinstance(study := session.model.study, Study):
        index = study.start_of(study.game + action.by) if study.graph else study.index + action.by
        if index is None or not 0 <= index < len(study.replay.frames):
            raise CommandError(f"This is the {'end' if action.by > 0 else 'start'}.")
        session.show(replace(study, index=index))


async def export(session: Session, action: Export) -> None:
    from client.local.replay import save_transcript

    if diary := session.model.diary:
        path = action.path or Path(diary.file_name)
        save_transcript(path, diary.lines(str(path)))
        session.say(f"Saved {path}. {diary.how_to_open(str(path))}", "notice")
        return
    study = session.model.study
    lines = study.replay.lines if isinstance(study, Study) else await _transcript(session)
    code = "".join(filter(str.isalnum, "match" if isinstance(study, Study) else room_of(session.model).code))
    save_transcript(path := action.path or Path(f"flip-{code}.txt"), lines)
    session.say(f"Saved {path}. Open it with flip-client --replay.", "notice")
