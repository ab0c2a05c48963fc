"""The way to Redis, direct or through Sentinel, for our own client and for Celery."""

import ssl
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from enricher.errors import ConfigurationError
from enricher.settings import Settings

_TIMEOUTS = {"socket_timeout": 10, "socket_connect_timeout": 10}


class Connection(NamedTuple):
    client: Any
    celery_url: str
    tls: dict[str, Any]
    transport_options: dict[str, Any]


def connect(settings: Settings, url: str) -> Connection:
    """Nothing is sent before the first command."""
    tls: dict[str, Any] = {}
    if url.startswith("rediss:"):
        authority = settings.redis_ca and str(settings.redis_ca)
        tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True, "ssl_ca_certs": authority}
    options: dict[str, Any] = {"decode_responses": True, "retry": Retry(NoBackoff(), 1), **_TIMEOUTS, **tls}
    try:
        client = redis.Redis.from_url(url, **options)
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)
    except (TypeError, ValueError):
        raise ConfigurationError(
            "ENRICHER_REDIS_URL has an option, after its ?, that Redis's client rejects."
        ) from None
    if url.startswith("unix:"):
        parts = urlsplit(url)
        url = f"redis+socket://{parts.netloc}{parts.path}?{parts.query.replace('db=', 'virtual_host=')}".rstrip("?")
    elif settings.redis_sentinels:
        return _through_sentinel(settings, url, options, tls)
    return Connection(client, url, tls, _TIMEOUTS)


def _through_sentinel(settings: Settings, url: str, options: dict[str, Any], tls: dict[str, Any]) -> Connection:
    """The URL's host is the name under which the sentinels know the primary."""
    parts = urlsplit(url)
    user, at, host = parts.netloc.rpartition("@")
    name = host.partition(":")[0]
    secure = {"ssl": True, **tls} if tls else {}
    password = settings.redis_sentinel_password
    # A sentinel that is down must not hold up the question to the next.
    asking = {"socket_timeout": 2, "password": password and password.get_secret_value(), **secure}
    asking["retry"] = Retry(NoBackoff(), 0)
    addresses = [urlsplit(f"//{address}") for address in settings.redis_sentinels]
    sentinels = redis.Sentinel([(one.hostname or "", one.port or 0) for one in addresses], sentinel_kwargs=asking)
    in_url = {key: value for key, value in parse_url(url).items() if key not in ("host", "port", "connection_class")}
    celery_url = ";".join(f"sentinel://{user}{at}{address}{parts.path}" for address in settings.redis_sentinels)
    transport_options = {"master_name": name, "sentinel_kwargs": asking, **_TIMEOUTS}
    return Connection(sentinels.master_for(name, **options | secure | in_url), celery_url, tls, transport_options)
