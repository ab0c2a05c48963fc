"""Errors whose message is meant for the user: it names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class EnricherError(Exception):
    """Base of every error that the command line prints without a traceback."""


class ConfigurationError(EnricherError):
    """Something that only the user can fix: a setting, a file or the index's set-up."""


class UnavailableError(EnricherError):
    """A server cannot do it now; the same request may work later."""


class ConflictError(EnricherError):
    """What the caller based a change on was changed meanwhile, so nothing was stored."""


class InputError(EnricherError):
    """One document or line is unusable; the others are not affected."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence, with a leading space, that offers the known names nearest to a misspelt one."""
    names = sorted(set(known))
    if near := get_close_matches(name, names, n=3):
        return f" Did you mean {' or '.join(map(repr, near))}?"
    return f" Choose from: {', '.join(names[:20])}." if names else ""


def cause_of(error: BaseException) -> str:
    """What a library or the system says went wrong, on one line. Not every OSError has a `strerror`."""
    said = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(said.split())[:500].rstrip(".")
