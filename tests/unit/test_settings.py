import subprocess
import sys

import pytest

from enricher import EnricherError
from enricher.settings import Settings, load_settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.delenv("ENRICHER_CONFIG")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "enricher.toml"


def test_flags_beat_variables_which_beat_the_file(config, monkeypatch):
    config.write_bytes(b'\xef\xbb\xbftop = 1\r\nworkers = 1\r\nfields = ["a", "b"]\r\n')
    monkeypatch.setenv("ENRICHER_TOP", "2")
    monkeypatch.setenv("ENRICHER_WORKERS", "2")
    settings = load_settings(top=3, workers=None)
    assert (settings.top, settings.workers, settings.fields) == (3, 2, ("a", "b"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("feilds = 'a'", "Unknown setting 'feilds' in enricher.toml. Did you mean 'fields'"),
        ("top = 0", r"top \(ENRICHER_TOP\): input should be greater"),
        ("opensearch_url = 'localhost:9200'", "must look like http://host:port"),
        ("top = ", "line 1"),
    ],
)
def test_a_mistake_in_the_file_is_named(config, line, message):
    config.write_text(line + "\n")
    with pytest.raises(EnricherError, match=message):
        load_settings()


def test_an_unknown_variable_names_the_nearest(monkeypatch):
    monkeypatch.setenv("ENRICHER_SERVICE_HOST", "set by Kubernetes")
    monkeypatch.setenv("ENRICHER_OPENSERCH_URL", "x")
    with pytest.raises(EnricherError, match=r"ENRICHER_OPENSERCH_URL\. Did you mean 'ENRICHER_OPENSEARCH_URL'"):
        load_settings()


def test_only_what_the_user_gave_counts_as_given(config, monkeypatch):
    config.write_text("top = 10\nserve_port = 1\n")
    monkeypatch.setenv("ENRICHER_FIELDS", "a,b")
    monkeypatch.setenv("ENRICHER_METHOD", "")
    monkeypatch.setenv("ENRICHER_SERVE_PORT", "tcp://10.0.0.1:80")
    settings = load_settings(output_field="keyphrases")
    assert settings.model_fields_set == {"top", "serve_port", "fields", "output_field"}
    assert settings == Settings(top=10, serve_port=1, fields="a,b", output_field="keyphrases")


def test_importing_us_leaves_the_recursion_limit_alone():
    code = "import sys; sys.setrecursionlimit(900); from enricher import enqueue; print(sys.getrecursionlimit())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "900\n"


def test_a_bad_url_is_not_repeated_since_it_may_hold_a_password():
    with pytest.raises(EnricherError, match="percent-encoded") as raised:
        load_settings(opensearch_url="https://me:12/hunter2@host")
    assert "hunter2" not in str(raised.value)


def test_settings_reach_a_child_process_unchanged(monkeypatch):
    settings = Settings(fields="a, b", opensearch_password="p w", writer_versions="internal", language="pt-BR")
    for name, value in settings.as_environment().items():
        monkeypatch.setenv(name, value)
    assert dict(load_settings()) == dict(settings)
