"""A job's list through its editions: what is written, what is forgotten, and the way back."""

import json

from enricher.jobs.blobs import change_job, corrections_of, profile_before, profile_of
from enricher.operations import forgetting
from enricher.operations.collection import redirects_of
from enricher.operations.corrections import correct
from enricher.operations.learning import undo_edition
from enricher.operations.rule_edits import apply_rules
from enricher.operations.topic_reports import proposals_as_rules
from enricher.operations.upkeep import check_profile
from enricher.rules.rules import Rules
from enricher.watcher import scanner
from tests.support.api import serving
from tests.support.commands import enricher
from tests.support.growing import NEWS, PATIENT, RECIPES, STRANGER, TICKETS
from tests.support.site import article
from tests.unit.test_editions import text_of


def documents(name, texts):
    return {f"{name}{number}": {"text": text} for number, text in enumerate(texts)}


def labels(site):
    def of(source):
        facets = source["keyphrases_facets"]
        return {*source["keyphrases"]}, {*facets["topics"]}, {path for own in facets["tree"].values() for path in own}

    return {id_: of(source) for id_, source in site.sources().items()}


def differing(before, after):
    return {id_ for id_ in before if before[id_] != after[id_]}


def test_a_new_subject_arrives_costs_only_its_documents_and_can_be_undone(site):
    site.create(documents=documents("news", NEWS), number_of_shards=2)
    site.run_once(fields="text")
    site.put(documents("recipe", RECIPES))
    job = site.run_once(fields="text", new_topics="review").job
    before, numbers = labels(site), site.seq_nos()

    assert check_profile(site.store, job) == job
    assert (
        {rule.phrase for rule in Rules(proposals_as_rules(site.index, site.settings)).topics}
        == {*site.status().proposed_topics}
        != set()
    )
    shown = enricher("learn", site.index, "--dry-run", env=site.settings.as_environment()).stdout
    assert "Adds " in shown
    assert site.store.job(job.id) == job

    site.put(documents("extra", RECIPES[:1]))
    edition = check_profile(site.store, site.register(fields="text"))
    assert edition.profile != job.profile
    assert any("waiting" in alert for alert in site.status().alerts)
    site.run_once(fields="text")
    after = labels(site)
    written = differing(numbers, site.seq_nos())
    assert written == differing(before, after)
    assert sum(id_.startswith("news") for id_ in written) <= len(NEWS) / 10
    assert sum(id_.startswith("recipe") for id_ in written) > 0.8 * len(RECIPES)
    assert not site.status().alerts

    # A writer's change to another field shows the watcher a document of the first edition again.
    site.patch(untouched := min(before.keys() - written), {"views": 1})
    assert site.run_once(fields="text").dispatcher.counts == {"current": 1}
    assert "edition" not in site.get(untouched)["_source"]["keyphrases_meta"]

    assert undo_edition(site.index, site.settings).dropped
    undone = site.run_once(fields="text").job
    assert undone.profile == job.profile
    assert not differing(before, labels(site))
    site.put(documents("more", RECIPES[:30]))
    check_profile(site.store, undone)
    declined = {topic.stable_id for topic in profile_of(site.store, site.store.job(job.id)).topic_list.topics}
    assert declined.isdisjoint(undone.profile_declined)


def test_what_is_deleted_is_forgotten_by_the_next_run_and_by_the_edition_before(site, monkeypatch, tmp_path):
    site.create(documents=documents("news", NEWS) | documents("ticket", TICKETS))
    job = site.run_once(fields="text").job
    (path := tmp_path / "list.txt").write_text("cricket\n")
    site.register(fields="text", vocabulary=path)
    undo_edition(site.index, site.settings)
    job = site.run_once(fields="text").job
    assert PATIENT in labels(site)["ticket0"][1]

    # As in a large index, where most terms are searched for.
    with monkeypatch.context() as patch:
        patch.setattr(forgetting, "MOST_READ", 100)
        terms = dict.fromkeys([forgetting.Term("phrase", "held")], PATIENT)
        terms |= {forgetting.Term("stem", "kowalcz"): None, forgetting.Term("phrase", "gone"): "Marta Nowak"}
        # The documents have only the plural.
        terms[forgetting.Term("phrase", "plural")] = "warplane"
        # And only "skating", and a possessive with a curly apostrophe.
        site.put(documents("other", [f"Kenya’s crews are skating on day {day}." for day in range(3)]))
        terms |= {forgetting.Term("stem", "skate"): None, forgetting.Term("phrase", "owner"): "Kenya"}
        _, rare = forgetting.rare_terms(site.store, job, terms, forgetting.plain_extractor(job))
        assert [term.key for term in rare] == ["gone"]

    deleted = [*(f"ticket{number}" for number in range(1, 8)), *(f"other{number}" for number in range(3))]
    site.bulk(*({"delete": {"_index": site.index, "_id": id_}} for id_ in deleted))
    site.put({"stranger": {"text": STRANGER}})
    correct(site.store, job, "news0", add=[PATIENT])
    numbers = site.seq_nos()
    done = enricher("run", site.index, "--once", env=site.settings.as_environment())
    assert done.returncode == 0, done.stderr
    assert differing(numbers, site.seq_nos()) == {"stranger", "ticket0"}
    assert PATIENT not in json.dumps([source["keyphrases_facets"] for source in site.sources().values()])
    job = site.store.job(job.id)
    for profile in (profile_of(site.store, job), profile_before(site.store, job)):
        assert b"kowalcz" not in text_of(profile)
    assert PATIENT.encode() not in corrections_of(site.store, job).data
    site.store.make_searchable()
    assert site.store.count("blob", job.id) == 3


def test_a_term_is_kept_if_it_is_only_in_the_middle_of_long_documents_or_in_a_nested_field(site, monkeypatch):
    filler = " ".join(NEWS[:20])
    long = {f"long{n}": {"notes": [{"text": f"{filler} {PATIENT} rang. {filler}"}]} for n in range(3)}
    site.create(documents=long | documents("news", NEWS[:3]), mappings={"properties": {"notes": {"type": "nested"}}})
    job = site.register(fields="text,notes.text")
    monkeypatch.setattr(forgetting, "MOST_READ", 1)
    terms = {forgetting.Term("phrase", "martakowalczyk"): PATIENT, forgetting.Term("phrase", "gone"): "Marta Nowak"}
    _, rare = forgetting.rare_terms(site.store, job, terms, forgetting.plain_extractor(job))
    assert [term.key for term in rare] == ["gone"]


def test_an_index_that_is_emptied_and_filled_again_gets_its_topics_back(site):
    news = documents("news", NEWS)
    site.create(documents=news)
    job = site.run_once(fields="text").job
    # As after `enricher learn`.
    change_job(site.store, job.id, lambda present: present.changed(profile_is_automatic=False))
    site.bulk(*({"delete": {"_index": site.index, "_id": id_}} for id_ in news))
    site.hits()
    assert check_profile(site.store, site.store.job(job.id)).profile != job.profile
    site.put(news)
    site.hits()
    site.run_once(fields="text")
    assert sum(bool(topics) for _, topics, _ in labels(site).values()) > 0.85 * len(news)


def test_old_links_lead_to_a_moved_topic_and_a_rule_adds_one(site, tmp_path, monkeypatch):
    # As in a large index. No document is read that the change leaves alone.
    monkeypatch.setattr(scanner, "ALL_READ_UP_TO", 0)
    site.create(documents={topic: article(topic) for topic in ("heat pump", "gas boiler", "garden hose")})
    (path := tmp_path / "list.csv").write_text("id,label,broader\n1,home,\n2,heat pump,1\n3,gas boiler,1\n")
    site.run_once(vocabulary=path)
    path.write_text("id,label,broader\n1,home,\n4,heating,\n2,heat pump,4\n3,gas boiler,1\n")
    assert site.run_once(vocabulary=path).dispatcher.counts == {"enriched": 1}
    site.hits()
    with serving(site.settings) as api:
        assert api.get("/redirects", job=site.index)["paths"] == {"home > heat pump": "heating > heat pump"}
        assert api.get("/search", job=site.index, topic="home > heat pump")["total"] == 1
    (rules := tmp_path / "rules.txt").write_text("topic: watering, garden hoses\n")
    assert site.run_once(vocabulary=path, rules=rules).dispatcher.counts == {"enriched": 1}
    assert labels(site)["garden hose"][1] == {"watering"}
    job = site.store.jobs(site.index)[0]
    renamed = apply_rules(site.store, job.id, Rules(f"{rules.read_text()}watering => irrigation"), job.rules)
    assert redirects_of(site.store, renamed).labels == {"watering": "irrigation"}
    rules.write_text("block: nothing at all\n")
    assert site.run_once(vocabulary=path, rules=rules).dispatcher.counts == {"enriched": 1}


def test_a_documents_own_tags_are_its_topics(site):
    kinds = {"heat pump": "heating", "garden hose": "garden"}
    tagged = {
        f"{tag}{n}": {"text": f"{article(thing)['text']} {'x' * n}", "tags": [tag]}
        for thing, tag in kinds.items()
        for n in range(15)
    }
    site.create(documents=tagged)
    site.run_once(fields="text", tags_field="tags")
    site.patch("heating0", {"tags": ["Garden", "a tag that nobody else has"]})
    assert site.run_once(fields="text").dispatcher.counts == {"enriched": 1}
    assert labels(site)["heating0"][1] == {"garden"}


def test_status_alerts_when_recent_documents_have_no_topic(site, tmp_path):
    (path := tmp_path / "list.txt").write_text("heat pump\n")
    site.create(documents={str(number): article("heat pump") for number in range(300)})
    site.run_once(vocabulary=path)
    site.hits()
    assert site.status().recent_without_topic == 0
    site.put(documents("recipe", RECIPES * 3))
    site.run_once(vocabulary=path)
    site.hits()
    status = site.status()
    assert status.recent_without_topic == 0.9
    assert any("90% of the recent documents have no topic" in alert for alert in status.alerts)
