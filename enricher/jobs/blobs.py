"""A job's profile and rules, stored in the cluster where every worker finds them. Neither ever changes."""

import base64
from functools import lru_cache

from enricher.errors import UnavailableError
from enricher.facets.rules import Rules
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.profile.profile import Profile

_PIECE_BYTES = 1_000_000
_NO_RULES = Rules()


def save_job(store: Store, job: Job, profile: Profile | None = None, rules: Rules | None = None) -> None:
    """Store the job after what it refers to, and then drop what it no longer refers to."""
    earlier = store.job(job.id)
    if profile:
        _save(store, job.id, profile.id, profile.data)
    if rules and rules.version:
        _save(store, job.id, rules.version, rules.text.encode())
    if job != earlier:
        store.save_job(job)
    for name in {earlier.profile, earlier.rules} - {job.profile, job.rules, None} if earlier else ():
        pieces = (store.get("blob", job.id, f"{name}/0") or {}).get("pieces", 0)
        store.delete("blob", job.id, [f"{name}/{number}" for number in range(pieces)])


def profile_of(store: Store, job: Job) -> Profile | None:
    return _profile(store, job.id, job.profile) if job.profile else None


def rules_of(store: Store, job: Job) -> Rules:
    return _rules(store, job.id, job.rules) if job.rules else _NO_RULES


@lru_cache(maxsize=8)
def _profile(store: Store, job: str, name: str) -> Profile:
    return Profile(_load(store, job, name))


@lru_cache(maxsize=8)
def _rules(store: Store, job: str, name: str) -> Rules:
    return Rules(_load(store, job, name).decode())


def _save(store: Store, job: str, name: str, data: bytes) -> None:
    starts = range(0, len(data), _PIECE_BYTES)
    for number, start in enumerate(starts):
        piece = base64.b64encode(data[start : start + _PIECE_BYTES]).decode()
        store.put("blob", job, {"pieces": len(starts), "base64": piece}, f"{name}/{number}")


def _load(store: Store, job: str, name: str) -> bytes:
    pieces: list[bytes] = []
    while record := store.get("blob", job, f"{name}/{len(pieces)}"):
        pieces.append(base64.b64decode(record["base64"]))
        if len(pieces) == record["pieces"]:
            return b"".join(pieces)
    raise UnavailableError(f"The profile or rules {name} of the job {job} are no longer in the cluster.")
