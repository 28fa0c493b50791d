"""Reads the number that a flag is given."""

import re
from collections.abc import Callable
from contextlib import suppress

from protocol.bet_names import read_amount

# 100,200,400 could be one number, but hardly is. 2,500 and 100,000 hardly are lists.
_LIST = re.compile(r"\d{3}(,[1-9]\d\d)+|\d+(,[1-9]\d\d){2,}")


def whole(least: int, most: int) -> Callable[[str], int]:
    """The reader raises ValueError."""

    def read(text: str) -> int:
        with suppress(ValueError):
            if not _LIST.fullmatch(text) and least <= (number := read_amount(text.replace("_", ""))) <= most:
                return number
        raise ValueError(f"must be a whole number from {least} to {most:,}, not '{text[:40]}'")

    return read
