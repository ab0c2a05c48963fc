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


def test_a_bad_url_is_not_repeated_since_it_may_hold_a_password():
    with pytest.raises(EnricherError, match="percent-encoded") as raised:
        load_settings(opensearch_url="https://me:12/hunter2@host")
    assert "hunter2" not in str(raised.value)


def test_settings_reach_a_child_process_unchanged(monkeypatch):
    settings = Settings(fields="a, b", opensearch_password="p w", allow_external_versions=True, language="pt-BR")
    for name, value in settings.as_environment().items():
        monkeypatch.setenv(name, value)
    assert dict(load_settings()) == dict(settings)
