"""Walks through Settings, Prompts, Sync and the dashboard. Usage: as review_app.py."""

import sys

from playwright.sync_api import expect, sync_playwright

chromium, link, writer, shots = sys.argv[1:]
url, admin = link.split("/#token=")
MARKUP = "<b>bold</b>\u202e"
expect.set_options(timeout=60_000)

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium)
    page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def post(token, path, **body):
        answer = page.request.post(f"{url}/api{path}", data=body, headers={"Authorization": f"Bearer {token}"})
        assert answer.ok, answer.text()
        return answer.json()

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    def visit(name):
        page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)

    def copied():
        expect(page.get_by_role("status")).to_have_text("Copied.")
        page.get_by_role("status").evaluate("node => node.replaceChildren()")
        return page.evaluate("navigator.clipboard.readText()")

    page.goto(link)
    visit("Dashboard")
    expect(page.get_by_text("Nothing is remembered yet.")).to_be_visible()
    visit("Settings")
    page.get_by_label("Gather facts from events").check()
    press("Add a rule")
    for label, pattern in [("Source", "ci"), ("Event type", "*"), ("Scope", "team"), ("Credential", "writer")]:
        page.get_by_label(label, exact=True).fill(pattern)
    press("Save")
    expect(page.get_by_role("status")).to_contain_text("source rule 1: `team` is not a scope")
    page.get_by_label("Scope", exact=True).fill("*")
    press("Save")
    expect(page.get_by_text("Revision 1")).to_be_visible()

    post(admin, "/policy", expected_revision=1, event_days=5)
    page.get_by_label("Checkpoints").fill("9")
    press("Save")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.screenshot(path=f"{shots}/stale.png")
    page.reload()
    expect(page.get_by_label("The other version")).to_contain_text("Checkpoints7")
    expect(page.get_by_label("Events", exact=True)).to_have_value("5")
    expect(page.get_by_label("Checkpoints")).to_have_value("9")
    press("Save over it")
    expect(page.get_by_text("Revision 3")).to_be_visible()
    page.get_by_label("Checkpoints").fill("11")
    press("Discard my changes")
    expect(page.get_by_label("Checkpoints")).to_have_value("9")

    key = post(writer, "/grill", action="start", focus=MARKUP, idempotency_key="a")["session_key"]
    visit("Prompts")
    press("Copy a prompt to resume")
    assert copied().endswith(f"Session key: {key}")
    page.get_by_text("Fill in details").first.click()
    page.get_by_label("The idea or repository").fill("tides")
    press("Copy")
    assert copied().endswith("Focus: tides")
    page.reload()
    expect(page.get_by_label("The idea or repository")).to_have_value("tides")

    assert post(writer, "/events", id=MARKUP, source="ci", type="a", text="Fact: b")["status"] == "queued"
    for body in ["Tides are in metres", "Wind is in knots"]:
        post(admin, "/records?approve=true", body=body, tags=["units"], scope="department:lab")
    visit("Sync")
    expect(page.locator("article")).to_contain_text("broken.md")
    press("Sync now")
    expect(page.get_by_role("status")).to_have_text("Synced.")
    page.screenshot(path=f"{shots}/sync.png")
    press("Dismiss")
    expect(page.get_by_text("Dismissed, until")).to_be_visible()

    visit("Dashboard")
    expect(page.locator("svg circle")).to_have_count(3)
    expect(page.locator("svg line")).to_have_count(1)
    expect(page.get_by_text("ci · a")).to_be_visible()
    expect(page.locator("main b")).to_have_count(0)
    assert "\u202e" not in page.locator("main").text_content()
    page.get_by_role("link", name="Wind is in knots").locator("circle").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Wind is in knots")

    page.set_viewport_size({"width": 360, "height": 800})
    for name in ["Dashboard", "Sync", "Prompts", "Settings"]:
        visit(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    page.goto(f"{url}/#token={writer}")
    expect(page.get_by_text("writer", exact=True)).to_be_visible()
    visit("Settings")
    expect(page.get_by_label("Gather facts from events")).to_be_disabled()
    expect(page.get_by_role("button", name="Save")).to_have_count(0)
    assert not errors, errors
