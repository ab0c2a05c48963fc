"""The languages that have no module: what little more than their word tables we know of each. It is model-written."""

import Stemmer

from enricher.nlp.lang.base import Language, words
from enricher.nlp.lang.shared import ROMANCE_GRAMMAR

# Code, name, the endings of the lemmas of verbs and of adjectives, and the prepositions that link two nouns.
_TABLE = """
ar | Arabic
ast | Asturian | ar er ir | | de del
bg | Bulgarian | ам ям | ен ски ов | на
bn | Bengali
ca | Catalan | ar ir dre | al ic iu ble | de del dels d'
cs | Czech | at et it ět ít out ést ct | ý
cy | Welsh | io
da | Danish | ere | lig isk
el | Greek | ω ώ μαι | ικός ινός
eo | Esperanto | i | a | de
et | Estonian | ma | line lik
eu | Basque | tu
fa | Persian
fi | Finnish | taa tää ata ätä ella ellä oida tua tyä | llinen
ga | Irish | igh
gd | Scottish Gaelic
gl | Galician | ar er ir | al ico ivo | de do da dos das
gv | Manx
he | Hebrew
hi | Hindi | ना
hr | Croatian | ti ći | ski ški čki
hu | Hungarian | ít ozik ezik odik edik
hy | Armenian | ել ալ | ական
id | Indonesian
is | Icelandic | | legur
ka | Georgian
la | Latin | are ere ire
lb | Luxembourgish | éieren | lech esch
lt | Lithuanian | ti tis | inis iškas
lv | Latvian | āt ēt īt ot ties | isks īgs
mk | Macedonian | ува ира | ски
ml | Malayalam
ms | Malay
nb | Norwegian | ere | lig isk
ne | Nepali
nn | Norwegian Nynorsk | era ere | leg isk
pl | Polish | ć | ny wy ki cy
ro | Romanian | iza ifica | al ic iv bil | de
ru | Russian | ть ться ти чь | ый ий ой
se | Northern Sami
sk | Slovak | ať iť eť úť | ý
sl | Slovenian | ti či | ski ški
sq | Albanian | oj
sr | Serbian | ti ći ти ћи | ski ški ски
sv | Swedish | era | lig isk
sw | Swahili
ta | Tamil
th | Thai
tl | Tagalog
tr | Turkish | mak mek | sal sel
uk | Ukrainian | ти тися | ий ій
ur | Urdu | نا
vi | Vietnamese
"""
_WITHOUT_SPACES = words("th lo km my")
_ELISION = r"(?i)([dlmnst]')(.+)"


class OtherLanguage(Language):
    # Any content word may be a noun, so a longer run is seldom one phrase.
    grammar = "[adjective noun name]{0,2} [noun name] | name{1,4} number?"
    is_richly_inflected = True

    def __init__(self, code: str, name: str = "", verbs: str = "", adjectives: str = "", linkers: str = "") -> None:
        self.code = code
        self.name = name or code
        snowball_name = self.name.lower().partition(" ")[0]
        self.stemmer = snowball_name if snowball_name in Stemmer.algorithms() else None
        self.verb_endings = tuple(verbs.split())
        self.adjective_endings = tuple(adjectives.split())
        self.linkers = words(linkers)
        if self.linkers:
            self.grammar += f" | {ROMANCE_GRAMMAR}"
        if "d'" in self.linkers:
            self.clitics = _ELISION
        if code in _WITHOUT_SPACES:
            self.word_separator = ""


def other_languages() -> list[Language]:
    languages: list[Language] = []
    for row in _TABLE.strip().split("\n"):
        languages.append(OtherLanguage(*map(str.strip, row.split("|"))))
    return languages
