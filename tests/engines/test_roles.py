"""Every command and the explorer, on secured clusters, under exactly the roles in docs/roles.md."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest

from enricher import EnricherError
from enricher.index.cluster import Cluster, DeniedError
from enricher.index.description import describe
from enricher.index.documents import read_whole
from enricher.index.preflight import prepare
from enricher.index.routes import Change, Route
from enricher.index.targets import Target
from enricher.index.writeback import write
from enricher.settings import Settings
from tests.support.api import serving
from tests.support.commands import Background, enricher, eventually
from tests.support.engines import SecuredElasticsearch, SecuredOpenSearch
from tests.support.site import Site, article, articles

pytestmark = pytest.mark.engines
MANUAL = (Path(__file__).parents[2] / "docs" / "roles.md").read_text()
PASSWORD = "A-passphrase-4-tests"


@pytest.fixture(scope="module", params=["opensearch", "8.19.4", "9.2.0"])
def server(request):
    with SecuredOpenSearch() if request.param == "opensearch" else SecuredElasticsearch(request.param) as server:
        server.wait_until_ready()
        yield server


@pytest.fixture
def site(server):
    site = Site(Settings(opensearch_url=server.url))
    site.index = f"articles-{site.prefix}"
    return site


def sign_up(server, site, **limits):
    """Settings of a user who has the manual's role, with `limits` on the site's indices."""
    name, is_opensearch = site.prefix, site.cluster.is_opensearch
    path = "_plugins/_security/api/roles" if is_opensearch else "_security/role"
    role = json.loads(re.search(rf"PUT {path}/yrank-enricher\n(.*?)```", MANUAL, re.S)[1])
    role["index_permissions" if is_opensearch else "indices"][0] |= limits
    if is_opensearch:
        site.request("PUT", f"/{path}/{name}", role)
        user = {"password": PASSWORD, "opendistro_security_roles": [name]}
        site.request("PUT", f"/_plugins/_security/api/internalusers/{name}", user)
    else:
        server.sign_up(name, PASSWORD, role)
    settings = Settings(
        opensearch_url=site.cluster.url, opensearch_username=name, opensearch_password=PASSWORD, workers=1
    )

    def may_read():
        with suppress(EnricherError):
            return Cluster(settings).search(site.index, {})

    eventually(may_read)
    with pytest.raises(DeniedError):
        Cluster(settings).request("DELETE", f"/{site.index}")
    return settings


def test_every_command_and_the_explorer(server, site, tmp_path):
    site.create(documents={id_: one | {"desk": "home"} for id_, one in articles(12).items()})
    if not site.cluster.is_opensearch:
        vector = {"type": "dense_vector", "dims": 2}
        site.request("PUT", f"/{site.index}/_mapping", {"properties": {"vector": vector}})
    settings = sign_up(server, site)
    env = settings.as_environment()

    def succeed(*arguments):
        done = enricher(*arguments, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "denied" not in done.stderr
        return done.stdout

    assert "heat pump" in succeed("preview", site.index, "--fields", "title,text")
    succeed("learn", site.index, "--fields", "title,text", "--output", tmp_path / "profile")
    with Background("run", site.index, "--fields", "title,text", env=env) as run:
        eventually(lambda: all("keyphrases" in one for one in site.sources().values()) or not run.is_running)
        site.put({"new": article("garden hose")})
        site.await_phrase("new", "garden hose")
        (tmp_path / "rules").write_text("heat pump => HVAC")
        succeed("rules", site.index, tmp_path / "rules", "--yes")
        site.await_phrase("0", "HVAC")
        for command in (["throttle", 500], ["pause", "--all"], ["resume"], ["failures", "--retry"], ["status"]):
            succeed(*command)
        with serving(settings, serve_filters=("desk.keyword",)) as api:
            assert api.get("/search", job=site.index, q="turbine")["total"] == 2
            assert api.get("/search", job=site.index, phrase="HVAC")["total"] == 2
            assert "wind turbine" in str(api.get("/suggest", job=site.index, q="tur"))
            assert "wind turbine" in str(api.get("/values", job=site.index, facet="phrase"))
            for path in ("/document", "/explain"):
                assert "wind turbine" in str(api.get(path, job=site.index, id="1"))
            for path in ("/status", "/jobs", "/healthz"):
                api.get(path)
            for path in ("/rules", "/review"):
                api.as_editor().get(path, job=site.index)
            assert api.post("/enqueue", 202, index=site.index, ids=["1"])["queued"] == 1
    assert "denied" not in run.output
    assert run.process.returncode == 0
    assert set(site.versions().values()) == {1}
    succeed("remove", site.index, "--yes")
    assert site.sources()["0"] == article("heat pump") | {"desk": "home"}
    assert not site.aliases()


@pytest.mark.parametrize("kind", range(2))
def test_a_role_that_hides_anything_is_refused_at_the_start_and_erases_nothing(server, site, kind):
    document = article("heat pump") | {"salary": "high"}
    site.create(documents={"1": document})
    hiding = {"field_security": {"grant": ["*"], "except": ["salary"]}}, {"query": {"match": {"title": "pump"}}}
    if site.cluster.is_opensearch:
        hiding = {"fls": ["~salary"]}, {"masked_fields": ["salary"]}
    settings = sign_up(server, site, **hiding[kind])
    done = enricher("run", site.index, "--fields", "title,text", "--once", env=settings.as_environment())
    assert (done.returncode, site.aliases()) == (2, set())
    assert "field-level or document-level security, or masking" in done.stderr
    # As if the role had been narrowed under a running job.
    to = prepare(site.cluster, Target(site.index), describe(site.cluster, site.index), "keyphrases", Route.KEEP_VERSION)
    limited = Cluster(settings)
    (read,) = read_whole(limited, site.index, [("1", None)])
    (outcome,) = write(limited, to, [Change(read, {"keyphrases": ["a"]})])
    assert outcome.kind == "later"
    assert re.search("FLS|level security", outcome.reason)
    assert site.sources() == {"1": document}
