"""A walk through every screen of the page."""

from playwright.async_api import expect

from tests.journeys.browser.browser import button, give_name, home, press, say, sees, start
from tests.journeys.browser.proxy import Proxy


async def entering(stage):
    await stage.serve(password="sesame")
    page = await stage.visit(name=None)
    await sees(page, "Welcome to Flip")
    yield "name", page
    await give_name(page, "Ada")
    await page.get_by_label("Password").fill("open")
    await press(page, "Enter")
    await expect(page.get_by_role("alert")).to_be_visible()
    yield "password", page

    await stage.serve()
    await stage.visit("NOSUCH", page=page)
    await sees(page, "No such table")
    yield "no such table", page
    code = await (await stage.opponent()).create("roulette")
    await page.goto(page.url.replace("NOSUCH", code))
    await sees(page, "This table is for the terminal")
    yield "casino", page
    await press(page, "Go to the lobby", "Rules")
    yield "rules", page
    await press(page, "Got it")
    await start(page, "Invite a friend")
    yield "options", page
    await press(page, "Get the link")
    await sees(page, "Invite a friend")
    yield "invitation", page
    await press(page, "Easy")
    await sees(page, "Your turn")
    other = await stage.visit(page.url[-8:])
    await sees(other, "This table is full")
    yield "full", other
    await press(page, "Lobby", "Ada", "Link another device")
    link = await page.get_by_label("Or open this link there").input_value()
    yield "device code", page
    await other.goto(f"{home(other)}#{link.split('#')[1]}")
    await sees(other, "Link this device?")
    yield "link", other
    await press(other, "Link this device")
    await expect(button(other, "Your turn")).to_be_visible()
    await press(other, "Ada")
    yield "players", other
    await press(other, "Your devices")
    await expect(button(other, "Sign out")).to_be_visible()
    yield "devices", other


async def playing(stage):
    proxy = await stage.keep(Proxy({"/": (await stage.serve(("123", "456"), claim_after=1)).port}))
    page, grace = await stage.match(url=stage.new_url(proxy.port), dice=3, clock=300)
    await say(page, "Good luck!")
    await expect(page.locator(".line")).to_be_visible()
    await grace.send("chat", text="You too. Mind your sixes 🎲")
    await expect(page.locator(".line")).to_have_count(2)
    yield "turn", page
    await press(page, "Resign")
    yield "resign", page
    await page.keyboard.press("Escape")
    await press(page, "Play 2")
    await grace.move(kind="play", face=5)
    await sees(page, "Take your change")
    yield "change", page
    await press(page, "Take 2", "Play 6")
    await grace.move(kind="take", faces=[])
    await grace.move(kind="flip", face=3)
    await press(page, "Play locked 4")
    await sees(page, "You win game 1")
    yield "game over", page
    await grace.send("resign")
    await grace.send("rematch")
    await expect(button(page, "Accept the rematch")).to_be_visible()
    yield "match over", page

    await press(page, "Accept the rematch")
    await expect(page.get_by_text("Game 1 is rolled.", exact=True)).to_be_visible()
    await (await stage.opponent("Alan")).create(target=20, clock=180, increment=2)
    await press(page, "Lobby")
    await expect(button(page, "Join")).to_be_visible()
    await expect(button(page, "View")).to_be_visible()
    yield "lobby", page
    await press(page, "Ada")
    yield "rename", page
    await press(page, "Cancel")

    alan = await stage.opponent("Alan")
    await page.get_by_label("Have a code?").fill(await alan.create(dice=9))
    await press(page, "Go")
    await sees(page, "Alan invites you")
    yield "offer", page
    await press(page, "Take your seat")
    await expect(page.locator(".die")).to_have_count(18)
    await alan.wire.close()
    await expect(page.locator(".far .badge")).to_have_text("offline")
    await expect(button(page, "Claim the match")).to_be_visible()
    yield "claim", page
    proxy.routes.clear()
    proxy.websockets[-1].cut()
    await expect(page).to_have_title("Offline · Flip")
    yield "offline", page
