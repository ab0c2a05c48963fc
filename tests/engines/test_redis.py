"""Sentinel, a demoted primary, Valkey and Redis Cluster."""

import socket
import socketserver
import threading
from contextlib import closing, suppress
from select import select

import pytest
import redis

from enricher.errors import ConfigurationError
from enricher.queue.broker import Broker
from enricher.servers.opensearch import LocalOpenSearch
from enricher.servers.ports import free_port
from enricher.servers.processes import Child
from enricher.servers.programs import install_programs
from enricher.servers.redis import LocalRedis
from enricher.settings import Settings
from tests.support.commands import Background, eventually
from tests.support.site import Site, article

pytestmark = pytest.mark.engines


@pytest.fixture(scope="module")
def url():
    with LocalOpenSearch() as server:
        server.wait_until_ready()
        yield server.url


@pytest.fixture
def site(url):
    site = Site(Settings(opensearch_url=url))
    site.create(documents={"before": article("heat pump")})
    return site


def listening(port, *options, **more):
    secrets = ["--requirepass", "secret", "--masterauth", "secret", "--repl-diskless-sync-delay", "0"]
    return LocalRedis(["--bind", "127.0.0.1", "--port", str(port), *secrets, *options], **more)


def client(port, password="secret"):
    return redis.Redis("127.0.0.1", port, password=password, decode_responses=True)


def enriches_across(fail_over, site, **variables):
    with Background("run", site.index, "--fields", "title,text", env=site.env(**variables)) as run:
        site.await_phrase("before", "heat pump")
        fail_over()
        site.put({"after": article("gas boiler")})
        site.await_phrase("after", "gas boiler")
    assert "secret" not in run.output
    assert "starting another" not in run.output


def test_sentinel_leads_us_to_the_new_primary_though_the_first_sentinel_is_down(site, tmp_path):
    old, new, watching = free_port(), free_port(), free_port()
    (tmp_path / "sentinel.conf").write_text(
        f"bind 127.0.0.1\nport {watching}\nrequirepass other-secret\nsentinel monitor Main 127.0.0.1 {old} 1\n"
        "sentinel auth-pass Main secret\nsentinel down-after-milliseconds Main 2000\n"
    )
    program = install_programs("redis-8", ["redis-server 8.*"]) / "bin" / "redis-server"
    with listening(old) as primary, listening(new, "--replicaof", "127.0.0.1", str(old)):
        eventually(lambda: client(new).info()["master_link_status"] == "up")
        sentinel = Child([program, tmp_path / "sentinel.conf", "--sentinel"], cwd=tmp_path)
        try:
            eventually(lambda: client(watching, "other-secret").sentinel_slaves("Main"))
            enriches_across(
                lambda: primary.child.stop(patience=0),
                site,
                ENRICHER_REDIS_URL="redis://:secret@Main/1",
                ENRICHER_REDIS_SENTINELS=f"127.0.0.1:{free_port()},127.0.0.1:{watching}",
                ENRICHER_REDIS_SENTINEL_PASSWORD="other-secret",
            )
        finally:
            sentinel.stop()


class Endpoint(socketserver.BaseRequestHandler):
    """Like a hosted Redis's name: new connections go to the present primary, and old ones stay where they are."""

    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.primary)) as upstream, suppress(OSError):
            other = {self.request: upstream, upstream: self.request}
            while data := (ready := select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def test_valkey_and_a_primary_that_is_demoted_behind_one_address(site):
    valkey = install_programs("valkey-9", ["valkey-server 9.*"]) / "bin" / "valkey-server"
    old, new = free_port(), free_port()
    with (
        listening(old, program=valkey),
        listening(new, program=valkey),
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), Endpoint) as endpoint,
    ):
        endpoint.primary, endpoint.daemon_threads = old, True
        threading.Thread(target=endpoint.serve_forever, daemon=True).start()

        def demote():
            endpoint.primary = new
            client(old).replicaof("127.0.0.1", new)

        enriches_across(demote, site, ENRICHER_REDIS_URL=f"redis://:secret@127.0.0.1:{endpoint.server_address[1]}")
        endpoint.shutdown()


@pytest.mark.parametrize(("has_slots", "database"), [(False, 0), (True, 0), (True, 1)])
def test_redis_cluster_is_refused_by_name(has_slots, database):
    port = free_port()
    with listening(port, "--cluster-enabled", "yes", "--cluster-port", str(free_port())):
        if has_slots:
            client(port).execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        settings = Settings(redis_url=f"redis://:secret@127.0.0.1:{port}/{database}")
        with closing(Broker(settings)) as broker, pytest.raises(ConfigurationError, match="is a Redis Cluster"):
            broker.ping()
