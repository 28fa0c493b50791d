"""Commands for learning from a match: hints, the tutor, replays, reviews and transcripts."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from client.commands.club import read_number
from client.commands.general import on_or_off, read_switch
from client.games.flip.words import is_under_way
from client.state.action import Action
from client.state.actions import Export, Hint, Open, OpenReplay, Step, Switch
from client.state.command import Command, Need, always
from client.state.model import Model
from client.state.screens import Sheet
from client.state.study import Study
from protocol.errors import CommandError
from protocol.flip import FlipGame
from protocol.room_codes import LENGTH, normal_code

_FAIR_PLAY = "The coach helps only against a bot or at one keyboard, never in a match between people online."


def _tutor(model: Model, text: str) -> Action:
    on = read_switch("tutor", text, model.tutor)
    said = "on: it warns before a move that turns a win into a loss" if on else "off"
    return Switch("tutor", on, f"The tutor is {said}.")


def _or_with_a_diary(need: Need) -> Need:
    return need._replace(holds=lambda model: model.diary is not None or need.holds(model))


def _path(text: str) -> Path:
    path = Path(text.strip("\"'"))
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _replay(model: Model, text: str, review: bool = False) -> Action:
    code = normal_code(text)
    is_code = len(code) == LENGTH and code.isalnum() and model.server and not _path(text).exists()
    return OpenReplay(code if is_code else _path(text) if text else None, review)


def _step(by: int, model: Model, _: str) -> Action:
    action = model.screen.turn(by) if isinstance(model.screen, Sheet) else Step(by)
    if action is None:
        raise CommandError(f"This is the {'end' if by > 0 else 'start'}.")
    return action


def _go_to(end: int | None, model: Model, text: str) -> Action:
    """The first step or the last, or else the start of the game that was typed."""
    study = model.study
    assert study is not None
    index = study.start_of(read_number(text, "game")) if end is None else end % len(study.replay.frames)
    if index is None:
        raise CommandError(f"There is no game {text}.")
    return Open(replace(study, index=index))


def _has_pages(model: Model) -> bool:
    screen = model.screen
    return isinstance(screen, Study) or (isinstance(screen, Sheet) and (screen.more or screen.page > 1))


def _is_stepping(model: Model) -> bool:
    return model.study is not None and not model.study.graph


def _is_after_game(model: Model) -> bool:
    state = model.room and model.room.state
    return bool(state and isinstance(state.game, FlipGame) and not is_under_way(state))


def _is_after_match(model: Model) -> bool:
    return _is_after_game(model) and model.room is not None and model.room.state.status == "finished"


_PAGED = (Need(_has_pages, "There are no pages or moves to step through here."),)
_STUDYING = (Need(lambda model: model.study is not None, "That is for a replay. Type replay to open one."),)
_COACHED = (Need(lambda model: model.may_be_coached and model.study is None, _FAIR_PLAY),)
_OF_A_MATCH = (Need(lambda model: bool(model.study or model.room), "There is no match here to export."),)
COMMANDS = (
    Command("next", "The next move, game or page", partial(_step, 1), _PAGED, always, ("n",)),
    Command("prev", "The one before", partial(_step, -1), _PAGED, always, ("previous", "b")),
    Command("first", "Go to the start of the replay", partial(_go_to, 0), _STUDYING, _is_stepping),
    Command("last", "Go to its end", partial(_go_to, -1), _STUDYING, _is_stepping),
    Command("game NUMBER", "Go to one of its games", partial(_go_to, None), _STUDYING, _is_stepping),
    Command(
        "hint", "The best move, and why", Hint(), _COACHED, lambda m: not _is_after_game(m), is_move=True
    ),
    Command("tutor [on|off]", "Be warned before you throw away a win", _tutor, _COACHED, arguments=on_or_off),
    Command(
        "review [CODE|FILE]",
        "Compare a match with perfect play",
        partial(_replay, review=True),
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
        "Save the match as a transcript, or the night as a script",
        lambda model, text: Export(_path(text) if text else None),
        [_or_with_a_diary(need) for need in _OF_A_MATCH],
        lambda model: bool(model.study) or _is_after_match(model),
        ("save",),
    ),
)
