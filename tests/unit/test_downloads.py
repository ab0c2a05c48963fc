"""Downloads, from a mirror of our own on loopback."""

import base64
import hashlib
import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from enricher import EnricherError, models
from enricher.models.spacy_download import fetch_spacy_model
from enricher.servers import programs

ABOUT = {"name": "spacy-model-tiny", "version": "1.0", "build": "0", "build_number": 0, "subdir": "noarch"}
FILE = "spacy-model-tiny-1.0-0.tar.bz2"


def package():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:bz2") as archive:
        entry = tarfile.TarInfo("site-packages/tiny/tiny-1.0/meta.json")
        entry.size = 2
        archive.addfile(entry, io.BytesIO(b"{}"))
    return data.getvalue()


class Mirror(BaseHTTPRequestHandler):
    """It wants a password, and fails the first request for each file."""

    def do_GET(self):
        body = self.server.files.get(self.path, b"")
        if self.headers["authorization"] != f"Basic {base64.b64encode(b'me:sesame').decode()}":
            status = 401
        elif not body:
            status = 404
        else:
            status = 200 if self.path in self.server.asked else 503
            self.server.asked.add(self.path)
        self.send_response(status)
        self.send_header("content-length", str(len(body) if status == 200 else 0))
        self.end_headers()
        if status == 200 and self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("RATTLER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    content = package()
    record = ABOUT | {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content)}
    index = json.dumps({"packages": {FILE: record}}).encode()
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.asked = {f"/forge/noarch/{FILE}": content, "/forge/noarch/repodata.json": index}, set()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}/forge"
        server.shutdown()


def test_a_mirror_gets_its_credentials_and_a_second_try(mirror, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password sesame\n")
    monkeypatch.setenv("ENRICHER_CONDA_CHANNEL", f"http://{mirror}")
    assert (fetch_spacy_model("tiny", "1.0", tmp_path / "model") / "meta.json").read_text() == "{}"


def test_a_failure_names_its_cause_and_no_password(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("ENRICHER_CONDA_CHANNEL", f"http://me:wrong@{mirror}")
    with pytest.raises(EnricherError, match="401") as refusal:
        fetch_spacy_model("tiny", "1.0", tmp_path / "model")
    assert "wrong" not in str(refusal.value)


def test_a_full_disk_is_named_though_the_error_has_no_number(tmp_path, monkeypatch):
    def fill(*_):
        raise OSError("9000 requested and 16 written")

    monkeypatch.setenv("ENRICHER_HOME", str(tmp_path))
    monkeypatch.setattr("enricher.models.inflection_table.build_inflection_table", fill)
    with pytest.raises(EnricherError, match=r"9000 requested and 16 written\. Make room"):
        models.open_inflection.__wrapped__("en")


def test_a_home_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(programs, "servers_home", lambda: tmp_path / "file" / "servers")
    with pytest.raises(EnricherError, match=r"Cannot write to .*Not a directory"):
        programs.install_programs("redis-8", ["redis-server 8.*"])
