"""Present a notebook as a lecturer would, and measure what each slide shows."""

from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout

PANEL = "window.jupyterapp.shell.currentWidget"
MEASURE = Path(__file__).with_name("measure_slide.js").read_text(encoding="utf-8")


@dataclass
class Slide:
    cells: list[int]
    words: str
    too_tall: int
    too_wide: int
    covered: bool
    errors: list[str]
    bad_formulas: int
    problems: list[str] = field(init=False)

    def __post_init__(self):
        checks = {
            f"{self.too_tall} px too tall": self.too_tall > 0,
            f"{self.too_wide} px too wide": self.too_wide > 0,
            "something covers the arrows": self.covered,
            "blank": not self.cells,
            f"a widget is broken ({'; '.join(self.errors)})": bool(self.errors),
            "a formula has a TeX error": self.bad_formulas > 0,
        }
        self.problems = [problem for problem, found in checks.items() if found]


class Deck:
    def __init__(self, page, lab, notebook):
        """Open `notebook`, a path below the server's root, alone in a clean workspace."""
        self.page = page
        lab.reset()
        page.goto(f"{lab.url}lab/tree/{notebook}?reset&token={lab.token}")
        page.wait_for_function(
            f"window.jupyterapp && {PANEL}?.context?.isReady"
            f" && {PANEL}.sessionContext.session?.kernel?.status === 'idle'"
        )
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        self.cells = page.evaluate(f"{PANEL}.model.toJSON().cells")

    def run_all(self):
        """Run every cell, and return the errors that no cell was meant to raise."""
        self.page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        self.cells = self.page.evaluate(f"{PANEL}.model.toJSON().cells")
        return [
            f"{output['ename']}: {output['evalue']}"
            for cell in self.cells
            if "raises-exception" not in cell["metadata"].get("tags", [])
            for output in cell.get("outputs", [])
            if output["output_type"] == "error"
        ]

    def start(self):
        self.select(0)
        self.page.click("[data-command='deck:toggle']")
        self.page.wait_for_selector(".jp-Deck .jp-deck-mod-visible")
        self.page.wait_for_timeout(1200)  # the deck lays itself out once more after a second

    def select(self, index):
        self.page.evaluate(f"{PANEL}.content.activeCellIndex = {index}")

    @property
    def position(self):
        return self.page.evaluate(f"{PANEL}.content.activeCellIndex")

    def press(self, key):
        """Press `key`, and say whether the deck moved. JupyterLab acts on a key after a delay."""
        before = self.position
        self.page.keyboard.press(key)
        try:
            self.page.wait_for_function(
                f"{PANEL}.content.activeCellIndex !== {before}", timeout=10_000
            )
        except PlaywrightTimeout:
            return False
        return True

    def measure(self):
        return Slide(**self.page.evaluate(MEASURE))

    def slides(self):
        """Press Space to the end. Yield each slide once all of it is up, answers unfolded."""
        end = max(index for index, cell in enumerate(self.cells) if is_for_slides(cell))
        while True:
            position = self.position
            last_on_screen = self.page.evaluate(
                f"{PANEL}.content.widgets.findLastIndex(c => c.hasClass('jp-deck-mod-onscreen'))"
            )
            if position >= last_on_screen:
                yield self.measure()
            if position >= end or not self.press("Space"):
                return

    def never_shown(self, slides):
        """The cells that belong on a slide but are on none of `slides`."""
        shown = {index for slide in slides for index in slide.cells}
        return [
            index
            for index, cell in enumerate(self.cells)
            if index not in shown and is_for_slides(cell)
        ]


def is_for_slides(cell):
    return cell["metadata"].get("slideshow", {}).get("slide_type") not in ("notes", "skip")
