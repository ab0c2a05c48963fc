"""TLS and credentials, through a proxy on loopback; and what must never leak."""

import base64
import ssl
import stat
from contextlib import closing

import psutil
import pytest
import redis
import trustme
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from enricher import EnricherError
from enricher.index.cluster import Cluster
from enricher.queue.broker import Broker
from enricher.servers.ports import free_port
from enricher.servers.redis import LocalRedis
from enricher.settings import Settings
from tests.support.commands import enricher
from tests.support.proxy import Proxy
from tests.support.site import article

PASSWORD = "hünter/2@"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    for name, identity in {"server": "127.0.0.1", "stranger": "elsewhere.test", "client": "enricher.test"}.items():
        authority.issue_cert(identity).private_key_and_cert_chain_pem.write_to_path(folder / f"{name}.pem")
    return folder


def tls_proxy(site, files, certificate="server.pem", demands_certificate=False):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=files / "ca.pem")
    context.load_cert_chain(files / certificate)
    context.verify_mode = ssl.CERT_REQUIRED if demands_certificate else ssl.CERT_NONE
    return Proxy(site.settings.opensearch_url.get_secret_value(), context)


def tls_redis(files, port, certificate="server.pem"):
    pem = str(files / certificate)
    options = ["--bind", "127.0.0.1", "--tls-port", str(port), "--tls-cert-file", pem, "--tls-key-file", pem]
    return LocalRedis([*options, "--tls-auth-clients", "no", "--requirepass", "redis-secret"])


def connect(proxy, **settings):
    return Cluster(Settings(**{"opensearch_url": proxy.url} | settings)).request("GET", "/")


def demand(expected):
    return lambda method, path, headers, body: None if headers["authorization"] == expected else 401


def test_tls_is_verified_by_default_and_so_is_the_host_name(site, files):
    with tls_proxy(site, files) as proxy:
        with pytest.raises(EnricherError, match=r"TLS.*ENRICHER_OPENSEARCH_CA"):
            connect(proxy)
        assert connect(proxy, opensearch_ca=files / "ca.pem")["version"]
    with tls_proxy(site, files, "stranger.pem") as proxy, pytest.raises(EnricherError, match="TLS"):
        connect(proxy, opensearch_ca=files / "ca.pem")


def test_a_client_certificate(site, files):
    with tls_proxy(site, files, demands_certificate=True) as proxy:
        with pytest.raises(EnricherError):
            connect(proxy, opensearch_ca=files / "ca.pem")
        assert connect(proxy, opensearch_ca=files / "ca.pem", opensearch_client_cert=files / "client.pem")["version"]


def test_basic_auth_and_api_keys(site, files):
    trust = {"opensearch_ca": files / "ca.pem"}
    with tls_proxy(site, files) as proxy:
        proxy.refuse = demand("Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode())
        assert connect(proxy, **trust, opensearch_username="me", opensearch_password=PASSWORD)["version"]
        assert connect(proxy, **trust, opensearch_url=proxy.url.replace("//", "//me:h%C3%BCnter%2F2%40@"))["version"]
        with pytest.raises(EnricherError, match="did not accept our credentials") as raised:
            connect(proxy, **trust, opensearch_url=proxy.url.replace("//", "//me:wrong-secret@"))
        assert "wrong-secret" not in str(raised.value)
        proxy.refuse = demand("ApiKey a2V5")
        assert connect(proxy, **trust, opensearch_api_key="a2V5")["version"]


def test_aws_signatures_cover_the_request_as_it_arrives(site, files, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "example-id")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "example-secret")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")

    def verify(method, path, headers, body):
        signed = headers["authorization"].partition("SignedHeaders=")[2].partition(",")[0].split(";")
        request = AWSRequest(method, f"https://{headers['host']}{path}", {name: headers[name] for name in signed}, body)
        request.context["timestamp"] = headers["x-amz-date"]
        signer = SigV4Auth(Credentials("example-id", "example-secret"), "es", "eu-west-1")
        signature = signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request)
        return None if headers["authorization"].endswith(f"Signature={signature}") else 401

    site.create(documents={"1": article("heat pump")})
    with tls_proxy(site, files) as proxy:
        proxy.refuse = verify
        cluster = Cluster(
            Settings(opensearch_url=proxy.url, opensearch_ca=files / "ca.pem", opensearch_aws_region="eu-west-1")
        )
        assert cluster.search(f"{site.prefix}-*", {}, preference="_shards:0")["hits"]["hits"]


def test_rediss_verifies_the_server_and_needs_the_password(files):
    def ping(port, password="redis-secret", **settings):
        with closing(Broker(Settings(redis_url=f"rediss://:{password}@127.0.0.1:{port}", **settings))) as broker:
            broker.ping()

    port = free_port()
    with tls_redis(files, port):
        ping(port, redis_ca=files / "ca.pem")
        with pytest.raises(EnricherError, match="ENRICHER_REDIS_CA"):
            ping(port)
        with pytest.raises(EnricherError, match="refused the password"):
            ping(port, "wrong", redis_ca=files / "ca.pem")
    with tls_redis(files, port, "stranger.pem"), pytest.raises(EnricherError, match="mismatch"):
        Broker(Settings(redis_url=f"rediss://:redis-secret@127.0.0.1:{port}", redis_ca=files / "ca.pem")).send(
            "x", {}, "fresh"
        )


@pytest.mark.parametrize(
    "address",
    [
        "rediss://:redis-secret@127.0.0.1:{port}?db=2&socket_timeout=5&protocol=3&client_name=ours",
        "rediss://default:redis-secret@127.0.0.1:{port}/2?ssl_cert_reqs=CERT_REQUIRED",
        "rediss://127.0.0.1:{port}/2?ssl_check_hostname=false&password=redis-secret",
        "unix://:redis-secret@{socket}?db=2&socket_timeout=30&health_check_interval=5",
    ],
)
def test_celery_and_our_own_client_read_a_redis_url_alike(files, address):
    port = free_port()
    with tls_redis(files, port) as server:
        settings = Settings(redis_url=address.format(port=port, socket=server.socket), redis_ca=files / "ca.pem")
        with closing(Broker(settings)) as broker:
            broker.send("x", {}, "fresh")
            assert broker.queue_length() == 1
        assert redis.Redis(unix_socket_path=str(server.socket), password="redis-secret").info("keyspace").keys() == {
            "db2"
        }


@pytest.mark.parametrize("query", ["dbb=2", "db=two", "protocol=9", "ssl_cert_reqs=perhaps"])
def test_a_redis_option_that_would_fail_later_is_refused_at_once(query):
    with pytest.raises(EnricherError, match="has an option"):
        Broker(Settings(redis_url=f"rediss://127.0.0.1:{free_port()}?{query}"))


def test_a_whole_run_over_tls_leaks_no_secret_and_no_text(site, files, tmp_path):
    site.create(documents={"1": article("zeppelin hangar")})
    port = free_port()
    with tls_proxy(site, files, demands_certificate=True) as proxy, tls_redis(files, port) as server:
        proxy.refuse = demand("ApiKey cluster-secret")
        env = site.env(
            ENRICHER_OPENSEARCH_URL=proxy.url,
            ENRICHER_OPENSEARCH_CA=str(files / "ca.pem"),
            ENRICHER_OPENSEARCH_CLIENT_CERT=str(files / "client.pem"),
            ENRICHER_OPENSEARCH_API_KEY="cluster-secret",
            ENRICHER_REDIS_URL=f"rediss://:redis-secret@127.0.0.1:{port}/1",
            ENRICHER_REDIS_CA=str(files / "ca.pem"),
        )
        client = redis.Redis(unix_socket_path=str(server.socket), password="redis-secret")
        with client.monitor() as monitor:
            done = enricher("run", site.index, "--fields", "title,text", "--once", env=env)
            client.echo("the end")
            commands = list(iter(lambda: monitor.next_command()["command"], "ECHO the end"))
    assert done.returncode == 0, done.stderr
    assert "zeppelin hangar" in site.phrases("1")
    messages = [command for command in commands if command.startswith("LPUSH")]
    assert messages
    assert all("application/json" in message for message in messages)
    bodies = [base64.b64decode(message.partition('"body": "')[2].partition('"')[0]).decode() for message in messages]
    assert '"1"' in bodies[0]
    state = str(site.cluster.search(f"{site.prefix}-state-v1", {})["hits"])
    exposed = "".join([done.stdout, done.stderr, state, *commands, *bodies])
    assert not [secret for secret in ("cluster-secret", "redis-secret", "zeppelin") if secret in exposed]


def test_the_private_redis_is_closed_to_other_users():
    with LocalRedis() as server:
        assert stat.S_IMODE(server.socket.parent.stat().st_mode) == 0o700
        assert psutil.Process(server.child.process.pid).net_connections("inet") == []
    assert not server.socket.parent.exists()
