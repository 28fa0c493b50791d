"""Reads bets as people type them, and gives their wire names. Whether a bet stands is for the rules."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from typing import TypeAlias

Name: TypeAlias = tuple[str, str | None]
"""A bet and its number."""

_APOSTROPHES = re.compile("['`´‘’ʼ]")
_WORD_OR_NUMBER = re.compile(r"\d+|[^\W\d_]+")
_AMOUNT = re.compile(r"[$€£]?(\d{1,15}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:[.,]00?)?[$€£]?", re.ASCII)
_SPACE_AFTER_CURRENCY = re.compile(r"(?<=[$€£])\s+(?=\d)")
_SPACE_BEFORE_CURRENCY = re.compile(r"(?<=\d)\s+(?=[$€£]\s*$)")
_NEGATIVE = re.compile(r"(?:\D*\s)?[-−]\d")
_AMOUNT_FIRST = re.compile(r"([$€£]?[\d,.]+[$€£]?) (?:chips? )?(on\b ?)?(.+)", re.IGNORECASE)
_JOINED_NUMBERS = re.compile(r"\d+(-\d+)+")
_PRINTED_ON_THE_LAYOUT = {
    "1st12": "dozen 1",
    "2nd12": "dozen 2",
    "3rd12": "dozen 3",
    "1-12": "dozen 1",
    "13-24": "dozen 2",
    "25-36": "dozen 3",
    "1-18": "low",
    "19-36": "high",
}
_FILLERS = {"on", "the", "bet", "st", "nd", "rd"}
_OTHER_NAMES = {
    "": "straight",
    "aces": "two",
    "boxcars": "twelve",
    "craps": "any_craps",
    "dont_pass_line": "dont_pass",
    "dontcome": "dont_come",
    "dontpass": "dont_pass",
    "hard": "hardway",
    "hard_way": "hardway",
    "hardways": "hardway",
    "odds": "pass_odds",
    "pass_line": "pass",
    "pass_line_odds": "pass_odds",
    "passline": "pass",
    "snake_eyes": "two",
    "straight_up": "straight",
    "yo": "eleven",
}


def read_bet(text: str) -> Name:
    """The name and number in "Don't Pass", "hard 6", "1st dozen" or "Split 2/1". Raises ValueError."""
    plain = unicodedata.normalize("NFKC", _APOSTROPHES.sub("", text)).casefold()
    plain = _as_printed(plain) or plain
    parts = [part for part in _WORD_OR_NUMBER.findall(plain) if part not in _FILLERS]
    if not parts:
        raise ValueError("Name the bet, as in 'red' or 'place 6'.")
    if _NEGATIVE.match(plain):
        raise ValueError("The number of a bet cannot be negative.")
    if parts == ["any", "7"]:
        return "any_seven", None
    name = "_".join(part for part in parts if not part.isdecimal())
    numbers = [read_number(part) for part in parts if part.isdecimal()]
    numbers.sort(key=lambda number: (len(number.lstrip("0")), number))
    return _OTHER_NAMES.get(name, name), "-".join(numbers) or None


def read_number(digits: str) -> str:
    """The digits without leading zeros, except that 00 is a pocket of its own."""
    return digits.lstrip("0") or digits


def read_amount(text: str) -> int:
    """The whole chips in "10", "$10", "1,000" or "10.00". Raises ValueError."""
    match = _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if not match:
        raise ValueError(f"An amount is a whole number of chips, such as 10, not '{text[:40]}'.")
    return int(match[1].replace(",", ""))


def find_bet(text: str, bets: Collection[Name]) -> Name:
    """The bet that is meant, at a table that has these. Raises ValueError.

    Numbers alone will do, as in "1-2-4-5". So will some of them, as in "street 7", if only one bet fits.
    """
    bet, number = name = read_bet(text)
    if name in bets or not bets or not number:
        return name
    if _has_letters(text):
        typed = set(number.split("-"))
        fitting = [one for one in bets if one[0] == bet and typed.issubset(str(one[1]).split("-"))]
        return fitting[0] if len(fitting) == 1 else name
    having = [one for one in bets if one[1] == number and not one[0].endswith("_odds")]
    if len(having) > 1:
        raise ValueError(f"Say which bet on {number}: {', '.join(f'{one} {number}' for one, _ in having)}.")
    if not having:
        raise ValueError(f"No bet lies on {number[:40]}.")
    return having[0]


def read_wager(
    text: str, bets: Collection[Name] = (), chip: int | None = None
) -> tuple[str, str | None, int]:
    """The name, number and amount in "place 6 $12" or "12 on place 6". Raises ValueError.

    Without "on" the last number is the amount, unless what comes before it is no bet of the table's.
    Someone at a table holds a `chip`. A bet with no amount is for that, and "6 place 8", which reads
    both ways, is 6 on the 8, as a dealer would take it.
    """
    text = _SPACE_BEFORE_CURRENCY.sub("", _SPACE_AFTER_CURRENCY.sub("", " ".join(text.split())))
    before, _, last = text.rpartition(" ")
    first = _AMOUNT_FIRST.fullmatch(text)
    if first and (first[2] or _starts_with_its_amount(first[1], first[3], bets, bool(chip))):
        return *find_bet(first[3], bets), read_amount(first[1])
    if chip and (_has_letters(text) or _JOINED_NUMBERS.fullmatch(text)):
        with suppress(ValueError):
            if (name := read_bet(text) if _has_letters(text) else find_bet(text, bets)) in bets:
                return *name, chip
    if not before or not any(map(str.isdigit, last)) or _as_printed(text):
        raise ValueError("Give the bet and then its amount, as in 'red 5' or 'place 6 12'.")
    return *find_bet(before, bets), read_amount(last)


def _starts_with_its_amount(number: str, rest: str, bets: Collection[Name], at_a_table: bool) -> bool:
    """As "5 red", "$5 place 6" and "12 place 6" do, but not "6 place 12" or "1 2 5"."""
    if not _has_letters(rest):
        return bool(_as_printed(rest))
    words, _, last = rest.rpartition(" ")
    if number.strip("$€£") != number or not any(map(str.isdigit, last)):
        return True
    return read_bet(f"{number} {words}") not in bets or (at_a_table and read_bet(rest) in bets)


def _as_printed(text: str) -> str | None:
    """The bet that a Roulette layout labels so."""
    words = [word for word in text.lower().replace("–", "-").split() if word not in ("on", "the")]
    return _PRINTED_ON_THE_LAYOUT.get("".join(words))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
