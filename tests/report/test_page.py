"""The page in a real browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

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
    assert "radius:fixed" in radius.locator(".repair").inner_text()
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
    page.locator(".graph a", has_text="squares").first.click()
    assert page.locator(".steps li").first.is_visible()


def test_users_text_stays_text_and_every_link_stays_on_the_page(page):
    assert "<script>alert(1)</script>" in page.locator(".finding h4").first.inner_text()
    assert page.locator("script, math [href], math [style], img:not([src^='data:'])").count() == 0
    targets = page.locator("[href]:not([href^='data:'])").evaluate_all("all => all.map(e => e.getAttribute('href'))")
    assert all(target.startswith("#") and page.locator(target).count() == 1 for target in set(targets))


def test_the_plots_load_and_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    assert page.locator("img").evaluate_all("all => all.map(e => e.naturalWidth > 0)") == [True, True]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "lticheck check claims.py --seed 0" in page.locator("#reproduce").inner_text()
