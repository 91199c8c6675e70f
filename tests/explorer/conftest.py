"""Each test gets a server and a tab of its own. It fails on a script's error, on a breach of the content
security policy, on a request to anywhere else, and on a token in an address or in the server's log."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright
from server import Server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=["--disable-gpu"])


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.stop()
    server.model.shutdown()
    assert server.token not in (tmp_path / "log").read_text()


@pytest.fixture
def page(browser, server):
    context = browser.new_context(viewport={"width": 1440, "height": 860}, locale="en-US", timezone_id="UTC")
    page, faults, addresses = context.new_page(), [], []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda it: it.text.startswith("Failed to load resource") or faults.append(it.text))
    page.on("request", lambda request: addresses.append(request.url))
    yield page
    context.close()
    assert faults == []
    assert [it for it in addresses if not it.startswith(f"{server.origin}/") or "agentic_" in it] == []


@pytest.fixture
def visit(page, server):
    """Signs in at a page, by keyboard."""

    def visit(path, token=server.token):
        page.goto(f"{server.origin}/explorer/#{path}")
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("navigation", name="Sections")).to_be_visible()

    return visit


@pytest.fixture
def photograph(page):
    def photograph(name):
        for scheme in ["dark", "light"]:
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=f"{os.environ['SCREENSHOTS']}/{name}-{scheme}.png", animations="disabled")

    return photograph
