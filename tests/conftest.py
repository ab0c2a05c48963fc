import os

import pytest
from hypothesis import HealthCheck, settings

from enricher import Extractor, models

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_from_the_developers_settings(tmp_path_factory):
    empty = tmp_path_factory.mktemp("settings") / "enricher.toml"
    empty.touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("ENRICHER_") and not name.startswith(
                ("ENRICHER_TEST_", "ENRICHER_HOME", "ENRICHER_CONDA_")
            ):
                patch.delenv(name)
        patch.setenv("ENRICHER_CONFIG", str(empty))
        yield


@pytest.fixture(scope="session")
def extractor():
    models.install_built_in(None)
    return Extractor()


@pytest.fixture
def phrases(extractor):
    return lambda *fields: [phrase.lower() for phrase in extractor.extract(fields).keyphrases]
