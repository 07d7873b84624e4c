from urllib.error import HTTPError
from urllib.parse import quote

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

from iikae import Indexer
from iikae.entries import Entry, Translation
from iikae.translator import Engine
from tests.service.corpus import HESITANT_MAP, HESITANT_TICKET, KEY, MAP, NO_TICKET, TICKET, UMBRELLA


def libre(client, q, **more):
    return client.post("/translate", json={"q": q, "source": "ja", "target": "en"} | more)


def units(client, text, base="/tmserver/ja/en", **params):
    response = client.get(f"{base}/unit/{quote(text, safe='')}", params=params)
    assert response.status_code == 200, response.text
    return [(unit["target"], unit["quality"]) for unit in response.json()]


def test_a_published_libretranslate_client_works(live, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    api = LibreTranslateAPI(live.url, KEY)
    assert api.languages() == [
        {"code": "ja", "name": "Japanese", "targets": ["en"]},
        {"code": "en", "name": "English", "targets": []},
    ]
    assert api.translate(HESITANT_TICKET, "ja", "en") == "I will buy a ticket."
    for key, target, status in ((None, "en", 400), ("wrong", "en", 403), (KEY, "fr", 400)):
        with pytest.raises(HTTPError) as refused:
            LibreTranslateAPI(live.url, key).translate(MAP, "ja", target)
        assert refused.value.code == status


def test_libretranslate_takes_lists_forms_and_query_strings(client):
    assert libre(client, [TICKET, "", HESITANT_MAP], source="auto", target="EN", alternatives=2).json() == {
        "translatedText": ["I will buy a ticket.", "", "Could I have a map?"],
        "detectedLanguage": [{"confidence": 0, "language": "ja"}] * 3,
        "alternatives": [[], [], []],
    }
    fields = {"q": MAP, "source": "ja", "target": "en"}
    multipart = {name: (None, value) for name, value in fields.items()}
    for sent in ({"data": fields}, {"params": fields}, {"files": multipart}):
        assert client.post("/translate", **sent).json() == {"translatedText": "Could I have a map?"}


def test_libretranslate_keeps_the_layout_of_text(client):
    translated = libre(client, f"  {MAP}\r\n---\n\n{HESITANT_TICKET} ").json()["translatedText"]
    assert translated == "  Could I have a map?\r\n---\n\nI will buy a ticket. "


@pytest.mark.parametrize("page", ["{}", "<!DOCTYPE html>\n<html><body>{}</body></html>"])
def test_libretranslate_keeps_markup_and_puts_translations_in_as_text(client, page):
    markup = '{}<p class="a">{}<br> {}</p><code>地図</code><span translate="no">地図</span><!-- 地図 -->'
    translated = libre(client, page.format(markup.format(MAP, TICKET, UMBRELLA)), format="html").json()
    expected = markup.format("Could I have a map?", "I will buy a ticket.", "&lt;b&gt;Umbrellas&lt;/b&gt; &amp; more.")
    assert translated["translatedText"] == page.format(expected)


def test_libretranslate_gives_neither_a_blank_nor_the_source_for_a_translation(client):
    for q, start in ((f"{MAP}\n無理です。", "No translation:"), ([MAP, "無理です。"], "No translation for text 2:")):
        response = libre(client, q)
        assert (response.status_code, response.json()["error"].startswith(start)) == (400, True)


def test_libretranslates_auto_picks_a_side_and_never_hands_a_foreign_text_back(serve, client, tmp_path):
    with Indexer(tmp_path / "store", ["ja", "en"], workers=1) as indexer:
        indexer.add([Entry(MAP, (Translation("A map.", "en"),))])
    both = serve(str(tmp_path / "store"), engine=None, targets=())
    assert libre(both, "A map.", source="auto", target="ja").json()["translatedText"] == MAP
    assert libre(client, "A map.", source="auto", target="ja").status_code == 400


def test_libretranslate_finds_a_stored_message_of_two_lines(client):
    assert libre(client, ["往復/片道\nどちらですか。\n"]).json() == {"translatedText": ["Return or single?\n"]}


class Polyglot(Engine):
    multilingual = True

    def language_pairs(self):
        return [("ja", "en"), ("ja", "fr"), ("es", "fr")]

    def translate(self, texts, task):
        return [f"Traduit de {task.source} en {task.target}." for _ in texts]


def test_libretranslate_passes_on_the_pairs_that_only_the_engine_has(serve, phrases):
    client = serve(phrases, engine=Polyglot(), targets=())
    listed = {each["code"]: each["targets"] for each in client.get("/languages").json()}
    assert (listed["ja"], listed["es"]) == (["en", "zh-Hant", "fr"], ["fr"])
    assert libre(client, MAP).json() == {"translatedText": "Could I have a map?"}
    for source, text in (("ja", MAP), ("es", "Un mapa, por favor.")):
        assert libre(client, text, source=source, target="fr").json()["translatedText"] == f"Traduit de {source} en fr."
    assert libre(client, "Un mapa.", source="es").status_code == 400
    assert libre(serve(phrases, engine=Polyglot()), MAP, target="fr").status_code == 400  # --to en still holds.


@pytest.mark.parametrize("options", [{}, {"engine": None}])
def test_weblates_check_of_its_settings_passes_whatever_the_languages(serve, phrases, options):
    client = serve(phrases, **options)
    assert units(client, "test", "/tmserver/en/de") == []
    assert libre(client, ["test"], source="en", target="de").json() == {"translatedText": ["Test"]}
    assert libre(client, ["rest"], source="en", target="de").status_code == 400


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    pairs = [
        ("%(guest)s has table %(table)s.", "Tisch %(table)s gehört %(guest)s."),
        ("Put %s into %s", "In %2$s kommt %1$s"),
        ("Wrap %s in %s", "%s in %s wickeln"),
        ("Read the <b>house rules</b> now.", "Lies jetzt die <b>Hausordnung</b>."),
        ("%(name)s is asleep.", "%(other)s schläft."),
        ("We sent 4 crates.", "Wir haben 4 Kisten geschickt."),
        ("Filter", "Filtern"),
        ("Bank", "Ufer"),
        ("Bank", "Geldinstitut"),
        ("Save", "Sparen"),
    ]
    with Indexer(tmp_path_factory.mktemp("messages") / "store", "en", workers=1) as indexer:
        for imported in (pairs, [("Save", "Speichern")]):
            indexer.add([Entry(text, (Translation(german, "de"),)) for text, german in imported])
        return indexer.store.location


@pytest.mark.parametrize(
    ("masked", "expected"),
    [
        ("[X0X] has table [X20X].", "Tisch [X20X] gehört [X0X]."),
        ("Put [X4X] into [X12X]", "In %2$s kommt %1$s"),
        ("Wrap [X5X] in [X11X]", "[X5X] in [X11X] wickeln"),
        ("Read the [X9X]house rules[X23X] now.", "Lies jetzt die [X9X]Hausordnung[X23X]."),
    ],
)
def test_weblates_masks_match_stored_placeholders_and_come_back(serve, messages, masked, expected):
    client = serve(messages, engine=None, targets=())
    assert units(client, masked, "/tmserver/en/de") == [(expected, 100)]
    assert libre(client, [masked], source="en", target="de").json() == {"translatedText": [expected]}


def test_tmserver_lets_weblate_fill_in_only_what_is_certain(serve, messages):
    client = serve(messages, engine=None, targets=())
    for text in (
        "We sent 7 crates.",  # Another word in a slot.
        "[X0X] has no table [X23X].",
        "[X0X] has table [X13X].",  # Two %s, which the translation would swap.
        "[X0X] is asleep.",  # Its translation has a placeholder that it lacks.
    ):
        assert units(client, text, "/tmserver/en/de") == [], text
    assert units(client, "Save", "/tmserver/en/de") == [("Speichern", 100), ("Sparen", 79)]
    assert sorted(units(client, "Bank", "/tmserver/en/de")) == [("Geldinstitut", 79), ("Ufer", 79)]
    assert all(quality < 100 for _, quality in units(client, "Filters", "/tmserver/en/de"))


def test_libretranslate_errors_have_its_wording(client):
    unclosed = "Invalid request: the HTML has a tag, comment or script that is not closed"
    for response, message in [
        (libre(client, ""), "Invalid request: missing q parameter"),
        (client.post("/translate", json={"q": MAP, "source": "ja"}), "Invalid request: missing target parameter"),
        (client.post("/translate", content=b"{"), "Invalid JSON format"),
        (libre(client, MAP, source="de"), "de is not supported"),
        (libre(client, MAP, target="de"), "de is not supported"),
        (libre(client, MAP + "<b" * 3000, format="html"), unclosed),
    ]:
        assert (response.status_code, response.json()) == (400, {"error": message})


def test_libretranslate_tells_the_chinese_scripts_apart(serve, phrases):
    client = serve(phrases, targets=())
    assert client.get("/languages").json()[0]["targets"] == ["en", "zh-Hant"]
    for code in ("zt", "zh-Hant", "zh-TW"):
        assert libre(client, HESITANT_MAP, target=code).json() == {"translatedText": "請給我地圖。"}
    assert libre(client, HESITANT_MAP, target="zh").status_code == 400


def test_tmserver_as_weblate_calls_it(live):
    with httpx.Client(base_url=live.url.replace("//", f"//weblate:{KEY}@"), trust_env=False) as weblate:
        languages = weblate.get("/tmserver/languages/").json()
        assert languages == {"sourceLanguages": ["ja"], "targetLanguages": ["en", "zh", "zh_tw"]}
        assert units(weblate, MAP, "/tmserver/ja/zh_tw") == [("請給我地圖。", 100)]
        assert units(weblate, "往復/片道\nどちらですか。") == [("Return or single?", 100)]
        [(target, quality)] = units(weblate, HESITANT_MAP)
        assert (target, 80 <= quality < 100) == ("Could I have a map?", True)
        assert units(weblate, HESITANT_MAP, min_similarity=100) == []
        for languages in ("de/en", "ja/de"):
            assert units(weblate, MAP, f"/tmserver/{languages}") == []


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_tmserver_lists_refused_matches_only_when_asked_and_never_to_be_filled_in(serve, phrases, preset):
    client = serve(phrases, preset=preset)
    assert units(client, "窓を開けません。") == []
    target, quality = units(client, "窓を開けません。", "/tmserver-fuzzy/ja/en")[0]
    assert (target, 0 < quality < 80) == ("I will open the window.", True)
    assert len(units(client, NO_TICKET, "/tmserver-fuzzy/ja/en", max_candidates=1)) == 1


def test_tmserver_takes_the_language_of_unnamed_translations_from_to(serve, tmp_path):
    with Indexer(tmp_path / "store", workers=1) as indexer:
        indexer.add([Entry(MAP, (Translation("A map."),))])
    assert units(serve(str(tmp_path / "store")), MAP) == [("A map.", 100)]
    assert units(serve(str(tmp_path / "store"), targets=()), MAP) == []
