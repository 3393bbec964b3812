import pytest
from playwright.sync_api import sync_playwright

from engine.common.quote import Piece, Quote

OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture
def make_quotes():
    """Create one quote for each text."""

    def create_quotes(*texts, byline="The Director"):
        return [Quote(text, byline, (text,), 3, (Piece(text, "input"),)) for text in texts]

    return create_quotes


# Not session scope: Playwright's event loop excludes any other.
@pytest.fixture(scope="module")
def browser(find_program):
    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE_FLAGS)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open a page from disk. Any script error, blocked content or request fails the test."""
    file = tmp_path / "page.html"
    errors = []
    requested_urls = set()

    def load_html(html, **settings):
        file.write_text(html, encoding="utf-8")
        page = browser.new_page(**settings)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", lambda request: requested_urls.add(request.url))
        page.goto(file.as_uri())
        return page

    yield load_html
    for context in browser.contexts:
        context.close()
    assert errors == []
    assert requested_urls == {file.as_uri()}
