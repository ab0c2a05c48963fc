"""A job goes on from what release 0.1 stored. `release-0.1.json` is a dump of that release's work, never edited."""

import json
from pathlib import Path

from enricher.index.cluster import path_of
from enricher.index.description import read_settings
from enricher.index.feed import read_checkpoints
from enricher.jobs.blobs import profile_of, rules_of
from enricher.methods import EXTRACTOR_VERSION
from tests.support.commands import enricher
from tests.support.site import article, users_fields

STORED = json.loads(Path(__file__).with_name("release-0.1.json").read_text())
RECORDS = {record["kind"]: record["data"] for record in STORED["state"]}
JOB = "test-released-docs:keyphrases"


def restore(site):
    site.prefix, site.index = "test-released", "test-released-docs"
    strict = STORED["mappings"]["properties"]
    site.create(mappings={"properties": strict | {"size": {"type": "integer", "ignore_malformed": True}}})
    site.put(STORED["documents"])
    site.request(
        "PUT", path_of(site.index, "_mapping"), {"properties": {"size": strict["size"] | {"ignore_malformed": False}}}
    )
    site.store.create()
    site.put({record["key"]: record for record in STORED["state"] if record["kind"] != "progress"}, site.store.alias)
    # Progress belongs to one life of an index, so it is moved to this one.
    uuid, point = (
        read_settings(site.cluster, site.index).uuid,
        read_checkpoints(site.cluster, [site.index])[site.index][0],
    )
    position = RECORDS["progress"]["shards"]["0"] | {"history": point.history, "head": point.highest}
    site.store.put("progress", JOB, RECORDS["progress"] | {"uuid": uuid, "shards": {"0": position}}, uuid)


def test_a_job_with_its_rules_profile_and_documents_goes_on(site):
    restore(site)
    env = {
        name: value for name, value in site.settings.as_environment().items() if name.endswith(("_URL", "NAMESPACE"))
    }
    status = site.status()
    assert (status.enriched, status.skipped, status.failed, status.max_rate) == (9, 0, 1, 500)
    site.put({"new": article("heat pump")}, version=7, version_type="external")

    done = enricher("watch", site.index, "--once", env=env)

    written = 1 if EXTRACTOR_VERSION == 1 else 10
    assert f"11 documents; 10 enriched, 0 skipped, 1 failed; {written} written" in done.stdout, done.stderr
    job = site.store.job(JOB)
    assert (job.extraction.top, job.language_field, job.writer_versions) == (5, "language", "internal")
    assert (job.profile, profile_of(site.store, job).documents) == (RECORDS["job"]["profile"], 40)
    assert rules_of(site.store, job).text == "heat pump => HVAC\nblock: town\n"
    sources = site.sources()
    assert all("HVAC" in sources[id_]["keyphrases"] for id_ in ("0", "4", "new"))
    assert all(users_fields(sources[id_]) == users_fields(old) for id_, old in STORED["documents"].items())
    assert site.versions() == dict.fromkeys(STORED["documents"], 1) | {"new": 7}
    assert site.failures().keys() == {"bad"}
