import pytest

from tests.harness import ROOT
from tests.journeys.browser import learner, tour
from tests.journeys.browser.browser import DESKTOP, PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")

AXE = ROOT / ".ci/web/node_modules/axe-core/axe.min.js"
FIND_VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ ...runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}"""
ALL_RULES = {}
# The document is the same in every scheme and size, so a second look needs only the rules on style.
STYLE_RULES = {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run .ci/check-web.")
@pytest.mark.parametrize("walk", [tour.entering, tour.playing, learner.walk])
async def test_every_screen_fits_and_passes_axe_in_light_and_dark(stage, walk):
    axe = AXE.read_text(encoding="utf-8")
    async for screen, page in walk(stage):
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(axe)
        for scheme, size, rules in [("dark", DESKTOP, STYLE_RULES), ("light", PHONE, ALL_RULES)]:
            await page.emulate_media(color_scheme=scheme)
            await page.set_viewport_size(size)
            assert await page.evaluate(FIND_VIOLATIONS, rules) == [], (screen, scheme)
            assert await page.evaluate("document.documentElement.scrollWidth") == size["width"], screen
