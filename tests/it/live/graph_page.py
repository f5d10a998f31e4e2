"""Uses the exported graph. Usage: CHROMIUM FOLDER, which holds whole.html, later.html and slice.html."""

import sys

from playwright.sync_api import expect, sync_playwright

chromium, folder = sys.argv[1:]

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium)
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"file://{folder}/whole.html")
    heading, results = page.locator("h2"), page.locator("#results a")

    for query, address in [
        ("load", "pkg/tags.py::load"),
        ("LOAD", "pkg/tags.py::load"),
        ("pkg.tags.load", "pkg/tags.py::load"),
        ("pkg/tags.py::load", "pkg/tags.py::load"),
        ("Store::open", "pkg/tags.py::Store.open"),
        ("store open", "pkg/tags.py::Store.open"),
        ("tags.open()", "pkg/tags.py::Store.open"),
        ("tags.py", "pkg/tags.py"),
    ]:
        page.fill("#search", query)
        assert results.first.get_attribute("href") == f"#{address}", query

    # The keyboard alone reaches a cut list's end.
    page.fill("#search", "")
    page.keyboard.type("load_")
    expect(results).to_have_count(100)
    for _ in range(101):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(results.nth(100)).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("shared")
    page.keyboard.press("Enter")
    expect(heading).to_have_text("shared")
    expect(heading).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#incoming a").first).to_be_focused()
    page.get_by_role("button", name="Show more (51 left)").click()
    expect(page.locator("#incoming a", has_text="load_")).to_have_count(150)

    # Back returns to the same row of the same long list, and the arrows reach the other column.
    row = page.locator("#incoming a", has_text="load_").nth(140)
    row.press("Enter")
    expect(heading).to_contain_text("load_")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#outgoing a").first).to_be_focused()
    page.go_back()
    expect(row).to_be_focused()
    expect(row).to_be_in_viewport()

    page.fill("#search", "script")
    results.first.click()
    expect(heading).to_have_text("GET /</script> 100%")
    page.goto(page.url.replace("whole.html", "later.html"))
    expect(heading).to_have_text("GET /</script> 100%")
    page.goto(f"file://{folder}/later.html#old.py::load")
    expect(heading).to_have_text("Not in this export")
    assert page.locator("main a").first.get_attribute("href") == "#pkg/tags.py::load"

    page.goto(f"file://{folder}/slice.html")
    expect(heading).to_have_text("load")
    page.locator("#outgoing a", has_text="shared").click()
    expect(page.locator(".note")).to_contain_text("slice of the graph: only the edges that touch load. shared may have")

    phone = browser.new_page(viewport={"width": 360, "height": 700}, is_mobile=True, has_touch=True)
    phone.goto(f"file://{folder}/whole.html")
    for _ in range(2):
        phone.tap("#search")
        phone.fill("#search", "load")
        phone.locator("#results a").first.tap()
        expect(phone.locator("h2")).to_have_text("load")
        expect(phone.locator("h2")).to_be_in_viewport()
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    assert not errors, errors
