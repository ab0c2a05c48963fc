"""What `enricher topics` prints beside the list itself."""

import json
from dataclasses import asdict

from enricher.index.cluster import Cluster
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.collection import redirects_of
from enricher.operations.job_choice import choose_job
from enricher.operations.upkeep import open_proposals
from enricher.rules.rule import escaped
from enricher.settings import Settings


def redirects_as_json(name: str, settings: Settings) -> str:
    return json.dumps(asdict(redirects_of(*_open(name, settings))), ensure_ascii=False, indent=2) + "\n"


def proposals_as_rules(name: str, settings: Settings) -> str:
    lines = []
    for proposal in open_proposals(*_open(name, settings)):
        phrases = ", ".join(map(escaped, [proposal.label, *proposal.synonyms]))
        lines.append(f"topic: {phrases}  # {proposal.documents:,} documents of the sample")
        if proposal.broader:
            lines.append(f"move: {escaped(proposal.label)} => {escaped(proposal.broader)}")
    return "".join(f"{line}\n" for line in lines or ["# No new subject waits."])


def _open(name: str, settings: Settings) -> tuple[Store, Job]:
    store = Store(Cluster(settings))
    return store, choose_job(store, name, settings.given("output_field"))
