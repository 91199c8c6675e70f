import pytest
from playwright.sync_api import expect
from server import COMPLAINT


def test_runs_are_filtered_paged_and_opened(page, server, visit, photograph):
    for _ in range(48):
        server.start("contact", {"person": "nobody"})
    server.ended(server.start("refund", COMPLAINT | {"amount": 40}, team="support"))
    server.ended(server.start("ship", team="warehouse"))
    server.item(server.start("wire", team="finance"))
    visit("/runs")
    names = page.locator("tbody .whole-row")
    expect(names).to_have_count(50)
    photograph("runs")
    page.get_by_role("link", name="Next page").click()
    expect(names).to_have_text(["contact"])

    page.get_by_role("link", name="Failed").click()
    expect(names).to_have_text(["ship"])
    page.get_by_role("link", name="All", exact=True).click()
    page.get_by_role("link", name="team=support").click()
    expect(names).to_have_text(["refund"])
    page.get_by_label("Child runs").check()
    expect(names).to_have_text(["triage", "refund"])
    page.get_by_label("Period").select_option("Last hour")
    page.get_by_label("Label").fill("no equals sign")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("label")

    page.get_by_role("link", name="Runs", exact=True).click()
    expect(names).to_have_count(50)
    page.keyboard.type("/wire\n")
    expect(names).to_have_text(["wire"])
    names.focus()
    server.start("wire")
    expect(names).to_have_count(2)
    expect(names.last).to_be_focused()
    page.keyboard.type("j\n")
    expect(page.get_by_role("link", name="team=finance")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("wire")


def test_a_definition_shows_its_mistakes_and_its_graph(page, server, visit, photograph):
    steps = [{"type": "tool", "id": "pay", "tool": "payments.refnud"}, None]
    config = {"root": {"type": "sequence", "id": "main", "steps": steps}, "budget_defaults": {}}
    server.api("/definitions", {"kind": "workflow", "name": "chargeback", "config": config})
    visit("/definitions")
    expect(page.get_by_role("row", name="chargeback")).to_contain_text("2 errors")
    expect(page.get_by_role("row", name="triage")).to_contain_text("Valid")
    photograph("definitions")
    page.get_by_role("link", name="chargeback").click()
    mistakes = page.get_by_role("region", name="2 errors in the draft")
    expect(mistakes).to_contain_text("did you mean payments.refund?")
    expect(mistakes).to_contain_text("root.steps[0].tool")
    photograph("mistakes")

    page.go_back()
    page.get_by_role("link", name="refund").click()
    page.get_by_role("button", name="triage agent").click()
    expect(page.locator("aside")).to_contain_text("input.complaint")
    photograph("definition")


def test_spend_is_drawn_to_the_scale_of_the_day_cap(page, server, visit, photograph):
    for run in [server.start("refund", COMPLAINT | {"amount": 40}) for _ in range(5)]:
        server.ended(run)
    visit("/spend")
    today = page.get_by_role("img", name=": 39.5¢")
    expect(page.get_by_text("Day cap $2.00")).to_be_visible()
    bar, cap = today.locator("i").bounding_box(), page.locator(".cap").bounding_box()
    assert bar["height"] / (bar["y"] + bar["height"] - cap["y"]) == pytest.approx(39.5 / 200, abs=0.01)
    expect(page.get_by_role("row", name="scripted")).to_contain_text("4.5¢")
    today.focus()
    photograph("spend")
    page.get_by_role("link", name="7 days").click()
    expect(page.locator(".day")).to_have_count(7)


def test_the_theme_follows_the_system_until_it_is_switched(page, visit):
    light, dark = "rgb(247, 247, 249)", "rgb(13, 14, 18)"
    visit("/runs")
    expect(page.locator("html")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", dark)
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.get_by_text("No runs yet")).to_be_visible()
    expect(page.locator("html")).to_have_css("background-color", light)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Go to inbox")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
