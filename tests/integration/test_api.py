"""The HTTP API, over a real socket and against real servers."""

import json
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from enricher import Facets
from enricher.jobs.blobs import change_job
from enricher.servers.ports import free_port
from enricher.servers.python_process import PythonProcess
from enricher.web import limits
from enricher.web.extraction import Extractions
from tests.support.api import JSON, TOKEN, Client, serving
from tests.support.commands import Background, enricher, eventually
from tests.support.site import Site, article, articles

TEXT = article("heat pump")["text"]


@pytest.fixture(scope="module")
def api(shared_settings):
    with serving(shared_settings) as client:
        yield client


@pytest.fixture(scope="module")
def library(shared_settings):
    """Enriched once, for the tests that only read."""
    site = Site(shared_settings)
    both = {
        "title": "Heat pumps and solar panels",
        "text": "Heat-pumps suit <b>solar panels</b>. NATO bought heat pumps.",
    }
    site.create(documents=articles(24) | {"a/b?c#<d>": both | {"salary": "confidential"}})
    site.run_once()
    site.hits()
    yield site
    site.clean_up()


def ids(results):
    return [document["id"] for document in results["documents"]]


def counts(facets):
    return {facet["phrase"]: facet["count"] for facet in facets}


def test_extract_gives_what_the_library_does_for_a_text_or_a_batch(api, extractor):
    one = api.post("/extract", text=TEXT)
    assert one["keyphrases"] == extractor.extract(TEXT).keyphrases != []
    batch = api.post("/extract", texts=["", TEXT])["results"]
    assert (batch[0]["keyphrases"], batch[1]) == ([], one)
    assert api.post("/extract", text=TEXT, language="af")["language"] == "af"


@pytest.mark.parametrize("has_job", [True, False])
def test_a_document_enriched_before_indexing_is_left_alone_by_the_watcher(api, site, tmp_path, has_job):
    (rules := tmp_path / "rules.txt").write_text("merge: heat pump => warmth machine\n")
    settings = {"rules": rules, "top": 3} if has_job else {}
    site.create(documents=articles(1))
    site.run_once(**settings)
    document = article("heat pump")
    answer = api.post("/extract", document=document, job=site.index if has_job else None)
    assert ("warmth machine" if has_job else "heat pump") in answer["keyphrases"]
    site.put({"early": document | answer["fields_to_index"]})
    before = site.seq_nos()
    site.run_once(**settings)
    assert site.seq_nos() == before


def test_search_filters_counts_and_pages(api, library):
    def search(**parameters):
        return api.get("/search", job=library.index, **parameters)

    assert counts(search()["facets"])["heat pump"] == search(phrase="Heat Pump")["total"] == 5
    assert ids(search(phrase=["heat pump", "solar panel"])) == ids(search(q="bought pumps")) == ["a/b?c#<d>"]
    assert "NATO" in counts(search(q="bought")["facets"])
    assert search()["pages"] == 3
    assert len({id_ for page in (1, 2, 3) for id_ in ids(search(page=page))}) == 25
    assert "garden hose" in counts(search(q="garden")["related"])
    assert counts(api.get("/suggest", job=library.index, q="Heat P")) == {"heat pump": 5}
    assert Facets(library.index, cluster=library.cluster).search("bought", ["solar panel"]).total == 1


@pytest.mark.parametrize("text", ["*", "salary:confidential", "confidential", 'zz" OR *:* {{', "/.*/ \\ [(~", "\0😀"])
def test_the_engines_query_syntax_is_only_text(api, library, text):
    assert api.get("/search", job=library.index, q=text)["total"] == 0
    assert api.get("/search", job=library.index, phrase=text)["total"] == 0
    assert api.get("/suggest", job=library.index, q=text) == []
    api.get("/document", 404, job=library.index, id=text, index=text)


def test_a_document_is_plain_text_with_its_phrases_marked_and_no_other_field(api, library):
    document = api.get("/document", job=library.index, id="a/b?c#<d>")
    segments = document["paragraphs"][0]
    assert "".join(segment["text"] for segment in segments) == "Heat-pumps suit solar panels. NATO bought heat pumps."
    assert [segment["text"] for segment in segments if segment["phrase"] == "heat pump"] == ["Heat-pumps", "heat pumps"]
    assert document["similar"]
    assert "confidential" not in json.dumps(document)
    explanation = api.get("/explain", job=library.index, id="a/b?c#<d>")
    assert [entry["phrase"] for entry in explanation["phrases"]] == document["keyphrases"]


def test_only_what_a_job_covers_can_be_read(api, site):
    site.create(documents={"in": article("heat pump") | {"team": "a"}, "out": article("gas boiler") | {"team": "b"}})
    other, alias = site.create(f"{site.prefix}-other", articles(1)), f"{site.prefix}-team"
    site.request("PUT", f"/{site.index}/_alias/{alias}", {"filter": {"term": {"team": "a"}}})
    site.register(alias)
    assert ids(api.get("/search", job=alias)) == ["in"]
    api.get("/document", 404, job=alias, id="out")
    api.get("/explain", 404, job=alias, id="0", index=other)
    for name in (other, "*", f"{alias},{other}x", ".."):
        api.get("/search", 404, job=name)
        assert "No job covers" in api.post("/enqueue", 404, index=name, ids=["0"])["detail"]


def test_an_index_that_mapped_our_field_by_itself_has_the_same_facets(api, site):
    site.create(documents=articles(1))
    site.run_once()
    enriched = site.sources()["0"] | {"keyphrases": ["Heat Pump", "Élysée", "pump"]}
    site.create(f"{site.prefix}-copy", {"x": enriched, "y": enriched | {"keyphrases": ["élysée", "heat pump"]}})
    for job, heat_pumps in ((f"{site.prefix}-copy", 2), (f"{site.prefix}-*", 3)):
        site.register(job)
        facets = {phrase.lower(): count for phrase, count in counts(api.get("/search", job=job)["facets"]).items()}
        assert (facets["heat pump"], facets["élysée"]) == (heat_pumps, 2)
        totals = [api.get("/search", job=job, phrase=phrase)["total"] for phrase in ("heat pump", "élysée", "pump")]
        assert totals == [heat_pumps, 2, 1]
        assert [facet["count"] for facet in api.get("/suggest", job=job, q="heat p")] == [heat_pumps]


def test_status_and_metrics_agree(api, library):
    (status,) = (job for job in api.get("/status") if job["index"] == library.index)
    assert (status["coverage"], status["enriched"], status["failures"]) == (1, 25, [])
    assert f'index="{library.index}"}} 25.0' in api.send("GET", "/metrics").data.decode()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        pytest.param(b"{", 400, "not JSON", id="cut short"),
        pytest.param(b"[]", 400, "object", id="array"),
        pytest.param(b'{"text": "\xff"}', 400, "UTF-8", id="encoding"),
        pytest.param(b'{"text": "\\ud800"}', 400, "surrogate", id="surrogate"),
        pytest.param(b'{"\\ud800": 1}', 400, "surrogate", id="surrogate key"),
        pytest.param(b'{"text": NaN}', 400, "NaN", id="NaN"),
        pytest.param(b'{"text": %s}' % (b"9" * 5000), 400, "digits", id="long number"),
        pytest.param(b"[" * 200_000, 400, "nested", id="very deep"),
        pytest.param(b'{"document": %s1%s}' % (b'{"a":' * 40, b"}" * 40), 400, "nested", id="deep"),
        pytest.param(b'{"text": 1}', 422, "text: ", id="type"),
        pytest.param(b'{"txet": "a"}', 422, "txet", id="unknown key"),
        pytest.param(b'{"document": {"body": "a"}}', 422, "none of the text fields (title, text)", id="no text field"),
        pytest.param(b'{"documents": [{"text": null}, {}]}', 422, "documents.1: ", id="no text field in a batch"),
        pytest.param(b"{}", 422, "exactly one", id="empty"),
        pytest.param(b'{"document": {}, "fields": ["keyphrases"]}', 400, "read and write", id="our field"),
        pytest.param(json.dumps({"texts": [""] * (limits.BATCH + 1)}), 422, "at most 100", id="batch"),
        pytest.param(json.dumps({"texts": [0] * limits.JSON_VALUES}), 413, "values", id="values"),
        pytest.param(b" " * (limits.BODY_BYTES + 1), 413, "5,000,000", id="large"),
        pytest.param([b" " * 100_000] * 51, 413, "5,000,000", id="large and chunked"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(api, body, status, cause):
    response = api.send("POST", "/extract", body=body, headers=JSON)
    assert response.status == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("name", "value"), [("page", 0), ("page", "x"), ("size", 51), ("q", "x" * 201), ("phrase", ["x"] * 21)]
)
def test_a_bad_parameter_is_refused_by_name(api, name, value):
    assert api.get("/search", 422, **{name: value})["detail"].startswith(name)


def test_paging_has_an_end(api):
    assert "10,000" in api.get("/search", 400, page=1001)["detail"]


def test_another_site_can_neither_read_nor_post(api, library):
    assert api.send("GET", "/jobs", headers={"Host": "localhost.example.org"}).status == 403
    assert api.send("GET", "/jobs", headers={"Host": "[::1]:8000"}).status == 200
    body = json.dumps({"index": library.index, "ids": ["0"]})
    assert api.send("POST", "/enqueue", body=body, headers={"Content-Type": "text/plain"}).status == 415
    assert api.send("POST", "/enqueue", body=body, headers=JSON | {"Sec-Fetch-Site": "cross-site"}).status == 403
    assert api.send("POST", "/enqueue", body=body, headers=JSON).status == 202


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE"])
@pytest.mark.parametrize(
    "header", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://localhost:1"}, {"Origin": "null"}]
)
def test_every_changing_method_is_refused_to_another_site(api, method, header):
    response = api.send(method, "/enqueue", body="{}", headers=JSON | header)
    assert (response.status, response.json()["detail"]) == (403, f"A page of another site may not {method} here.")


def test_listed_origins_may_read_and_no_more(shared_settings, library):
    def allowed(method, path, origin, **headers):
        return api.send(method, path, headers={"Origin": origin} | headers).headers.get("access-control-allow-origin")

    ours, search = "https://www.example.org", f"/search?job={library.index}"
    preflight = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
    with serving(shared_settings, serve_token=TOKEN, serve_origins="HTTPS://www.example.org:443/") as api:
        assert allowed("OPTIONS", search, ours, **preflight) == ours
        assert allowed("GET", search, ours, Authorization=f"Bearer {TOKEN}") == ours
        assert api.send("GET", search, headers={"Origin": ours}).status == 401
        assert allowed("GET", search, "https://example.org", Authorization=f"Bearer {TOKEN}") is None
        for path in ("/status", "/enqueue", "/rules"):
            assert allowed("OPTIONS", path, ours, **preflight) is None
    with pytest.raises(ValueError, match="no path or wildcard"):
        serving(shared_settings, serve_origins="*").__enter__()


def test_a_body_that_does_not_arrive_gets_a_408(api, monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.2)
    with socket.create_connection(("127.0.0.1", int(api.address.rpartition(":")[2])), timeout=60) as connection:
        headers = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 9"
        connection.sendall(f"POST /extract HTTP/1.1\r\n{headers}\r\n\r\n{{".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 408")


def test_a_job_of_another_release_gets_a_409(api, site):
    site.create(documents=articles(1))
    change_job(site.store, site.register().id, lambda job: job.changed(extractor_version=job.extractor_version + 1))
    assert "another version" in api.post("/extract", 409, text=TEXT, job=site.index)["detail"]


def test_a_full_queue_of_extractions_gets_a_429(shared_settings, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(limits, "EXTRACTIONS_WAITING", 1)
    monkeypatch.setattr(Extractions, "_call", lambda *_: released.wait(60) and [])
    with serving(shared_settings, workers=1) as api, ThreadPoolExecutor(3) as pool:
        sent = [pool.submit(api.send, "POST", "/extract", json={"texts": []}) for _ in range(3)]
        refused = next(as_completed(sent)).result()
        released.set()
        assert (refused.status, refused.headers["Retry-After"]) == (429, "1")
        assert sorted(one.result().status for one in sent) == [200, 200, 429]


def test_a_token_guards_all_data_and_is_needed_beyond_loopback(shared_settings):
    with serving(shared_settings, serve_token=TOKEN) as api:
        paths = api.get("/openapi.json")["paths"]
        for path in paths.keys() - {"/healthz"}:
            assert api.send(next(iter(paths[path])), path, headers={"Authorization": "Bearer é"}).status == 401
        assert api.send("GET", "/jobs", headers={"Authorization": f"Bearer {TOKEN}", "Host": "facets"}).status == 200
        assert api.get("/healthz") == {"opensearch": True, "redis": True}
    refused = enricher("serve", "--host", "0.0.0.0")
    assert refused.returncode == 2
    assert "ENRICHER_SERVE_TOKEN" in refused.stderr


def test_extraction_outlives_the_servers_and_health_says_which_is_away(shared_settings):
    with serving(shared_settings, opensearch_url=f"http://127.0.0.1:{free_port()}") as api:
        assert api.get("/healthz", 503) == {"opensearch": False, "redis": True}
        assert "Cannot reach" in api.get("/search", 503)["detail"]
        assert "heat pump" in api.post("/extract", text=TEXT)["keyphrases"]
    with serving(shared_settings, redis_url=f"redis://127.0.0.1:{free_port()}") as api:
        assert api.get("/healthz", 503) == {"opensearch": True, "redis": False}


def test_a_process_that_dies_in_a_request_gives_a_503_and_is_replaced(api, monkeypatch, caplog):
    expected, usual = api.post("/extract", text=TEXT), PythonProcess.call

    def killing(self, function, *arguments):
        if ["fatal"] in arguments:
            return usual(self, signal.raise_signal, signal.SIGKILL)
        return usual(self, function, *arguments)

    monkeypatch.setattr(PythonProcess, "call", killing)
    # More often than the pool has processes.
    for _ in range(3):
        assert "Try again" in api.post("/extract", 503, text="fatal")["detail"]
        assert api.post("/extract", text=TEXT) == expected
    assert "want of memory" in caplog.text


def test_a_stuck_extraction_stalls_nothing_else_and_its_crash_logs_no_text(api, library, monkeypatch, caplog):
    started, released, usual = threading.Event(), threading.Event(), PythonProcess.call

    def stuck(self, function, *arguments):
        if ["private words"] not in arguments:
            return usual(self, function, *arguments)
        started.set()
        released.wait(60)
        return usual(self, int, "private words")

    monkeypatch.setattr(PythonProcess, "call", stuck)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(api.post, "/extract", 500, text="private words")
        assert started.wait(60)
        assert api.get("/search", job=library.index)["total"] == 25
        assert api.post("/extract", text=TEXT)["keyphrases"]
        assert not slow.done()
        released.set()
    assert "ValueError" in caplog.text
    assert "private words" not in caplog.text + slow.result()["detail"]


def test_the_command_finds_the_private_redis_of_a_run(site):
    # The watcher cannot see a write that is never refreshed, so only the push can enrich it.
    site.create(refresh_interval="-1")
    with Background("serve", "--port", 0, env=site.env()) as server:
        eventually(lambda: "#token=" in server.output or not server.is_running)
        api = Client([word for word in server.output.split() if word.startswith("http://127.0.0.1:")])
        assert api.get("/healthz") == {"opensearch": True, "redis": None}
        with Background("run", site.index, "--fields", "title,text", env=site.env()):
            # Until a worker is listed. While the state index is being created, the answer is a 503.
            eventually(lambda: b'"processes"' in api.send("GET", "/status").data)
            site.bulk({"index": {"_index": site.index, "_id": "7"}}, article("wind turbine"))
            assert api.post("/enqueue", 202, index=site.index, ids=[7]) == {"queued": 1}
            site.await_phrase("7", "wind turbine")
            api.get("/rules", 401)
            assert api.as_editor().get("/rules") == {"lines": []}
    assert "Traceback" not in server.output
