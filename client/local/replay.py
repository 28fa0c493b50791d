"""A transcript as a row of snapshots, which the ordinary table can draw."""

from collections.abc import Sequence
from math import inf
from pathlib import Path
from random import Random

from client.drawing.text import count
from client.games.flip.layout import lay_out
from client.games.flip.words import table_of, turned
from client.state.room import SeenRoom
from client.state.study import Frame, Replay
from protocol.errors import CommandError
from protocol.flip import FlipOptions
from protocol.limits import MOST_DICE, MOST_NAME_CHARACTERS
from protocol.state import State
from server.games.flip.match import LastMove, Match, MatchEnded, evolve
from server.games.flip.rules import outcome
from server.games.flip.table import Flip, Play
from server.games.flip.transcript import (
    Step,
    Transcript,
    TranscriptError,
    read_transcript,
    steps,
    write_transcript,
)
from server.rooms import snapshot
from server.rooms.room import Room, Seat
from server.rooms.timing import Moment, Patience

_MOST_BYTES = 2 * 1024 * 1024
_TIMELESS = Moment(0.0, frozenset((0, 1)), {}, Patience(inf, inf, inf), Random(0))


def load_replay(path: Path) -> Replay:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise CommandError(f"{path} is too large to be a transcript")
    return _replay(parse(data, str(path)))


def replay_of(lines: Sequence[str]) -> Replay:
    return _replay(parse("\n".join(lines)))


def save_transcript(path: Path, lines: Sequence[str]) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
    except FileExistsError:
        raise CommandError(f"{path} already exists: choose another name") from None
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None


def parse(data: bytes | str, source: str = "the transcript") -> Transcript:
    try:
        transcript = read_transcript(data)
    except TranscriptError as error:
        raise CommandError(f"{source}: {error}") from None
    if not transcript.games:
        raise CommandError(f"{source} holds no game")
    if any(game.opening.mover.dice.count() > MOST_DICE for game in transcript.games):
        raise CommandError(f"{source} has a game with more than {MOST_DICE} dice each")
    return transcript


def short_names(transcript: Transcript) -> tuple[str, str]:
    """Names that fit a screen and can be told apart."""
    one, another = (name[:MOST_NAME_CHARACTERS] for name in transcript.names)
    return (
        (one, another)
        if one and another and one != another
        else (f"{one} (A)".strip(), f"{another} (B)".strip())
    )


def _replay(transcript: Transcript) -> Replay:
    names, moments = short_names(transcript), list(steps(transcript))
    dice = transcript.games[0].opening.mover.dice.count()
    frames, layout = [], None
    for seq, step in enumerate(moments):
        match, caption = _match_at(step, transcript.target, dice), _caption(step, names)
        if step is moments[-1]:
            caption += f" {_result(transcript, names)}"
            if transcript.reason:
                match = evolve(match, MatchEnded(transcript.winner, transcript.reason))
        state = _snapshot(match, names, seq)
        layout = lay_out(table_of(SeenRoom(state)), layout)
        frames.append(Frame(state, caption, step.game, {"layout": layout, "moves": [""]}))
    return Replay(frames, write_transcript(transcript).splitlines())


def _snapshot(match: Match, names: tuple[str, str], seq: int) -> State:
    """As the server would have sent it to a spectator."""
    room = Room(
        "REPLAY",
        seq,
        "flip",
        FlipOptions().model_dump() | {"target": match.target, "dice": match.dice_each},
        status="finished" if match.reason else "playing",
        seats=(Seat("A", names[0]), Seat("B", names[1])),
        state=match,
    )
    return State.model_validate_json(
        snapshot.encode(room, _TIMELESS, snapshot.attendance(room, {"A", "B"}, {}))
    )


def _match_at(step: Step, target: int, dice: int) -> Match:
    last = None if step.seat is None or step.move is None else LastMove(step.seat, step.move)
    if win := outcome(step.table):
        return Match(target, dice, step.table, "game_over", step.game, last, win.seat, win.points)
    return Match(target, dice, step.table, "under_way", step.game, last)


def _caption(step: Step, names: tuple[str, str]) -> str:
    move, win = step.move, outcome(step.table)
    if move is None or step.seat is None:
        return f"Game {step.game}: {names[step.table.to_act]} has the lower total, and starts."
    if isinstance(move, Flip):
        deed = f"flips a {move.face} to a {turned(move.face)}"
    elif isinstance(move, Play):
        deed = f"plays {names[1 - step.seat]}'s {move.face}"
    else:
        deed = f"takes {' + '.join(map(str, move.faces)) or 'nothing'} in change"
    ending = f" {names[win.seat]} wins the game and {count(win.points, 'point')}." if win else ""
    return f"{names[step.seat]} {deed}.{ending}"


def _result(transcript: Transcript, names: tuple[str, str]) -> str:
    if transcript.winner is not None:
        return f"{names[transcript.winner]} wins the match by {transcript.reason}."
    return "The match was abandoned." if transcript.reason else "The match was still under way."
