import pytest
from playwright.async_api import expect

from tests.journeys.browser.browser import click, press, sees

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.usefixtures("no_workers")]

PROJECTOR = {"width": 1280, "height": 720}
HIDDEN_LINES = """() => {
  const end = Math.min(innerHeight, document.querySelector(".ranking").getBoundingClientRect().bottom);
  return [...document.querySelectorAll("tr")].filter((it) => it.getBoundingClientRect().bottom > end).length;
}"""


async def test_an_organiser_who_plays_is_taken_to_the_table_and_back_and_saves_the_standings(stage):
    await stage.serve()
    page = await stage.visit(page=await stage.own_tab())
    await press(page, "Organise a tournament")
    await page.get_by_label("Name", exact=True).fill("<b>Cup</b>")
    await press(page, "Get the link")
    await sees(page, "<b>Cup</b>")
    code = page.url.partition("#")[2]
    await press(page, "Join")
    grace = await stage.opponent("=Grace")
    await grace.wire.send(type="join_tournament", code=code)
    await expect(page.locator(".stage")).to_have_text("2 players so far")

    await press(page, "Start")

    await expect(page.locator(".claim")).to_contain_text("or forfeit")
    grace.room = (await grace.wire.until("state"))["room"]
    await grace.send("resign")
    await sees(page, "You win the match")
    await expect(page.locator(".stage")).to_have_text("Ada wins")
    async with page.expect_download() as saving:
        await press(page, "Save as CSV")
    lines = (await (await saving.value).path()).read_text(encoding="utf-8-sig").splitlines()
    assert [it.partition(",#")[0] for it in lines[1:]] == ["1,Ada,1,1,0,0,,", "2,'=Grace,0,1,1,0,,"]


async def test_a_projector_shows_the_whole_field_and_leads_to_each_table(stage):
    await stage.serve()
    host = (await stage.opponent("host")).wire
    code = (await host.ask(type="create_tournament", name="Cup", format="round_robin"))["code"]
    for number in range(32):
        await (await stage.opponent(f"player {number}")).wire.ask(type="join_tournament", code=code)
    page = await stage.visit(f"{code}/watch")
    await page.set_viewport_size(PROJECTOR)
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()
    await host.send(type="get_players", name="Ada")
    await host.send(type="challenge", player=(await host.until("players"))["players"][0]["player"])
    await host.until("challenges")

    await host.send(type="start_tournament", code=code)

    await expect(page.locator(".stage")).to_have_text("Round 1 of 31")
    await expect(page.locator("tbody tr")).to_have_count(32)
    assert await page.evaluate(HIDDEN_LINES) == 0
    await expect(page.locator(".challenge")).to_have_count(0)
    await click(page.locator("a.pairing").first)
    await expect(page.get_by_text("Watching game 1")).to_be_visible()
    await expect(page.locator(".challenge")).to_be_visible()
