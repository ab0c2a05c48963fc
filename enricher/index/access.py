"""How the client proves who we are, and checks who the cluster is."""

import os
import re
import ssl
from typing import Any
from urllib.parse import unquote, urlsplit

import certifi
import opensearchpy

from enricher.errors import ConfigurationError
from enricher.settings import Settings

NO_SERVERLESS = (
    "It does not show its shards' checkpoints, by which we follow changes. Use a cluster with nodes of its own, or "
    "enrich before indexing, with `enricher extract` or the Python interface."
)


def client_options(settings: Settings) -> dict[str, Any]:
    url = urlsplit(settings.opensearch_url.get_secret_value())
    if is_amazon_serverless(url.hostname or ""):
        raise ConfigurationError(f"{url.hostname} is Amazon OpenSearch Serverless. {NO_SERVERLESS}")
    options: dict[str, Any] = {}
    if url.scheme == "https":
        options |= {"ssl_context": _tls(settings), "port": 443}
    if settings.opensearch_aws_region:
        options["http_auth"] = _aws_signer(settings.opensearch_aws_region)
    elif settings.opensearch_api_key:
        # The client ignores its own `api_key` argument.
        options["headers"] = {"authorization": f"ApiKey {settings.opensearch_api_key.get_secret_value().strip()}"}
    elif username := settings.opensearch_username or unquote(url.username or ""):
        password = settings.opensearch_password
        secret = password.get_secret_value() if password else unquote(url.password or "")
        # urllib3 encodes these as Latin-1, and both engines read UTF-8.
        options["http_auth"] = f"{username}:{secret}".encode().decode("latin-1")
    return options


def is_amazon_serverless(host: str) -> bool:
    """By its name, since it takes no signature of ours and so would answer only 403."""
    return bool(re.search(r"\.aoss(-fips)?\.(amazonaws\.com|[\w-]+\.on\.aws)\.?$", host))


def _tls(settings: Settings) -> ssl.SSLContext:
    try:
        if settings.opensearch_ca:
            context = ssl.create_default_context(cafile=settings.opensearch_ca)
        else:
            # The client would take SSL_CERT_DIR for a file.
            file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
            context = ssl.create_default_context(cafile=file or certifi.where(), capath=folder or None)
        if settings.opensearch_client_cert:
            context.load_cert_chain(settings.opensearch_client_cert, settings.opensearch_client_key, password="")
    except OSError as error:
        raise ConfigurationError(
            f"Cannot read the CA, client certificate or key: {error}. They must be PEM files, the key unencrypted."
        ) from None
    return context


def _aws_signer(region: str) -> opensearchpy.Urllib3AWSV4SignerAuth:
    try:
        import boto3
    except ImportError:
        raise ConfigurationError("AWS request signing needs the `aws` extra: `uv sync --extra aws`.") from None
    credentials = boto3.Session().get_credentials()
    if credentials is None:
        raise ConfigurationError("ENRICHER_OPENSEARCH_AWS_REGION is set, but no AWS credentials were found.")
    return opensearchpy.Urllib3AWSV4SignerAuth(credentials, region, "es")
