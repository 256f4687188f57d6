"""The page in Chromium, and in the second tier also in Firefox."""

import base64
import re
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.ui import Select, WebDriverWait

from lticheck.report.page import page_html

DESKTOP, PHONES = (1280, 720), [(390, 660), (320, 568)]
OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


def program(*names):
    """Selenium would download a program that it is not given."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program("chromium", "chromium-browser", "google-chrome"), True
    for argument in ("--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND", *OFFLINE.split()):
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr", "firefox"), True
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    def __init__(self, driver):
        self.driver, self.complaints = driver, []
        driver.script.add_javascript_error_handler(self.complaints.append)
        driver.script.add_console_message_handler(self.complaints.append)

    def open(self, path, size=DESKTOP, fragment=""):
        self.driver.get("about:blank")
        self.resize(size)
        self.driver.get(path.as_uri() + fragment)
        self.settle()
        return self

    def resize(self, size):
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)

    def value(self, code, *arguments):
        return self.driver.execute_script(f"return {code}", *arguments)

    def each(self, selector, code="e.innerText.trim()"):
        """For the elements that are on show."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.value(f"{shown}.map(e => {code})", selector)

    def wait(self, condition):
        WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def settle(self):
        """The script records the view once it has arrived."""
        self.wait(lambda: self.value("history.state"))

    def find(self, selector, text=""):
        return next(e for e, words in self.each(selector, "[e, e.textContent]") if text in words)

    def click(self, selector, text=""):
        """Returns the place from which the reader left."""
        element = self.find(selector, text)
        place = self.value("(arguments[0].scrollIntoView({block: 'center', inline: 'center'}), scrollY)", element)
        element.click()
        self.settle()
        return place

    def filter(self, words="", status="any status"):
        box = self.driver.find_element(By.ID, "filter")
        box.clear()
        box.send_keys(words)
        Select(self.driver.find_element(By.ID, "status")).select_by_visible_text(status)

    def in_view(self, selector):
        """Whether each such element starts on the screen, below the bar."""
        top, bar = "e.getBoundingClientRect().top", "document.querySelector('nav').getBoundingClientRect().bottom"
        return set(self.each(selector, f"{top} >= {bar} - 1 && {top} < innerHeight")) == {True}


@pytest.fixture(scope="module", params=[chromium, pytest.param(firefox, marks=pytest.mark.thorough)])
def running(request):
    with request.param() as driver:
        yield Page(driver)


@pytest.fixture
def browser(running):
    """Fails any test during which the page loads anything or complains."""
    running.complaints.clear()
    yield running
    # Firefox may lay out a formula that it has only half read. test_writing.py counts the children.
    complaints = [entry.text for entry in running.complaints if "Incorrect number of children" not in entry.text]
    assert complaints == [] and running.value("performance.getEntriesByType('resource')") == []


@pytest.fixture
def page(browser, reports):
    return browser.open(reports / "report.html")


@pytest.fixture(scope="module")
def paper_file(audit, reports_folder):
    (path := reports_folder / "paper.html").write_text(page_html(audit), "utf-8")
    return path


@pytest.fixture
def paper(browser, paper_file):
    return browser.open(paper_file)


def test_findings_lead_the_most_serious_first_each_with_a_certificate(page, reports):
    assert page.each(".finding h4")[1:] == ["radius", "slip"]
    _, radius, slip = page.each(".finding")
    assert "slip: in its proof, but not why it fails" in radius and "Falls with it" not in slip
    assert "radius:fixed too weak for the theorem" in page.each("#finding-2 .repair.weak")[0]
    assert len(page.each("#finding-2 math mtable", "1")) == 1
    assert re.search("‖.*exceeds", page.each("#finding-2 .sides", "e.textContent")[0])
    ((name, address),) = page.each("#finding-2 .download", "[e.download, e.href]")
    assert base64.b64decode(address.partition(",")[2]) == (reports / "certificates" / name).read_bytes()


def test_each_kind_of_evidence_has_its_own_look_in_the_list_and_the_graph(page):
    assert len(set(page.each("#claims summary .badge", "getComputedStyle(e).color + getComputedStyle(e).border"))) == 5
    assert len(set(page.each(".graph :is(.refuted, .proved, .passed) rect", "getComputedStyle(e).fill"))) == 3


def test_a_link_opens_a_closed_proof_and_its_steps_have_addresses(page, reports):
    assert page.each(".step") == []
    page.click(".results tbody th a", "squares")
    page.click(".reason a", "(1)")
    assert page.value("scrollY") > 1000 and page.in_view(".step.target")
    page.driver.refresh()
    page.wait(lambda: page.in_view(".claim[open] .step"))
    page.open(reports / "report.html", fragment=page.value("location.hash"))
    assert page.each(".step.target .number") == ["(1)"] and page.in_view(".step.target")


def test_the_filter_narrows_every_list(page):
    page.filter("RADIUS")
    assert page.each(".results tbody th a") == ["radius", "radius:fixed"] and page.each(".finding h4") == ["radius"]
    page.filter("twice norm", "false")
    assert page.each(".claim > summary > .id") == ["radius"]
    assert page.each("#shown") == ["The filter leaves 1 of 8 claims."]
    page.filter("no such words")
    assert page.each(".results tr, .claim, .finding") == []


def test_the_name_of_a_result_finds_that_result_alone(paper):
    paper.filter("Lemma 1")
    assert paper.each("#results tbody th a") == ["Lemma 1"] and len(paper.each(".entry")) == 3
    assert {id.partition(":")[0] for id in paper.each(".claim > summary > .id")} == {"lemma-1"}


def test_the_table_the_cards_and_the_filter_use_the_same_words(paper):
    def badges():
        return set(paper.each("#results .badge, .finding .meta .badge, .claim .badge", "e.lastChild.data.trim()"))

    _, *statuses = paper.value("[...document.querySelectorAll('#status option')].map(e => e.text)")
    assert set(statuses) == badges() >= {"proved", "proved given", "only tested", "false", "not checked"}
    for status in statuses:
        paper.filter(status=status)
        assert badges() == {status}


@pytest.mark.thorough
@pytest.mark.parametrize("size", [DESKTOP, PHONES[0]])
def test_a_reason_is_a_link_and_back_restores_the_place_and_the_filter(browser, paper_file, size):
    paper = browser.open(paper_file, size)
    paper.filter(status="false")
    rows, first = paper.each("#results tbody th a"), paper.click("#results td a", "Lemma G.1")
    assert paper.each(".target h4")[0].startswith("Lemma G.1") and paper.in_view(".target")
    second = paper.click(".target .repair a", "lemma-G.1:single-input")  # The filter hides it, and so gives way.
    assert paper.each(".claim[open] > summary > .id") == ["lemma-G.1:single-input"] and paper.in_view(".target")
    assert paper.each("#status", "e.value") == [""] and second > first + 1000
    for place in (second, first):
        paper.driver.back()
        paper.wait(lambda place=place: abs(paper.value("scrollY") - place) < 2)
        assert paper.each("#status", "e.value") == ["false"] and paper.each("#results tbody th a") == rows
    paper.driver.forward()
    paper.driver.forward()
    paper.wait(lambda: paper.in_view(".claim[open]"))


@pytest.mark.thorough
def test_back_restores_the_words_of_the_filter(paper):
    paper.filter("Theorem 5")
    paper.click("#results td a", "Lemma G.1")
    assert paper.each("#filter", "e.value") == [""]
    paper.driver.back()
    paper.wait(lambda: paper.each("#results tbody th a") == ["Theorem 5"])
    assert paper.each("#filter", "e.value") == ["Theorem 5"]


def test_users_text_stays_text_and_every_link_stays_on_the_page(page):
    assert "<script>alert(1)</script>" in page.each(".finding h4")[0]
    open_everything(page)
    count = "document.querySelectorAll(arguments[0]).length"
    assert page.value(count, "script") == 1
    assert page.value(count, "math [href], math [style], img:not([src^='data:'])") == 0
    targets = set(page.each("[href]:not([href^='data:'])", "e.getAttribute('href')"))
    assert targets and all(target.startswith("#") and page.value(count, target) == 1 for target in targets)


def open_everything(page):
    page.value("document.querySelectorAll('details').forEach(e => e.open = true)")
    page.wait(lambda: page.each(".step") and not page.each(".math > span:not([style])"))


def overflowing(page, selector):
    beyond = "e.getBoundingClientRect().right > document.documentElement.clientWidth + 1"
    too_wide = f"(e.scrollWidth > e.clientWidth + 1 || {beyond}) && e.outerHTML.slice(0, 60)"
    return list(filter(None, page.each(selector, too_wide)))


def test_formulas_stay_in_their_boxes_and_the_font_stretches_brackets(page):
    open_everything(page)
    assert set(page.each("img", "e.naturalWidth > 0")) == {True}
    for size in (DESKTOP, PHONES[0]):
        page.resize(size)
        assert overflowing(page, "html, .math, table") == [], size
    assert page.value("[...document.fonts].map(font => font.status)") == ["loaded"]
    heights = "[...e.children].map(child => child.getBoundingClientRect().height)"
    bracket, fraction, _ = page.each("mrow:has(> mo:first-child + mfrac + mo:last-child)", heights)[-1]
    assert bracket >= 0.8 * fraction  # A font has a few sizes of bracket, and Firefox takes the nearest.
    assert "lticheck check claims.py --seed 0" in page.each("#reproduce")[0]
    assert "written in claims.py" in page.each("header")[0]


@pytest.mark.thorough
@pytest.mark.parametrize("size", PHONES)
def test_on_a_phone_the_graph_scrolls_and_the_filter_stays_usable(browser, paper_file, size):
    paper = browser.open(paper_file, size)
    assert paper.value("innerWidth") == size[0] and overflowing(paper, "html") == []
    assert paper.each(".graph", "(e.scrollLeft = 99, e.scrollLeft)")[0] == 99
    assert min(paper.each(".graph rect", "e.getBoundingClientRect().height")) >= 18
    paper.click("nav a", "Claims")
    paper.filter("Theorem 3", "proved once amended")
    assert paper.in_view("#results tbody tr") and overflowing(paper, "html, nav search") == []
    assert min(paper.each("#filter, #status", "e.offsetWidth")) >= 110
    assert paper.each("nav", "e.offsetHeight")[0] < size[1] / 6


def test_the_first_screen_gives_the_status_of_each_theorem(paper, audit):
    chips = [f"{row.name} {row.status}" for row in audit.rows if row.is_main]
    assert paper.each(".main-results a", "e.firstChild.data + e.lastChild.lastChild.data.trim()") == chips
    for size in (DESKTOP, PHONES[0]):
        paper.resize(size)
        assert paper.in_view(".main-results a")
    assert len(chips) == 5 and "Tsiamis and Pappas" in paper.each("header")[0]


@pytest.mark.thorough
@pytest.mark.parametrize("centimetres", [(21, 29.7), (21.59, 27.94)])
def test_the_erratum_follows_the_table_and_prints_on_three_pages(paper, audit, centimetres):
    assert paper.each("#results + #erratum .entry", "e.dataset.status") == ["false"] * len(audit.findings)
    paper.value("void (window.print = () => {})")  # No dialogue: the driver prints.
    paper.click("#print-erratum")
    options = PrintOptions()
    options.page_width, options.page_height = centimetres
    printed = base64.b64decode(paper.driver.print_page(options))
    text = subprocess.run([program("pdftotext"), "-", "-"], input=printed, capture_output=True, check=True).stdout
    assert (
        text.count(b"\f") <= 3 and text.startswith(b"Erratum") and text.count(b"Write instead") == len(audit.findings)
    )
