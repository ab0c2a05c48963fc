"""A job's profile, rules and corrections, stored in the cluster where every worker finds them. None ever changes."""

import base64
from collections.abc import Callable
from functools import lru_cache

from enricher.errors import ConflictError, UnavailableError
from enricher.index.cluster import Json
from enricher.jobs.job import Job
from enricher.jobs.store import Store
from enricher.profile.profile import Profile
from enricher.rules.rules import Rules
from enricher.topics.corrections import Corrections

_PIECE_BYTES = 1_000_000
_NO_RULES = Rules()
_NO_CORRECTIONS = Corrections()
# Each failed attempt means that another editor's has succeeded.
_ATTEMPTS = 50


def change_job(
    store: Store,
    id_: str,
    change: Callable[[Job], Job],
    profile: Profile | None = None,
    rules: Rules | None = None,
    before: Profile | None = None,
    corrections: Corrections | None = None,
) -> Job:
    """Change a job by compare-and-set, and return it as stored. Pass whatever is new of what it will refer to.

    `change` gets the job as it is now, and is called again if the job changes meanwhile, so it should be quick.
    """

    def decide(present: Job | None) -> Job:
        if present is None:
            raise ConflictError(f"The job {id_} was removed meanwhile.")
        return change(present)

    return save_job(store, id_, decide, profile, rules, before, corrections)


def change_corrections(store: Store, job: Job, change: Callable[[Job, Corrections], Corrections]) -> Job:
    """`change` is called again if another editor came first."""
    for _ in range(_ATTEMPTS):
        try:
            return _replace_corrections(store, job, change(job, corrections_of(store, job)))
        # Corrections that have just been replaced can no longer be read.
        except (ConflictError, UnavailableError):
            present = store.job(job.id)
            if present is None or present.corrections == job.corrections:
                raise
            job = present
    raise ConflictError("Too many others are correcting documents. Nothing was changed; try again.")


def _replace_corrections(store: Store, job: Job, new: Corrections) -> Job:
    def take(present: Job) -> Job:
        if present.corrections != job.corrections:
            raise ConflictError("Another document was corrected meanwhile.")
        return present.changed(corrections=new.version)

    return change_job(store, job.id, take, corrections=new)


def save_job(
    store: Store,
    id_: str,
    decide: Callable[[Job | None], Job],
    profile: Profile | None = None,
    rules: Rules | None = None,
    before: Profile | None = None,
    corrections: Corrections | None = None,
) -> Job:
    """As `change_job`, but the job need not exist yet."""
    offered = {one.id: one.data for one in (profile, before) if one}
    offered |= {rules.version: rules.text.encode()} if rules and rules.version else {}
    if corrections and corrections.version:
        offered[corrections.version] = corrections.data
    deletions: list[Callable[[], object]] = []

    def decide_on_record(record: Json | None) -> Json:
        present = Job(**record) if record else None
        job = decide(present)
        old, new = _blobs_of(present), _blobs_of(job)
        # Both between reading the job and writing it. Whoever brings a blob back has then stored it after the
        # deletion was planned, and so keeps it.
        for name in new - old:
            _save(store, id_, name, offered[name])
        deletions[:] = [store.plan_deletion("blob", id_, _pieces(store, id_, name)) for name in old - new]
        return job.model_dump(mode="json")

    stored = Job(**store.change("job", id_, decide_on_record))
    for delete in deletions:
        delete()
    return stored


def profile_of(store: Store, job: Job) -> Profile | None:
    return _profile(store, job.id, job.profile) if job.profile else None


def profile_before(store: Store, job: Job) -> Profile | None:
    return Profile(_load(store, job.id, job.profile_before)) if job.profile_before else None


def rules_of(store: Store, job: Job) -> Rules:
    return _rules(store, job.id, job.rules) if job.rules else _NO_RULES


def corrections_of(store: Store, job: Job) -> Corrections:
    return _corrections(store, job.id, job.corrections) if job.corrections else _NO_CORRECTIONS


@lru_cache(maxsize=4)
def _corrections(store: Store, job: str, name: str) -> Corrections:
    return Corrections.read(_load(store, job, name))


@lru_cache(maxsize=8)
def _profile(store: Store, job: str, name: str) -> Profile:
    return Profile(_load(store, job, name))


@lru_cache(maxsize=8)
def _rules(store: Store, job: str, name: str) -> Rules:
    return Rules(_load(store, job, name).decode(), is_stored=True)


def _blobs_of(job: Job | None) -> set[str]:
    return set(filter(None, [job.profile, job.profile_before, job.rules, job.corrections])) if job else set()


def _pieces(store: Store, job: str, name: str) -> list[str]:
    return [f"{name}/{number}" for number in range((store.get("blob", job, f"{name}/0") or {}).get("pieces", 0))]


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
    raise UnavailableError(f"The profile, rules or corrections {name} of the job {job} are no longer in the cluster.")
