import pytest


@pytest.fixture(autouse=True)
def with_models(extractor):
    """Installed once, and not by several commands at the same time."""
