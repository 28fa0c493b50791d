"""Zeroes the bytes of a SQLite file that hold no data, a few pages at a time.

`secure_delete` clears what is deleted, but not the copies that a row leaves behind when its page is split,
nor what was freed before it was turned on. VACUUM clears those, and would stop every game while it ran. The
layout is that of https://sqlite.org/fileformat.html, and no byte that SQLite reads is ever changed.
"""

import os
import sqlite3
import struct
from collections.abc import Iterator, Set
from pathlib import Path
from typing import BinaryIO

from server.logs import logger

_PAGES_AT_ONCE = 256
_FILE_HEADER_BYTES, _WAL_HEADER_BYTES, _FRAME_HEADER_BYTES = 100, 32, 24
_LOCK_BYTE = 2**30  # its page is never used, and Windows refuses to read it
_INDEX_INTERIOR, _TABLE_INTERIOR, _INDEX_LEAF, _TABLE_LEAF = 2, 5, 10, 13  # a b-tree page's first byte
_HEADER_BYTES_BY_KIND = {_INDEX_INTERIOR: 12, _TABLE_INTERIOR: 12, _INDEX_LEAF: 8, _TABLE_LEAF: 8}
# Other pages begin with a page's number, which below this cannot look like one of those kinds.
_MOST_PAGES = 2**25


class Wiper:
    """Close it after the store's connection: closing any handle of a file drops the process's locks on it."""

    def __init__(self, path: Path) -> None:
        self._path, self._wal = path, Path(f"{path}-wal")
        self._file = path.open("r+b", buffering=0)
        self._reader: sqlite3.Connection | None = None

    def close(self) -> None:
        self.release_log()
        self._file.close()

    def release_log(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None

    def written_pages(self) -> set[int]:
        """Since the last step. SQLite swaps pages, so one that is yet to be wiped may have moved back."""
        with self._wal.open("rb", buffering=0) as wal:
            frame = _FRAME_HEADER_BYTES + int.from_bytes(_read(wal, 8, 4))
            offsets = range(_WAL_HEADER_BYTES, wal.seek(0, os.SEEK_END), frame)
            return {int.from_bytes(_read(wal, offset, 4)) for offset in offsets}

    def step(self, first: int, written: Set[int]) -> int | None:
        """Says where to go on. Nobody may write meanwhile."""
        if self._wal.stat().st_size:
            return 1  # another program is reading, so the file is not up to date
        header = _read(self._file, 0, _FILE_HEADER_BYTES)
        size = _number(header, 16)
        if size < 512 or header[20] or any(header[52:56]) or self._path.stat().st_size >= size * _MOST_PAGES:
            # It has 32 GiB, or another program has given it huge pages, reserved bytes or auto-vacuum.
            logger.warning(
                "the unused bytes of %s cannot be wiped. Stop the server and VACUUM it", self._path
            )
            return None
        end = self._path.stat().st_size // size + 1
        last = min(first + _PAGES_AT_ONCE, end)
        numbers = {*range(first, last), *(number for number in written if number < first)}
        _wipe(self._file, size, int.from_bytes(header[32:36]), numbers)
        if last == end:
            return None
        # While someone reads, the log cannot start afresh, and so it lists all that is written.
        self._reader = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        self._reader.execute("BEGIN")
        self._reader.execute("SELECT * FROM counters").fetchall()
        return last


def _wipe(file: BinaryIO, size: int, trunk: int, numbers: Set[int]) -> None:
    free, written = _free_pages(file, size, trunk, numbers), False
    for number in numbers:
        if (offset := (number - 1) * size) == _LOCK_BYTE:
            continue
        if number in free:
            written |= _zero(file, offset + free[number], offset + size)
            continue
        page, at = _read(file, offset, size), _FILE_HEADER_BYTES if number == 1 else 0
        if page[at] in _HEADER_BYTES_BY_KIND:
            for start, end in _gaps(page, at):
                written |= page.count(0, start, end) < end - start and _zero(
                    file, offset + start, offset + end
                )
            for chain, length in _overflows(page, at):
                written |= _zero(file, *_tail(file, size, chain, length))
    if written:
        os.fsync(file.fileno())


def _free_pages(file: BinaryIO, size: int, trunk: int, among: Set[int]) -> dict[int, int]:
    """Each with the bytes at its start that are in use, as some of them list the others."""
    free = {}
    while trunk:
        page = _read(file, (trunk - 1) * size, size)
        following, count = struct.unpack_from(">II", page)
        free[trunk] = 8 + 4 * count
        free |= dict.fromkeys(filter(among.__contains__, struct.unpack_from(f">{count}I", page, 8)), 0)
        trunk = following
    return free


def _gaps(page: bytes, at: int) -> Iterator[tuple[int, int]]:
    """In a page of a b-tree: between the list of its cells and the cells, and then each free block."""
    yield at + _HEADER_BYTES_BY_KIND[page[at]] + 2 * _number(page, at + 3), _number(page, at + 5)
    previous, block = 0, _number(page, at + 1)
    while block > previous:
        yield block + 4, block + _number(page, block + 2)
        previous, block = block, _number(page, block)


def _overflows(page: bytes, at: int) -> Iterator[tuple[int, int]]:
    """For each row that is too long for this page: the first of its further pages, and its bytes there."""
    kind, size = page[at], len(page)
    most = size - 35 if kind == _TABLE_LEAF else (size - 12) * 64 // 255 - 23
    least = (size - 12) * 32 // 255 - 23
    count = 0 if kind == _TABLE_INTERIOR else _number(page, at + 3)
    for cell in struct.unpack_from(f">{count}H", page, at + _HEADER_BYTES_BY_KIND[kind]):
        length, start = _varint(page, cell + 4 if kind == _INDEX_INTERIOR else cell)
        if length > most:
            start = _varint(page, start)[1] if kind == _TABLE_LEAF else start
            here = least + (length - least) % (size - 4)
            here = here if here <= most else least
            yield int.from_bytes(page[start + here : start + here + 4]), length - here


def _tail(file: BinaryIO, size: int, number: int, length: int) -> tuple[int, int]:
    """What such a row leaves unused of its last page, as offsets in the file."""
    while length > size - 4:
        number, length = int.from_bytes(_read(file, (number - 1) * size, 4)), length - (size - 4)
    return (number - 1) * size + 4 + length, number * size


def _zero(file: BinaryIO, start: int, end: int) -> bool:
    """Says whether there was anything to clear."""
    if is_dirty := _read(file, start, end - start) != bytes(end - start):
        file.seek(start)
        file.write(bytes(end - start))
    return is_dirty


def _varint(page: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends. No length or row number here is large enough to take the ninth byte."""
    value = 0
    while page[at] > 127:
        value, at = (value | page[at] & 127) << 7, at + 1
    return value | page[at], at + 1


def _number(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2])


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)
