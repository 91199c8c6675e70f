import json
import re

from model import FIRST_HALF, SECOND_HALF
from playwright.sync_api import expect
from server import COMPLAINT


def states(page):
    return page.locator(".node").evaluate_all(
        "all => Object.fromEntries(all.map(it => [it.querySelector('b').textContent, it.dataset.state]))"
    )


def test_a_run_is_followed_from_its_first_words_to_its_end(page, server, visit, photograph):
    server.model.may_begin.clear()
    server.model.may_finish.clear()
    run = server.start("refund", COMPLAINT, team="support")
    with page.expect_response("**/events"):
        visit(f"/runs/{run}")
    server.model.may_begin.set()
    expect(page.get_by_role("region", name="Writing now")).to_contain_text(FIRST_HALF)
    expect(page.get_by_role("region", name="Why it waits")).to_contain_text("triage/turn-2 is calling")
    photograph("run-streaming")

    server.model.may_finish.set()
    expect(page.get_by_role("region", name="Why it waits")).to_contain_text("review needs an approval")
    expect(page.get_by_role("region", name="Writing now")).to_have_count(0)
    page.get_by_role("treeitem", name="turn-2").click()
    expect(page.get_by_role("region", name="Details")).to_contain_text(FIRST_HALF + SECOND_HALF)
    expect(page.get_by_role("link", name="Inbox")).to_have_text("Inbox1")
    photograph("run")

    page.get_by_role("tab", name="Graph").click()
    page.get_by_role("button", name="review Refund the order Waiting").click()
    expect(page.get_by_role("button", name="history")).to_contain_text("3/3")
    expect(page.get_by_text("input.amount > 100")).to_be_visible()
    assert states(page).items() >= {"triage": "succeeded", "size": "waiting", "pay": "pending"}.items()
    photograph("graph")

    server.api(f"/approvals/{server.item(run)}/approve", {})
    expect(page.locator(".heading .badge")).to_have_text("Succeeded")
    assert states(page).items() >= {"review": "succeeded", "declined": "skipped", "tell": "succeeded"}.items()

    page.get_by_role("tab", name="Graph").press("ArrowRight")
    said = ["cracked top", "Calls orders.lookup", "orders.lookup answered", SECOND_HALF]
    expect(page.get_by_role("tabpanel").get_by_role("listitem")).to_contain_text(said)
    photograph("conversation")
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.get_by_role("row", name="scripted")).to_contain_text(re.compile("2,000.*200.*0.9¢"))
    expect(page.get_by_role("row", name="Total")).to_contain_text(f"{server.ended(run)['cost_cents']}¢")
    photograph("costs")
    page.get_by_role("tab", name="Timeline").click()
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.locator("main").evaluate("it => it.scrollWidth <= it.clientWidth")
    photograph("narrow")


def test_a_failed_run_is_rerun_and_repeats_no_effect_unasked(page, server, visit, photograph):
    run = server.start("ship")
    visit(f"/runs/{run}")
    expect(page.locator(".notice").first).to_contain_text("tool_failed at reserve")
    (server.folder / "stock.json").write_text("{}")
    page.get_by_role("button", name="Rerun", exact=True).click()
    page.get_by_role("button", name="Start the rerun").click()
    expect(page.locator(".heading .badge")).to_have_text("Succeeded")
    expect(page.get_by_role("treeitem", name="confirm")).to_contain_text("kept")
    expect(page.get_by_role("link", name=run[-8:])).to_be_visible()

    page.get_by_role("treeitem", name="confirm").click()
    page.get_by_role("button", name="Rerun from here").click()
    page.get_by_role("button", name="Start the rerun").click()
    expect(page.get_by_role("dialog")).to_contain_text('"subject": "On its way"')
    photograph("rerun")
    assert len(server.api("/runs")["items"]) == 2
    page.get_by_label("Make them again").check()
    page.get_by_role("button", name="Start the rerun").click()
    expect(page.get_by_role("treeitem", name="confirm")).not_to_contain_text("kept")
    assert len(server.api("/runs")["items"]) == 3


def test_a_page_outlives_its_server_and_then_its_run(page, server, visit):
    run = server.start("wire")
    visit(f"/runs/{run}")
    expect(page.get_by_role("link", name="Review")).to_be_visible()
    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    with page.expect_response("**/events"):
        server.serve(server.address)
    expect(page.get_by_role("alert")).to_have_count(0)
    server.api(f"/runs/{run}/purge", {})
    expect(page.get_by_text("has been purged")).to_be_visible()
    expect(page.get_by_role("tree")).to_have_count(0)


def test_a_tree_of_500_children_is_walked_filtered_and_cancelled(page, server, visit, photograph):
    (server.folder / "people.json").write_text(json.dumps([f"person-{n}@example.com" for n in range(500)]))
    run = server.start("campaign")
    visit(f"/runs/{run}")
    expect(page.get_by_text("1,002 spans")).to_be_visible()
    expect(page.get_by_role("region", name="Why it waits")).to_contain_text("And 497 more")
    assert page.get_by_role("treeitem").count() < 60

    chosen = page.get_by_role("treeitem", selected=True)
    page.get_by_role("tree").press("End")
    expect(chosen).to_contain_text("people/499")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(chosen).to_be_in_viewport()
    expect(page.get_by_role("region", name="Details")).to_contain_text("person-499@example.com")

    server.api("/events", {"type": "email.replied", "data": {"from": "person-495@example.com"}})
    expect(page.get_by_role("treeitem", name="Succeeded people/495")).to_be_visible()
    expect(page.get_by_role("tree")).to_be_focused()
    photograph("wide")
    page.keyboard.type("/contact succeeded")
    expect(page.get_by_role("treeitem")).to_contain_text(["campaign", "people/495"])
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("contact")

    page.go_back()
    expect(chosen).to_be_in_viewport()
    page.get_by_role("tab", name="Graph").click()
    expect(page.get_by_role("button", name="people contact")).to_contain_text("1/500")
    page.get_by_role("button", name="Cancel run").click()
    page.get_by_label("Reason").fill("wrong list")
    page.get_by_role("button", name="Cancel the run").click()
    expect(page.get_by_text("Cancelled by user ada: wrong list")).to_be_visible()
    assert states(page) == {"list": "succeeded", "people": "stopped"}
