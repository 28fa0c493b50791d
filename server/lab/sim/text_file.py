"""Reads the lines of a file that a person made, however it was saved."""

import codecs
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from protocol.errors import CommandError

_MOST_MEGABYTES = 32
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Without the look behind, a run of carriage returns would be scanned again from each one of them.
_LINE = re.compile("([^\r\n\x85\u2028\u2029]*+)(?:(?<!\r)\r*+\n|.|$)", re.DOTALL)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")


def read_lines(file: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. `-` is standard input. Raises CommandError."""
    with (
        file_errors("read", file),
        nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source,
    ):
        data = source.read(_MOST_MEGABYTES * 2**20 + 1)
    if len(data) > _MOST_MEGABYTES * 2**20:
        raise CommandError(f"Cannot read {file}: it is larger than {_MOST_MEGABYTES} MB.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CommandError(
            f"Cannot read {file}: it is a workbook or an archive. Save it as CSV or plain text."
        )
    for number, line in enumerate(_LINE.finditer(_decode(data)), 1):
        if line[1].strip():
            # An acute accent that is used as an apostrophe would not survive NFKC.
            yield number, unicodedata.normalize("NFKC", _INVISIBLE.sub("", line[1]).replace("´", "'"))


@contextmanager
def file_errors(verb: str, file: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"Cannot {verb} {str(file)[:200]}: {error.strerror or error}.") from None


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
