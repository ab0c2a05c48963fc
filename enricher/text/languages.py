"""What we know of each language: its model, its phrase grammar and its word forms.

A grammar is a regular expression over one letter for each word, its role:

    N noun   P name   A adjective   G -ing form   D participle   V verb   R adverb   # number
    L linking preposition ("of", "de")   T article   S possessive   O other function word   . punctuation
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    spacy_model: str
    stemmer: str | None
    grammar: str
    adjectives_follow: bool = False
    linkers: frozenset[str] = frozenset()
    # Endings of a plural with those of its singular, in the order to try them.
    plural_endings: tuple[tuple[str, str], ...] = ()
    irregular_plurals: Mapping[str, str] = field(default_factory=dict)
    not_plurals: frozenset[str] = frozenset()
    # Splits a word in two: an elided article from its noun, or a noun from its possessive.
    clitics: str | None = None
    abbreviations: frozenset[str] = frozenset()
    # Words on spaCy's stop list that make good phrases, as in "side effect".
    not_stop_words: frozenset[str] = frozenset()
    capitalises_nouns: bool = False
    word_separator: str = " "


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    return tuple((pair.partition(">")[0], pair.partition(">")[2]) for pair in text.split())


# Capitalised, these are names and not plurals.
NAMES_IN_S = _words("Windows Teams Times Rails Jobs Gates States Nations")
_NOUN_FIRST = "A?[NP]+#?[AD]*"
_ROMANCE_GRAMMAR = f"{_NOUN_FIRST}(?:LT?{_NOUN_FIRST}){{0,2}}"
_ROMANCE_TITLES = "m mm mme mlle dr dra pr prof sr sra srta st ste etc cf ex av vol p pp art"

ENGLISH = Language(
    code="en",
    name="English",
    spacy_model="en_core_web_md",
    stemmer="english",
    grammar="(?:[NPAGD]|(?<=P)#)*(?:[NP]|(?<=[NPA])G|(?<=P)#)|[NPA]+LA?[NP]+|P+SA?[NP]+",
    linkers=_words("of"),
    plural_endings=_pairs("ies>y yses>ysis eses>esis sses>ss xes>x s> es>"),
    irregular_plurals=dict(
        _pairs(
            "children>child women>woman men>man feet>foot teeth>tooth mice>mouse geese>goose indices>index "
            "matrices>matrix vertices>vertex criteria>criterion phenomena>phenomenon corpora>corpus "
            "automata>automaton crises>crisis diagnoses>diagnosis knives>knife wives>wife lives>life wolves>wolf "
            "shelves>shelf thieves>thief leaves>leaf halves>half calves>calf movies>movie cookies>cookie "
            "buses>bus viruses>virus gases>gas lenses>lens biases>bias heroes>hero potatoes>potato tomatoes>tomato "
            "quizzes>quiz businessmen>businessman gunmen>gunman policemen>policeman spokesmen>spokesman"
        )
    ),
    not_plurals=_words(
        "news aids arms goods means series species rights sales customs savings earnings glasses sunglasses jeans "
        "pants shorts trousers scissors headphones earbuds clothes headquarters premises proceedings odds thanks "
        "diabetes measles mumps herpes rabies lens bias gas chaos canvas atlas alias kudos sports arts affairs "
        "relations troops futures commons outskirts remains politics physics economics ethics graphics statistics "
        "mathematics electronics robotics dynamics mechanics semantics analytics logistics genetics linguistics "
        "optics acoustics athletics olympics aerobics informatics bioinformatics cosmetics kinetics kinematics "
        "diagnostics forensics aesthetics thermodynamics aerodynamics ergonomics pragmatics phonetics bayes pros cons"
    ),
    clitics=r"(?i)(.+?)(n't|'s|'re|'ve|'ll|'d|'m)",
    abbreviations=_words(
        "mr mrs ms dr prof st mt ft jr sr inc corp co ltd vs etc fig al gov sen rep gen col lt sgt capt rev "
        "jan feb aug sept oct nov dec calif fla approx dept"
    ),
    not_stop_words=_words("name top back front side call move part amount bottom full third show empty serious"),
)

LANGUAGES = {
    language.code: language
    for language in (
        ENGLISH,
        Language(
            code="fr",
            name="French",
            spacy_model="fr_core_news_md",
            stemmer="french",
            grammar=_ROMANCE_GRAMMAR,
            adjectives_follow=True,
            linkers=_words("de d' du des à en par"),
            plural_endings=_pairs("eaux>eau aux>al eux>eu oux>ou s>"),
            irregular_plurals=dict(_pairs("travaux>travail yeux>œil vitraux>vitrail coraux>corail")),
            not_plurals=_words(
                "cours temps corps sens fois mois pays fils poids fonds frais concours discours parcours secours "
                "recours univers succès procès accès progrès avis bois repas cas bas dos gaz taux faux tiers gens "
                "données droits affaires "
                "vacances français anglais chinois paris puis mars gros mauvais permis devis colis souris tapis"
            ),
            clitics=r"(?i)((?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)')(.+)",
            abbreviations=_words(_ROMANCE_TITLES) - {"art", "vol"},
            not_stop_words=_words("effet retour personne ouvert ouverte ouverts premier bas relative directe"),
        ),
        Language(
            code="de",
            name="German",
            spacy_model="de_core_news_md",
            stemmer="german",
            # Compounds are one word, so two nouns side by side are a name or two phrases.
            grammar="A{0,2}N|A?N?P+#?",
            abbreviations=_words("dr prof st nr bzw ca usw vgl ggf inkl mio mrd"),
            not_stop_words=_words("recht mensch menschen zeit teil tag"),
            capitalises_nouns=True,
        ),
        Language(
            code="es",
            name="Spanish",
            spacy_model="es_core_news_md",
            stemmer="spanish",
            grammar=_ROMANCE_GRAMMAR,
            adjectives_follow=True,
            linkers=_words("de del"),
            plural_endings=_pairs("iones>ión ces>z s> es>"),
            not_plurals=_words("país mes gas interés crisis análisis dios lunes martes viernes inglés francés"),
            abbreviations=_words(_ROMANCE_TITLES),
            not_stop_words=_words("estado trabajo empleo uso valor poder sistema"),
        ),
        Language(
            code="pt",
            name="Portuguese",
            spacy_model="pt_core_news_md",
            stemmer="portuguese",
            grammar=_ROMANCE_GRAMMAR,
            adjectives_follow=True,
            linkers=_words("de do da dos das"),
            plural_endings=_pairs("ões>ão ães>ão ais>al éis>el veis>vel ns>m res>r zes>z s>"),
            not_plurals=_words("país mês gás cais mais pais português inglês deus"),
            abbreviations=_words(_ROMANCE_TITLES),
            not_stop_words=_words("estado sistema valor poder conselho grupo área apoio tempo local"),
        ),
        Language(
            code="nl",
            name="Dutch",
            spacy_model="nl_core_news_md",
            stemmer="dutch",
            grammar="[AGD]{0,2}N|A?N?P+#?|P+LT?P+",
            linkers=_words("van"),
            abbreviations=_words("dr prof mr ir drs bijv enz nr ca"),
        ),
        Language(
            code="it",
            name="Italian",
            spacy_model="it_core_news_md",
            stemmer="italian",
            grammar=_ROMANCE_GRAMMAR,
            adjectives_follow=True,
            linkers=_words("di d' del della dello dell' dei degli delle"),
            clitics=r"(?i)((?:[cdl]|un|(?:a|da|de|ne|su|que)ll|quest)')(.+)",
            abbreviations=_words("dott prof sig avv ing ecc"),
        ),
        Language(
            code="zh",
            name="Chinese",
            spacy_model="zh_core_web_md",
            stemmer=None,
            # A verb serves as a noun with no change of form, so it may stand beside one.
            grammar="[ANP]{0,3}[NP]|V[NP]{1,2}|[NP]{1,2}V[NP]?",
            word_separator="",
        ),
    )
}
BUILT_IN = ("en", "fr")
UNRECOGNISED = "un"


def unlisted_language(code: str) -> Language:
    """For a pipeline of the user's in a language that we know nothing of: adjectives and nouns, as written."""
    return Language(code, code, spacy_model="", stemmer=None, grammar="A*[NP]+")
