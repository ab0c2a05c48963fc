import pytest

from enricher.errors import ConfigurationError
from enricher.settings import load_jobs, load_settings

TWO = 'top = 5\n[[jobs]]\nindex = "a"\nfields = "title"\n[[jobs]]\nindex = "b"\ntop = 7\n'


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("ENRICHER_CONFIG", str(tmp_path / "enricher.toml"))
    return (tmp_path / "enricher.toml").write_text


def tops(index=None, **flags):
    return {job.name: job.settings.top for job in load_jobs(index, **flags)}


def test_a_jobs_own_settings_beat_the_shared_ones_and_a_flag_beats_both(write):
    write(TWO)
    assert tops() == {"a": 5, "b": 7}
    assert tops(top=3) == {"a": 3, "b": 3}
    assert (tops("b"), tops("c")) == ({"b": 7}, {"c": 5})
    assert load_settings().fields == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Name an index"),
        ('[jobs]\nindex = "a"', "double brackets"),
        ("[[jobs]]\ntop = 1", "needs an index"),
        (TWO + "workers = 2", "put it above the first"),
        (TWO + "feilds = 'x'", "Did you mean 'fields'"),
        (TWO + "max_rate = -1", "The job for b: Bad setting max_rate"),
        (TWO + '[[jobs]]\nindex = "a"', "Two jobs would write keyphrases in a"),
    ],
)
def test_a_slip_is_named(write, text, message):
    write(text)
    with pytest.raises(ConfigurationError, match=message):
        load_jobs(None)
