"""Arrange the topics as a menu: the scheme's tree from where the collection starts to differ, and its terms beneath."""

from collections.abc import Sequence

import networkx

from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.topics.learning.forest import FEWEST_UNDER_A_HEADING, Affinities, Forest
from enricher.topics.learning.roots import limit_roots, pair_roots
from enricher.topics.learning.term_placement import place_terms

# A topic with this share of the documents describes the collection, and is no way into it.
_EVERYWHERE = 0.5
_ENOUGH_TO_JUDGE = 50
# A root says nothing more than its largest child if that has this share of its documents.
_NEARLY_ALL = 0.75
# Unless this share of similar sites have it as a tag.
_EXPECTED = 0.3


def arrange(forest: Forest, affinities: Sequence[Affinities]) -> None:
    """`affinities` has each language's, and the main language's first."""
    _add_subjects(forest)
    _open_at_differences(forest)
    _lift_only_children(forest)
    for of_language in affinities:
        place_terms(forest, of_language)
    _splice_out_idle_levels(forest)
    pair_roots(forest, affinities[0])
    limit_roots(forest)


def arrange_as_given(forest: Forest, parents: Sequence[int | None]) -> None:
    """With each concept under its parent, as far as that closes no cycle and the documents bear it out."""
    graph = forest.graph
    graph.add_nodes_from(range(len(parents)))
    for index, parent in enumerate(parents):
        if parent is not None and not networkx.has_path(graph, index, parent):
            graph.add_edge(parent, index)
    _remove_rare(forest)
    limit_roots(forest)


def _add_subjects(forest: Forest) -> None:
    """Places stand side by side, since a document on France need not mention Europe."""
    indices = {concept.subject: index for index, concept in enumerate(forest.concepts) if concept.subject}
    for subject, index in indices.items():
        forest.graph.add_node(index)
        above = [indices[broader] for broader in subject.ancestors() if broader in indices]
        if above:
            forest.graph.add_edge(above[-1 if subject.is_name else 0], index)
    roots = {subject.name: index for subject, index in indices.items() if subject.is_name}
    for index, concept in enumerate(forest.concepts):
        if concept.kind in roots:
            forest.graph.add_edge(roots[concept.kind], index)
    _remove_rare(forest)


def _remove_rare(forest: Forest) -> None:
    """From the bottom up, since a topic loses the documents of the narrower ones that go."""
    for index in list(networkx.dfs_postorder_nodes(forest.graph)):
        if forest.size(index) < MIN_DOCUMENT_FREQUENCY:
            forest.graph.remove_node(index)


def _open_at_differences(forest: Forest) -> None:
    """A cooking site opens with baking and equipment, not with food."""
    while forest.total >= _ENOUGH_TO_JUDGE:
        roots = [root for root in forest.roots() if not forest.concepts[root].is_name]
        wide = [root for root in roots if forest.size(root) > _EVERYWHERE * forest.total]
        if not wide:
            break
        forest.graph.remove_nodes_from(wide)
        forest.is_specialist = True


def _lift_only_children(forest: Forest) -> None:
    """A cooking site has "temperature" and nothing else of the environment, so that is not where it belongs."""
    pending = forest.roots()
    for root in pending:
        concept = forest.concepts[root]
        children = forest.children(root)
        size = forest.size(root)
        if concept.is_name or concept.site_use > _EXPECTED or not children or forest.own[root].sum() > size / 2:
            continue
        if max(map(forest.size, children)) >= _NEARLY_ALL * size:
            forest.graph.remove_node(root)
            pending += children


def _splice_out_idle_levels(forest: Forest) -> None:
    """A subject that is listed only for the narrower ones must group several. A root may have fewer."""
    fewest_under_a_root = 2 if forest.is_specialist else 1
    for index in list(networkx.dfs_postorder_nodes(forest.graph)):
        fewest = fewest_under_a_root if forest.parent(index) is None else FEWEST_UNDER_A_HEADING
        if not forest.concepts[index].is_chosen and len(forest.children(index)) < fewest:
            forest.splice_out(index)
