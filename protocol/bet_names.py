"""Reads bets as people type them, and gives their wire names. Whether a bet exists is for the rules."""

import re
import unicodedata

_APOSTROPHES = re.compile("['`´‘’ʼ]")
_WORD_OR_NUMBER = re.compile(r"\d+|[^\W\d_]+")
_AMOUNT = re.compile(r"[$€£]?(\d{1,15}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:[.,]00?)?[$€£]?", re.ASCII)
_SPACE_AFTER_CURRENCY = re.compile(r"(?<=[$€£])\s+(?=\d)")
_SPACE_BEFORE_CURRENCY = re.compile(r"(?<=\d)\s+(?=[$€£]\s*$)")
_NEGATIVE = re.compile(r"(?:\D*\s)?[-−]\d")
_FILLERS = {"on", "the", "bet", "st", "nd", "rd"}
_OTHER_NAMES = {
    "": "straight",
    "aces": "two",
    "boxcars": "twelve",
    "dont_pass_line": "dont_pass",
    "dontcome": "dont_come",
    "dontpass": "dont_pass",
    "hard": "hardway",
    "hard_way": "hardway",
    "hardways": "hardway",
    "pass_line": "pass",
    "pass_line_odds": "pass_odds",
    "passline": "pass",
    "snake_eyes": "two",
    "straight_up": "straight",
    "yo": "eleven",
}


def read_bet(text: str) -> tuple[str, str | None]:
    """The name and number in "Don't Pass", "hard 6", "1st dozen" or "Split 2/1". Raises ValueError."""
    plain = unicodedata.normalize("NFKC", _APOSTROPHES.sub("", text)).casefold()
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
        raise ValueError(f"An amount is a whole number of chips, such as 10, not '{text}'.")
    return int(match[1].replace(",", ""))


def read_wager(text: str) -> tuple[str, str | None, int]:
    """The name, number and amount in "place 6 $12". Raises ValueError."""
    words = _SPACE_BEFORE_CURRENCY.sub("", _SPACE_AFTER_CURRENCY.sub("", text)).split()
    if len(words) < 2 or not any(map(str.isdigit, words[-1])):
        raise ValueError("Give the bet and then its amount, as in 'red 5' or 'place 6 12'.")
    return *read_bet(" ".join(words[:-1])), read_amount(words[-1])
