import json
import socket
import time

import pytest

from iikae.errors import EngineError, UsageError
from iikae.translator import EngineOptions, Task, open_engine

KEY = "key-0123456789abcdef"


def outputs(spec, texts, task=Task("ja", "en"), **options):  # noqa: B008
    with open_engine(spec, EngineOptions(**options)) as engine:
        return engine.translate(texts, task)


def asked(request):
    return request.body.get("q") or [request.body["messages"][-1]["content"]]


def completion(content, ending="stop"):
    message = {"role": "assistant", "content": content, "refusal": None}
    return {"object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": ending}]}


def upper(request):
    texts = [text.upper() for text in asked(request)]
    return {"translatedText": texts} if "q" in request.body else completion(texts[0])


both_kinds = pytest.mark.parametrize("kind", ["libretranslate", "openai"])


def test_libretranslate_gets_its_documented_request(web, monkeypatch):
    monkeypatch.setenv("LIBRETRANSLATE_API_KEY", KEY)
    server = web(upper)
    assert [o.text for o in outputs(f"libretranslate:{server.url}/", ["a", "b"], Task("ja", "zh-tw"))] == ["A", "B"]
    (request,) = server.requests
    assert request.path == "/translate"
    assert request.body == {"q": ["a", "b"], "source": "ja", "target": "zt", "format": "text", "api_key": KEY}


@pytest.mark.parametrize("suffix", ["", "/v1", "/v1/chat/completions"])
def test_a_chat_server_gets_its_documented_request(web, monkeypatch, suffix):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = web(upper)
    assert outputs(f"openai:{server.url}{suffix}", ["a"], model="small")[0].text == "A"
    (request,) = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert request.body["model"] == "small"
    assert [message["role"] for message in request.body["messages"]] == ["system", "user"]


def test_libretranslates_batch_and_length_limits_cost_only_the_long_sentence(web):
    def limited(request):
        if len(asked(request)) > 2 or any(len(text) > 5 for text in asked(request)):
            return 400, {"error": "Invalid request: request (9) exceeds text limit (5)"}, {}
        return upper(request)

    found = outputs(f"libretranslate:{web(limited).url}", ["a", "b", "too long", "d", "e"])
    assert [output.text for output in found] == ["A", "B", None, "D", "E"]
    assert "exceeds text limit" in found[2].note


@both_kinds
@pytest.mark.parametrize(
    "reply",
    [(429, {"error": "Slowdown"}, {}), (503, b"", {}), (200, b'{"translatedText": ["cut', {})],
    ids=["429", "503", "cut JSON"],
)
def test_a_passing_fault_is_retried(web, kind, reply):
    server = web(lambda request: reply if len(server.requests) < 3 else upper(request))
    assert outputs(f"{kind}:{server.url}", ["a"])[0].text == "A"


def test_retry_after_is_obeyed(web):
    times = []

    def busy_once(request):
        times.append(time.monotonic())
        return (429, {}, {"Retry-After": "0.3"}) if len(times) == 1 else upper(request)

    assert outputs(f"libretranslate:{web(busy_once).url}", ["a"])[0].text == "A"
    assert times[1] - times[0] >= 0.3


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        ("libretranslate", {"translatedText": None}),
        ("libretranslate", {"translatedText": []}),
        ("libretranslate", {"translatedText": ["1", "2", "3", "4"]}),
        ("libretranslate", (500, {"error": "Cannot translate text"}, {})),
        ("libretranslate", (200, b'{"transl', {"Content-Length": 500})),
        ("openai", completion(None)),
        ("openai", completion("The train lea", "length")),
        ("openai", completion("", "content_filter")),
        ("openai", completion("Here it is:\nBAD")),
        ("openai", completion("<think>Let me see")),
        ("openai", {"choices": []}),
        ("openai", (429, {"error": {"message": "slow down"}}, {})),
    ],
)
def test_a_bad_reply_is_reported_for_its_sentence_alone(web, kind, reply):
    server = web(lambda request: reply if "bad" in asked(request) else upper(request))
    found = outputs(f"{kind}:{server.url}", ["a", "bad", "c"])
    assert [(output.text, output.failed) for output in found] == [("A", False), (None, True), ("C", False)]


@both_kinds
def test_a_time_out_is_reported_for_its_sentence_alone(web, kind):
    server = web(lambda request: time.sleep(2 * ("slow" in asked(request))) or upper(request))
    slow, quick = outputs(f"{kind}:{server.url}", ["slow", "b"], timeout=0.7)
    assert (slow.text, slow.failed, quick.text) == (None, True, "B")


@both_kinds
def test_a_refused_key_is_named_but_never_printed(web, run, monkeypatch, kind):
    monkeypatch.setenv(f"{kind.upper()}_API_KEY", KEY)
    server = web(lambda request: (403, {"error": {"message": f"Invalid API key {KEY}"}}, {}))
    done = run("translate", "--engine", f"{kind}:{server.url}", "--no-pre-edit", "--to", "en", "a")
    assert done.exit_code == 1
    assert f"{kind.upper()}_API_KEY" in done.stderr
    assert KEY not in done.stdout + done.stderr


def test_a_redirect_is_not_followed(web):
    elsewhere = web(upper)
    server = web(lambda request: (307, b"", {"Location": f"{elsewhere.url}/translate"}))
    with pytest.raises(EngineError, match="redirects"):
        outputs(f"libretranslate:{server.url}", ["a"])
    assert not elsewhere.requests


@both_kinds
def test_a_server_that_is_down_is_one_error_without_its_password(kind):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(EngineError, match="cannot be reached") as caught:
            outputs(f"{kind}:http://me:hunter2@127.0.0.1:{reserved.getsockname()[1]}", ["a"] * 40)
    assert "hunter2" not in str(caught.value)


def test_a_model_that_refuses_a_temperature_is_asked_without_one(web):
    refusal = (400, {"error": {"message": "Unsupported value: 'temperature'"}}, {})
    server = web(lambda request: refusal if "temperature" in request.body else upper(request))
    assert outputs(f"openai:{server.url}", ["a"])[0].text == "A"


def test_the_target_language_must_be_known(web):
    with pytest.raises(UsageError, match="--to"):
        outputs(f"openai:{web(upper).url}", ["a"], Task())


def test_stored_pairs_reach_the_prompt_only_on_request_and_within_the_tags(web, corpus, run):
    corpus(("赤い傘を買いました。", "I bought a red umbrella."), ("駅は遠いです。", "It is far."), tags=["ours"])
    store = corpus(("青い傘を買いました。", "Their secret umbrella."), tags=["theirs"])
    server = web(lambda request: completion("I bought an umbrella."))
    call = (
        "translate",
        "--engine",
        f"openai:{server.url}",
        "--store",
        store,
        "--tag",
        "ours",
        "青い傘を買いましたよ。",
    )
    assert run(*call).stdout == run(*call, "--examples", 1).stdout == "I bought an umbrella.\n"
    plain, primed = ([message["content"] for message in request.body["messages"][1:]] for request in server.requests)
    assert plain == ["青い傘を買いましたよ。"]
    assert primed == ["赤い傘を買いました。", "I bought a red umbrella.", *plain]
    assert "secret" not in json.dumps([request.body for request in server.requests])
