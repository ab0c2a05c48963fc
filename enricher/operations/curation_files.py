"""The profile and the rules whose files the settings name."""

from typing import Any

from enricher.profile.profile import Profile
from enricher.rules.rules import Rules
from enricher.settings import Settings


def named_curation(settings: Settings) -> dict[str, Any]:
    profile = None if settings.profile in ("auto", "none") else Profile.load(settings.profile)
    return {"profile": profile, "rules": Rules.load(settings.rules) if settings.rules else None}
