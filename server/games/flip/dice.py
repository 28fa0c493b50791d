"""Dice, and the players who hold them. Neither knows anything of turns."""

from collections.abc import Iterable, Iterator
from random import Random

from msgspec import Struct


def opposite(face: int) -> int:
    return 7 - face


class Die(Struct, frozen=True, order=True, gc=False):
    face: int
    locked: bool = False

    def __str__(self) -> str:
        return f"{self.face}*" if self.locked else str(self.face)


# A die is one byte: twice its face, plus one if it is locked. Whole hands then change in a single call.
_DIE_OF = tuple(Die(code // 2, bool(code % 2)) for code in range(14))
_TO_FACE = bytes(code // 2 for code in range(256))
_TO_UNLOCKED = bytes(code - code % 2 for code in range(256))


class Dice(Struct, frozen=True, gc=False):
    """An immutable collection of interchangeable dice, kept in order so that equal ones compare equal."""

    codes: bytes = b""

    @classmethod
    def showing(cls, faces: Iterable[int]) -> "Dice":
        return cls(bytes(sorted([2 * face for face in faces])))

    @classmethod
    def roll(cls, count: int, rng: Random) -> "Dice":
        return cls.showing(rng.randint(1, 6) for _ in range(count))

    def __iter__(self) -> Iterator[Die]:
        return map(_DIE_OF.__getitem__, self.codes)

    def __contains__(self, die: Die) -> bool:
        return 2 * die.face + die.locked in self.codes

    def __bool__(self) -> bool:
        return bool(self.codes)

    def distinct(self) -> Iterator[Die]:
        return map(_DIE_OF.__getitem__, dict.fromkeys(self.codes))

    def faces(self) -> tuple[int, ...]:
        return tuple(self.codes.translate(_TO_FACE))

    def lowest_face(self) -> int:
        """0 if there are no dice."""
        return self.codes[0] // 2 if self.codes else 0

    def total(self) -> int:
        return sum(self.faces())

    def count(self) -> int:
        return len(self.codes)

    def is_flippable(self, face: int) -> bool:
        return 2 * face in self.codes

    def flip(self, face: int) -> "Dice":
        """Turn an unlocked die over, which locks it."""
        codes = list(self.codes)
        codes[codes.index(2 * face)] = 2 * opposite(face) + 1
        return Dice(bytes(sorted(codes)))

    def unlock_all(self) -> "Dice":
        return Dice(self.codes.translate(_TO_UNLOCKED))

    def add(self, *dice: Die) -> "Dice":
        codes = list(self.codes)
        for die in dice:
            codes.append(2 * die.face + die.locked)
        return Dice(bytes(sorted(codes)))

    def remove(self, *dice: Die) -> "Dice":
        """Raises ValueError if one of them is not here."""
        codes = list(self.codes)
        for die in dice:
            codes.remove(2 * die.face + die.locked)
        return Dice(bytes(codes))


class Player(Struct, frozen=True, gc=False):
    id: int
    score: int = 0
    dice: Dice = Dice()

    def holding(self, dice: Dice) -> "Player":
        return Player(self.id, self.score, dice)

    def scoring(self, points: int) -> "Player":
        return Player(self.id, self.score + points, self.dice)
