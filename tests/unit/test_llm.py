"""An LLM's edit of the list, against a local server that plays back model-written answers."""

import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from gensim.test.utils import datapath

from enricher import EnricherError, Extractor
from enricher.extraction.profile_learning import learn
from enricher.extraction.sampling import draw_sample
from enricher.profile.topics import LLMEndpoint, TopicSource
from enricher.settings import ExtractionSettings
from enricher.topics.learning.llm_curation import MOST_REQUESTS, suggest_list
from tests.support.commands import enricher

NEWS = Path(datapath("lee_background.cor")).read_text().splitlines()[:120]
KEY = "sk-not-a-real-key"


def entry(label, broader="", synonyms=(), is_heading=False, is_name=False):
    return {"label": label, "synonyms": synonyms, "broader": broader, "is_heading": is_heading, "is_name": is_name}


def completion(content, finish_reason="stop", **more):
    text = content if isinstance(content, str) else json.dumps({"topics": content})
    return 200, json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}], **more})


@pytest.fixture
def server():
    """It gives `server.answers` in turn, and the last one from then on."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, self.headers["Authorization"], request))
            status, body = server.answers[min(len(server.requests), len(server.answers)) - 1]
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *arguments):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    server.endpoint = LLMEndpoint(f"http://127.0.0.1:{server.server_port}/v1/", "editor", KEY)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_only_the_valid_entries_that_the_sample_bears_out_become_topics(extractor, server, caplog):
    answer = [
        entry("summer games", is_heading=True),
        entry("cricket", "summer games", ["Test match", "Zebulon Quackenbush"]),
        entry("Cricket"),
        entry("bushfires", "weather"),
        entry("weather", "bushfires"),
        entry("knitting", "hobbies"),
        entry("hobbies", is_heading=True),
        entry("Yasser Arafat", is_name=True),
        entry("<script>alert(1)</script>"),
        entry("\x1b[2Jpolice"),
    ]
    cues = [{"label": "cricket", "cues": ["wicket", "bowler", "Quackenbush"]}, {"label": "unasked", "cues": ["fire"]}]
    server.answers = [(429, "busy"), completion(answer), completion(cues)]
    texts = [*NEWS, "Zebulon Quackenbush plays cricket."]
    with caplog.at_level(logging.WARNING):
        profile = learn(draw_sample(zip(texts)), ExtractionSettings(), topics=TopicSource(llm=server.endpoint))

    assert {topic.label for topic in profile.topic_list.topics} == {"summer games", "cricket", "bushfires", "weather"}
    assert "Quackenbush" not in json.dumps(profile.topic_list.as_json())
    assert Extractor(profile=profile).extract(NEWS[16]).facets == {
        "topics": ["cricket"],
        "tree": {"lvl0": ["summer games"], "lvl1": ["summer games > cricket"]},
    }
    assert "candidate labels with their counts, and the title or first 110 characters of 70 documents" in caplog.text
    assert {request[:2] for request in server.requests} == {("/v1/chat/completions", f"Bearer {KEY}")}
    sent = json.dumps(server.requests)
    assert not any(text[150:200] in sent for text in NEWS)


def test_the_requests_are_few_however_long_the_answer(server):
    server.answers = [completion([entry(f"topic {number}") for number in range(5000)]), completion([])]
    assert len(suggest_list(server.endpoint, [("cricket", 9)], ["A title"], 10**7)) == 250
    assert len(server.requests) == 6
    assert MOST_REQUESTS <= 20


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (completion('{"topics": [{"label": "cri', "length"), "cut short by its limit of tokens"),
        (completion("", "content_filter"), "cut short by a content filter"),
        (completion([], usage={"prompt_tokens": 40}), "read only 40 tokens"),
        (completion("Certainly! Here is a list."), "not the JSON that we asked for"),
        (completion([{"label": 7}]), "not the JSON that we asked for"),
        ((200, "<html>"), "did not answer as a chat completions API does"),
        ((200, " " * 3_000_000), "sent over 2,000,000 bytes"),
        ((401, f"Wrong key \x1b[2J{KEY}"), r"answered 401: Wrong key \[2J\.\.\."),
        ((307, ""), "answered 307"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_answer_names_its_cause(server, answer, message):
    server.answers = [answer]
    with pytest.raises(EnricherError, match=message):
        suggest_list(server.endpoint, [("cricket", 9)], ["A title"], 100)
    assert len(server.requests) == 1


def test_a_failure_leaves_the_earlier_profile_as_it_was(extractor, server, tmp_path):
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in NEWS[:30]))
    earlier = (Path(__file__).parent / "golden" / "news-0.2.profile").read_bytes()
    (tmp_path / "enricher.profile").write_bytes(earlier)
    env = {"ENRICHER_LLM_URL": server.endpoint.url, "ENRICHER_LLM_MODEL": "editor"}
    server.answers = [completion([entry("knitting")]), completion([])]
    result = enricher("learn", "in.jsonl", cwd=tmp_path, env=env)
    assert result.returncode
    assert "Sending to the LLM at 127.0.0.1" in result.stderr
    assert "bear out none of the topics" in result.stderr
    assert (tmp_path / "enricher.profile").read_bytes() == earlier
