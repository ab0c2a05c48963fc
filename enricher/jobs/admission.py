"""Decide how a job may write to an index, or why it must not."""

import time
from collections.abc import Sequence
from functools import cached_property

from enricher.entities.facets import NAME_FACETS
from enricher.index.description import Description
from enricher.index.hazards import ROLE_HAZARD, SCRIPTS_HAZARD, Hazard, find_hazard, version_hazard
from enricher.index.routes import Route
from enricher.index.targets import Target
from enricher.index.vectors import VectorKind, hides_vectors, vector_kinds, why_vectors_not_kept
from enricher.index.versions import runs_update_scripts, seem_all_the_engines, why_not_kept_in, why_not_kept_on
from enricher.index.writeback import hides_from_us
from enricher.jobs.blobs import profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.profile.topics import Topic
from enricher.topics.tree import LEVELS

# One trial serves for many indices, yet a pipeline that was deleted is soon put back.
_TRIAL_HOLDS_SECONDS = 5


class Admission:
    def __init__(self, store: Store, job: Job) -> None:
        self._store = store
        self._job = job
        self._trial: tuple[float, str | None] | None = None
        self._proven_vectors: set[VectorKind] = set()

    @cached_property
    def written_paths(self) -> list[str]:
        """Those of our fields that the job's names, topics and rules lead it to write."""
        job, profile = self._job, profile_of(self._store, self._job)
        names = [*NAME_FACETS] if job.extraction.names else []
        if profile and profile.topic_list:
            names += ["topics", *(f"tree.lvl{level}" for level in range(_depth(profile.topic_list.topics)))]
        paths = [f"{job.ours.facets}.{name}" for name in names]
        return [*paths, job.ours.rules] if job.rules else paths

    def judge(self, target: Target, index: Description) -> Route | Hazard:
        return find_hazard(self._store.cluster, index, self._job.output_field) or self.route(target, index)

    def first_route(self, target: Target, index: Description) -> Route | Hazard:
        """As `route`, with a trial of our role, which costs too much to make on each of a pattern's indices."""
        may_try = not target.backs_data_stream and not index.settings.write_block
        if may_try and hides_from_us(self._store.cluster, index, self._job.output_field):
            return ROLE_HAZARD
        return self.route(target, index)

    def route(self, target: Target, index: Description, may_try: bool = True) -> Route | Hazard:
        """For an index with no other hazard. Without `may_try` it only reads, and takes the cluster on trust."""
        cluster = self._store.cluster
        if target.backs_data_stream:
            if may_try and not runs_update_scripts(cluster, self._store.alias):
                return SCRIPTS_HAZARD
            # It takes only `create`, which cannot bring a version.
            return Route.UPDATE
        why_not = why_not_kept_in(index)
        if may_try and why_not is None:
            why_not = self._try_the_cluster() or self._try_the_vectors(index)
        if why_not is None:
            return Route.KEEP_VERSION
        if self._job.writer_versions == "internal":
            return Route.UPDATE
        return Route.UPDATE_ENGINE_IDS if seem_all_the_engines(cluster, index) else version_hazard(why_not)

    def _try_the_cluster(self) -> str | None:
        if self._trial is None or time.monotonic() > self._trial[0]:
            why_not = why_not_kept_on(self._store.cluster, self._store.index, self._store.alias)
            self._trial = time.monotonic() + _TRIAL_HOLDS_SECONDS, why_not
        return self._trial[1]

    def _try_the_vectors(self, index: Description) -> str | None:
        cluster = self._store.cluster
        untried = sorted(set(vector_kinds(cluster, index)) - self._proven_vectors)
        if not untried or not hides_vectors(cluster, index.name):
            return None
        why_not = why_vectors_not_kept(cluster, self._store.index, untried)
        if why_not is None:
            self._proven_vectors.update(untried)
        return why_not


def _depth(topics: Sequence[Topic]) -> int:
    """How many levels their tree has."""
    depth, level = 0, set(range(len(topics)))
    while level and depth < LEVELS:
        depth, level = depth + 1, {broader for place in level for broader in topics[place].broader}
    return depth
