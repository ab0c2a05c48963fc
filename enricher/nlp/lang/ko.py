"""Korean, which has no tagger here."""

from enricher.nlp.lang.base import Language, words
from enricher.nlp.tags import Tag

_PARTICLES = words("은 는 이 가 을 를 의 에 에서 에게 으로 로 와 과 도 만 부터 까지 에는 에서는")
_VERB_ENDINGS = ("다", "요", "하고", "하여", "하며", "해서", "하면", "하", "되", "했던")


class Korean(Language):
    code = "ko"
    name = "Korean"
    grammar = "[noun name]{1,3}"
    suffixed_particles = tuple(sorted(_PARTICLES, key=lambda particle: -len(particle)))

    def tag_by_spelling(self, word: str) -> int | None:
        if word in _PARTICLES:
            return Tag.OTHER
        return Tag.VERB if word.endswith(_VERB_ENDINGS) else None
