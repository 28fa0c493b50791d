"""Reads a script of bets and results, however it was typed and saved."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from protocol.bet_names import read_bet, read_number, read_wager
from protocol.errors import CommandError
from server.games.casino.bets import InvalidBet, Spot

SCRIPT_VERSION = 1
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_COMMAND = re.compile(r"([^\W\d_]*)[\s:]*(.*)")
_FACES = re.compile(r"([1-6])[\s,+/&–-]+([1-6])")


class Wager(NamedTuple):
    spot: Spot
    amount: int


class Removal(NamedTuple):
    spot: Spot


class Draw(NamedTuple):
    result: str | tuple[int, int]


Step = Wager | Removal | Draw


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except (InvalidBet, ValueError) as error:
        raise CommandError(f"line {number}: {error}") from None


def read_script(data: bytes, game: str) -> Iterator[tuple[int, Step]]:
    """Each step with its line number. Raises CommandError at a line that cannot be read."""
    for number, line in enumerate(_LINE_END.split(_decode(data)), 1):
        # Apostrophes are the bet reader's business, and an acute accent used as one would not survive NFKC.
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", line).replace("´", "'"))
        text = " ".join(text.partition("#")[0].split())
        with at_line(number):
            step = _read_line(text, game) if text else None
        if step:
            yield number, step


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if b"\0" in data:
        return data.decode(
            "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le", "replace"
        )
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _read_line(text: str, game: str) -> Step | None:
    match = _COMMAND.match(text)
    assert match
    word, rest = match[1].lower(), match[2]
    if word == "bet":
        name, number, amount = read_wager(rest)
        return Wager(Spot(name, number), amount)
    if word == "remove":
        return Removal(Spot(*read_bet(rest)))
    if word == "spin" and game == "roulette":
        return Draw(read_number(rest))
    if word == "roll" and game == "craps":
        if not (faces := _FACES.fullmatch(rest)):
            raise ValueError(f"A roll is two faces from 1 to 6, as in 'roll 3 4', not '{text[:40]}'.")
        return Draw((int(faces[1]), int(faces[2])))
    if word == "version":
        if rest != str(SCRIPT_VERSION):
            raise ValueError(f"This flip-sim reads scripts of version {SCRIPT_VERSION}, not '{rest[:40]}'.")
        return None
    result = "spin 17" if game == "roulette" else "roll 3 4"
    raise ValueError(
        f"A line of {game} is 'bet NAME [NUMBER] AMOUNT', 'remove NAME [NUMBER]', '{result}' "
        f"or a # comment, not '{text[:40]}'."
    )
