"""`ermlib export`, on a small course made here. tests/browser loads the real course's pages."""

import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from ermlib.course.cli import main

CHECKOUT = Path(__file__).resolve().parents[1]
HOMEWORK = "notebooks/homework/release/hw1/hw1.ipynb"
MASTER = "notebooks/homework/source/hw1/hw1.ipynb"
FIRST, SECOND = "notebooks/00_start_here", "notebooks/01_next"


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    folder = tmp_path / "course"
    for name in (HOMEWORK, MASTER, "data/salaries.csv"):
        (folder / name).parent.mkdir(parents=True)
        shutil.copy(CHECKOUT / name, folder / name)
    monkeypatch.chdir(folder)
    write_lesson(FIRST, "# 00. Start\n\nWhy fit?")
    write_lesson(SECOND, "# 01. Next")
    return folder


@pytest.fixture
def site(tmp_path):
    return tmp_path / "my site"


def write_lesson(name, *cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), f"{name}.ipynb")


def cell_showing(data, **metadata):
    output = new_output("display_data", data, metadata=metadata)
    return new_code_cell("draw()", execution_count=1, outputs=[output])


def export(site):
    return main(["export", str(site)])


def read(site, name):
    return BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")


def page_of(site, *cells):
    write_lesson(FIRST, *cells)
    assert export(site) == 0
    return read(site, FIRST).main


def addresses(page, selector="a"):
    return [link["href"] for link in page.select(selector)]


def test_the_index_and_the_lessons_lead_to_each_other(site):
    assert export(site) == 0
    index, first, second = (read(site, name) for name in ("index", FIRST, SECOND))
    assert addresses(index) == [f"{FIRST}.html", f"{SECOND}.html", HOMEWORK, "data/salaries.csv"]
    assert "Why fit?" in index.get_text()
    assert set(addresses(first, "[rel=next]")) == {"01_next.html"}
    assert set(addresses(second, "[rel=prev]")) == {"00_start_here.html"}
    assert not first.select("[rel=prev]") and not second.select("[rel=next]")
    assert (site / HOMEWORK).read_bytes() == Path(HOMEWORK).read_bytes()


def test_links_lead_to_the_sites_own_pages(site):
    Path("data/README.md").write_text("# The data\n\n[back](../notebooks/01_next.ipynb)")
    page = page_of(site, "[a](01_next.ipynb#01.-Next) [b](../data/README.md#the-data)")
    assert addresses(page) == ["01_next.html#01.-Next", "../data/README.html#the-data"]
    assert read(site, SECOND).h1["id"] == "01.-Next"
    assert read(site, "data/README").h1["id"] == "the-data"
    assert addresses(read(site, "data/README").main) == ["../notebooks/01_next.html"]


def test_a_link_to_a_master_does_not_publish_it(site, capsys):
    page = page_of(site, "[answers](homework/source/hw1/hw1.ipynb)")
    assert page.get_text().strip() == "answers" and not page.a
    assert "not in the site" in capsys.readouterr().err
    assert b"BEGIN SOLUTION" in Path(MASTER).read_bytes()
    assert not [path for path in site.rglob("*.ipynb") if b"BEGIN SOLUTION" in path.read_bytes()]


@pytest.mark.parametrize("change", ["answered", "run", "master"])
def test_homework_that_may_hold_answers_stops_the_export(change, site, capsys):
    notebook = nbformat.read(MASTER if change == "master" else HOMEWORK, 4)
    code = next(cell for cell in notebook.cells if cell.cell_type == "code")
    if change == "answered":
        code.source += "\nanswer = 42"
    if change == "run":
        code.outputs = [new_output("stream", text="42")]
    nbformat.write(notebook, HOMEWORK)
    assert export(site) == 1
    assert "hw1.ipynb" in capsys.readouterr().err
    assert not site.exists()


def test_a_figure_has_its_alt_text(site):
    alt = 'Risk falls for "small" λ < 1 & rises after.'
    assert page_of(site, cell_showing({"image/png": "AAAA"}, alt=alt)).img["alt"] == alt


def test_a_slider_saved_while_live_is_its_picture(site):
    widget = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}}
    page = page_of(site, cell_showing(widget | {"image/png": "AAAA"}))
    assert page.img["src"].endswith("AAAA") and not page.script


def test_a_picture_beside_a_lesson_comes_along(site):
    Path("notebooks/my plot.png").write_bytes(b"picture")
    assert page_of(site, "![A plot](my%20plot.png)").img["src"] == "my%20plot.png"
    assert (site / "notebooks/my plot.png").read_bytes() == b"picture"


def test_a_picture_from_the_web_becomes_a_link(site, capsys):
    page = page_of(site, "![A plot](https://example.org/plot.png)")
    assert not page.img
    assert (page.a["href"], page.a.get_text()) == ("https://example.org/plot.png", "A plot")
    assert "example.org/plot.png" in capsys.readouterr().err


def test_printed_text_stays_text(site):
    output = new_output("stream", text="<b>a</b> costs $1, b $2")
    page = page_of(site, new_code_cell("print(s)", execution_count=1, outputs=[output]))
    assert page.select_one("pre.output").get_text() == "<b>a</b> costs $1, b $2"


def test_speaker_notes_are_left_off_the_page(site):
    note = new_markdown_cell("Take a vote.", metadata={"slideshow": {"slide_type": "notes"}})
    assert page_of(site, "Which is worse?", note).get_text().strip() == "Which is worse?"


def test_a_lesson_without_outputs_names_the_remedy(site, capsys):
    write_lesson(SECOND, new_code_cell("1 + 1"))
    assert export(site) == 1
    assert "ermlib refresh" in capsys.readouterr().err


def test_exporting_again_follows_the_course_and_keeps_other_files(site):
    export(site)
    (site / "CNAME").write_text("mine")
    Path(f"{SECOND}.ipynb").unlink()
    assert page_of(site, "# New title").h1.get_text() == "New title"
    assert not list(site.rglob("01_next.*"))
    assert (site / "CNAME").read_text() == "mine"


def test_a_page_of_ones_own_stops_the_export_before_it_writes(site, capsys):
    site.mkdir()
    (site / "index.html").write_text("my home page")
    assert export(site) == 1
    assert "index.html" in capsys.readouterr().err
    assert [path.read_text() for path in site.iterdir()] == ["my home page"]
