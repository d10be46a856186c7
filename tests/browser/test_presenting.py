"""Lecturing from a real JupyterLab, with the settings that ermlib installs."""

import nbformat
import pytest
from browser.deck import Deck
from browser.lecture_hall import jupyter_lab, offline_page
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from ermlib.course.cli import main

PIXELS = """async (image) => {
  await image.decode();
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL();
}"""


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    assert main(["copy", str(course)]) == 0
    return course / "notebooks"


@pytest.fixture(scope="module")
def lab(browser, notebooks, tmp_path_factory):
    with jupyter_lab(notebooks, tmp_path_factory.mktemp("jupyter")) as lab:
        yield lab


@pytest.fixture
def page(browser):
    with offline_page(browser) as (page, outside):
        yield page
    assert outside == []


@pytest.fixture
def deck_of(page, lab, notebooks, request):
    """Opens a new notebook of (slide type, cell) pairs."""

    def open_deck(*typed_cells):
        for slide_type, cell in typed_cells:
            cell.metadata["slideshow"] = {"slide_type": slide_type}
            if slide_type == "notes":
                cell.metadata["jupyterlab-deck"] = {"layer": "notes"}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = new_notebook(cells=[cell for _, cell in typed_cells], metadata=kernel)
        nbformat.write(notebook, notebooks / f"{request.node.name}.ipynb")
        return Deck(page, lab, f"{request.node.name}.ipynb")

    return open_deck


def drag_to(page, slider, fraction):
    """Drag the handle along its track, wait for a new figure, and return that figure's pixels."""
    figure = slider.locator("xpath=..").locator("img")
    before, track = figure.get_attribute("src"), slider.locator(".noUi-base").bounding_box()
    slider.get_by_role("slider").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + fraction * track["width"], track["y"] + track["height"] / 2)
    page.mouse.up()
    expect(figure).not_to_have_attribute("src", before, timeout=60_000)
    return figure.evaluate(PIXELS)


def test_lesson_08_presents_live(page, lab):
    deck = Deck(page, lab, "08_lambda_search.ipynb")
    assert deck.run_all() == []
    deck.start()
    expect(page.locator(".jp-RenderedMarkdown p").first).to_have_css("font-size", "24px")
    expect(page.locator(".jp-CodeCell .cm-line").first).to_have_css("font-size", "20px")
    slider = page.locator(".jp-deck-mod-onscreen .widget-slider", has_text="lam")
    slides, figures = [], []
    for slide in deck.slides():
        assert slide.problems == [], slide.words
        slides.append(slide)
        if slider.count():  # the deck must also go on from a slider that has the focus
            figures = [drag_to(page, slider, fraction) for fraction in (0.25, 1, 0, 1)]
    assert deck.never_shown(slides) == []
    assert figures, "no slide has a slider for lam"
    small, largest, smallest, largest_again = map(hash, figures)
    assert len({smallest, small, largest}) == 3 and largest_again == largest


def test_keys_walk_the_deck_both_ways_and_never_show_notes(page, deck_of):
    types = ["slide", "notes", "skip", "slide", "fragment", "notes", "subslide", "slide"]
    cells = [new_markdown_cell(letter) for letter in "AxyBCzDE"]
    deck = deck_of(*zip(types, cells, strict=True))
    deck.start()

    def screens(key, until):
        seen = []
        while deck.position != until and deck.press(key):
            shown = page.locator(".jp-deck-mod-visible .jp-RenderedMarkdown p")
            seen.append("".join(shown.all_text_contents()))
        return seen

    for key, opposite in (
        ("Space", "Shift+Space"),
        ("ArrowRight", "ArrowLeft"),
        ("PageDown", "PageUp"),
    ):
        assert screens(key, until=7) == ["B", "BC", "D", "E"], key
        # Going back, a note takes a press of its own, during which its slide is shown.
        assert screens(opposite, until=0) == ["D", "BC", "BC", "B", "A", "A"], opposite


def test_faulty_slides_are_found(deck_of):
    faults = {
        "too tall": new_markdown_cell("A line.\n\n" * 20),
        "too wide": new_code_cell("total = " + " + ".join(["1000"] * 20)),
        "TeX error": new_markdown_cell(r"$\frac{1}$"),
        "widget is broken": new_code_cell("import ipywidgets\nipywidgets.Image(_view_name='No')"),
    }
    deck = deck_of(*(("slide", cell) for cell in faults.values()))
    deck.run_all()
    deck.start()
    for fault, slide in zip(faults, deck.slides(), strict=True):
        assert [fault in problem for problem in slide.problems] == [True], slide.problems
