"""Elasticsearch, and OpenSearch with plugins, as their makers publish them for Maven. Each listens on loopback."""

import hashlib
import json
import os
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import trustme
from cryptography.hazmat.primitives import serialization
from filelock import FileLock

from enricher.servers.opensearch import LocalOpenSearch
from enricher.servers.programs import servers_home

_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
_MODULE_SOURCES = Path(__file__).with_name("elasticsearch")


def fetch_zip(group, name, version):
    folder = servers_home() / "maven-zips"
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name}-{version}.zip"
    with FileLock(folder / "lock"), TemporaryDirectory(dir=folder) as scratch:
        if not file.exists():
            maven = shutil.which("mvn")
            assert maven, "These tests fetch their servers with Maven. Install it."
            wanted = [f"-Dartifact={group}:{name}:{version}:zip", f"-DoutputDirectory={scratch}"]
            subprocess.run([maven, "-q", "-B", _COPY, *wanted], cwd=scratch, check=True)
            Path(scratch, file.name).rename(file)
    return ZipFile(file)


def painless_for(version, server, jdk):
    """A module with Painless, four ingest processors and `GET /`. It is built once for each state of its sources."""
    sources = b"".join(path.read_bytes() for path in sorted(_MODULE_SOURCES.iterdir()))
    module = servers_home() / "maven-zips" / f"painless-{version}-{hashlib.sha256(sources).hexdigest()[:12]}"
    with FileLock(f"{module}.lock"), TemporaryDirectory(dir=module.parent) as scratch:
        if not module.exists():
            subprocess.run([_MODULE_SOURCES / "build.sh", version, server, jdk], cwd=scratch, check=True)
            Path(scratch, "lang-painless").rename(module)
    return module


class LocalElasticsearch(LocalOpenSearch):
    """Elastic's minimal build, with the module from `elasticsearch/`. docs/elasticsearch.md says what it lacks."""

    _settings_file = "elasticsearch.yml"

    def __init__(self, version, settings=None):
        # For its Java 21.
        super().__init__("2.19", {"xpack.security.enabled": False} | (settings or {}))
        self._version = version

    def _unpack(self):
        with fetch_zip("org.elasticsearch.distribution.integ-test-zip", "elasticsearch", self._version) as archive:
            archive.extractall(self.folder)
        for entry in list((self.folder / f"elasticsearch-{self._version}").iterdir()):
            entry.rename(self.folder / entry.name)
        for script in (self.folder / "bin").iterdir():
            script.chmod(0o755)
        module = painless_for(self._version, self.folder, self._prefix / "lib" / "jvm")
        shutil.copytree(module, self.folder / "modules" / "lang-painless")

    def _launcher(self):
        return self.folder / "bin" / "elasticsearch", {
            "ES_JAVA_HOME": str(self._prefix / "lib" / "jvm"),
            "ES_TMPDIR": str(self.folder / "tmp"),
            "ES_JAVA_OPTS": self._java,
        }


class SecuredElasticsearch(LocalElasticsearch):
    """`url` is the administrator's. The trial licence allows field-level security."""

    def __init__(self, version):
        security = {
            "xpack.security.enabled": True,
            "resource.reload.interval.high": "500ms",
            "xpack.license.self_generated.type": "trial",
        }
        super().__init__(version, security)
        self.url = self.url.replace("//", "//admin:admin@")

    def _unpack(self):
        super()._unpack()
        self._add_user("admin", "admin", "superuser")

    def sign_up(self, name, password, role):
        """In files, since the index for users needs an analyser that this build lacks. It takes a moment to apply."""
        self._append("roles.yml", f"{name}: {json.dumps(role)}")
        self._add_user(name, password, name)

    def _add_user(self, name, password, role):
        salt = os.urandom(32)
        key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, 10_000, 32)
        self._append("users_roles", f"{role}:{name}")
        self._append("users", f"{name}:{{PBKDF2}}10000${b64encode(salt).decode()}${b64encode(key).decode()}")

    def _append(self, name, line):
        with (self.folder / "config" / name).open("a") as file:
            file.write(f"\n{line}\n")


class WithPlugins(LocalOpenSearch):
    """A plugin's version must be the server's."""

    def __init__(self, version, plugins, settings=None):
        super().__init__(version.rpartition(".")[0], settings)
        self._version, self._plugins = version, plugins

    def _unpack(self):
        super()._unpack()
        for name in self._plugins:
            with fetch_zip("org.opensearch.plugin", name, f"{self._version}.0") as archive:
                archive.extractall(self.folder / "plugins" / name)


class SecuredOpenSearch(WithPlugins):
    """With the security plugin and the sample users that it ships. `url` is the administrator's."""

    def __init__(self, settings=None):
        security = {
            "ssl.transport.pemcert_filepath": "node.pem",
            "ssl.transport.pemkey_filepath": "node.key",
            "ssl.transport.pemtrustedcas_filepath": "ca.pem",
            "allow_default_init_securityindex": True,
            "restapi.roles_enabled": ["all_access"],
        }
        own = {f"plugins.security.{name}": value for name, value in security.items()}
        super().__init__("2.19.1", ["opensearch-security"], own | (settings or {}))
        self.url = self.url.replace("//", "//admin:admin@")

    def _unpack(self):
        super()._unpack()
        config, authority = self.folder / "config", trustme.CA()
        (self.folder / "plugins" / "opensearch-security" / "config").rename(config / "opensearch-security")
        node = authority.issue_cert("127.0.0.1")
        authority.cert_pem.write_to_path(config / "ca.pem")
        node.cert_chain_pems[0].write_to_path(config / "node.pem")
        key = serialization.load_pem_private_key(node.private_key_pem.bytes(), None)
        as_java_reads_it = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        (config / "node.key").write_bytes(key.private_bytes(*as_java_reads_it))
