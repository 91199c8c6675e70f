import json

from playwright.sync_api import expect
from server import COMPLAINT

MARKUP = '<img src="icon.svg" id="made"><b>bold</b>'
ODD = {
    "account": 2**64 - 1,
    "amount": 9007199254740993,
    "rate": 250.0,
    "file": "invoice\u202efdp.exe",
    "pay\u200bee": "Alder\u00a0Ltd\U000e0041",
    "memo": MARKUP,
    "reference": "\u05d0\u05d1 100 200",
    "__proto__": {"list": [], "nothing": None},
}


def test_the_arguments_are_shown_exactly_and_as_text(page, server, visit, photograph):
    run = server.start("wire", ODD, note=MARKUP)
    visit(f"/inbox/{server.item(run)}")
    shown = page.get_by_role("region", name="Item").locator("pre")
    expect(shown.locator("mark")).to_have_text(["\\u202e", "\\u200b", "\\u00a0", "\\udb40\\udc41"])
    assert json.loads(shown.inner_text()) == ODD and "250.0" in shown.inner_text()
    expect(page.get_by_text("This holds invisible characters")).to_be_visible()
    # Beside a right-to-left word, two numbers would otherwise change places.
    lefts = shown.locator("bdi").evaluate("""word => [1, 5].map(at => {
        const range = new Range();
        range.setStart(word.nextSibling, at);
        range.setEnd(word.nextSibling, at + 3);
        return range.getBoundingClientRect().left;
    })""")
    assert lefts[0] < lefts[1]
    photograph("inbox-exact")

    page.get_by_label("Comment").fill(MARKUP)
    page.get_by_role("button", name="Approve").dblclick()
    expect(page.get_by_text(f"Approved by user ada, just now: {MARKUP}")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert server.ended(run)["status"] == "succeeded" and server.written("wires.jsonl") == ODD

    expect(page.locator("#made")).to_have_count(0)
    page.get_by_role("link", name=run[-8:], exact=True).click()
    expect(page.get_by_role("link", name=f"note={MARKUP}")).to_be_visible()
    expect(page.get_by_role("region", name="Details")).to_contain_text("18446744073709551615")
    expect(page.locator("#made")).to_have_count(0)


def test_an_edit_is_checked_previewed_and_sent_exactly(page, server, visit, photograph):
    run = server.start("refund", COMPLAINT)
    server.item(server.start("wire", {"to": "Alder Ltd", "amount": 1200}))
    visit(f"/inbox/{server.item(run)}")
    amount, approve = page.get_by_label("Edit amount"), page.get_by_role("button", name="Approve as edited")
    amount.fill("-1")
    approve.click()
    expect(page.get_by_role("alert")).to_contain_text("amount is refused")
    amount.fill(str(2**64))
    expect(page.get_by_role("alert")).to_contain_text("would be rounded")
    approve.click()
    expect(page.get_by_role("alert")).to_contain_text("would be rounded")

    amount.fill("9007199254740993")
    page.get_by_label("Edit note").fill('Say "sorry".\nTwice.')
    expect(page.locator("pre")).to_contain_text('"amount": 9007199254740993')
    photograph("inbox-edit")
    approve.click()
    expect(page.get_by_text("Approved with an edit")).to_be_visible()
    server.ended(run)
    paid = {"order_id": "A-1042", "amount": 9007199254740993, "note": 'Say "sorry".\nTwice.'}
    assert server.written("ledger.jsonl") == paid


def test_an_item_is_rejected_by_keyboard_alone(page, server, visit):
    run = server.start("wire")
    item = server.item(run)
    visit("/runs")
    page.keyboard.type("gi")
    expect(page.get_by_role("link", name="Call wire.send")).to_be_visible()
    page.keyboard.type("j\n")
    expect(page.get_by_role("button", name="Reject")).to_be_visible()
    # Past the link to its run, to the comment.
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("just go slow")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    assert server.api(f"/approvals/{item}")["closed"]["comment"] == "just go slow"
    assert server.ended(run)["error_code"] == "approval_rejected"


def test_an_unknown_effect_is_retried_and_then_resolved(page, server, visit, photograph):
    run = server.start("print-label", {"order_id": "A-1042"})
    visit(f"/inbox/{server.item(run)}")
    page.get_by_role("button", name="Call it again").click()
    expect(page.get_by_text("Resolved to be retried")).to_be_visible()
    page.goto(f"{server.origin}/explorer/#/inbox/{server.item(run)}")
    expect(page.get_by_role("button", name="It took effect")).to_be_visible()
    page.get_by_label("what the tool would have answered").fill('{"job": 9007199254740993}')
    photograph("inbox-resolve")
    page.get_by_role("button", name="It took effect").click()
    assert server.ended(run)["result"]["output"] == {"print": {"job": 9007199254740993}}


def test_an_item_that_somebody_else_decides_loses_its_buttons(page, server, visit):
    item = server.item(server.start("wire"))
    visit(f"/inbox/{item}")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    server.api(f"/approvals/{item}/reject", {})
    expect(page.get_by_text("Rejected by user ada")).to_be_visible()
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
