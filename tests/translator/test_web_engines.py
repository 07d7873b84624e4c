import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from iikae.errors import EngineError, UsageError
from iikae.translator import EngineOptions, Task, libretranslate, open_engine

KEY = "key-0123456789abcdef"


def outputs(spec, texts, task=Task("ja", "en"), **options):  # noqa: B008
    with open_engine(spec, EngineOptions(**options)) as engine:
        return engine.ask(texts, task)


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
    [(429, {"error": "Slowdown"}, {"Retry-After": "0.01"}), (503, b"", {}), (200, b'{"translatedText": ["cut', {})],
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
        "青い傘を買いました。",
    )
    assert run(*call).stdout == run(*call, "--examples", 1).stdout == "I bought an umbrella.\n"
    plain, primed = ([message["content"] for message in request.body["messages"][1:]] for request in server.requests)
    assert plain == ["青い傘を買いました。"]
    assert primed == ["赤い傘を買いました。", "I bought a red umbrella.", *plain]
    assert "secret" not in json.dumps([request.body for request in server.requests])


@pytest.fixture
def limited(web, monkeypatch):
    """A server that counts and refuses as LibreTranslate does, on a clock that only the engine's waits move."""
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(libretranslate, "time", clock)

    def start(limit, unit, seconds):
        window = SimpleNamespace(ends=0, spent=0)

        def answer(request):
            if clock.now >= window.ends:
                window.ends, window.spent = clock.now + seconds, 0
            if window.spent >= limit:
                server.refusals += 1
                return 429, {"error": f"Slowdown: {limit} per 1 {unit}"}, {}
            window.spent += len(asked(request))
            return upper(request)

        server = web(answer)
        server.refusals, server.clock = 0, clock
        return server

    return start


@pytest.mark.parametrize(("unit", "seconds"), [("minute", 60), ("hour", 3600)])
def test_libretranslates_rate_limit_is_met_once_and_then_kept(limited, unit, seconds):
    server, texts = limited(10, unit, seconds), [f"s{number}" for number in range(80)]
    with open_engine(f"libretranslate:{server.url}") as engine, ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda at: engine.ask(texts[at : at + 4], Task("ja", "en")), range(0, 80, 4))
        assert [output.text for four in found for output in four] == [text.upper() for text in texts]
    assert server.refusals == 1
    assert 6 * seconds < server.clock.now - 1000 < 8 * seconds


def test_a_limit_too_long_to_wait_for_is_not_knocked_at_again(limited):
    server = limited(1, "day", 86_400)
    with open_engine(f"libretranslate:{server.url}") as engine:
        engine.ask(["a"], Task("ja", "en"))
        for _ in range(3):
            with pytest.raises(EngineError, match="nothing more for 1440 minutes"):
                engine.ask(["b"], Task("ja", "en"))
    assert server.refusals == 1


def test_libretranslate_names_its_pairs_in_standard_codes(web):
    server = web(
        lambda request: [{"code": "en", "targets": ["en", "zh-Hans", "zt"]}, {"code": "pb", "targets": ["en"]}]
    )
    with open_engine(f"libretranslate:{server.url}/translate") as engine:
        assert engine.language_pairs() == engine.language_pairs() == [("en", "zh"), ("en", "zh-hant"), ("pt-br", "en")]
    assert [request.path for request in server.requests] == ["/languages"]


def test_a_chat_servers_rate_limit_is_waited_out_but_not_spent_credit(web):
    server = web(lambda request: (429, {}, {}) if len(server.requests) < 8 else upper(request))
    assert outputs(f"openai:{server.url}", ["a"])[0].text == "A"
    broke = web(lambda request: (429, {"error": {"message": "No credit", "code": "insufficient_quota"}}, {}))
    with pytest.raises(EngineError, match="No credit"):
        outputs(f"openai:{broke.url}", ["a"])
    assert len(broke.requests) == 1


@pytest.mark.parametrize("suffix", ["", "/chat/completions"])
def test_azure_keeps_its_path_and_version_and_gets_its_own_header(web, monkeypatch, suffix):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = web(upper)
    assert outputs(f"openai:{server.url}/openai/deployments/mt{suffix}?api-version=2024-10-21", ["a"])[0].text == "A"
    (request,) = server.requests
    assert request.path == "/openai/deployments/mt/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == KEY


def vllm(*models):
    def answer(request):
        if request.path == "/v1/models":
            return {"object": "list", "data": [{"id": model} for model in models]}
        if request.body["model"] not in models:
            return 404, {"object": "error", "message": f"The model `{request.body['model']}` does not exist."}, {}
        return upper(request)

    return answer


def test_vllm_is_asked_for_the_name_of_its_model(web):
    assert [output.text for output in outputs(f"openai:{web(vllm('org/small')).url}", ["a", "b"])] == ["A", "B"]
    with pytest.raises(EngineError, match=r"give --model .* \(it has org/small, org/large\)"):
        outputs(f"openai:{web(vllm('org/small', 'org/large')).url}", ["a"])
    with pytest.raises(EngineError, match="`tiny` does not exist"):
        outputs(f"openai:{web(vllm('org/small')).url}", ["a"], model="tiny")


def test_a_chat_model_sees_the_whole_input_but_never_as_the_systems_words(web):
    server = web(upper)
    with open_engine(f"openai:{server.url}") as engine:
        found = engine.ask(["it is red", "hi"], Task("en", "de"), ["my bag. it is red", "hi"])
    assert [output.text for output in found] == ["IT IS RED", "HI"]
    alone, in_context = sorted((request.body["messages"] for request in server.requests), key=len)
    assert len(alone) == 2
    assert [message["role"] for message in in_context if "my bag" in message["content"]] == ["user"]
