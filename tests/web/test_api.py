import asyncio
import json
import signal
import threading

import httpx2
import pytest
from helpers import facts, running
from jsonschema import Draft202012Validator

import zp_hf
from zp_hf.cli import main
from zp_hf.web.guard import Guard
from zp_hf.web.serving import largest_body, make_app

TEXT = "姉がパンを買った。すぐ食べた。"
CHAT = [{"role": "user", "content": "昨日、冷蔵庫を注文しました。"}, {"role": "user", "content": "いつ届きますか？"}]
JSON = {"content-type": "application/json"}


class Watched:
    """The ready model, which notes the size of each group, and reads only while its `gate` is open."""

    def __init__(self, annotator):
        self.annotator, self.groups, self.gate = annotator, [], threading.Event()
        self.runtime = annotator.runtime
        self.gate.set()

    def __call__(self, documents, given):
        self.gate.wait(30)
        self.groups.append(len(documents))
        if any("秘密" in document.text for document in documents):
            raise KeyError(documents[-1].text)
        return self.annotator(documents, given)


@pytest.fixture
def model(ready):
    return Watched(ready.annotator)


@pytest.fixture
def send(model):
    """Sends requests at once, each as the keywords of `request`. The model waits until all have come."""
    app = Guard(make_app(model, 1000), "127.0.0.1", ["zp.example"], largest_body(1000))

    async def at_once(requests):
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost:8000") as client:
            model.gate.clear()
            tasks = [asyncio.create_task(client.request(**{"method": "POST", "url": "/analyze"} | r)) for r in requests]
            for _ in range(100):
                await asyncio.sleep(0)
            model.gate.set()
            return await asyncio.gather(*tasks)

    return lambda *requests: asyncio.run(at_once(requests))


def test_it_answers_as_the_pipeline_does_and_as_its_schema_says(send, ready):
    options = {"threshold": 0.1, "author": "山田"}
    text, chat, schema = send(
        {"json": {"text": f"# 題\n\n{TEXT}", "markup": "markdown"}},
        {"json": {"messages": CHAT, "include": ["restored"], **options}},
        {"method": "GET", "url": "/openapi.json"},
    )
    expected = ready(f"# 題\n\n{TEXT}", markup="markdown")
    assert facts(zp_hf.Document.from_dict(text.json()["document"])) == facts(expected)
    assert text.json()["restored"] == expected.restore()
    assert [row["predicate"] for row in text.json()["events"]] == ["買う", "食べる"]
    assert chat.json().keys() == {"restored", "insertions", "messages"}
    assert chat.json()["messages"] == ready(CHAT).restore_turns(**options) != CHAT
    for answer in (text, chat):
        Draft202012Validator({"$ref": "#/components/schemas/Analysis"} | schema.json()).validate(answer.json())


def test_more_caution_restores_less(send):
    answers = send(*({"json": {"messages": CHAT, "caution": caution}} for caution in (-10, 0, 10)))
    bold, usual, cautious = (len(own.json()["insertions"]) for own in answers)
    assert bold >= usual > cautious == 0


def test_requests_share_a_batch_and_a_bad_one_fails_alone(send, model):
    model.groups.clear()
    answers = send(*({"json": {"text": f"{number}回走った。"}} for number in range(12)))
    assert [own.json()["document"]["text"] for own in answers] == [f"{number}回走った。" for number in range(12)]
    assert len(model.groups) <= 3
    good, bad = {"json": {"text": TEXT}}, {"json": {"text": "1\n00:00:01 -> x\nあ", "markup": "subtitles"}}
    assert [own.status_code for own in send(good, good, bad, good)] == [200, 200, 422, 200]


def test_under_overload_it_refuses_and_then_recovers(send):
    answers = send(*[{"json": {"text": "a" * 1000}}] * 40)
    assert [own.status_code for own in answers] == [200] * 32 + [503] * 8
    assert answers[-1].headers["retry-after"] == "1"
    assert send({"json": {"text": "a" * 1000}})[0].status_code == 200


async def endless():
    while True:
        yield b" " * 10_000


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {"text": "あ" * 1001}}, 413, "over 1,000 characters"),
        ({"content": endless(), "headers": JSON}, 413, "bytes"),
        ({"content": b'{"text": ', "headers": JSON}, 400, "no JSON"),
        ({"content": '{"text": "あ"}'.encode("cp932"), "headers": JSON}, 400, "UTF-8"),
        ({"content": rb'{"text": "\ud800"}', "headers": JSON}, 400, "no JSON"),
        ({"content": b'{"messages": [{"a": ' + b"[" * 50_000, "headers": JSON}, 400, "no JSON"),
        ({"data": {"text": "あ"}}, 415, "Content-Type"),
        ({"json": {}}, 422, "either `text` or `messages`"),
        ({"json": {"text": "あ", "treshold": 1}}, 422, "treshold"),
        ({"json": {"text": "あ", "threshold": 2}}, 422, "threshold"),
        ({"json": {"text": "あ", "threshold": 1, "caution": 1}}, 422, "Give one of them"),
        ({"json": {"messages": [{"content": "あ"}]}}, 422, "message 1 names no role"),
        ({"method": "GET"}, 405, "Method Not Allowed"),
        ({"json": {"text": "あ"}, "headers": {"host": "other.example:8000"}}, 400, "--allow_host"),
        ({"json": {"text": "あ"}, "headers": {"host": "localhost.other.example"}}, 400, "Host header"),
        ({"json": {"text": "あ"}, "headers": {"origin": "https://other.example"}}, 403, "Origin"),
        ({"json": {"text": "あ"}, "headers": {"origin": "http://localhost:3000"}}, 403, "Origin"),
        ({"json": {"text": "あ"}, "headers": {"origin": "null"}}, 403, "Origin"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(send, request_, status, cause):
    (answer,) = send(request_)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True), answer.text


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "[::1]:8000"},
        {"host": "ZP.example"},
        {"origin": "http://localhost:8000"},
        {"origin": "https://zp.example"},
    ],
)
def test_its_own_names_are_served(send, headers):
    assert send({"json": {"text": ""}, "headers": headers})[0].json()["restored"] == ""


def test_a_bug_is_logged_without_the_users_text(send, caplog):
    (answer,) = send({"json": {"text": "".join(["秘", "密"])}})
    assert (answer.status_code, "KeyError" in caplog.text, "秘密" in caplog.text + answer.text) == (500, True, False)


@pytest.mark.slow
def test_the_command_listens_on_localhost_and_logs_no_text():
    with running("serve") as (address, process), httpx2.Client(base_url=address, trust_env=False) as client:
        assert address.startswith("http://127.0.0.1:")
        assert client.get("health", params={"q": "secret"}).json()["status"] == "ok"
        assert client.post("analyze", content=json.dumps({"text": "secret"}), headers=JSON).status_code == 200
        with pytest.raises(SystemExit, match="Give another --port"):
            main(["serve", "--port", str(client.base_url.port)])
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", 130)
