import pytest
from playwright.async_api import expect

from tests.journeys.browser.browser import button, card, press, sees
from tests.journeys.browser.stage import play_and_resign

pytestmark = pytest.mark.asyncio(loop_scope="session")

FULLWIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
ARABIC_DIGITS = {ord(str(digit)): 0x660 + digit for digit in range(10)}


async def test_a_code_is_read_in_any_width_and_script_and_a_bad_one_is_explained(stage):
    await stage.serve()
    grace = await stage.opponent()
    while (code := await grace.create()).isalpha():
        pass
    page = await stage.visit(f"{code.translate(FULLWIDTH)}/watch.")
    await sees(page, "Grace is waiting")
    await press(page, "Lobby")

    await page.get_by_label("Have a code?").fill("???")
    await press(page, "Go")
    await expect(page.get_by_role("alert")).to_contain_text("That is not a code")
    await page.get_by_label("Have a code?").fill(code.translate(ARABIC_DIGITS))
    await press(page, "Go", "Take your seat")

    await sees(page, "Grace’s turn")


async def test_the_ratings_stay_fresh_and_every_list_goes_on_past_its_first_page(stage):
    await stage.serve()
    page = await stage.visit()
    await expect(page.get_by_text("No open tables")).to_be_visible()
    players = [await stage.opponent(f"P{number}") for number in range(22)]
    for host in players:
        await host.create()
    tables, ratings = card(page, "Tables"), card(page, "Ratings")
    await press(tables, "Next")
    await expect(tables.get_by_role("listitem")).to_have_count(2)

    for host, guest in zip(players[::2], players[1::2], strict=True):
        await play_and_resign(host, guest)

    await expect(tables.get_by_role("listitem")).to_have_count(11)
    await expect(ratings.get_by_role("listitem")).to_have_count(20)
    await press(ratings, "Next")
    await expect(ratings.get_by_role("listitem")).to_have_count(2)
    await expect(button(ratings, "Previous")).to_be_visible()
    rank = ratings.locator(".rank").first
    height = "(rank, number) => (rank.textContent = number, rank.offsetHeight)"
    assert await rank.evaluate(height, 125) == await rank.evaluate(height, 1)
