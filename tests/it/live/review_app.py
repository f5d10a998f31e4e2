"""Walks through the review app. Usage: CHROMIUM SIGN_IN_LINK WRITER_TOKEN SCREENSHOT_FOLDER."""

import sys

from playwright.sync_api import expect, sync_playwright

chromium, link, writer, shots = sys.argv[1:]
url, admin = link.split("/#token=")
MARKUP = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>"
expect.set_options(timeout=30_000)

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 960, "height": 800})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def post(token, path, **body):
        answer = page.request.post(f"{url}/api{path}", data=body, headers={"Authorization": f"Bearer {token}"})
        assert answer.ok, answer.text()
        return answer.json()["id"]

    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).click()

    cards = page.locator("article")
    for number in range(24):
        post(admin, "/records?approve=true", body=f"Buoy {number} reports every hour")
    fact = {"title": "Colormap for temperature", "kind": "decision"}
    record = post(admin, "/records?approve=true", body="Temperature maps use the jet colormap.", **fact)
    post(
        writer,
        f"/records/{record}/change",
        expected_revision=1,
        body="Temperature maps use the cividis colormap.",
        reason="The style guide now asks for colours that are safe for colour-blind readers.",
    )
    post(
        writer, "/records", title="Frame size", body="Frames are 4096 by 2048.", kind="rule", evidence=["render.py:41"]
    )

    page.goto(url)
    page.get_by_label("Token").fill(writer)
    press("Sign in")
    expect(cards).to_have_count(2)
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)
    press("Sign out")

    page.goto(link)
    expect(page.get_by_role("button", name="Accept")).to_have_count(2)
    assert admin not in page.url
    expect(cards.first.locator("del")).to_have_text("Temperature maps use the jet colormap.")
    page.screenshot(path=f"{shots}/review.png")
    post(writer, "/records", title=MARKUP, body=MARKUP + "\u202e", evidence=[MARKUP])
    for left in (2, 1):
        title = cards.first.locator("h2").inner_text()
        press("Accept", cards.first)
        expect(page.get_by_role("status")).to_have_text(f"Accepted: {title}")
        expect(cards).to_have_count(left)
    expect(cards.locator("ins").last).to_have_text(MARKUP + "\\u{202e}")
    expect(page.locator("main img, main b")).to_have_count(0)
    press("Reject")
    expect(page.get_by_text("Nothing waits for review.")).to_be_visible()

    page.get_by_role("link", name="Library").click()
    expect(cards).to_have_count(20)
    page.screenshot(path=f"{shots}/library.png")
    page.get_by_role("link", name="Next").click()
    expect(cards).to_have_count(6)
    page.get_by_role("searchbox").fill("which colormaps do we use?")
    press("Search")
    expect(cards).to_have_count(1)
    cards.get_by_role("link").click()
    press("Correct")
    page.get_by_label("Body").fill("Temperature maps use viridis.")
    page.screenshot(path=f"{shots}/correct.png")
    press("Save")
    expect(cards).to_contain_text("viridis")
    press("Archive")
    expect(cards).to_contain_text("archived")
    press("Restore")
    expect(page.locator("details")).to_have_count(5)
    page.locator("summary").last.click()
    expect(page.get_by_text("the jet colormap")).to_be_visible()
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 400, "height": 800})
    page.screenshot(path=f"{shots}/record.png")

    page.get_by_role("link", name="Add").click()
    page.get_by_label("Body").fill("Tides are in metres")
    press("Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tides are in metres")
    assert page.title() == "zyra memory" and not errors, errors
