"""Learning from a match: hints, the tutor, replays, reviews and transcripts."""

from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from client.games import game_in
from client.games.flip.words import is_under_way
from client.session.core import Session
from client.state.actions import Export, Hint, OpenReplay, Step
from client.state.command import room_of
from client.state.study import Study
from protocol.errors import CommandError
from protocol.replies import Transcript
from protocol.requests import GetTranscript

if TYPE_CHECKING:
    from client.local.coach import Coach


@cache
def _coach(session: Session) -> "Coach":
    from client.local.coach import Coach

    return session.resources.enter_context(closing(Coach()))


async def hint(session: Session, _: Hint) -> None:
    room = room_of(session.model)
    if not (is_under_way(room.state) and (game := game_in(room)) and game.awaits_us(room)):
        raise CommandError("Ask for a hint when it is your turn.")
    with session.working("Thinking"):
        advice = await _coach(session).hint(room.state)
    session.say(f"Hint: {advice}", "coach")


async def tutor_objects(session: Session, move: BaseModel) -> bool:
    """It warns of a move once."""
    model, room = session.model, room_of(session.model)
    memo, attempt = model.notes[room.code].memo, (room.state.seq, str(move))
    if (
        not (model.tutor and model.may_be_coached and is_under_way(room.state))
        or memo.get("warned") == attempt
    ):
        return False
    with session.working("The tutor is thinking"):
        warning = await _coach(session).check(room.state, move)
    if warning:
        memo["warned"] = attempt
        session.say(f"Tutor: {warning} Think again, or repeat {move} to insist.", "coach")
    return warning is not None


async def _transcript(session: Session, code: str | None = None) -> list[str]:
    return (await session.ask(GetTranscript(room=code or room_of(session.model).code), Transcript)).lines


async def _load(session: Session, source: Path | str | None) -> Study:
    from client.local.replay import load_replay, replay_of

    model = session.model
    if isinstance(source, Path):
        return Study(load_replay(source))
    if source is None and model.room is None:
        raise CommandError("Name a file or a room's code. On a server, history lists your matches.")
    replay = replay_of(await _transcript(session, source))
    ours = model.may_be_coached and source in (None, room_of(model).code)
    return Study(replay, under_way=is_under_way(replay.frames[-1].state) and not ours)


async def open_replay(session: Session, action: OpenReplay) -> None:
    model = session.model
    study = model.study if model.study and action.source is None else await _load(session, action.source)
    if action.review:
        live = model.room and is_under_way(model.room.state) and not model.may_be_coached
        if live or study.under_way:
            raise CommandError("A game between people online is reviewed only once it is over.")
        if study is not model.study and action.source is None:
            study = replace(study, index=study.start_of(study.replay.frames[-1].game) or 0)
        study = study if study.review else await _reviewed(session, study)
    session.show(replace(study, graph=action.review))


async def _reviewed(session: Session, study: Study) -> Study:
    def progress(game: int, games: int) -> None:
        session.model.working = f"Reviewing game {game} of {games}"
        session.say(f"{session.model.working}...", "aside")

    with session.working("Reviewing"):
        return replace(study, review=await _coach(session).review(study.replay.lines, progress))


async def step(session: Session, action: Step) -> None:
    if study := session.model.study:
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
    lines = study.replay.lines if study else await _transcript(session)
    code = "".join(filter(str.isalnum, "match" if study else room_of(session.model).code))
    save_transcript(path := action.path or Path(f"flip-{code}.txt"), lines)
    session.say(f"Saved {path}. Open it with flip-client --replay.", "notice")
