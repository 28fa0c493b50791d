"""The real client, through a pty and through pipes."""

import re

from tests.client.terminal import ENTER, RIGHT, UP, Piped, Terminal
from tests.harness import ServerProcess

F2, F3, DELETE, PAGE_UP = "\x1bOQ", "\x1bOR", "\x1b[3~", "\x1b[5~"


def test_roulette_by_arrows_mouse_and_typing_beside_a_player_on_the_line_interface(tmp_path):
    with ServerProcess(tmp_path / "server", "--seed", 1) as server:
        flags = "--host", f"127.0.0.1:{server.port}", "--game", "roulette"
        with Terminal(tmp_path / "ann", "--name", "ann", *flags) as ann:
            ann.see("2:1")
            for pocket, colour in (" 36 ", "af0000"), (" 35 ", "121212"):
                x, y = ann.find(pocket)
                assert ann.screen.buffer[y][x].bg == colour

            ann.press(UP, UP, RIGHT)
            ann.see(r"Corner 17-18-20-21 pays 8:1; house edge 5.26% \(1/19\)")
            ann.press(ENTER)
            ann.see("You bet 5 on Corner")
            ann.press(DELETE)
            ann.see("You took back 5 from Corner")
            ann.press(PAGE_UP)
            ann.see(r"\(10\)")
            x, y = ann.find("EVEN")
            ann.click(x, y)
            ann.see("EVEN A10")
            ann.press(f"\x1b[<2;{x + 1};{y + 1}M")
            ann.see("You took back 10 from Even")
            ann.type("bet red 7")

            with Piped(tmp_path / "bob", "--name", "bob", "--plain", *flags) as bob:
                bob.type("bet black 3", "ready", "repeat")
                ann.see("RED A7.*BLACK B3")
                ann.see(r"closes in \d+ s")
                bob.see(r"Betting closes in \d+ seconds")
                ann.press(F3)
                call = bob.see(r"Round 1: (\d+ \w+)\.")[1]
                bob.see(r"ann (won|lost) 7\. Red (wins|loses) 7: \d+ is (not )?red")
                ann.see(call.upper())
                ann.see(r"bob .*Black (wins|loses) 3")
                ann.press(F2)
                ann.see("RED A7.*BLACK B3")


def test_craps_offline_without_colour_or_unicode(tmp_path):
    env = {"NO_COLOR": "1", "LC_ALL": "C", "PYTHONUTF8": "0"}
    with Terminal(tmp_path, "--game", "craps", "--odds", "2", env=env) as ann:
        ann.see(r"2x odds[\s\S]*\( OFF \)")
        ann.type("bet place 6 12")
        ann.see(r"Place .*A12")
        throws = 0
        while "(ON" not in ann.text:
            throws += 1
            ann.press(F3)
            ann.see(rf"Round {throws}: ")
        assert ann.raw.isascii()
        assert not re.search(rb"\x1b\[[\d;]*[34]8;", ann.raw)
        ann.type("quit")
        assert ann.exit_status() == 0


def test_a_piped_night_of_roulette_offline_adds_up(tmp_path):
    with Piped(tmp_path, "--game", "roulette", "--half-back", "--minimum", "5") as ann:
        ann.type("odds red", "bet red 4", "spin", "bet odd 6", "spin", *["repeat", "spin"] * 4)
        ann.end_input()
        assert ann.exit_status() == 0
    assert "Red pays 1:1; house edge 1.35% (1/74)." in ann.lines
    assert "The table minimum is 5" in ann.text
    results = re.findall(r"You (won|lost) (\d+)", ann.text)
    assert len(results) == 5
    chips = 1000 + sum(int(amount) * (1 if verb == "won" else -1) for verb, amount in results)
    assert re.findall(r"\(you\): ([\d,]+) chips", ann.text)[-1] == f"{chips:,}"
