"""Gather the site's files in memory. They keep the course's layout, so relative links hold."""

import posixpath
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pygments.formatters import HtmlFormatter

from ermlib.course.errors import CommandError
from ermlib.course.export.pages import TEMPLATES, lesson_body, manual_body
from ermlib.course.notebooks import (
    DATA,
    HOMEWORK,
    LESSONS,
    find_files,
    fingerprint,
    read_notebook,
    student_files,
)

# What the combined configuration can load on its way from TeX to HTML, and no more.
_MATHJAX = (
    "LICENSE",
    "MathJax.js",
    "config/TeX-AMS-MML_HTMLorMML-full.js",
    "extensions/TeX/**/*",
    "fonts/**/*",
    "jax/element/mml/optable/*",
    "jax/output/HTML-CSS/**/*",
)


@dataclass(frozen=True)
class Link:
    name: str  # the path from the top of the site
    title: str
    detail: str = ""


class Site:
    """`files` maps each path in the site to its bytes; `warnings` is for the instructor."""

    def __init__(self, course: Path) -> None:
        self.files = _assets()
        self.warnings: list[str] = []
        self._course = course
        self._lessons = find_files(course, *LESSONS)
        self._public = set(student_files(course))
        self._manual_pages: set[str] = set()
        self._templates = Environment(
            loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined
        )
        homework = [self._add_homework(name) for name in find_files(course, HOMEWORK)]
        data = [self._add_data(name) for name in find_files(course, DATA)]
        lessons = self._add_lessons()
        self._render("index.html", "index.html.j2", lessons=lessons, homework=homework, data=data)

    def _add_lessons(self) -> list[Link]:
        bodies = {name: lesson_body(self._course / name) for name in self._lessons}
        links = [_link_to(_page_name(name), body) for name, body in bodies.items()]
        neighbours = [None, *links, None]
        for i, (name, body) in enumerate(bodies.items()):
            self._add_download(name)
            self._add_page(name, body, notebook=name, before=neighbours[i], after=neighbours[i + 2])
        return links

    def _add_homework(self, name: str) -> Link:
        title = PurePosixPath(name).name
        if name.endswith(".ipynb"):
            notebook = read_notebook(self._course / name)
            if notebook.metadata.get("ermlib", {}).get("fingerprint") != fingerprint(notebook):
                raise CommandError(
                    f"{self._course / name} is not as it was released, so it may hold answers: "
                    "move it out of the release folder, then run 'ermlib release' or 'ermlib copy'"
                )
            if any(cell.get("outputs") for cell in notebook.cells):
                raise CommandError(
                    f"{self._course / name} has outputs, which may give answers away: "
                    "clear them in JupyterLab, or run 'ermlib release'"
                )
            first_line = notebook.cells[0].source.partition("\n")[0]
            title = first_line.lstrip("# ") if first_line.startswith("# ") else title
        return Link(self._add_download(name), title)

    def _add_data(self, name: str) -> Link:
        title = "About the data" if name == "data/README.md" else name.removeprefix("data/")
        return Link(self._publish(name), title)

    def _add_download(self, name: str) -> str:
        self.files[name] = (self._course / name).read_bytes()
        return name

    def _publish(self, name: str) -> str:
        """Make sure that the site has this file of the course, and return its name there."""
        if name in self._lessons:
            return _page_name(name)
        if not name.endswith(".md"):
            return self._add_download(name)
        if name not in self._manual_pages:
            self._manual_pages.add(name)
            body = manual_body(self._course / name)
            self._add_page(name, body, notebook=None, before=None, after=None)
        return _page_name(name)

    def _add_page(self, name: str, body: BeautifulSoup, **navigation: Any) -> None:
        for tag in body.select("a[href], img[src]"):
            self._follow(tag, name)
        page = _link_to(_page_name(name), body)
        self._render(page.name, "reading.html.j2", title=page.title, body=str(body), **navigation)

    def _follow(self, tag: Tag, source: str) -> None:
        """Point a link or image at the site's copy of its target, or reduce it to its text."""
        attribute = "href" if tag.name == "a" else "src"
        address = str(tag[attribute])
        url = urlsplit(address)
        if url.netloc and tag.name == "img":
            self.warnings.append(f"{source} shows {address}, which is now a link: it is on the web")
            tag.string = str(tag.get("alt") or address)
            tag.name, tag.attrs = "a", {"href": address}
        if url.scheme or url.netloc or not url.path:
            return
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(url.path)))
        if target in self._public or (tag.name == "img" and self._is_in_course(target)):
            published = self._publish(target)
            tag[attribute] = _address(published, source) + (url.fragment and f"#{url.fragment}")
            if tag.name == "a" and not published.endswith(".html"):
                tag["download"] = ""
            return
        if source in self._lessons:  # the manual's links to source code are no surprise
            self.warnings.append(f"{source} links to {address}, which is not in the site")
        if tag.name == "a":
            tag.unwrap()
        else:
            tag.replace_with(str(tag.get("alt", "")))

    def _is_in_course(self, name: str) -> bool:
        outside = name.startswith(("../", "/", "notebooks/homework/"))
        return not outside and (self._course / name).is_file()

    def _render(self, name: str, template: str, **values: Any) -> None:
        html = self._templates.get_template(template).render(
            address=lambda target: _address(target, name), **values
        )
        self.files[name] = html.encode()


def _page_name(name: str) -> str:
    return str(PurePosixPath(name).with_suffix(".html"))


def _address(target: str, source: str) -> str:
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}")))


def _link_to(name: str, body: BeautifulSoup) -> Link:
    """A page's title is its heading; the paragraph below, a lesson's question, is its detail."""
    heading, question = body.select_one("h1"), body.select_one("h1 + p")
    title = heading.get_text() if heading else PurePosixPath(name).stem
    return Link(name, title, question.get_text() if question else "")


def _assets() -> dict[str, bytes]:
    mathjax = Path(str(files("jupyter_server_mathjax"))) / "static"
    return {
        "assets/site.css": (TEMPLATES / "site.css").read_bytes(),
        "assets/site.js": (TEMPLATES / "site.js").read_bytes(),
        "assets/code.css": HtmlFormatter().get_style_defs(".highlight").encode(),
    } | {
        f"assets/mathjax/{name}": (mathjax / name).read_bytes()
        for name in find_files(mathjax, *_MATHJAX)
    }
