import os

import pytest

from enricher import models
from enricher.errors import ConfigurationError
from enricher.jobs.extractors import install_languages
from enricher.machine import usable_cores


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "10000 100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
    ],
)
def test_a_cpu_quota_limits_the_cores(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == cores


def test_a_language_that_cannot_be_installed_stops_a_worker_only_if_it_has_no_other(extractor, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    for folder in models.model_folder("en").parent.iterdir():
        if folder.is_dir() and not folder.name.startswith("fr"):
            (tmp_path / "models" / folder.name).symlink_to(folder)
    monkeypatch.setenv("ENRICHER_HOME", str(tmp_path))
    # Unlike a folder's permissions, this also stops root.
    for folder in (models.model_folder("fr"), models.table_folder("fr-plurals"), models.model_folder("en")):
        folder.with_suffix(".lock").mkdir()
    install_languages(None)
    assert models.installed_languages()[0] == "en"
    assert "fr" not in models.installed_languages()
    monkeypatch.setattr(models, "installed_languages", list)
    with pytest.raises(ConfigurationError, match="Cannot write"):
        install_languages(None)
