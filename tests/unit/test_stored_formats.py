"""What users have stored must open in every later release. These are format 1, and are never edited."""

import io
import json
import zipfile

import pytest

from enricher import EnricherError, Extraction, Extractor
from enricher.extraction.result import Keyphrase
from enricher.jobs.job import Job
from enricher.profile.profile import PROFILE_FORMAT, Profile
from enricher.rules.rules import Rules

JOB = {
    "index": "articles",
    "fields": ["title", "text"],
    "output_field": "keyphrases",
    "language_field": "lang",
    "extraction": {"method": "yrank", "top": 5, "language": None, "spacy_model": None, "vectors": None},
    "vectors_digest": None,
    "allow_external_versions": False,
    "extractor_version": 1,
    "wants_profile": True,
    "profile": "0123456789abcdef",
    "profile_learnt": "2026-12-31",
    "profile_documents": 300,
    "rules": "fedcba9876543210",
    "rules_sweep": {"earlier": None, "query": None},
}
DOCUMENT = {
    "title": "Heat pumps",
    "text": "The heat pump is quiet.",
    "lang": "en",
    "keyphrases": ["HVAC"],
    "keyphrases_meta": {
        "scores": [0.5],
        "language": "en",
        "status": "ok",
        "fingerprint": "a91fa01546e722b501affb126f775e56",
        "state": "48ee0b0c1ce4_ok",
        "format": 1,
        "rules": ["0a81c068fcbe"],
    },
}
PROFILE = {
    "manifest.json": {"format": 1, "languages": {"en": 300}},
    "boilerplate.json": {"hashes": [], "everywhere": []},
    "en/phrases.json": {"unitedstates": ["United States", 30, 40, 9.5, False], "plan": ["plan", 90, 99, 2.0, True]},
    "en/acronyms.json": {"us": "unitedstates"},
    "en/full_names.json": {},
}


def packed(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, json.dumps(content))
    return data.getvalue()


def test_a_stored_job_opens_whole():
    # A sweep's query is now worked out anew.
    kept = {name: value for name, value in JOB.items() if name not in ("allow_external_versions", "rules_sweep")}
    kept |= {"writer_versions": "unknown", "extraction": JOB["extraction"] | {"names": False, "min_topic_score": 0}}
    assert {name: value for name, value in Job(**JOB).model_dump(mode="json").items() if name in kept} == kept
    assert Job(**JOB | {"allow_external_versions": True}).writer_versions == "internal"


def test_a_stored_document_is_still_current_under_its_job():
    job, rules = Job(**JOB), Rules("heat pump => HVAC")
    assert job.is_current(DOCUMENT, ["en"], rules)
    assert not job.is_current(DOCUMENT | {"text": "Edited."}, ["en"], rules)
    written = job.our_fields(
        DOCUMENT, Extraction([Keyphrase("HVAC", 0.5)], "en", rules=[rules.changing("heat pump").id])
    )
    assert written["keyphrases_meta"].pop("language_key") == "language_en"
    assert written.items() <= DOCUMENT.items()


def test_a_stored_profile_opens_and_a_newer_one_says_so(extractor):
    assert Extractor(profile=Profile(packed(PROFILE))).extract("It is from the US.").keyphrases == ["United States"]
    with pytest.raises(EnricherError, match="newer release"):
        Profile(packed({"manifest.json": {"format": PROFILE_FORMAT + 1}}))


def test_a_stored_profile_no_longer_drops_everyday_words_or_splits_rare_ones(extractor):
    phrases = {"music": ["music", 90, 99, 2.0, True], "keystore": ["keys tore", 9, 20, 4.0, False]}
    stored = Extractor(profile=Profile(packed(PROFILE | {"en/phrases.json": phrases})))
    assert [stored.extract(f"We like the {word}.").keyphrases for word in phrases] == [["music"], ["keystore"]]
