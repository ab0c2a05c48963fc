"""The extractor as it runs on a machine that has no language model."""

from enricher import Extractor


class UntaggedExtractor(Extractor):
    def _has_model(self, code: str) -> bool:
        return False
