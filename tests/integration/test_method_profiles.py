"""A job whose method needs a profile gets one before the workers see it, or is refused."""

import pytest

from enricher.errors import ConfigurationError
from tests.support.site import articles


def test_a_small_index_gets_the_profile_that_its_method_needs(site):
    site.create(documents=articles(12))
    counted = site.run_once(method="tfidf")
    assert counted.dispatcher.counts == {"enriched": 12}
    assert "heat pump" in site.phrases("0")
    assert site.register(method="kpminer").profile == counted.job.profile
    # That profile has no topics, so another is learnt, and a restart keeps it.
    topical = site.run_once(method="tpr")
    assert topical.dispatcher.counts == {"enriched": 12}
    assert "wind turbine" in site.phrases("1")
    assert site.register(method="tpr").profile == topical.job.profile != counted.job.profile


@pytest.mark.parametrize(("documents", "profile"), [(0, "auto"), (3, "none")])
def test_with_no_way_to_a_profile_the_job_is_refused(site, documents, profile):
    site.create(documents=articles(documents))
    with pytest.raises(ConfigurationError, match="enricher learn"):
        site.register(method="tfidf", profile=profile)
    assert site.store.job(f"{site.index}:keyphrases") is None
