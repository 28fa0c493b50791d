"""Measures, fits and words text."""

import math
from collections.abc import Iterator

from wcwidth import wcwidth

_JOINER, _AS_EMOJI = "\u200d", "\ufe0f"


def cells(text: str) -> Iterator[tuple[str, int]]:
    """Each character with its marks, and its width. Joined emoji come apart: terminals differ on them."""
    cell, width = "", 0
    for character in text:
        size = 1 if " " <= character <= "~" else wcwidth(character)
        if size > 0:
            if cell:
                yield cell, width
            cell, width = character, size
        elif size == 0 and cell and character not in (_AS_EMOJI, "\0") and (character, width) != (_JOINER, 2):
            cell += character
    if cell:
        yield cell, width


def drawable(text: str) -> str:
    return "".join(cell for cell, _ in cells(text))


def width_of(text: str) -> int:
    return sum(width for _, width in cells(text))


def _head(text: str, most: int) -> str:
    kept = ""
    for cell, width in cells(text):
        most -= width
        if most < 0:
            break
        kept += cell
    return kept


def clip(text: str, most: int) -> str:
    return text if width_of(text) <= most else _head(text, most - 1) + "…"


def pad(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def wrap(text: str, most: int) -> list[str]:
    """Lines of at most this width, broken at spaces where there are any."""
    text = drawable(text)
    lines = []
    while (head := _head(text, max(most, 2))) != text:
        if text[len(head)] != " " and " " in head.strip():
            head = head[: head.rindex(" ")]
        lines.append(head)
        text = text[len(head) :].lstrip()
    return [*lines, text] if text or not lines else lines


def minutes(seconds: float) -> str:
    whole = math.ceil(seconds)
    return f"{whole // 60}:{whole % 60:02}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
