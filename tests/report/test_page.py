"""The page in a real browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from lticheck.report.page import page_html

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium is on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*OFFLINE.split(), "--disable-sync"])


@pytest.fixture
def page(browser, reports):
    """Fails any test during which the page asks for anything or complains."""
    address, noise = (reports / "report.html").as_uri(), []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: request.url.startswith((address, "data:")) or noise.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: noise.append(message))
        page.goto(address)
        yield page
    assert noise == []


def test_findings_lead_the_most_serious_first_each_with_a_certificate(page, reports):
    assert page.locator(".finding h4").all_inner_texts()[1:] == ["radius", "slip"]
    radius = page.locator(".finding").nth(1)
    assert radius.locator("math mtable").count() == 1
    assert "radius:fixed too weak for the theorem" in radius.locator(".repair.weak").inner_text()
    assert "‖" in radius.locator(".sides").text_content() and "exceeds" in radius.locator(".sides").text_content()
    assert "slip: in its proof, but not why it fails" in radius.inner_text()
    assert "Falls with it" not in page.locator(".finding").nth(2).inner_text()
    with page.expect_download() as download:
        radius.locator(".download").click()
    written = reports / "certificates" / download.value.suggested_filename
    assert Path(download.value.path()).read_bytes() == written.read_bytes()


def test_each_kind_of_evidence_has_its_own_look_in_the_list_and_the_graph(page):
    looks = "all => new Set(all.map(e => getComputedStyle(e).{})).size"
    assert (
        page.locator("#claims summary .badge").evaluate_all(looks.format("color + getComputedStyle(e).background")) == 5
    )
    assert (
        page.locator(".graph .refuted rect, .graph .proved rect, .graph .passed rect").evaluate_all(
            looks.format("fill")
        )
        == 3
    )


def test_a_link_opens_a_closed_claim_and_the_navigation_stays_in_reach(page):
    step = page.locator(".step").first
    expect(step).to_be_hidden()
    page.locator(".graph a", has_text="squares").first.click()
    expect(step).to_be_in_viewport()
    page.locator(".reason a", has_text="(1)").click()
    expect(page.locator(".step:target")).to_have_id(step.get_attribute("id"))
    bar = page.locator("nav").bounding_box()
    assert page.evaluate("scrollY") > 1000 and bar["y"] == 0 and step.bounding_box()["y"] >= bar["height"]
    page.reload()
    expect(step).to_be_in_viewport()


def test_the_filter_narrows_every_list_and_gives_way_to_a_link(page):
    rows, claims = page.locator(".results tbody th:visible a"), page.locator(".claim:visible > summary > .id")
    page.fill("#filter", "RADIUS")
    expect(rows).to_have_text(["radius", "radius:fixed"])
    expect(page.locator(".finding:visible h4")).to_have_text(["radius"])
    page.select_option("#verdict", "refuted")
    expect(claims).to_have_text(["radius"])
    expect(page.locator("#shown")).to_have_text("1 of 8 claims")
    page.locator(".finding:visible .repair a").click()
    expect(claims).to_have_count(8)
    expect(page.locator(".claim[open] > summary > .id")).to_have_text(["radius:fixed"])


def test_users_text_stays_text_and_every_link_stays_on_the_page(page):
    assert "<script>alert(1)</script>" in page.locator(".finding h4").first.inner_text()
    assert page.locator("script").count() == 1
    assert page.locator("math [href], math [style], img:not([src^='data:'])").count() == 0
    targets = page.locator("[href]:not([href^='data:'])").evaluate_all("all => all.map(e => e.getAttribute('href'))")
    assert all(target.startswith("#") and page.locator(target).count() == 1 for target in set(targets))


OVERFLOWING = """all => all.filter(e => e.scrollWidth > e.clientWidth + 1
    || e.getBoundingClientRect().right > document.documentElement.clientWidth).map(e => e.textContent)"""


def test_formulas_and_the_graph_stay_in_their_boxes_on_any_screen_and_in_print(page):
    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    expect(page.locator(".math > span:not([style])")).to_have_count(0)
    assert page.locator("img").evaluate_all("all => all.map(e => e.naturalWidth > 0)") == [True]
    for media, width in (("screen", 1280), ("screen", 390), ("print", 700), ("print", 390)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        boxes = page.locator(".math, .graph, table" + ", pre" * (media == "print"))
        assert boxes.evaluate_all(OVERFLOWING) == [], (media, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert "lticheck check claims.py --seed 0" in page.locator("#reproduce").inner_text()
    assert "written in claims.py" in page.locator("header").inner_text()


def test_the_embedded_font_stretches_brackets(page):
    page.locator(".claim summary", has_text="wide").click()
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(f => f.status))") == ["loaded"]
    around = page.locator(".claim[open] mrow:has(> mo + mfrac + mo:last-child)").last
    assert (
        around.locator("> mo").first.bounding_box()["height"] >= 0.9 * around.locator("mfrac").bounding_box()["height"]
    )


def test_the_first_screen_gives_the_status_of_each_theorem(browser, paper_with):
    page = browser.new_page(offline=True)
    page.set_content(page_html(paper_with()))
    statuses = ["not checked", "proved given", "proved once amended", "false", "false"]
    for width, height in ((1280, 720), (390, 660)):
        page.set_viewport_size({"width": width, "height": height})
        for number, status in enumerate(statuses, 1):
            chip = page.locator(".main-results a", has_text=f"Theorem {number}")
            expect(chip).to_contain_text(status)
            expect(chip).to_be_in_viewport(ratio=1)
    assert "Tsiamis and Pappas" in page.locator("header").inner_text()
    assert page.locator(".graph .proved", has_text="theorem-1").count() == 0
