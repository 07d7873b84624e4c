from urllib.error import HTTPError
from urllib.parse import quote

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

from iikae import Indexer
from iikae.entries import Entry, Translation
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
    assert libre(client, [MAP, "", HESITANT_MAP], source="auto", target="EN", alternatives=2).json() == {
        "translatedText": ["A map, please.", "", "Could I have a map?"],
        "detectedLanguage": [{"confidence": 0, "language": "ja"}] * 3,
        "alternatives": [[], [], []],
    }
    fields = {"q": MAP, "source": "ja", "target": "en"}
    multipart = {name: (None, value) for name, value in fields.items()}
    for sent in ({"data": fields}, {"params": fields}, {"files": multipart}):
        assert client.post("/translate", **sent).json() == {"translatedText": "A map, please."}


def test_libretranslate_keeps_the_layout_of_text(client):
    translated = libre(client, f"  {MAP}\r\n---\n\n{HESITANT_TICKET} ").json()["translatedText"]
    assert translated == "  A map, please.\r\n---\n\nI will buy a ticket. "


@pytest.mark.parametrize("page", ["{}", "<!DOCTYPE html>\n<html><body>{}</body></html>"])
def test_libretranslate_keeps_markup_and_puts_translations_in_as_text(client, page):
    markup = '{}<p class="a">{}<br> {}</p><code>地図</code><span translate="no">地図</span><!-- 地図 -->'
    translated = libre(client, page.format(markup.format(MAP, TICKET, UMBRELLA)), format="html").json()
    expected = markup.format("A map, please.", "I will buy a ticket.", "&lt;b&gt;Umbrellas&lt;/b&gt; &amp; more.")
    assert translated["translatedText"] == page.format(expected)


def test_libretranslate_never_passes_off_the_source_as_a_translation(client):
    alone = libre(client, f"{MAP}\n無理です。")
    assert (alone.status_code, alone.json()["error"][:15]) == (400, "No translation:")
    listed = libre(client, ["無理です。", MAP]).json()
    assert (listed["translatedText"], list(listed["untranslated"])) == (["", "A map, please."], ["0"])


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
            assert weblate.get(f"/tmserver/{languages}/unit/{MAP}").status_code == 404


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
    assert serve(str(tmp_path / "store"), targets=()).get(f"/tmserver/ja/en/unit/{MAP}").status_code == 404
