"""The table in one game of Flip, the moves, and how the dice travel. Nothing here judges."""

from msgspec import Struct

from server.games.flip.dice import Dice, Die, Player


class Flip(Struct, frozen=True, gc=False, tag_field="kind", tag="flip"):
    face: int

    def __str__(self) -> str:
        return f"flip {self.face}"


class Play(Struct, frozen=True, gc=False, tag_field="kind", tag="play"):
    face: int
    locked: bool | None = None  # None: whichever there is, and the unlocked die if there are both

    def __str__(self) -> str:
        return f"play {Die(self.face, bool(self.locked))}"


class Take(Struct, frozen=True, gc=False, tag_field="kind", tag="take"):
    faces: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"take {' '.join(map(str, self.faces)) or 'none'}"


Move = Flip | Play | Take


class DiceTable(Struct, frozen=True, gc=False):
    """A player's id is their seat, 0 or 1."""

    players: tuple[Player, Player]
    to_act: int
    middle: Dice = Dice()
    played: int | None = None  # the die just played, until change is taken

    @property
    def mover(self) -> Player:
        return self.players[self.to_act]

    @property
    def other(self) -> Player:
        return self.players[1 - self.to_act]

    def after_flip(self, face: int) -> "DiceTable":
        seat, players = self.to_act, self.players
        mover, other = players[seat], players[1 - seat]
        mover = mover.holding(mover.dice.flip(face))
        return DiceTable((other, mover) if seat else (mover, other), other.id, self.middle)

    def after_play(self, die: Die, change_due: bool) -> "DiceTable":
        seat, players = self.to_act, self.players
        mover, other = players[seat], players[1 - seat]
        mover, other = mover.holding(mover.dice.unlock_all()), other.holding(other.dice.remove(die))
        middle, played = self.middle.add(Die(die.face)), die.face if change_due else None
        return DiceTable((other, mover) if seat else (mover, other), other.id, middle, played)

    def after_take(self, faces: tuple[int, ...]) -> "DiceTable":
        seat, players, change = self.to_act, self.players, tuple(map(Die, faces))
        mover, other = players[seat], players[1 - seat]
        mover = mover.holding(mover.dice.add(*change))
        return DiceTable((other, mover) if seat else (mover, other), mover.id, self.middle.remove(*change))
