"""The way to Redis, direct or through Sentinel, for our own client and for Celery.

The URL is parsed once, by Redis's client. Celery reads a query differently, so it gets a bare address and options.
"""

import ssl
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from enricher.errors import ConfigurationError
from enricher.settings import Settings

# A URL can only lengthen them, since we wait on Redis for several seconds at a time.
_LEAST_TIMEOUTS = {"socket_timeout": 10, "socket_connect_timeout": 10}
# The options of a connection that Celery's transport takes too.
_TRANSPORT_OPTIONS = (*_LEAST_TIMEOUTS, "socket_keepalive", "health_check_interval", "retry_on_timeout", "client_name")
_CERTIFICATE_CHECKS = {"none": ssl.CERT_NONE, "optional": ssl.CERT_OPTIONAL, "required": ssl.CERT_REQUIRED}


class Connection(NamedTuple):
    client: Any
    celery_url: str
    tls: dict[str, Any]
    transport_options: dict[str, Any]


def connect(settings: Settings, url: str) -> Connection:
    """Nothing is sent before the first command."""
    try:
        options = _options_of(settings, url)
        pool = redis.ConnectionPool(**options)
        pool.connection_class(**pool.connection_kwargs)
    except (TypeError, ValueError, KeyError, redis.RedisError):
        raise ConfigurationError(
            "ENRICHER_REDIS_URL has an option, after its ?, that Redis's client rejects."
        ) from None
    tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
    transport_options = {name: options[name] for name in _TRANSPORT_OPTIONS if name in options}
    user, database = _credentials(options), options.get("db", 0)
    if "path" in options:
        celery_url = f"redis+socket://{user}{quote(options['path'])}?virtual_host={database}"
    elif settings.redis_sentinels:
        # The URL's host is the name under which the sentinels know the primary, in its own case.
        name = urlsplit(url).netloc.rpartition("@")[2].partition(":")[0]
        client, asking = _through_sentinel(settings, name, options, tls)
        celery_url = ";".join(f"sentinel://{user}{address}/{database}" for address in settings.redis_sentinels)
        return Connection(client, celery_url, tls, transport_options | {"master_name": name, "sentinel_kwargs": asking})
    else:
        host = f"[{options['host']}]" if ":" in options["host"] else options["host"]
        celery_url = f"{'rediss' if tls else 'redis'}://{user}{host}:{options.get('port', 6379)}/{database}"
    return Connection(redis.Redis.from_pool(pool), celery_url, tls, transport_options)


def _options_of(settings: Settings, url: str) -> dict[str, Any]:
    options: dict[str, Any] = parse_url(url)
    options |= {name: max(options.get(name, 0), least) for name, least in _LEAST_TIMEOUTS.items()}
    options |= {"decode_responses": True, "retry": Retry(NoBackoff(), 1)}
    if options.get("connection_class") is redis.SSLConnection:
        # Celery's docs write CERT_REQUIRED, and those of Redis's client write required.
        check = _CERTIFICATE_CHECKS[options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")]
        options["ssl_cert_reqs"] = check
        options.setdefault("ssl_check_hostname", check != ssl.CERT_NONE)
        options.setdefault("ssl_ca_certs", settings.redis_ca and str(settings.redis_ca))
    return options


def _credentials(options: dict[str, Any]) -> str:
    username, password = (quote(options.get(name, ""), safe="") for name in ("username", "password"))
    return f"{username}:{password}@" if username or password else ""


def _through_sentinel(
    settings: Settings, name: str, options: dict[str, Any], tls: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """A client for the primary, and the options with which to ask a sentinel."""
    secure = {"ssl": True, **tls} if tls else {}
    password = settings.redis_sentinel_password
    # A sentinel that is down must not hold up the question to the next.
    asking = {"socket_timeout": 2, "password": password and password.get_secret_value(), **secure}
    asking["retry"] = Retry(NoBackoff(), 0)
    addresses = [address.rpartition(":") for address in settings.redis_sentinels]
    sentinels = redis.Sentinel([(host.strip("[]"), int(port)) for host, _, port in addresses], sentinel_kwargs=asking)
    of_primary = {key: value for key, value in options.items() if key not in ("host", "port", "connection_class")}
    return sentinels.master_for(name, **of_primary | secure), asking
