import contextlib

import pytest

from tests.journeys.browser.firefox import FIREFOX, firefox
from tests.journeys.browser.stage import Stage


@pytest.mark.skipif(not FIREFOX, reason="No firefox-esr is on PATH.")
async def test_a_whole_match_in_firefox(tmp_path):
    async with contextlib.AsyncExitStack() as stack, firefox(tmp_path) as tab:
        stage = Stage(None, stack)
        await stage.serve(hands=("123", "456"))
        grace = await stage.opponent()
        await tab.goto(f"http://127.0.0.1:{stage.port}/#{await grace.create(dice=3, target=5)}")
        await tab.find("h1", "You’re invited to Flip")
        await tab.enter("Ada")
        await tab.press("Take your seat")

        await grace.move(kind="flip", face=1)
        await tab.press("Play 2")
        await grace.move(kind="play", face=5)
        await tab.press("Take 2")
        await tab.press("Play 6")
        await grace.move(kind="take", faces=[])
        await grace.move(kind="flip", face=3)
        await tab.press("Play locked 4")

        await tab.find("h1", "You win the match")
        await tab.find(".gain", "+12")
        assert tab.faults == []
