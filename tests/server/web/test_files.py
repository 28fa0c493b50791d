import asyncio
import graphlib
import gzip
import re
from pathlib import Path

import pytest

import server.web
from protocol import limits
from server.app import running_server
from server.settings import Settings
from server.web.files import lookup

FILES = sorted((Path(server.web.__file__).parent / "page").iterdir())


def text_of(name):
    return lookup(f"/{name}").body.decode()


async def get(port, path, headers=""):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n".encode())
    answer = await reader.read()
    writer.close()
    return answer


def serving(**settings):
    return running_server(Settings(host="127.0.0.1", port=0, store=":memory:", **settings))


def loaded_with(name):
    """A file and all that it loads at once, which leaves out `import(...)`."""
    needs = re.findall(r'(?m)(?:^import [^;]*?"\./|^@import "|(?:src|href)=")([\w.]+)"', text_of(name))
    return {name}.union(*map(loaded_with, needs))


async def test_what_a_first_move_needs_is_under_100_kb_as_sent():
    needed, sent = loaded_with("index.html"), 0
    assert {"table.js", "table.css", "socket.js"} <= needed
    assert "qr.js" not in needed
    assert not {"study.js", "study.css"} & needed
    async with serving() as running:
        for file in (file for file in FILES if file.name in needed):
            answer = await get(running.port, f"/{file.name}", "Accept-Encoding: gzip, deflate\r\n")
            assert gzip.decompress(answer.split(b"\r\n\r\n", 1)[1]) == file.read_bytes()
            sent += len(answer)
    assert sent < 100_000


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("br, GZIP", "gzip"), ("gzip; q=0.5", "gzip"), ("gzip;q=0", None), ("gzip;q=0.0, br", None), ("", None)],
)
def test_a_file_is_gzipped_only_for_a_browser_that_accepts_it(accepted, encoding):
    assert lookup("/", accepted).headers.get("Content-Encoding") == encoding


def test_no_import_runs_in_a_circle_even_for_types():
    imports = {file.name: re.findall(r'"\./(\w+\.js)"', text_of(file.name)) for file in FILES}
    assert "room.js" in imports["words.js"]
    graphlib.TopologicalSorter(imports).prepare()


def test_the_rules_of_thumb_and_their_figures_are_those_of_the_strategy_page():
    page = (Path(__file__).parents[3] / "docs/strategy.md").read_text(encoding="utf-8")
    counted = re.findall(r"(?m)^\| \d\. (.+?) \| (.+?) \| [\d,]+ \| (\d+%) \| (\d+%) \|$", page)
    shown = re.findall(r'"(.+?)",\s+"(.+?)",\s+"(\d+%)",\s+"(\d+%)"', text_of("overview.js"))
    assert len(shown) == 5
    assert shown == counted


def test_nothing_is_inline():
    assert not re.search(r"<style|<script(?![^>]* src=)|\s(style|on\w+)=|javascript:", text_of("index.html"))


def test_only_a_browser_without_javascript_is_told_that_it_needs_it():
    assert "JavaScript" not in re.sub(r"<noscript>.*</noscript>", "", text_of("index.html"))


def test_nothing_names_another_host():
    urls = {url for file in FILES for url in re.findall(r"\w+://[\w./-]+", text_of(file.name))}
    assert urls == {"http://www.w3.org/2000/svg"}


def test_the_forms_keep_to_the_limits_of_the_protocol():
    bounds = re.findall(
        r"\bmax(?:length)?: (\d+)", "".join(map(text_of, ["dialogs.js", "account.js", "chat.js"]))
    )
    assert list(map(int, bounds)) == [
        limits.MOST_TARGET,
        limits.MOST_DICE,
        limits.MOST_NAME_CHARACTERS,
        limits.MOST_CHAT_CHARACTERS,
    ]


async def test_every_file_is_served_under_a_strict_policy():
    async with serving() as running:
        for file in FILES:
            head, body = (await get(running.port, f"/{file.name}?from=mail")).split(b"\r\n\r\n", 1)
            assert body == file.read_bytes()
            assert head.count(b"Content-Type: ") == 1
            assert b"Content-Security-Policy: default-src 'none'; script-src 'self';" in head
            assert b"unsafe" not in head
            assert b"nosniff" in head


@pytest.mark.parametrize(
    "path",
    [
        "/../files.py",
        "/%2e%2e/files.py",
        "/..%2ffiles.py",
        "/..\\files.py",
        "/files.py",
        "/main.js%00",
        "/page/",
    ],
)
async def test_no_path_reaches_a_file_outside_the_page(path):
    async with serving() as running:
        assert (await get(running.port, path)).startswith(b"HTTP/1.1 404")


async def test_no_web_turns_the_page_off():
    async with serving(web=False) as running:
        assert b"<html" not in await get(running.port, "/")
        assert (await get(running.port, "/main.js")).startswith(b"HTTP/1.1 404")
