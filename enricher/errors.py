"""Errors whose message is meant for the user: it names the cause and the remedy."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class EnricherError(Exception):
    """Base of every error that the command line prints without a traceback."""

    def __reduce__(self) -> tuple:
        """For the way to another process. The usual way calls the constructor, which a subclass may have changed."""
        return _rebuilt, (type(self), self.args), vars(self)


def _rebuilt(kind: type[EnricherError], args: tuple) -> EnricherError:
    return kind.__new__(kind, *args)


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


def place_of(error: BaseException) -> str:
    """What was raised and where, without the message, which may quote a document."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"


def cause_of(error: BaseException) -> str:
    """What a library or the system says went wrong, on one line. Not every OSError has a `strerror`."""
    said = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(said.split())[:500].rstrip(".")
