"""A writer hands over its documents and learns what became of each, with our code or with none of it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from enricher import enqueue_and_wait
from enricher.index.cluster import path_of
from tests.support.api import serving
from tests.support.site import TOO_LONG, article

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
DOCUMENTS = {
    "plain": article("heat pump"),
    "long": TOO_LONG,
    "reserved": article("gas boiler") | {"_version_type": []},
}
OUTCOMES = {"plain": "enriched", "long": "skipped", "reserved": "failed", "absent": "missing"}


@pytest.fixture
def written(site):
    site.create(documents=DOCUMENTS)
    site.register()
    return site


def test_each_document_has_its_outcome_also_when_it_is_pushed_again(written):
    for _ in range(2):
        outcomes = enqueue_and_wait(written.index, OUTCOMES, settings=written.settings, timeout=60)
        assert [(one.id, one.status) for one in outcomes] == list(OUTCOMES.items())
        assert [bool(one.reason) for one in outcomes] == [False, True, True, False]
        assert "heat pump" in written.phrases("plain")


def test_the_api_waits_no_longer_than_it_is_asked_to(written):
    job = f"{written.index}:keyphrases"
    with serving(written.settings) as api:
        answer = api.post("/enqueue", 202, index=written.index, ids=["plain", "absent"], wait=60)
        assert answer["queued"] == 1
        assert answer["outcomes"][0] == {"id": "plain", "job": job, "status": "enriched", "reason": None}
        written.store.change_controls(job, paused="all")
        (outcome,) = api.post("/enqueue", 202, index=written.index, ids=["long"], wait=0.2)["outcomes"]
    assert outcome["status"] == "waiting"


def test_a_filtered_alias_tells_nothing_of_what_lies_outside_it(site):
    alias = f"{site.prefix}-alias"
    site.request("PUT", path_of(site.create(documents=DOCUMENTS), "_alias", alias), {"filter": {"match_none": {}}})
    site.register(alias)
    outcomes = enqueue_and_wait(alias, ["plain", "absent"], settings=site.settings, timeout=60)
    assert {(one.status, "left to the watcher" in one.reason) for one in outcomes} == {("waiting", True)}
    assert site.phrases("plain") is None


def test_the_manuals_celery_application_needs_none_of_our_code(written):
    (code,) = re.findall(r"```python\n(import json\n.*?)```", MANUAL, re.S)
    socket = written.settings.redis_url.get_secret_value()
    for old, new in {
        'write("redis://localhost:6379/0"': f'write("{socket.replace("unix:", "redis+socket:")}"',
        "redis://localhost:6379/0": socket,
        "yrank-enricher:": f"{written.settings.namespace}:",
        "articles": written.index,
        '["id-1", "id-2"]': json.dumps(list(OUTCOMES)),
    }.items():
        code = code.replace(old, new)
    without_us = "import sys; sys.modules['enricher'] = None\n"
    script = f"{without_us}{code}\nprint(json.dumps(outcomes))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert {one["id"]: one["status"] for one in json.loads(done.stdout)} == OUTCOMES
