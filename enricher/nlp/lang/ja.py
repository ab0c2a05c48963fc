"""Japanese, which has no tagger here."""

from enricher.nlp.lang.base import Language
from enricher.nlp.tags import Tag


class Japanese(Language):
    code = "ja"
    name = "Japanese"
    word_separator = ""
    max_characters = 300_000
    grammar = "[noun name]{1,4}"

    def tag_by_spelling(self, word: str) -> int | None:
        """Particles and endings are written in hiragana."""
        if not "\u3041" <= word[-1] <= "\u3096":
            return None
        return Tag.OTHER if word[0] <= "\u3096" else Tag.VERB
