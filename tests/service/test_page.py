"""The page, in real browsers, against `iikae serve`."""

import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from iikae import Entry, Indexer, Translation
from tests.installs import skip_unless_ci
from tests.service.corpus import ENTRIES, HESITANT_MAP, KEY, MAP, MARKUP, NO_TICKET, TICKET, engine_spec
from tests.service.process import Service, wait_for

expect.set_options(timeout=30_000)

FINE, NO_THANKS, THATS_FINE = "結構です。", "No, thanks.", "That's fine."
WINDOW, OPEN, CLOSE = "窓を開けます。", "I will open the window.", "窓を閉めます。"
CORPUS = [*ENTRIES, *(Entry(FINE, (Translation(text, "en"),)) for text in (NO_THANKS, THATS_FINE))]
CHROMIUM_ONLY = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

# The smallest text and target, and the lowest contrast, on the page as it is.
MEASURES = """() => {
  const shown = [...document.querySelectorAll("body *")].filter((e) => e.checkVisibility({ opacityProperty: true }));
  const written = shown.filter((e) => [...e.childNodes].some((node) => node.nodeType === 3 && node.data.trim()));
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = (e) => {
    const colour = channels(getComputedStyle(e).backgroundColor);
    return colour[3] === 0 ? behind(e.parentElement) : colour;
  };
  const contrast = (e) => {
    const ratio = light(channels(getComputedStyle(e).color)) / light(behind(e));
    return Math.max(ratio, 1 / ratio);
  };
  const targets = shown.filter((e) => e.matches("a, button, select, summary, textarea, label:has(input)"));
  return {
    text: Math.min(...written.map((e) => parseFloat(getComputedStyle(e).fontSize))),
    contrast: Math.min(...written.map(contrast)),
    target: Math.min(...targets.map((e) => e.getBoundingClientRect().height)),
    width: document.documentElement.scrollWidth,
  };
}"""


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright):
    names = ("chromium", "chromium-browser") if request.param == "chromium" else ("firefox-esr", "firefox")
    program = next(filter(None, map(shutil.which, names)), None) or skip_unless_ci(f"{request.param} is not installed")
    channel = "moz-firefox" if request.param == "firefox" else None  # Firefox as it ships, over WebDriver BiDi.
    with playwright[request.param].launch(executable_path=program, channel=channel) as launched:
        yield launched


def restore(store):
    with Indexer(store, ["ja", "en"], workers=1) as indexer:
        indexer.add(CORPUS, replace=True)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    store, keys = folder / "store", folder / "keys.toml"
    restore(store)
    keys.write_text('[reader]\nkey = "reader-key"\ntags = ["station"]')
    with Service("--store", store, "--engine", engine_spec(folder), "--keys", keys, "--log-hits", key=KEY) as service:
        yield SimpleNamespace(url=service.url, client=service.client, folder=folder, store=store)


@pytest.fixture
def tab(browser, desk):
    """Fails the test if a script fails, or if anything is asked of another host."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith((desk.url, "data:")) or faults.append(sent.url))
    yield page
    page.close()
    (desk.folder / "stall").unlink(missing_ok=True)
    restore(desk.store)
    assert faults == []


@pytest.fixture
def page(tab, desk):
    tab.goto(desk.url)
    enter(tab, "#key", KEY)
    expect(tab.locator("#corpus")).to_have_text("8 entries")
    expect(tab.locator("#sentence")).to_be_focused()
    return tab


def enter(page, field, text):
    page.locator(field).fill(text)
    page.locator(field).press("Enter")


def look_up(page, text):
    enter(page, "#sentence", text)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_wrong_key_is_told_beside_its_field_and_forgotten(tab, desk):
    tab.goto(desk.url)
    expect(tab.locator("#key")).to_be_focused()
    enter(tab, "#key", "wrong")
    expect(tab.locator("#unlock [role=alert]")).to_have_text("That is not a key of this service.")
    assert tab.evaluate("sessionStorage.length") == 0
    enter(tab, "#key", "reader-key")
    expect(tab.locator("#corpus")).to_have_text("2 entries · station · read-only")
    look_up(tab, TICKET)
    expect(tab.locator(".match")).to_be_visible()
    expect(tab.locator("#results button")).to_have_count(0)
    press(tab, "Forget key")
    expect(tab.locator(".match")).to_have_count(0)


def test_each_piece_has_its_own_outcome_and_stored_sentences_can_be_read(page):
    look_up(page, f"{HESITANT_MAP}{TICKET}無理です。窓を開けません。")
    routes = ["From the corpus", "Machine translation", "Not in the corpus", "Machine translation"]
    expect(page.locator(".route")).to_have_text(routes)
    expect(page.locator(".piece .answer").first).to_have_text("Could I have a map?")
    last = page.locator(".piece").last
    expect(last.locator(".fault")).to_contain_text("Check this translation.")
    expect(last.locator(".match > p > .text")).to_have_text(WINDOW)
    expect(last.locator(".badge")).to_have_text("Differs")
    last.get_by_text("1 stored sentence").click()
    last.get_by_text("Compare with yours").click()
    expect(last.locator("dd")).to_have_text(["窓を開けません。", WINDOW])


def test_the_pair_behind_a_filled_wording_is_listed(page):
    look_up(page, "毛布をください。")
    expect(page.locator(".outcome")).to_contain_text("your “毛布” for “地図”")
    expect(page.locator(".stored .text").first).to_have_text("Could I have a map?")


def test_a_hanging_engine_hides_nothing_that_the_corpus_knows(page, desk):
    look_up(page, WINDOW)
    expect(page.locator(".answer")).to_have_text(OPEN)
    (desk.folder / "stall").touch()
    look_up(page, MAP + TICKET)
    expect(page.locator(".waiting")).to_be_visible()
    expect(page.locator(".answer")).to_have_text(["Could I have a map?"])
    (desk.folder / "stall").unlink()
    expect(page.locator(".whole .answer")).to_have_text("Could I have a map? I will buy a ticket.")


def test_a_pair_is_added_from_its_nearest_then_corrected_and_both_are_undone(page):
    look_up(page, CLOSE)
    expect(page.locator(".route")).to_have_text("Machine translation")
    press(page, "Add a pair")
    expect(page.locator("#target")).to_have_value(OPEN)
    expect(page.locator("#source")).to_have_value(CLOSE)
    press(page, "Save")
    expect(page.locator("#editor-error")).to_contain_text("still the translation of the other sentence")
    enter(page, "#target", "I will shut the window.")
    expect(page.locator(".answer")).to_have_text("I will shut the window.")
    expect(page.locator("#corpus")).to_have_text("9 entries")
    press(page, "Correct")
    enter(page, "#target", "I will close the window.")
    expect(page.locator(".answer")).to_have_text("I will close the window.")
    press(page, "Undo")
    expect(page.locator(".answer")).to_have_text("I will shut the window.")
    press(page, "Undo")
    expect(page.locator(".route")).to_have_text("Machine translation")
    expect(page.locator("#corpus")).to_have_text("8 entries")


def test_one_rival_is_preferred_and_removed_without_the_other(page):
    look_up(page, FINE)
    expect(page.locator(".match")).to_contain_text("None is preferred")
    row = page.locator(".stored", has_text=NO_THANKS)
    press(row, "Prefer")
    expect(page.locator(".answer")).to_have_text(NO_THANKS)
    expect(row.locator(".badge")).to_have_text("Preferred")
    press(row, "Remove")
    expect(page.locator(".answer")).to_have_text(THATS_FINE)
    press(page, "Undo")
    expect(page.locator(".answer")).to_have_text(NO_THANKS)


def test_the_corpus_is_searched_and_one_language_of_an_entry_removed(page):
    page.get_by_role("link", name="Search corpus").click()
    enter(page, "#words", "a MAP")
    expect(page.locator("mark")).to_have_text("a map")
    press(page.locator(".stored", has_text="請給我地圖。"), "Remove")
    expect(page.locator(".stored .text")).to_have_text(["Could I have a map?"])


def test_gaps_come_from_traffic_or_pasted_inputs_and_are_worked_through(page, desk):
    desk.client.post("/v1/retrieve", json={"sentences": ["犬が走ります。"] * 50})
    wait_for(lambda: "犬" in desk.client.post("/v1/gaps", json={"to": "en"}).text)
    page.get_by_role("link", name="Gaps").click()
    expect(page.locator(".gap p.text").first).to_have_text("犬が走ります。")
    page.locator("#inputs").fill("\n".join([MAP, "雪です。", CLOSE, f"えーと、{CLOSE}"]))
    press(page, "Find gaps")
    expect(page.locator(".count")).to_have_text(["2×", "1×"])
    press(page.locator(".gap").first, "Add a pair")
    enter(page, "#target", "I will close the window.")
    expect(page.locator(".gap p.text")).to_have_text(["雪です。"])


def test_a_look_up_has_an_address_that_survives_reload_and_back_and_reaches_no_server(page):
    urls = []
    page.on("request", lambda sent: urls.append(sent.url.partition("#")[0]))
    look_up(page, WINDOW)
    expect(page.locator(".answer")).to_have_text(OPEN)
    page.locator("#direction").select_option(label="English → Japanese")
    page.locator("#tag").select_option("desk")
    look_up(page, "Could I have a map?")
    expect(page.locator(".answer")).to_have_text(MAP)
    page.reload()
    expect(page.locator(".answer")).to_have_text(MAP)
    expect(page.locator(".chip")).to_contain_text("desk")
    page.evaluate("history.go(-3)")
    expect(page.locator(".answer")).to_have_text(OPEN)
    expect(page.locator("#sentence")).to_have_value(WINDOW)
    assert not [url for url in urls if "map" in url or "%" in url]


def test_similar_sentences_stay_listed_and_an_empty_box_shows_nothing(page):
    look_up(page, TICKET)
    expect(page.locator(".match")).to_have_count(1)
    page.get_by_label("Also list similar sentences").check()
    page.get_by_text("More options").click()
    page.locator("#top").select_option("3")
    expect(page.locator(".match", has_text="明日")).to_be_visible()
    look_up(page, NO_TICKET)
    page.locator("#preset").select_option("safe paper")
    expect(page.locator("[data-preset=safe] .badge").first).to_have_text("Differs")
    expect(page.locator("[data-preset=paper] .badge").first).to_have_text("Close enough")
    page.locator("#sentence").fill("")
    expect(page.locator(".match")).to_have_count(0)


def test_stored_and_typed_markup_stays_text(page):
    look_up(page, f"看板を見ます。{MARKUP}")
    expect(page.locator(".stored .text").first).to_have_text(MARKUP)
    page.get_by_role("link", name="Search corpus").click()
    enter(page, "#words", "<script>")
    expect(page.locator(".tag")).to_have_text("<i>tag</i>")
    assert (page.locator("main :is(img, script, i)").count(), page.title()) == (0, "iikae")


@CHROMIUM_ONLY
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_can_be_read_and_used_on_a_phone(page, scheme):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme=scheme)
    look_up(page, f"{HESITANT_MAP}{FINE}窓を開けません。" + "とても" * 90 + "寒い。")
    expect(page.locator(".whole .answer")).to_be_in_viewport()
    page.locator("details").evaluate_all("all => all.forEach((details) => (details.open = true))")
    expect(page.locator(".words .content").first).to_have_text("地図")
    measured = page.evaluate(MEASURES)
    assert measured["text"] >= 13 and measured["contrast"] >= 4.5 and measured["target"] >= 44, measured
    assert measured["width"] <= 360


@CHROMIUM_ONLY
def test_the_enter_that_confirms_a_conversion_sends_nothing(page):
    sent = []
    page.on("request", lambda request: request.url.endswith("translate") and sent.append(request.post_data_json))
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "ちず", "selectionStart": 2, "selectionEnd": 2})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    ime.send("Input.insertText", {"text": "地図"})
    safaris = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    ime.send("Input.dispatchKeyEvent", safaris)
    page.keyboard.insert_text("をください。")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text("Could I have a map?")
    assert {body["sentences"][0] for body in sent} == {MAP}


@CHROMIUM_ONLY
def test_an_error_is_in_plain_words_and_takes_the_place_of_older_results(page, desk):
    look_up(page, MAP)
    expect(page.locator(".answer")).to_be_visible()
    page.goto(f"{desk.url}/#q={MAP}&top=0")
    expect(page.locator("#error")).to_contain_text("The number to list cannot be used")
    expect(page.locator(".answer")).to_have_count(0)


@CHROMIUM_ONLY
def test_the_references_examples_run_after_authorize_and_delete_nothing(tab, desk):
    tab.goto(f"{desk.url}/docs")
    press(tab, "Authorize")
    enter(tab, ".auth-container input", KEY)
    press(tab, "Close")
    for operation, answer in (("libre_translate", '"translatedText"'), ("delete_entries", '"deleted": 0')):
        block = tab.locator(f".opblock[id$='-{operation}']")
        block.locator(".opblock-summary-control").click()
        press(block, "Try it out")
        press(block, "Execute")
        expect(block.locator(".live-responses-table")).to_contain_text(answer)
