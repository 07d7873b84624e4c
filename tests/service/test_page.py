import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import skip_unless_ci
from tests.service.corpus import HESITANT_MAP, KEY, MAP, MARKUP, NO_TICKET, TICKET

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = (
        shutil.which("chromium") or shutil.which("chromium-browser") or skip_unless_ci("Chromium is not installed")
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser, live):
    """Fails the test if a script fails, or if anything is asked of another host."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.route(
        lambda url: not url.startswith(live.url), lambda route: (faults.append(route.request.url), route.abort())
    )
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def page(tab, live):
    tab.add_init_script(f"sessionStorage.setItem('iikae-api-key', '{KEY}')")
    tab.goto(live.url)
    expect(tab.locator("#corpus")).to_have_text("6 Japanese sentences")
    return tab


def look_up(page, text):
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def test_it_asks_for_the_key_and_then_shows_words_matches_and_translations(tab, live):
    tab.goto(live.url)
    expect(tab.locator("#key")).to_be_focused()
    look_up(tab, "wrong")
    expect(tab.get_by_role("alert")).to_have_text("That is not the API key.")
    look_up(tab, KEY)
    expect(tab.locator("#sentence")).to_be_focused()
    look_up(tab, HESITANT_MAP)
    expect(tab.locator(".verdict .text")).to_have_text(MAP)
    expect(tab.locator(".words li.content").first).to_have_text("地図")
    expect(tab.locator(".words li.function").first).to_have_text("を")
    expect(tab.locator(".match del")).to_have_text("……")
    expect(tab.locator(".match .badge")).to_have_text("accepted")
    expect(tab.locator(".translation dd")).to_have_text(["*unknown", "Could I have a map?"])


def test_presets_are_switched_and_compared_by_keyboard(page):
    look_up(page, NO_TICKET)
    expect(page.locator("[data-preset=safe] .badge").first).to_have_text("refused")
    for key in ("Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("[data-preset=paper] .verdict .text")).to_have_text(TICKET)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".verdict h3")).to_have_text(["No substitute", "Substitute"])
    page.keyboard.press("/")
    expect(page.locator("#sentence")).to_be_focused()
    expect(page.locator("#sentence")).to_have_value(NO_TICKET)


def test_the_enter_that_confirms_a_conversion_sends_nothing(page):
    sent = []
    page.on("request", lambda request: request.url.endswith("retrieve") and sent.append(request.post_data_json))
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "ちず", "selectionStart": 2, "selectionEnd": 2})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    ime.send("Input.insertText", {"text": "地図"})
    ime.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )  # Safari's.
    look_up(page, "をください。")
    expect(page.locator(".verdict .text")).to_have_text(MAP)
    assert [body["sentences"] for body in sent] == [[MAP]]


def test_stored_and_typed_markup_stays_text(page):
    look_up(page, f"看板を見ます。{MARKUP}")
    expect(page.locator(".verdict .text")).to_have_text(f"看板を見ます。{MARKUP}")
    expect(page.locator(".stored")).to_have_text(MARKUP)
    expect(page.locator(".tag")).to_have_text("<i>tag</i>")
    assert (page.locator("#results :is(img, script, i)").count(), page.title()) == (0, "iikae")


def test_the_nearest_sentences_are_shown_on_request_and_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    look_up(page, "古い看板を見ます。")
    page.get_by_role("button", name="Show the nearest sentences").press("Enter")
    expect(page.locator(".match", has_text="onerror").locator(".badge")).to_have_text("refused")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_error_takes_the_place_of_older_results(page):
    look_up(page, MAP)
    expect(page.locator(".verdict")).to_be_visible()
    page.route("**/v1/retrieve", lambda route: route.fulfill(status=503, json={"error": "the store is down"}))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The store is down")
    expect(page.locator(".verdict")).to_have_count(0)


def test_the_api_docs_need_no_other_host(tab, live):
    tab.goto(f"{live.url}/docs")
    expect(tab.locator("[data-path='/v1/retrieve']")).to_be_visible()
