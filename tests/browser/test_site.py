"""The exported course, opened from files in a browser that has no network."""

from contextlib import chdir
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from browser.lecture_hall import offline_page

from ermlib.course.cli import main
from ermlib.locations import COURSE_ROOT

RAW_TEX = r"""() => {
  const page = document.body.cloneNode(true);
  page.querySelectorAll("script, pre, code").forEach((node) => node.remove());
  return page.textContent.match(/(\$|\\[a-zA-Z(\[]).{0,30}/g) ?? [];
}"""
CLIPPED = """() => [...document.querySelectorAll(".math.display, table, .cell pre")]
  .filter((node) => node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.textContent.trim().slice(0, 40))"""
FAULTS = {
    "formula not typeset": "span.math:not(.MathJax *):not(:has(.MathJax))",
    "TeX error": ".MathJax_Error, .merror, .noError",
    "figure without alt text": "img:not([alt]), img[alt=''], img[alt^='<Figure']",
}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "my course"
    with chdir(COURSE_ROOT):
        assert main(["export", str(folder)]) == 0
    return folder


def visit(page, path):
    page.goto(path.as_uri())
    page.evaluate("new Promise((done) => MathJax.Hub.Queue(done))")


def faults_on(page):
    faults = [f"raw TeX: {text}" for text in page.evaluate(RAW_TEX)]
    faults += [f"clipped: {text}" for text in page.evaluate(CLIPPED)]
    faults += [fault for fault, selector in FAULTS.items() if page.locator(selector).count()]
    if not page.evaluate("[...document.images].every((image) => image.naturalWidth)"):
        faults.append("broken figure")
    for address in page.evaluate("[...document.links].map((link) => link.href)"):
        url = urlsplit(address)
        if url.scheme == "file" and not Path(url2pathname(url.path)).is_file():
            faults.append(f"dead link: {address}")
    return faults


def test_every_page_is_whole_without_a_network(browser, site):
    lessons = {path.stem for path in COURSE_ROOT.glob("notebooks/[0-9]*.ipynb")}
    pages = sorted(site.rglob("*.html"))
    assert {path.stem for path in pages} >= {"index", "08_lambda_search", *lessons}
    failed = set()
    with offline_page(browser) as (page, outside):
        page.on("requestfailed", lambda request: failed.add(request.url))
        page.on("pageerror", lambda error: failed.add(error.message))
        for path in pages:
            visit(page, path)
            assert faults_on(page) == [], path.name
    assert outside == []
    assert failed <= {"about:blank"}  # MathJax's own stand-in for a missing font


def test_a_handout_shows_the_answers_and_no_navigation(browser, site):
    with offline_page(browser) as (page, _):
        visit(page, site / "notebooks" / "02_loss.html")
        answer = page.locator("details:not(.folded-code) p").first
        assert page.locator("nav").first.is_visible() and not answer.is_visible()
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert answer.is_visible() and not page.locator("nav").first.is_visible()
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert not answer.is_visible()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (r"<p>$\theta$</p>", "raw TeX"),
        (r"<span class='math'>\(\thetta\)</span>", "raw TeX"),
        (r"<span class='math'>\(x^\)</span>", "TeX error"),
        ("<img src='gone.png' alt='Gone'>", "broken figure"),
        (f"<table><tr>{'<td>wide' * 40}</table>", "clipped"),
        ("<a href='gone.html'>Gone</a>", "dead link"),
    ],
)
def test_faults_are_found(browser, site, text, fault):
    with offline_page(browser) as (page, _):
        visit(page, site / "index.html")
        page.evaluate("(text) => document.body.insertAdjacentHTML('beforeend', text)", text)
        page.evaluate("new Promise((done) => MathJax.Hub.Queue(['Typeset', MathJax.Hub], done))")
        assert any(found.startswith(fault) for found in faults_on(page))
