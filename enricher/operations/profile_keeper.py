"""Give a running job its profile once its index is large enough, and check it from time to time."""

import logging
import time
from contextlib import closing
from dataclasses import replace
from threading import Thread

from enricher.errors import EnricherError, UnavailableError
from enricher.index.cluster import Cluster
from enricher.index.sampling import count_documents
from enricher.jobs.blobs import change_job, profile_of
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.operations.profiling import LEAST_DOCUMENTS_TO_LEARN, has_outgrown, learn_for, with_profile
from enricher.operations.upkeep import check_profile, needs_checks, read_upkeep
from enricher.profile.topics import TopicSource
from enricher.servers.python_process import in_own_process
from enricher.settings import Settings

log = logging.getLogger(__name__)
_LOOK_EVERY = 5
# Between looks at whether a check is due. The first comes after as long, so that a restart is cheap.
_CHECK_EVERY = 60


class ProfileKeeper:
    """It works on a thread of its own, so that the watcher keeps its lease and new documents keep coming."""

    def __init__(self, settings: Settings, topics: TopicSource) -> None:
        self._settings = settings
        self._topics = topics
        self._thread: Thread | None = None
        self._next_look = time.monotonic() + _LOOK_EVERY
        self._next_check = time.monotonic() + _CHECK_EVERY
        # After nothing could be learnt, the index must grow before we try again.
        self._least = LEAST_DOCUMENTS_TO_LEARN

    def keep(self, job: Job) -> None:
        if self._thread and self._thread.is_alive():
            return
        if needs_checks(job) and time.monotonic() >= self._next_check:
            self._thread = Thread(target=self._check, args=[job], daemon=True)
        elif has_outgrown(job, 10**12) and time.monotonic() >= self._next_look:
            self._thread = Thread(target=self._look, args=[job], daemon=True)
        else:
            return
        self._thread.start()

    def _check(self, job: Job) -> None:
        wait = _CHECK_EVERY
        try:
            with closing(Cluster(self._settings)) as cluster:
                store = Store(cluster)
                is_paused = (store.get("controls", job.id) or {}).get("paused")
                if not is_paused and time.time() >= read_upkeep(store, job).next_check:
                    in_own_process(check_profile, store, job)
        except EnricherError as error:
            wait *= 10
            log.warning("Cannot check the profile of %s now. %s", job.index, error)
        finally:
            self._next_check = time.monotonic() + wait

    def _look(self, job: Job) -> None:
        try:
            with closing(Cluster(self._settings)) as cluster:
                documents = count_documents(cluster, job.index)
                if documents >= self._least and has_outgrown(job, documents):
                    self._learn(Store(cluster), job, documents)
        except EnricherError as error:
            # An outage says nothing of the index.
            self._least = LEAST_DOCUMENTS_TO_LEARN if isinstance(error, UnavailableError) else self._least
            log.warning("Cannot learn a profile of %s now. %s", job.index, error)
        finally:
            self._next_look = time.monotonic() + _LOOK_EVERY

    def _learn(self, store: Store, job: Job, documents: int) -> None:
        earlier, self._least = profile_of(store, job), 2 * documents
        topics = self._topics if self._topics.is_named else replace(self._topics, tags_field=job.tags_field)
        if earlier and earlier.topic_list:
            topics = TopicSource(llm=self._topics.llm).following(earlier.topic_list)
        if learnt := learn_for(store.cluster, job, topics):

            def take(present: Job) -> Job:
                is_unchanged = (present.settings_hash, present.profile) == (job.settings_hash, job.profile)
                is_unchanged &= present.wants_profile
                return with_profile(store.cluster, present, learnt, is_automatic=True) if is_unchanged else present

            change_job(store, job.id, take, profile=learnt)
            self._least = LEAST_DOCUMENTS_TO_LEARN
