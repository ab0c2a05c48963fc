"""Keep a follower for each index that a job covers, as indices come, go and change."""

import logging

from enricher.errors import ConfigurationError, EnricherError, UnavailableError
from enricher.index.cluster import DeniedError, RejectedError
from enricher.index.description import default_refresh_interval, describe
from enricher.index.feed import read_checkpoints
from enricher.index.preflight import NOT_OURS, check_fields
from enricher.index.targets import Target, resolve
from enricher.jobs.job import Job
from enricher.jobs.reports import Problem
from enricher.jobs.store import Store
from enricher.watcher.follower import Follower

log = logging.getLogger(__name__)


class Survey:
    def __init__(self, store: Store, job: Job, is_impatient: bool) -> None:
        self._store = store
        self._job = job
        self._is_impatient = is_impatient
        self._defaults: dict[str, str] = {}
        self._targets: dict[str, Target] = {}
        self._unreachable: dict[str, str] = {}
        self._matches_nothing = False
        self._field_error: str | None = None
        self._are_fields_known = False
        self.followers: dict[str, Follower] = {}
        self.rivals: dict[str, str] = {}

    @property
    def is_complete(self) -> bool:
        """Whether every index that we may work on has a follower."""
        return self._workable().keys() == self.followers.keys() | self._unreachable.keys()

    def find_indices(self) -> None:
        self._targets = {target.name: target for target in resolve(self._store.cluster, self._job.index)}
        self._matches_nothing = not self._targets
        workable = self._workable()
        self.followers = {name: one for name, one in self.followers.items() if one.target == workable.get(name)}
        if new := workable.keys() - self.followers.keys():
            self._defaults.update(default_refresh_interval(self._store.cluster))
        self._unreachable = {}
        for name in sorted(new):
            try:
                self.followers[name] = Follower(
                    self._store, self._job, workable[name], self._defaults, self._is_impatient
                )
            except DeniedError as error:
                self._unreachable[name] = str(error)

    def poll(self, now: float) -> None:
        """Read every shard's checkpoint, then prepare and refresh the indices that need it."""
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
        for follower in sorted(self.followers.values(), key=lambda one: one.is_empty):
            try:
                if not self.must_leave_unclaimed(follower):
                    follower.get_ready(now)
            except EnricherError as error:
                follower.back_off(str(error), now)

    def must_leave_unclaimed(self, follower: Follower) -> bool:
        """An empty index beside one with a foreign field, as after a rollover, is about to get that field too."""
        return follower.is_empty and any(NOT_OURS in (other.refusal or "") for other in self.followers.values())

    def review(self) -> None:
        """The slow checks: fields that were too new to verify, the cluster's defaults, and progress of lost indices."""
        self._defaults.update(default_refresh_interval(self._store.cluster))
        if not self._are_fields_known and self.followers:
            try:
                indices = [describe(self._store.cluster, name) for name in self.followers]
                self._are_fields_known = check_fields(self._store.cluster, indices, self._job.read_fields)
                self._field_error = None
            except ConfigurationError as error:
                self._field_error = str(error)
            except EnricherError as error:
                log.debug("The fields will be checked at the next review: %s", error)
        obsolete = [
            progress["uuid"]
            for progress in self._store.all("progress", self._job.id)
            if progress["index"] not in self._targets
            or (progress["index"] in self.followers and self.followers[progress["index"]].uuid != progress["uuid"])
        ]
        self._store.delete("progress", self._job.id, obsolete)

    def problems(self) -> list[Problem]:
        found: list[tuple[str, str | None, bool]] = [(self._job.index, self._field_error, True)]
        if self._matches_nothing:
            found.append((self._job.index, "it matches no index now", True))
        found += [(name, reason, True) for name, reason in self._unreachable.items()]
        for name, target in self._targets.items():
            if target.is_closed:
                found.append((name, "it is closed", False))
            elif name in self.rivals:
                advice = "Give both the same settings, or this one another --output-field"
                found.append((name, f"the job {self.rivals[name]} already writes this field. {advice}", True))
            elif follower := self.followers.get(name):
                found += [
                    (name, follower.refusal and f"refused: {follower.refusal}", True),
                    (
                        name,
                        follower.obstacle,
                        any(follower.spans()) and "refresh_interval" not in str(follower.obstacle),
                    ),
                    (name, follower.note, False),
                    (name, "one of its primary shards is not running" if follower.lacks_a_shard else None, True),
                ]
        return [Problem(index=name, message=text, is_blocking=blocks) for name, text, blocks in found if text]

    def _workable(self) -> dict[str, Target]:
        return {
            name: target for name, target in self._targets.items() if not target.is_closed and name not in self.rivals
        }
