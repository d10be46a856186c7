"""Turn one lesson, or one page of the manual, into HTML with nbconvert."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from traitlets.config import Config

from ermlib.course.errors import CommandError
from ermlib.course.notebooks import read_notebook

TEMPLATES = Path(__file__).with_name("templates")
_WIDGET = "application/vnd.jupyter.widget-view+json"


class _Renderer(IPythonRenderer):
    """Marks each formula, so that MathJax never takes two prices in a sentence for one."""

    def inline_math(self, body: str) -> str:
        return rf'<span class="math">\({self.escape_html(body)}\)</span>'

    def block_math(self, body: str) -> str:
        return rf'<span class="math display">\[{self.escape_html(body)}\]</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return f'<span class="math display">{super().latex_environment(name, body)}</span>'


def lesson_body(path: Path) -> BeautifulSoup:
    notebook = read_notebook(path)
    notebook.cells = [cell for cell in notebook.cells if _is_for_readers(cell)]
    if not all(map(_has_its_outputs, notebook.cells)):
        raise CommandError(
            f'{path.name} was saved without all of its outputs: run  ermlib refresh "{path}"'
        )
    html, _ = _exporter().from_notebook_node(notebook)
    return _with_anchors(html, lambda heading: heading.replace(" ", "-"))  # as JupyterLab does


def manual_body(path: Path) -> BeautifulSoup:
    html = _markdown(path.read_text(encoding="utf-8-sig", errors="replace"))
    return _with_anchors(html, _github_anchor)


def _is_for_readers(cell: NotebookNode) -> bool:
    is_note = cell.metadata.get("slideshow", {}).get("slide_type") == "notes"
    return bool(cell.source.strip()) and not is_note


def _has_its_outputs(cell: NotebookNode) -> bool:
    if cell.cell_type != "code":
        return True
    shown = [output.get("data", {}) for output in cell.outputs]
    needs_kernel = any(_WIDGET in data and "image/png" not in data for data in shown)
    return cell.execution_count is not None and not needs_kernel


def _markdown(source: str, attachments: dict[str, Any] | None = None) -> str:
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return MarkdownWithMath(renderer=renderer).render(source)


@cache
def _exporter() -> HTMLExporter:
    # Widgets and scripts are left out: they need a kernel or the network.
    shown = ["image/png", "image/jpeg", "image/svg+xml", "text/html", "text/markdown", "text/latex"]
    return HTMLExporter(
        template_name="basic",
        raw_template=(TEMPLATES / "cells.html.j2").read_text(encoding="utf-8"),
        filters={"markdown": _markdown},
        config=Config({"NbConvertBase": {"display_data_priority": [*shown, "text/plain"]}}),
    )


def _github_anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _with_anchors(html: str, anchor_of: Callable[[str], str]) -> BeautifulSoup:
    body = BeautifulSoup(html, "html.parser")
    seen: Counter[str] = Counter()
    for heading in body.select("h1, h2, h3, h4, h5, h6"):
        anchor = anchor_of(heading.get_text().strip())
        heading["id"] = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1
    return body
