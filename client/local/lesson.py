"""A guided game with scripted dice, in which a newcomer flips, meets a lock, plays, takes change and wins."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random

from client.local.both_seats import BothSeats
from client.net.channel import Answer, Channel, failure, move_request
from client.net.events import Instruction
from protocol.flip import FlipMove, FlipOptions, PlayMove, TakeMove
from protocol.replies import Done
from protocol.requests import MakeMove, Rematch, Request


@dataclass(frozen=True)
class Step:
    text: str
    move: FlipMove | PlayMove | TakeMove
    correction: str
    answer: PlayMove | None = None  # the teacher's
    is_refused: bool = False


TEACHER = "Teacher"
ROLL = (1, 3, 4, 2, 3, 6)  # the learner's dice, then the teacher's
OPTIONS = FlipOptions(dice=3, target=5)
STEPS = (
    Step(
        "The last player with dice wins, and scores their pips. On your turn you may flip one of "
        "your own dice to its opposite face. Turn your 1 into a 6: flip 1",
        FlipMove(face=1),
        "Begin with a flip, to see what it does: flip 1",
        answer=PlayMove(face=3),
    ),
    Step(
        "Teacher put your 3 in the middle: that is a play. And your new 6 is locked, as every die is "
        "once flipped. See for yourself by trying to turn it back: flip 6",
        FlipMove(face=6),
        "First try the lock, which costs no turn: flip 6",
        is_refused=True,
    ),
    Step(
        "A locked die cannot be flipped. To unlock all your dice, play one of your opponent's "
        "into the middle: play 2",
        PlayMove(face=2),
        "This time play Teacher's smallest die, and watch your 6 unlock: play 2",
        answer=PlayMove(face=6),
    ),
    Step(
        "Teacher played your 6, so you take change: any dice from the middle that total less than 6. "
        "Take all that you can: take 2 3",
        TakeMove(faces=[2, 3]),
        "Change must total less than 6, and 2 + 3 is the most here: take 2 3",
    ),
    Step(
        "After taking change, it is your turn. The middle holds nothing smaller than 6, so Teacher "
        "would get no change for a 6: play 6",
        PlayMove(face=6),
        "Teacher's 6 is free for the taking just now: play 6",
        answer=PlayMove(face=4),
    ),
    Step(
        "Teacher played your 4, and nothing in the middle was small enough for change. "
        "But Teacher has only one die left. Finish the game: play 3",
        PlayMove(face=3),
        "Play Teacher's last die, and you win: play 3",
    ),
)
CLOSING = (
    "Teacher has no dice, so you win, and score your 2 and 3. That is all of Flip! "
    "A real match has five dice each and goes to 50 points. Try the easy bot next."
)


class _ScriptedDice(Random):
    def __init__(self) -> None:
        super().__init__()
        self._faces = list(ROLL)

    def randint(self, a: int, b: int) -> int:
        return self._faces.pop(0) if self._faces else super().randint(a, b)


class Lesson(BothSeats):
    def __init__(self, pause: float) -> None:
        super().__init__()
        self._pause = pause
        self._done = 0

    def instruct(self) -> None:
        text = STEPS[self._done].text if self._done < len(STEPS) else CLOSING
        self.publish(Instruction(text, self._done + 1, len(STEPS) + 1))

    async def _answer(self, request: Request) -> Answer:
        if isinstance(request, Rematch):
            return failure("lesson", "The lesson is one game long. For another, play the easy bot.")
        if isinstance(request, MakeMove) and self.rooms[request.room].status == "playing":
            return await self._teach(request)
        return await self._seats[0].send(request)

    async def _teach(self, request: MakeMove) -> Answer:
        # Someone who sees that the die is locked need not try it.
        if STEPS[self._done].is_refused and _is_asked_for(request, STEPS[self._done + 1]):
            self._done += 1
        step = STEPS[self._done]
        if not _is_asked_for(request, step):
            return failure("lesson", step.correction)
        learner, teacher = self._seats
        answer = await learner.send(request)
        if Done in answer and step.answer:
            await asyncio.sleep(self._pause)
            await teacher.send(move_request(self.rooms[request.room], step.answer))
        if Done in answer or step.is_refused:
            self._done += 1
            asyncio.get_running_loop().call_later(0, self.instruct)  # after a refusal has been told
        return answer


def _is_asked_for(request: MakeMove, step: Step) -> bool:
    move = request.move
    if isinstance(move, TakeMove):
        return TakeMove(faces=sorted(move.faces)) == step.move
    return (PlayMove(face=move.face) if isinstance(move, PlayMove) else move) == step.move


@asynccontextmanager
async def open_lesson(name: str, *, pause: float = 1.2) -> AsyncIterator[Channel]:
    lesson = Lesson(pause)
    async with lesson.open((name, TEACHER), OPTIONS, _ScriptedDice()):
        lesson.instruct()
        yield lesson
