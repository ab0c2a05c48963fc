"""Which engine a cluster runs, and whether it is new enough."""

import re
from typing import Any

# OpenSearch has `preference=_primary` and `search_pipeline=_none` from 2.8. Elasticsearch has
# `require_alias` from 7.10.
_OLDEST_OPENSEARCH, _OLDEST_ELASTICSEARCH = (2, 8), (7, 10)
_LUCENE_OF_OLDEST_OPENSEARCH = (9, 6)
# OpenSearch 1 and 2 can be set to give this version, for old clients.
_COMPATIBILITY_VERSION = "7.10.2"


def is_opensearch(about: dict[str, Any]) -> bool:
    """`about` is the reply to `GET /`."""
    return "OpenSearch" in about.get("tagline", "")


def release_of(number: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", number)[:2]))


def why_too_old(about: dict[str, Any]) -> str | None:
    number = about["version"]["number"]
    if not is_opensearch(about):
        name, is_too_old = f"Elasticsearch {number}", release_of(number) < _OLDEST_ELASTICSEARCH
    elif number == _COMPATIBILITY_VERSION:
        lucene = about["version"]["lucene_version"]
        name, is_too_old = f"an OpenSearch with Lucene {lucene}", release_of(lucene) < _LUCENE_OF_OLDEST_OPENSEARCH
    else:
        name, is_too_old = f"OpenSearch {number}", release_of(number) < _OLDEST_OPENSEARCH
    if not is_too_old:
        return None
    opensearch, elasticsearch = (".".join(map(str, one)) for one in (_OLDEST_OPENSEARCH, _OLDEST_ELASTICSEARCH))
    return f"it runs {name}, and we need OpenSearch {opensearch} or Elasticsearch {elasticsearch}, or later"
