"""How topics are arranged as a menu, on made-up concepts and documents."""

import random
from itertools import combinations

import networkx
import numpy as np
import pytest
from scipy import sparse

from enricher.profile.topics import Topic
from enricher.subjects.scheme import NAMES, load_scheme
from enricher.subjects.site_types import load_site_types
from enricher.topics.learning.forest import Affinities, Forest
from enricher.topics.learning.hierarchy import arrange
from enricher.topics.learning.roots import MOST_ROOTS
from enricher.topics.learning.selection import Concept
from enricher.topics.learning.similar_sites import SimilarSites

SUBJECTS = {subject.name: subject for subject in load_scheme()}
DOCUMENTS = 400


def menu(documents_of, akin=()):
    """Each label's broader one. A label is a subject if the scheme has it, and a name if it has a capital."""
    labels = list(documents_of)
    concepts = []
    given = np.zeros((DOCUMENTS, len(labels)), bool)
    for column, label in enumerate(labels):
        subject = SUBJECTS.get(label)
        is_name = subject.is_name if subject else not label.islower()
        concepts.append(Concept(Topic(label, {"en": [label]}), 0, subject, is_name))
        given[list(documents_of[label]), column] = True
    cosines = np.zeros((len(labels), len(labels)))
    for one, other in akin:
        pair = [labels.index(one), labels.index(other)]
        cosines[np.ix_(pair, pair)] = 0.7
    is_part = np.array([[set(one.split()) < set(other.split()) for other in labels] for one in labels])
    forest = Forest(concepts, sparse.csr_array(given))
    arrange(forest, [Affinities(list(range(len(labels))), cosines, cosines, np.zeros_like(is_part), is_part)])
    assert networkx.is_branching(forest.graph)
    broader = {}
    for index in forest.graph:
        parent = forest.parent(index)
        broader[forest.concepts[index].topic.label] = None if parent is None else forest.concepts[parent].topic.label
    return broader


def test_a_name_goes_under_a_subject_only_if_it_has_to_do_with_it():
    documents = {"travel": range(60), NAMES: [], "Zenith Tower": range(10), "Tripfinder": range(20, 40)}
    broader = menu(documents | {"Acme": range(100, 120)}, akin=[("travel", "Tripfinder")])
    assert [broader[label] for label in ("Tripfinder", "Zenith Tower", "Acme")] == ["travel", NAMES, NAMES]


def test_a_term_that_repeats_another_topic_is_left_out():
    documents = {"identity theft": range(50), "victim of identity theft": range(30), "bulk identity theft": range(5)}
    assert set(menu(documents, akin=[("identity theft", "bulk identity theft")])) == {
        "identity theft",
        "bulk identity theft",
    }


def test_terms_that_all_hold_another_go_beneath_it():
    narrower = ["root widget", "modal widget", "tabbed widget"]
    documents = {"widget": range(80)} | {label: range(100 + 20 * n, 115 + 20 * n) for n, label in enumerate(narrower)}
    others = {f"term{number}": range(200 + 20 * number, 215 + 20 * number) for number in range(8)}
    broader = menu(documents | others, akin=[*combinations(documents, 2), *combinations(others, 2)])
    assert [broader[label] for label in documents] == [None, "widget", "widget", "widget"]


def test_where_roots_are_too_many_two_related_ones_share_a_heading():
    field = max(SUBJECTS.values(), key=lambda subject: 0 if subject.is_name else len(subject.narrower))
    labels = [subject.name for subject in field.narrower if " " not in subject.name][:2]
    labels += [f"term{number}" for number in range(MOST_ROOTS - 1)]
    documents = {label: range(14 * number, 14 * number + 14 + (number > 1)) for number, label in enumerate(labels)}
    broader = menu(documents, akin=[labels[:2]])
    assert set(labels) < set(broader)
    assert broader[labels[0]] == broader[labels[1]] == " & ".join(labels[:2])
    del documents[labels[-1]]
    assert menu(documents, akin=[labels[:2]])[labels[0]] is None


@pytest.mark.parametrize("seed", range(10))
def test_any_menu_has_few_roots_and_only_the_schemes_edges_between_subjects(seed):
    chance = random.Random(seed)
    labels = [*chance.sample(sorted(SUBJECTS), 60), *(f"term{number}" for number in range(20)), "Acme"]
    labels += [above.name for label in labels[:60] for above in SUBJECTS[label].ancestors()]
    documents = {label: chance.sample(range(DOCUMENTS), chance.randint(0, 25)) for label in labels}
    broader = menu(documents, akin=[chance.sample(labels, 2) for _ in range(100)])
    roots = [label for label, parent in broader.items() if parent is None]
    assert 0 < len(roots) <= MOST_ROOTS
    assert "Acme" not in roots
    for label, parent in broader.items():
        if label in SUBJECTS and parent in SUBJECTS:
            assert SUBJECTS[parent] in SUBJECTS[label].ancestors()


def test_a_collection_is_like_the_kinds_of_site_that_use_its_subjects():
    names = [[tag] for tag in ("baking", "bread", "sauces", "chicken", "eggs", "food safety", "Kubernetes")]
    sites = SimilarSites(names, np.array([50, 30, 20, 20, 10, 0, 0]))
    assert sites.use[names.index(["food safety"])] > 0.1
    assert sites.use[names.index(["Kubernetes"])] < 0.01 < sites.overall_use[-1]


def test_each_kind_of_site_has_enough_tags_and_nearly_all_are_subjects():
    known = {name.lower() for subject in load_scheme() for name in subject.english_names}
    site_types = load_site_types()
    assert min(map(len, site_types.values())) >= 20
    assert np.mean([tag.lower() in known for tags in site_types.values() for tag in tags]) > 0.9
