"""The explorer behind nginx with TLS, and the API from a page of another origin, in a real browser."""

import re
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import trustme
import urllib3

from enricher.servers.ports import free_port
from enricher.servers.programs import install_programs
from tests.support.api import TOKEN, serving
from tests.support.commands import Background, eventually

DOCS = Path(__file__).parents[2] / "docs"


def recipe(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)[1]


@contextmanager
def nginx(folder, locations):
    """Yield its address, and a client that trusts its certificate."""
    port, authority = free_port(), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        # One process, which keeps its user. Started by root, nginx would still look for a group named nobody.
        f"user root root; daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {' '.join(f'{kind}_temp_path {folder}/{kind};' for kind in kinds)}\n"
        f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate {folder}/server.pem;\n"
        f"ssl_certificate_key {folder}/server.pem;\n{locations} }} }}"
    )
    program = install_programs("nginx", ["nginx >=1.25"]) / "bin" / "nginx"
    address, client = f"https://127.0.0.1:{port}", urllib3.PoolManager(ca_certs=str(folder / "ca.pem"), retries=False)

    def is_up():
        with suppress(urllib3.exceptions.HTTPError):
            return client.request("GET", address).status

    with Background("-p", folder, "-e", "stderr", "-c", folder / "nginx.conf", command=[program]) as server:
        eventually(lambda: is_up() or not server.is_running)
        assert server.is_running, server.output
        yield address, client


@pytest.fixture
def own_page(tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html><title>Yours</title>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_behind_a_plain_proxy_a_visitor_reads_and_only_the_link_edits(browser, newsroom, tmp_path):
    with serving(newsroom.settings) as api:
        locations = recipe("explorer.md", "nginx").replace("http://127.0.0.1:8000", api.address)
        with nginx(tmp_path, locations) as (address, client):
            browser.open(f"{address}/facets/?job={newsroom.index}")
            browser.click("[data-facet=topic] label span", "sport")
            browser.expect("h1", "3 documents")
            browser.click(".result h2 a")
            browser.find(".why")
            browser.click("a", "Try a text")
            browser.click("button", "Use an example")
            browser.find(".why button", "heat pump")
            edit = {"job": newsroom.index, "add": ["* => mine"]}
            assert client.request("POST", f"{address}/facets/rules", json=edit).status == 401
            browser.click("a", "Edit")
            browser.find("h2", "Editing needs its own token")
            browser.open("about:blank")
            link = api.edit_link.replace(api.address, f"{address}/facets")
            browser.open(link.replace("?", f"?job={newsroom.index}&"))
            browser.click("button", "Edit war")
            browser.click("dialog label", "Hide")
            browser.find(".effect", "about 1 document")


def test_a_page_of_a_named_origin_reads_as_the_manual_says_and_no_other_does(browser, newsroom, own_page):
    def total(api, options="{}", path="search?topic=sport"):
        code = recipe("your-own-page.md", "js").replace("search?topic=cricket", f"{path}&job={newsroom.index}")
        code = code.replace("http://localhost:8000", api.address).replace('");', f'", {options});', 1)
        script = f"(async () => {{ {code} return total; }})().then(arguments[0], (error) => arguments[0](error.name))"
        return browser.driver.execute_async_script(script)

    browser.open(own_page)
    with serving(newsroom.settings, serve_origins=own_page, serve_token=TOKEN) as api:
        with_token = f"{{headers: {{Authorization: 'Bearer {TOKEN}'}}}}"
        assert (total(api, with_token), total(api), total(api, with_token, "status?")) == (3, None, "TypeError")
    with serving(newsroom.settings, serve_origins="https://www.example.org") as api:
        assert total(api) == "TypeError"
    browser.until(lambda: len(browser.script_errors) >= 2)
    assert all("Cross-Origin Request Blocked" in error for error in browser.script_errors)
    browser.script_errors.clear()
