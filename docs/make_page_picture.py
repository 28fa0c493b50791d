"""Draws page.png from a real match in Chromium. Run `python -m docs.make_page_picture` in a checkout."""

import asyncio
import contextlib
import io
from pathlib import Path

from PIL import Image, ImageDraw

from tests.journeys.browser.browser import button, chromium, press, say, sees, start
from tests.journeys.browser.stage import Stage, Tabs

HEIGHT = 660
MARGIN = 20
BACKDROP = "#d9d2c1"


async def screenshots():
    """One match: Ada at a desk, and Grace on a phone in the dark."""
    async with chromium() as browser, Tabs.open(browser) as tabs, contextlib.AsyncExitStack() as stack:
        stage = Stage(tabs, stack)
        await stage.serve(hands=("12356", "23456"))
        ada, grace = await stage.visit(name="Ada"), await stage.visit(name="Grace")
        await ada.set_viewport_size({"width": 1140, "height": HEIGHT})
        await grace.set_viewport_size({"width": 360, "height": HEIGHT})
        await grace.emulate_media(color_scheme="dark")
        await start(ada, "Quick match")
        await sees(ada, "Waiting for a player")
        await start(grace, "Quick match")
        await say(grace, "That was quick. No install?")
        await ada.get_by_role("log", name="Chat").get_by_text("No install?").wait_for()
        await say(ada, "None. Mind your sixes!")
        await press(ada, "Play 2")
        await press(grace, "Play 1")
        await press(ada, "Flip 2 to 5")
        await press(grace, "Flip 3 to 4")
        await press(ada, "Play 6")
        await grace.locator(".said").wait_for(state="detached")
        await grace.evaluate("scrollTo(0, 0)")
        await press(grace, "1", "Take 2", "Flip 2 to 5")
        await button(ada, "Play locked 5").hover()
        return [Image.open(io.BytesIO(await page.screenshot())) for page in (ada, grace)]


def side_by_side(screens):
    width = sum(screen.width + MARGIN for screen in screens) + MARGIN
    picture = Image.new("RGB", (width, HEIGHT + 2 * MARGIN), BACKDROP)
    left = MARGIN
    for screen in screens:
        corners = Image.new("L", screen.size)
        ImageDraw.Draw(corners).rounded_rectangle((0, 0, *screen.size), 16, fill=255)
        picture.paste(screen, (left, MARGIN), corners)
        left += screen.width + MARGIN
    return picture


if __name__ == "__main__":
    picture = side_by_side(asyncio.run(screenshots()))
    picture.quantize(kmeans=3).save(Path(__file__).with_name("page.png"), optimize=True)
