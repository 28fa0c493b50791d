"""Commands for learning from a match: hints, the tutor, replays, reviews and transcripts."""

from dataclasses import replace
from pathlib import Path

from client.commands import club
from client.commands.base import Command, Need, always
from client.games import game_in
from client.session.core import Session
from client.state.model import Model, Sheet, Study
from protocol.errors import CommandError
from protocol.flip import FlipGame
from protocol.replies import Transcript
from protocol.requests import GetTranscript
from protocol.room_codes import LENGTH, normal_code
from protocol.state import State

_FAIR_PLAY = "The coach helps only against a bot or at one keyboard, never in a match between people online."


def _is_game_under_way(state: State) -> bool:
    return isinstance(state.game, FlipGame) and state.game.phase in ("turn", "change")


async def _hint(session: Session, _: str) -> None:
    async with session.turn("hint"):
        room = session.room
        if not (_is_game_under_way(room.state) and (game := game_in(room)) and game.awaits_us(room)):
            raise CommandError("Ask for a hint when it is your turn.")
        with session.working("Thinking"):
            hint = await (await session.coach()).hint(room.state)
    session.say(f"Hint: {hint}", "coach")


async def _tutor(session: Session, setting: str) -> None:
    model = session.model
    if setting.lower() not in ("", "on", "off"):
        raise CommandError("Type tutor on or tutor off.")
    model.tutor = setting.lower() == "on" if setting else not model.tutor
    on = "The tutor is on: it warns before a move that turns a win into a loss."
    session.say(on if model.tutor else "The tutor is off.", "coach")


def _path(text: str) -> Path:
    path = Path(text.strip("\"'"))
    return path.expanduser() if path.parts[:1] == ("~",) else path


async def _transcript(session: Session, code: str | None = None) -> list[str]:
    return (await session.ask(GetTranscript(room=code or session.room.code), Transcript)).lines


async def _load(session: Session, source: str) -> Study:
    """A file, a room's code, or the match at hand."""
    from client.local.replay import load_replay, replay_of

    model, code = session.model, normal_code(source)
    is_code = len(code) == LENGTH and code.isalnum() and model.server and not _path(source).exists()
    if source and not is_code:
        return Study(load_replay(_path(source)))
    if not source and model.room is None:
        raise CommandError("Name a file or a room's code. On a server, history lists your matches.")
    replay = replay_of(await _transcript(session, code))
    ours = model.may_be_coached and code in ("", session.room.code)
    return Study(replay, under_way=_is_game_under_way(replay.frames[-1].state) and not ours)


async def _replay(session: Session, source: str) -> None:
    study = session.model.study
    session.model.study = (
        replace(study, graph=False) if study and not source else await _load(session, source)
    )
    session.show()


async def _review(session: Session, source: str) -> None:
    model = session.model
    live = model.room and _is_game_under_way(model.room.state) and not model.may_be_coached
    study = model.study if model.study and not source else await _load(session, source)
    if live or study.under_way:
        raise CommandError("A game between people online is reviewed only once it is over.")
    if study is not model.study and not source:
        study = replace(study, index=study.start_of(study.replay.frames[-1].game) or 0)

    def progress(game: int, games: int) -> None:
        model.working = f"Reviewing game {game} of {games}"
        session.say(f"{model.working}...", "aside")

    if study.review is None:
        with session.working("Reviewing"):
            study = replace(study, review=await (await session.coach()).review(study.replay.lines, progress))
    model.study = replace(study, graph=True)
    session.show()


async def _export(session: Session, name: str) -> None:
    from client.local.replay import save_transcript

    study = session.model.study
    lines = study.replay.lines if study else await _transcript(session)
    code = "".join(filter(str.isalnum, "match" if study else session.room.code))
    path = _path(name or f"flip-{code}.txt")
    save_transcript(path, lines)
    session.say(f"Saved {path}. Open it with flip-client --replay.", "notice")


def _study(session: Session) -> Study:
    assert session.model.study is not None
    return session.model.study


def _go_to(session: Session, index: int | None, otherwise: str) -> None:
    study = _study(session)
    if index is None or not 0 <= index < len(study.replay.frames):
        raise CommandError(otherwise)
    session.model.study = replace(study, index=index)
    session.show()


async def _step(session: Session, by: int) -> None:
    screen, edge = session.model.screen, f"This is the {'end' if by > 0 else 'start'}."
    if isinstance(screen, Study):
        _go_to(session, screen.start_of(screen.game + by) if screen.graph else screen.index + by, edge)
    elif isinstance(screen, Sheet) and (screen.more if by > 0 else screen.page > 1):
        pager = next(command for command in club.COMMANDS if command.name == screen.pager)
        await pager.run(session, str(screen.page + by))
    else:
        raise CommandError(edge)


async def _next(session: Session, _: str) -> None:
    await _step(session, 1)


async def _prev(session: Session, _: str) -> None:
    await _step(session, -1)


async def _first(session: Session, _: str) -> None:
    _go_to(session, 0, "The replay is empty.")


async def _last(session: Session, _: str) -> None:
    _go_to(session, len(_study(session).replay.frames) - 1, "The replay is empty.")


async def _game(session: Session, number: str) -> None:
    _go_to(session, _study(session).start_of(club.read_number(number, "game")), f"There is no game {number}.")


def _has_pages(model: Model) -> bool:
    screen = model.screen
    return isinstance(screen, Study) or (isinstance(screen, Sheet) and (screen.more or screen.page > 1))


def _is_stepping(model: Model) -> bool:
    return model.study is not None and not model.study.graph


def _is_after_game(model: Model) -> bool:
    state = model.room and model.room.state
    return bool(state and isinstance(state.game, FlipGame) and not _is_game_under_way(state))


def _is_after_match(model: Model) -> bool:
    return _is_after_game(model) and model.room is not None and model.room.state.status == "finished"


_PAGED = (Need(_has_pages, "There are no pages or moves to step through here."),)
_STUDYING = (Need(lambda model: model.study is not None, "That is for a replay. Type replay to open one."),)
_COACHED = (Need(lambda model: model.may_be_coached and model.study is None, _FAIR_PLAY),)
_OF_A_MATCH = (Need(lambda model: bool(model.study or model.room), "There is no match here to export."),)
COMMANDS = (
    Command("next", "The next move, game or page", _next, _PAGED, always, ("n",)),
    Command("prev", "The one before", _prev, _PAGED, always, ("previous", "b")),
    Command("first", "Go to the start of the replay", _first, _STUDYING, _is_stepping),
    Command("last", "Go to its end", _last, _STUDYING, _is_stepping),
    Command("game NUMBER", "Go to one of its games", _game, _STUDYING, _is_stepping),
    Command("hint", "The best move, and why", _hint, _COACHED, lambda model: not _is_after_game(model)),
    Command(
        "tutor [on|off]",
        "Be warned before you throw away a win",
        _tutor,
        _COACHED,
        arguments=lambda model: ("on", "off"),
    ),
    Command(
        "review [CODE|FILE]",
        "Compare a match with perfect play",
        _review,
        offered=lambda model: not model.study.graph if model.study else _is_after_game(model),
    ),
    Command(
        "replay [CODE|FILE]",
        "Step through a match",
        _replay,
        offered=lambda model: model.study.graph if model.study else _is_after_match(model),
    ),
    Command(
        "export [FILE]",
        "Save the match as a transcript",
        _export,
        _OF_A_MATCH,
        lambda model: bool(model.study) or _is_after_match(model),
        ("save",),
    ),
)
