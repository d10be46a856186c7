import os

import pytest
from browser.lecture_hall import NO_BROWSER, find_browser, headless_browser


# Not for the whole session: Playwright's event loop would be in the way of running notebooks.
@pytest.fixture(scope="module")
def browser():
    executable = find_browser()
    if executable is None:
        in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
        (pytest.fail if in_ci else pytest.skip)(NO_BROWSER)
    with headless_browser(executable) as browser:
        yield browser
