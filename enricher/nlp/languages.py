"""What we know of each language: its model, its phrase grammar and its word forms."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    spacy_model: str
    stemmer: str | None
    # The phrases that may be candidates, as `grammar.role_pattern` reads them.
    grammar: str
    adjectives_follow: bool = False
    linkers: frozenset[str] = frozenset()
    # Endings of a plural with those of its singular. A lemma table says which, if any, fits a word.
    plural_endings: tuple[tuple[str, str], ...] = ()
    # Plurals that no ending explains, or that the table takes for forms of a verb.
    irregular_plurals: Mapping[str, str] = field(default_factory=dict)
    # Nouns that have no singular, or mean something else in it.
    not_plurals: frozenset[str] = frozenset()
    # Plurals that are usually written with a capital, as names, though their singular is not.
    names_in_s: frozenset[str] = frozenset()
    # Where case or gender changes a word too, its stem tells variants apart, and only a lone noun is made singular.
    is_richly_inflected: bool = False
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


_NOUN_FIRST = "adjective? [noun name]+ number? [adjective participle]*"
_ROMANCE_GRAMMAR = f"{_NOUN_FIRST} (?:linker article? {_NOUN_FIRST}){{0,2}}"
_GERMANIC_NAME = "adjective? noun? name+ number?"
_ROMANCE_TITLES = "m mm mme mlle dr dra pr prof sr sra srta st ste etc cf ex av vol p pp art"

ENGLISH = Language(
    code="en",
    name="English",
    spacy_model="en_core_web_md",
    stemmer="english",
    grammar=(
        "(?:[noun name adjective gerund participle] | (?<=name) number)*"
        " (?:[noun name] | (?<=[noun name adjective]) gerund | (?<=name) number)"
        " | [noun name adjective]+ linker adjective? [noun name]+"
        " | name{1,2} linker article name{1,2}"
        " | name+ possessive adjective? [noun name]+"
    ),
    linkers=_words("of"),
    plural_endings=_pairs(
        "s> ies>y ches>ch shes>sh ses>s xes>x zes>z oes>o zzes>z ves>f ves>fe ses>sis men>man children>child "
        "feet>foot teeth>tooth geese>goose mice>mouse ae>a i>us a>um a>on ora>us ices>ex ices>ix eaux>eau"
    ),
    irregular_plurals=dict(
        _pairs(
            "men>man leaves>leaf lives>life shelves>shelf halves>half calves>calf thieves>thief knives>knife "
            "wives>wife hooves>hoof loaves>loaf diagnoses>diagnosis lenses>lens criteria>criterion"
        )
    ),
    not_plurals=_words(
        "aids arms goods means rights sales customs savings earnings glasses sunglasses shorts trousers tights "
        "leggings scissors headphones earbuds clothes premises proceedings odds thanks sports arts affairs relations "
        "troops futures commons remains ethics graphics statistics electronics dynamics mechanics analytics optics "
        "acoustics cosmetics diagnostics aesthetics pros cons media axes bases binoculars tongs overalls "
        "dungarees culottes spectacles belongings surroundings valuables refreshments condolences damages billiards "
        "grits suds tropics"
    ),
    names_in_s=_words("Windows Teams Times Rails Jobs Gates States Nations"),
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
            not_plurals=_words("données droits affaires vacances frais fonds cours fils"),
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
            grammar=f"adjective{{0,2}} noun | {_GERMANIC_NAME}",
            plural_endings=_pairs("n> en> e> er> s> nen> se>"),
            not_plurals=_words("daten medien"),
            is_richly_inflected=True,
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
            plural_endings=_pairs("s> es> iones>ión ones>ón ces>z eses>és enes>én"),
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
            not_plurals=_words("pais"),
            abbreviations=_words(_ROMANCE_TITLES),
            not_stop_words=_words("estado sistema valor poder conselho grupo área apoio tempo local"),
        ),
        Language(
            code="nl",
            name="Dutch",
            spacy_model="nl_core_news_md",
            stemmer="dutch",
            grammar=f"[adjective gerund participle]{{0,2}} noun | {_GERMANIC_NAME} | name+ linker article? name+",
            plural_endings=_pairs("s> en> heden>heid eren>"),
            is_richly_inflected=True,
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
            plural_endings=_pairs("che>ca ghe>ga chi>co ghi>go e>a i>o i>e i>io"),
            is_richly_inflected=True,
            clitics=r"(?i)((?:[cdl]|un|(?:a|da|de|ne|su|que)ll|quest)')(.+)",
            abbreviations=_words("dott prof sig avv ing ecc"),
        ),
        Language(
            code="zh",
            name="Chinese",
            spacy_model="zh_core_web_md",
            stemmer=None,
            # A verb serves as a noun with no change of form, so it may stand beside one.
            grammar=(
                "[adjective noun name]{0,3} [noun name] | verb [noun name]{1,2} | [noun name]{1,2} verb [noun name]?"
            ),
            word_separator="",
        ),
    )
}
BUILT_IN = ("en", "fr")
UNRECOGNISED = "un"


def unlisted_language(code: str) -> Language:
    """For a pipeline of the user's in a language that we know nothing of: adjectives and nouns, as written."""
    return Language(code, code, spacy_model="", stemmer=None, grammar="adjective* [noun name]+")
