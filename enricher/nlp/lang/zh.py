"""Chinese."""

from enricher.nlp.lang.base import Language, words
from enricher.nlp.tags import Tag


class Chinese(Language):
    code = "zh"
    name = "Chinese"
    spacy_model = "zh_core_web_md"
    installs_itself = True
    # A verb serves as a noun with no change of form, so it may stand beside one.
    grammar = "[adjective noun name]{0,3} [noun name] | verb [noun name]{1,2} | [noun name]{1,2} verb [noun name]?"
    word_separator = ""
    # Chinese says more in a character, and finding its words is slow.
    max_characters = 300_000
    treebank_tags = {
        Tag.NOUN: "NN",
        Tag.NAME: "NR FW",
        Tag.ADJECTIVE: "JJ VA",
        Tag.VERB: "VV",
        Tag.ADVERB: "AD",
        Tag.NUMBER: "CD OD",
        Tag.PREPOSITION: "P",
        Tag.ARTICLE: "DT",
        Tag.PUNCTUATION: "PU",
    }

    generic_words = words(
        "人 年 月 日 时 方面 问题 方法 结果 结论 目的 本文 文章 研究 分析 情况 进行 提出 基础 作用 记者 谢谢"
    )
