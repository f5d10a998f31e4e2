"""The review app when things go wrong or pile up. Usage: CHROMIUM ZYRA SCREENSHOT_FOLDER SCENARIO."""

import json
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

chromium, zyra, shots, scenario = sys.argv[1:]
expect.set_options(timeout=30_000)


def memory(*args, **options):
    return json.loads(subprocess.check_output([zyra, "--quiet", "memory", "--json", *args], **options))


def load(rows, *flags):
    memory("import", "-", *flags, input="".join(json.dumps(row) + "\n" for row in rows).encode())


def git(*args):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *args], check=True)


class App:
    def __init__(self, browser):
        self.context = browser.new_context(viewport={"width": 960, "height": 800})
        self.errors = []
        self.context.on("weberror", lambda error: self.errors.append(error.error))
        self.page = self.context.new_page()
        self.cards = self.page.locator("article")
        self.status = self.page.get_by_role("status")
        self.start(0)

    def start(self, port):
        argv = [zyra, "--quiet", "memory", "serve", "--json", "--port", str(port)]
        self.server = subprocess.Popen(argv, stdout=subprocess.PIPE)
        started = json.loads(self.server.stdout.readline())
        self.url, self.link = started["url"], started["sign_in"]

    def stop(self):
        self.server.kill()
        self.server.wait()

    def restart(self):
        self.stop()
        self.start(self.url.rpartition(":")[2])

    def open(self, address="review"):
        self.page.goto(self.link)
        expect(self.page.get_by_role("heading", level=1)).to_have_text("Review")
        self.page.goto(f"{self.url}/#{address}")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def card(self, title):
        return self.cards.filter(has=self.page.get_by_role("heading", name=title, exact=True))

    def shoot(self, name):
        self.page.screenshot(path=f"{shots}/{name}.png")

    def shoot_on_a_phone(self, name):
        self.page.set_viewport_size({"width": 360, "height": 740})
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 360
        self.shoot(name)
        self.page.set_viewport_size({"width": 960, "height": 800})


def the_keyboard_goes_from_card_to_card(app):
    page = app.page
    load({"body": f"Fact {number}"} for number in range(4))
    record = memory("add", "Old")["id"]
    memory("edit", record, "--body", "Fact 4", "--propose")
    load({"body": f"Fact {number}"} for number in range(5, 24))
    app.open()
    app.card("Fact 2").get_by_role("button", name="Accept").focus()
    for number in (2, 3, 4):
        page.keyboard.press("Enter")
        expect(app.status).to_have_text(f"Accepted: Fact {number}")
        app.shoot("keyboard")
        page.keyboard.press("Tab")

    # The last card of the last page leads to the page before, and not to a decision there.
    page.get_by_role("link", name="Next").click()
    expect(app.cards).to_have_count(1)
    app.cards.get_by_role("button", name="Reject").press("Enter")
    expect(app.cards).to_have_count(20)
    assert "offset=0" in page.url
    app.card("Fact 22").get_by_role("button", name="Accept").press("Enter")
    expect(app.status).to_have_text("Accepted: Fact 22")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert [found["body"] for found in memory("review", "--limit", "2")["results"]] == ["Fact 0", "Fact 1"]


def a_form_takes_no_text_while_it_is_being_saved(app):
    page, held = app.page, []
    app.open("edit")
    body = page.locator("textarea[name=body]")
    body.fill("Buoys drift")
    page.route("**/api/records?*", lambda route: held.append(route))
    app.press("Save")
    body.press_sequentially(" LATER")
    expect(body).to_have_value("Buoys drift")
    held[0].abort()
    expect(body).to_be_editable()
    expect(body).to_have_value("Buoys drift")


def back_returns_to_the_place_and_a_search_goes_on(app):
    page = app.page
    load(({"body": f"Buoy {number} reports"} for number in range(45)), "--approve")
    app.open("library")
    link = page.get_by_role("link", name="Buoy 27 reports")
    link.focus()
    top = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    page.go_back()
    expect(link).to_be_focused()
    assert top > 500 and page.evaluate("scrollY") == top
    page.reload()
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == top

    page.get_by_role("searchbox").fill("buoy")
    page.keyboard.press("Enter")
    seen = set()
    for said in ("1 to 20, and more match", "21 to 40, and more match", "41 to 45 of 45"):
        expect(page.get_by_text(said)).to_be_visible()
        if not seen:
            expect(page.get_by_role("searchbox")).to_be_focused()
        seen |= set(app.cards.locator("h2").all_inner_texts())
        if "more" in said:
            page.get_by_role("link", name="Next").click()
    assert len(seen) == 45
    page.goto(f"{app.url}/#library?offset=400")
    expect(page.get_by_text("41 to 45 of 45")).to_be_visible()


def review_keeps_up_and_keeps_what_is_typed(app):
    page = app.page
    ids = [memory("add", body, "--propose")["id"] for body in ("One", "Two", "Three")]
    app.open()
    for title in ("Two", "Three"):
        app.card(title).get_by_role("textbox").fill(f"{title} is wrong")
    app.press("Accept", app.card("One"))
    expect(app.cards).to_have_count(2)
    page.reload()
    reason = app.card("Three").get_by_role("textbox")
    expect(reason).to_have_value("Three is wrong")

    reason.focus()
    memory("add", "Four", "--propose")
    memory("accept", ids[1])
    expect(app.card("Four")).to_be_visible()
    expect(app.card("Two")).to_contain_text("It was accepted by")
    expect(app.card("Two").get_by_role("textbox")).to_have_value("Two is wrong")
    expect(page.get_by_role("navigation")).to_contain_text("Review (2)")
    expect(reason).to_be_focused()
    app.shoot("elsewhere")

    app.press("Reject", app.card("Three"))
    expect(app.status).to_have_text("Rejected: Three")
    page.get_by_label("status").select_option("rejected")
    expect(app.cards).to_have_count(1)
    expect(app.cards).to_contain_text("Three is wrong")
    app.shoot("rejected")


def review_filters_and_decides_many(app):
    page = app.page
    load({"body": f"Tide rule {number}", "kind": "rule"} for number in range(3))
    load({"body": f"Wind note {number}"} for number in range(4))
    app.open()
    page.get_by_label("kind").select_option("rule")
    expect(app.cards).to_have_count(3)
    page.get_by_label("Select all").check()
    page.get_by_label("Select Tide rule 1").uncheck()
    app.shoot("several")
    app.shoot_on_a_phone("several-phone")
    app.press("Accept selected")
    expect(app.status).to_have_text("Accepted 2 of 2.")
    expect(app.cards).to_have_count(1)

    page.goto(f"{app.url}/#review?query=wind")
    expect(app.cards).to_have_count(4)
    page.get_by_label("Select all").check()
    page.get_by_label("Reason for all selected").fill("Not ours")
    app.press("Reject selected")
    expect(page.get_by_text("No pending proposal matches.")).to_be_visible()
    assert [found["note"] for found in memory("review", "--status", "rejected")["results"]] == ["Not ours"] * 4
    assert memory("status")["pending"] == 1


def typed_text_outlives_a_conflict_and_a_restart(app):
    page = app.page
    record = memory("add", "Maps use jet", "--title", "Colormap")["id"]
    app.open(f"edit?id={record}")
    body = page.get_by_label("Body")
    body.fill("Maps use viridis")
    memory("edit", record, "--body", "Maps use magma", "--tag", "theirs")
    app.press("Save")
    expect(page.get_by_label("The other version")).to_contain_text("Maps use magma")
    app.shoot("conflict")
    page.reload()
    expect(body).to_have_value("Maps use viridis")

    app.stop()
    app.press("Save over it")
    expect(app.status).to_contain_text("does not answer")
    app.start(app.url.rpartition(":")[2])
    app.press("Save over it")
    expect(page.get_by_text("Sign in again")).to_be_visible()
    expect(body).to_have_value("Maps use viridis")
    app.shoot("restart")
    page.get_by_label("Token").fill(app.link)
    app.press("Sign in")
    expect(page.get_by_text("Sign in again")).to_have_count(0)
    app.press("Save over it")
    expect(app.status).to_have_text("Saved.")
    saved = memory("show", record)
    assert (saved["body"], saved["tags"], saved["revision"]) == ("Maps use viridis", ["theirs"], 3)

    # The new link, in a new tab, leads back to the text.
    page.get_by_role("link", name="Add").click()
    body.fill("Half a thought")
    app.restart()
    page.reload()
    expect(page.get_by_text("Sign in again")).to_be_visible()
    page.close()
    other = app.context.new_page()
    other.goto(app.link)
    expect(other.get_by_label("Body")).to_have_value("Half a thought")


def a_save_stores_what_was_meant_or_says_why_not(app):
    page = app.page
    load([{"body": "Fishing is allowed", "tags": ["Boulder, CO"]}], "--approve")
    record = memory("list")["results"][0]["id"]
    app.open(f"edit?id={record}")
    page.get_by_label("Body").fill("Fishing is forbidden")
    page.get_by_label("Tags").fill("Boulder, CO\nbay")
    app.press("Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Fishing is forbidden")
    assert "allowed" not in memory("context")["text"] and memory("show", record)["tags"] == ["Boulder, CO", "bay"]

    page.get_by_role("link", name="Add").click()
    expect(page.get_by_label("Body")).to_have_value("")
    page.get_by_label("Body").fill("fishing is forbidden.")
    app.press("Save")
    expect(page.get_by_role("alert")).to_contain_text("a record says this already")
    expect(page.get_by_label("Body")).to_have_value("fishing is forbidden.")
    page.get_by_label("Body").fill("The mirror takes password=hunter2hunter2")
    app.press("Save")
    expect(page.get_by_role("alert")).to_contain_text("replaced by <secret>")
    app.shoot("masked")
    assert "hunter2" not in stored(page)


def stored(page):
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")


def a_draft_belongs_to_its_tab_and_goes_with_an_erasure(app):
    page = app.page
    app.open("edit")
    page.get_by_label("Body").fill("First thought")
    other = app.context.new_page()
    other.goto(f"{app.url}/#edit")
    expect(other.get_by_label("Body")).to_have_value("")
    other.get_by_label("Body").fill("Second thought")
    app.press("Save", other)
    expect(other.get_by_role("heading", level=1)).to_have_text("Second thought")
    page.reload()
    expect(page.get_by_label("Body")).to_have_value("First thought")

    # One draft is on a page that is open, and the other in a tab that was closed.
    record = memory("add", "Quillfeather is ill")["id"]
    for tab in (page, other):
        tab.goto(f"{app.url}/#edit?id={record}")
        expect(tab.get_by_label("Body")).to_have_value("Quillfeather is ill")
        tab.get_by_label("Body").fill("Quillfeather is very ill")
    other.close()
    memory("erase", record, "-y")
    expect(app.status).to_contain_text("has been erased")
    expect(page.get_by_label("Body")).to_have_count(0)
    assert "Quillfeather" not in stored(page) and "First thought" in stored(page)


def an_edit_outlives_archiving_and_enter_rejects_with_a_reason(app):
    page = app.page
    record = memory("add", "Maps use jet")["id"]
    app.open(f"edit?id={record}")
    page.get_by_label("Body").fill("Maps use viridis")
    memory("forget", record)
    app.press("Save")
    expect(page.get_by_text("This record is archived")).to_be_visible()
    app.shoot("archived")
    app.press("Restore and save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Maps use viridis")
    assert memory("show", record)["status"] == "active"

    proposal = memory("add", "Tides are in feet", "--propose")["id"]
    page.get_by_role("link", name="Review").click()
    page.get_by_label("Reason for rejecting").fill("Metres")
    page.keyboard.press("Enter")
    expect(app.status).to_have_text("Rejected: Tides are in feet")
    assert memory("show", proposal)["note"] == "Metres"


def a_sync_conflict_shows_both_texts(app):
    page = app.page
    git("init", "-q", "--bare", "remote.git")
    record = memory("add", "Maps use jet", "--title", "Colormap")["id"]
    memory("views", "add", "user", "--git", "./remote.git")
    memory("sync")
    git("clone", "-q", "remote.git", "clone")

    def edit(old, new):
        file = next(Path("clone").glob("memory/*/*.md"))
        file.write_text(file.read_text().replace(old, new))
        git("-C", "clone", "commit", "-qam", "Edit")
        git("-C", "clone", "push", "-q")
        memory("sync")

    edit("jet", "magma")
    app.open()
    expect(app.cards).to_have_count(1)
    # The page must not learn of the withdrawal before the click.
    page.route("**/api/proposals?*", lambda route: route.abort())
    memory("edit", record, "--body", "Maps use viridis")
    edit("magma", "turbo")
    app.press("Reject")
    expect(app.status).to_contain_text("Nothing changed. It was withdrawn")
    page.unroute("**/api/proposals?*")

    page.get_by_role("link", name="Sync").click()
    expect(app.cards.locator("del")).to_have_text("Maps use viridis")
    expect(app.cards.locator("ins")).to_have_text("Maps use turbo")
    app.shoot("sync-conflict")
    app.shoot_on_a_phone("sync-conflict-phone")
    app.press("Keep the record")
    expect(page.get_by_text("There are no sync issues.")).to_be_visible()


with sync_playwright() as playwright:
    running = App(playwright.chromium.launch(executable_path=chromium))
    try:
        globals()[scenario](running)
    finally:
        running.stop()
    assert not running.errors, running.errors
