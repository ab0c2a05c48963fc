"""From blocks of plain text to tagged documents."""

from collections.abc import Sequence

from enricher.nlp.dehyphenation import dehyphenate
from enricher.nlp.document import Document
from enricher.nlp.lexicon import Lexicon
from enricher.nlp.roles import assign_roles
from enricher.nlp.truecasing import restore_case
from enricher.nlp.words import Kind, Word

_LONGEST_TITLE = 40


def analyse(documents: Sequence[Sequence[str]], lexicon: Lexicon) -> list[Document]:
    """Tokenise and tag documents, each given as blocks of plain text."""
    truecased = [restore_case(dehyphenate(blocks, lexicon.zipf), lexicon.usual_form) for blocks in documents]
    # All at once, since new words are embedded far sooner together.
    all_blocks = ["."]
    for blocks, _ in truecased:
        all_blocks += blocks
    tokenised = iter(lexicon.words(all_blocks))
    full_stop = next(tokenised)

    texts = []
    title_lengths = []
    for blocks, _ in truecased:
        block_words = [next(tokenised) for _ in blocks]
        texts.append(_join(blocks, block_words, full_stop))
        title_lengths.append(_title_length(blocks, block_words))
    # Stage by stage, since the tagger's weights would push all else out of the processor's cache.
    tagged = list(map(lexicon.tagger.tag, texts))
    analysed = []
    for words, probabilities, title_length, (_, written) in zip(texts, tagged, title_lengths, truecased, strict=True):
        analysed.append(Document(lexicon, words, probabilities, title_length, written))
    for document in analysed:
        document.roles = assign_roles(document)
    return analysed


def _join(blocks: list[str], block_words: list[list[Word]], full_stop: list[Word]) -> list[Word]:
    joined: list[Word] = []
    for block, words in zip(blocks, block_words, strict=True):
        joined += words
        if words[-1].kind != Kind.PUNCTUATION or block[-1] not in ".!?。":
            joined += full_stop
    return joined or full_stop


def _title_length(blocks: list[str], block_words: list[list[Word]]) -> int:
    """The title is a short first block that is not a sentence."""
    if len(blocks) < 2 or len(block_words[0]) > _LONGEST_TITLE or blocks[0].endswith("."):
        return 0
    return len(block_words[0])
