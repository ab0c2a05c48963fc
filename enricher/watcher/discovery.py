"""Keep a follower for each index that a job covers, as indices come, go and change.

A pattern may match thousands, so whatever is done to each is done for a short turn, and the rest wait for the next.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from enricher.errors import ConfigurationError, EnricherError, UnavailableError
from enricher.index.cluster import DeniedError, RejectedError
from enricher.index.description import default_refresh_interval, describe
from enricher.index.feed import read_checkpoints
from enricher.index.guards import remove_guards
from enricher.index.hazards import Cause
from enricher.index.preflight import check_fields
from enricher.index.targets import Target, resolve
from enricher.jobs.admission import Admission
from enricher.jobs.job import Job
from enricher.jobs.neighbours import neighbours_of
from enricher.jobs.reports import Problem
from enricher.jobs.store import Store
from enricher.watcher.follower import Follower
from enricher.watcher.sharing import Sharing

log = logging.getLogger(__name__)
_TURN_SECONDS = 0.3
# Enough to tell whether a field is misspelt.
_INDICES_TO_CHECK_FIELDS = 50
Item = TypeVar("Item")


class IndexDiscovery:
    def __init__(self, store: Store, job: Job, is_impatient: bool) -> None:
        self._store = store
        self._job = job
        self._is_impatient = is_impatient
        self._admission = Admission(store, job)
        self._defaults: dict[str, str] = {}
        self._targets: dict[str, Target] | None = None
        self._unreachable: dict[str, str] = {}
        # By UUID, the names of the indices that we have worked on and may still have our alias.
        self._visited: dict[str, str] = {}
        # Those that we failed to leave, until the next review.
        self._not_left: dict[str, str] = {}
        self._last_served: dict[str, float] = {}
        self._sharing = Sharing(store, job)
        self._overlaps: list[Problem] = []
        self._field_error: str | None = None
        self._are_fields_known = False
        self.followers: dict[str, Follower] = {}
        self.rivals: dict[str, str] = {}

    @property
    def is_complete(self) -> bool:
        """Whether every index that we may work on has a follower."""
        return self._workable().keys() == self.followers.keys() | self._unreachable.keys()

    def find_indices(self) -> None:
        if self._targets is None:
            self._store.make_searchable()
            self._visited = {one["uuid"]: one["index"] for one in self._store.all("progress", self._job.id)}
        self._targets = self._sharing.own_parts(resolve(self._store.cluster, self._job.index))
        workable = self._workable()
        self.followers = {name: one for name, one in self.followers.items() if one.target == workable.get(name)}
        self._unreachable = {name: reason for name, reason in self._unreachable.items() if name in workable}
        self._leave_former_indices(self._targets)

    def poll(self, now: float) -> None:
        """Read every shard's checkpoint, and refresh the indices that need it."""
        self._add_followers()
        try:
            checkpoints = read_checkpoints(self._store.cluster, self.followers)
        except (RejectedError, UnavailableError):
            # One index that was just deleted or closed fails the request for all.
            self.find_indices()
            checkpoints = read_checkpoints(self._store.cluster, self.followers)
        for name, follower in list(self.followers.items()):
            if not follower.observe(checkpoints.get(name, {}), now):
                log.info("%s was recreated or restored, so all of it is checked again", name)
                del self.followers[name]
        self._refresh(now)

    def prepare(self, now: float) -> bool:
        """Give a turn to the followers that are not ready. Return whether more could be done at once."""
        due = [one for one in self.claimable() if one.checkpoints is not None and one.readiness.is_due(now)]
        # An empty index waits until all the others are judged, since their verdicts may concern it.
        is_early = not self.is_complete or any(not one.is_empty and not one.readiness.obstacle for one in due)
        turn = [one for one in due if not (is_early and one.is_empty)]
        served = self._serve(turn, lambda one: one.get_ready(now), now)
        corrected = [one for one in self.followers.values() if one.has_corrections_to_open]
        self._serve(corrected, lambda one: one.open_corrected(now), now)
        self._refresh(now, served)
        return bool(served) and len(served) < len(due)

    def follow_corrections(self, job: Job) -> None:
        for follower in self.followers.values():
            follower.follow_corrections(job)
        self._job = job

    def claimable(self) -> list[Follower]:
        """Without the empty indices beside one with a foreign field: after a rollover, they will get that field too."""
        refusals = (one.readiness.refusal for one in self.followers.values())
        is_field_foreign = any(refusal and refusal.cause is Cause.FOREIGN_FIELD for refusal in refusals)
        return [one for one in self.followers.values() if not (is_field_foreign and one.is_empty)]

    def save_progress(self) -> None:
        records = {one: one.progress.record() for one in self.followers.values()}
        changed = {one: record for one, record in records.items() if record != one.progress.saved}
        self._store.put_many("progress", self._job.id, {one.settings.uuid: record for one, record in changed.items()})
        for follower, record in changed.items():
            follower.progress.saved = record

    def review(self) -> None:
        """The slow checks: the cluster's defaults, what failed before, and fields that were too new to verify."""
        self._defaults.update(default_refresh_interval(self._store.cluster))
        self._unreachable = {}
        self._visited |= self._not_left
        self._not_left = {}
        self._overlaps = list(self._sharing.overlaps())
        if self._are_fields_known or not self.followers:
            return
        chosen = sorted(self.followers.values(), key=lambda one: one.is_empty)[:_INDICES_TO_CHECK_FIELDS]
        try:
            indices = [describe(self._store.cluster, one.target.name) for one in chosen]
            self._are_fields_known = check_fields(self._store.cluster, indices, self._job.read_fields)
            self._field_error = None
        except ConfigurationError as error:
            self._field_error = str(error) if len(chosen) == len(self._workable()) else None
        except EnricherError as error:
            log.debug("The fields will be checked at the next review: %s", error)

    def problems(self) -> list[Problem]:
        found = [(self._job.index, self._field_error), *self._unreachable.items()]
        found.append((self._job.index, "it matches no index now" if self._targets == {} else None))
        problems = [Problem(index=name, message=text, is_blocking=True) for name, text in found if text]
        for name, target in (self._targets or {}).items():
            if target.is_closed:
                problems.append(Problem(index=name, message="it is closed", is_blocking=False))
            elif name in self.rivals:
                advice = "Give both the same settings, or this one another --output-field"
                message = f"the job {self.rivals[name]} already writes this field. {advice}"
                problems.append(Problem(index=name, message=message, is_blocking=True))
            elif follower := self.followers.get(name):
                problems += follower.problems(self._is_impatient)
        return problems + self._overlaps

    def _workable(self) -> dict[str, Target]:
        targets = self._targets or {}
        return {name: target for name, target in targets.items() if not target.is_closed and name not in self.rivals}

    def _add_followers(self) -> None:
        workable = self._workable()
        if new := sorted(workable.keys() - self.followers.keys() - self._unreachable.keys()):
            self._defaults.update(default_refresh_interval(self._store.cluster))
        for name in _for_one_turn(new):
            try:
                follower = Follower(self._store, self._job, workable[name], self._admission, self._defaults)
            except DeniedError as error:
                self._unreachable[name] = str(error)
                continue
            self.followers[name] = follower
            self._visited[follower.settings.uuid] = name

    def _refresh(self, now: float, among: Iterable[Follower] | None = None) -> None:
        followers = self.followers.values() if among is None else among
        wanting = [one for one in followers if one.wants_refresh(now, self._is_impatient)]
        self._serve(wanting, lambda one: one.refresh(now, self._is_impatient), now)

    def _serve(self, followers: list[Follower], act: Callable[[Follower], None], now: float) -> list[Follower]:
        """For one turn, beginning with whoever has waited longest. Return those that had theirs."""
        served = []
        for follower in _for_one_turn(sorted(followers, key=lambda one: self._last_served.get(one.target.name, 0))):
            self._last_served[follower.target.name] = now
            served.append(follower)
            try:
                act(follower)
            except EnricherError as error:
                follower.readiness.set_back(str(error), now)
        return served

    def _leave_former_indices(self, targets: dict[str, Target]) -> None:
        """Some tools delete an old index only once it has no alias."""
        former = [
            (uuid, name)
            for uuid, name in self._visited.items()
            if name not in targets or (name in self.followers and self.followers[name].settings.uuid != uuid)
        ]
        neighbours = neighbours_of(self._store, self._job) if former else {}
        for uuid, name in _for_one_turn(former):
            del self._visited[uuid]
            try:
                if name not in targets and name not in neighbours:
                    remove_guards(self._store.cluster, name, self._job.output_field, uuid)
                    self._last_served.pop(name, None)
            except EnricherError as error:
                # Its record stays too, so the next watcher tries as well.
                self._not_left[uuid] = name
                log.debug("Our alias stays on %s for now: %s", name, error)
            else:
                self._store.delete("progress", self._job.id, [uuid])


def _for_one_turn(items: Iterable[Item]) -> Iterator[Item]:
    end = time.monotonic() + _TURN_SECONDS
    for item in items:
        yield item
        if time.monotonic() > end:
            return
