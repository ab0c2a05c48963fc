"""English."""

import re
from collections.abc import Iterable, Iterator, Mapping

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.tags import Tag

_ECHO = re.compile(r" to (\w{3,12})(?= [a-z]{3})")
# How British spelling regularly differs from American, and the stems that differ irregularly.
_SPELLING_RULES = pairs(
    r"""
    (?<=...)([iy])s(?=e[dr]?s?$|ing|abl|ation)>\1z ([aeiou].+)our>\1or (?<=..[bt])re(?=s?$)>er (?<=nt)red$>ered
    (?<!^d)[ao]e(?=[^aeiou]..|ol)>e ([aeiou].*[^aeiouf][aeiou]|[iu][ae])ll(?=ed|ing|er|or|ous|ist|en|ation)>\1l
    (?<=..[cft])ence(?=s?$)>ense (?<=...)ogue(?=s?$)>og (?<=fi|ta|ro|ti)l(?=ment)>ll (?<=gram)me> grey>gray
    disc(?=s?$)>disk judge(?=ment)>judg aluminium>aluminum tonne>ton ^tyre>tire (?<=^m)ould>old ageing>aging
    ^cosy>cozy chilli$>chili moustache>mustache artefact>artifact sulph>sulf aeroplane>airplane plough>plow
    sceptic>skeptic draught>draft manoeuvre>maneuver yoghurt>yogurt pyjama>pajama omelette>omelet practise>practice
    jewellery>jewelry ^(enro|fulfi)l$>\1ll diarrhoea>diarrhea centre(?=...)>center sheikh>sheik
    """
)
# On the Zipf scale. A form that is rarer than the British by more than this is a misspelling: "surprize".
_RAREST_AMERICAN = 1.1


class English(Language):
    code = "en"
    name = "English"
    spacy_model = "en_core_web_md"
    adverb_endings = ("ally", "ely", "tly", "sly", "dly", "rly")
    verb_endings = ("ize", "ify")
    adjective_endings = ("al", "ous", "ive", "able", "ic", "ful")
    installs_itself = True
    stemmer = "english"
    evaluation_stemmer = "porter"
    treebank_tags = {
        Tag.NOUN: "NN NNS",
        Tag.NAME: "NNP NNPS FW",
        Tag.ADJECTIVE: "JJ JJR JJS AFX",
        Tag.GERUND: "VBG",
        Tag.PARTICIPLE: "VBN",
        Tag.VERB: "VB VBD VBP VBZ",
        Tag.ADVERB: "RB RBR RBS",
        Tag.NUMBER: "CD",
        Tag.PREPOSITION: "IN TO",
        Tag.ARTICLE: "DT",
        Tag.PUNCTUATION: "HYPH",
    }
    has_encoder_vectors = True
    has_span_classifier = True
    tags_last_part = True
    has_open_compounds = True
    names_take_articles = False
    keeps_rare_plurals = True
    # The dictionary has "Italian" in both cases, like "Brown".
    proper_adjective = re.compile(r".{2,}(?:an|ese|ish|i|ic|ch|ek|iss)$")
    grammar = (
        "(?:[noun name adjective gerund participle] | (?<=name) number)*"
        " (?:[noun name] | (?<=[noun name adjective]) gerund | (?<=name) number)"
        " | [noun name adjective]+ linker adjective? [noun name]+"
        " | name{1,2} linker article name{1,2}"
        " | name+ possessive adjective? [noun name]+"
    )
    linkers = words("of v.")
    negators = words("no non not")
    negating_suffixes = words("free proof")
    nominalisation_endings = ("ion", "ment", "sis")
    plural_endings = pairs(
        """
        s> ies>y ches>ch shes>sh ses>s xes>x zes>z oes>o zzes>z ves>f ves>fe ses>sis men>man children>child feet>foot
        teeth>tooth geese>goose mice>mouse ae>a i>us a>um a>on ora>us ices>ex ices>ix eaux>eau
        """
    )
    irregular_plurals = pairs(
        """
        men>man leaves>leaf lives>life shelves>shelf halves>half calves>calf thieves>thief knives>knife wives>wife
        hooves>hoof loaves>loaf diagnoses>diagnosis lenses>lens criteria>criterion
        """
    )
    not_plurals = words(
        """
        aids arms goods means rights sales customs savings earnings glasses sunglasses shorts trousers tights leggings
        scissors headphones earbuds clothes premises proceedings odds thanks sports arts affairs relations troops
        futures commons remains ethics graphics statistics electronics dynamics mechanics analytics optics acoustics
        cosmetics diagnostics aesthetics pros cons media axes bases binoculars tongs overalls dungarees culottes
        spectacles belongings surroundings valuables refreshments condolences damages billiards grits suds tropics
        """
    )
    # "Phonetics" is not several of a "phonetic".
    false_plural = re.compile(r".{6,}ics$")
    names_in_s = words("Windows Teams Times Rails Jobs Gates States Nations")
    clitics = r"(?i)(.+?)(n't|'s|'re|'ve|'ll|'d|'m)"
    abbreviations = words(
        """
        mr mrs ms dr prof st mt ft jr sr inc corp co ltd v vs etc fig al gov sen rep gen col lt sgt capt rev jan feb aug
        sept oct nov dec calif fla approx dept
        """
    )

    not_stop_words = words(
        """
        name top back front side call move part amount bottom full third show empty serious
        """
    )
    generic_words = words(
        """
        thing stuff lot bit way kind sort type part number amount range variety set series couple rest majority people
        person man woman guy folk other one member official spokesman spokeswoman spokesperson source author time moment
        minute hour day week weekend month year decade morning afternoon evening night end start beginning paper article
        study work approach method technique result finding conclusion introduction abstract summary overview section
        chapter page figure table example case fact point idea aspect issue problem question answer reason purpose aim
        goal order addition term use need effect role place area side level basis matter detail situation statement
        comment report attempt effort advantage possibility importance total top bottom back thank thanks hello hi hey
        dear regard cheer sir madam okay ok yes yeah sorry welcome wish luck help nothing none n/a na null nan undefined
        unknown tbd todo click link note re fw fwd subject first second third last next high low large small big little
        long short old early late full
        """
    )
    filler_adjectives = words(
        """
        new novel recent current present previous proposed existing good great nice best better bad excellent amazing
        awesome perfect wonderful lovely different certain particular specific numerous additional main major important
        significant interesting useful possible available likely usual typical so-called following given said entire
        latest biggest largest huge former top
        """
    )
    date_and_amount_words = words(
        """
        monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
        october november december today tomorrow yesterday tonight percent million billion thousand trillion dozen mr
        mrs ms dr aedt aest gmt utc
        """
    )
    units = words(
        """
        tbsp tbs tsp tablespoon teaspoon cup pinch dash ounce pound gram kilo litre liter pint quart gallon clove slice
        stick sprig bunch handful can jar inch foot yard metre meter mile
        """
    )
    vague_nouns = words(
        """
        ability access account act action activity addition adjustment advice alternative analysis announcement anyone
        appearance appendix application approval archive argument aspect assessment association assumption attention
        attribute audience availability background balance base basic basics beauty behavior behaviour benefit binding
        bunch call capability category cause center centre challenge chance change characteristic check choice
        circumstance claim client club collection combination commission company comparison complexity component concept
        concern condition connection consequence content context contrast control convention conversation copy core
        count country course cover creation custom data date deal decision default definition degree demo department
        description developer development difference difficulty dimension direction discussion distribution division
        document documentation drop ease edge efficiency element engine entity entry essential estimate evaluation event
        everybody evidence exception expectation experience expert explanation expression extension facility factor
        failure fan feature feel feeling field file finish fit flexibility focus form format framework fun function
        functionality future gap glimpse group growth guidance guide guideline half hand handling head highlight hope
        impact implementation improvement incident increase indicator individual industry info information input insight
        install instance instruction integration intention interaction interest interface internal interpretation item
        job journey kit lack layer league length lesson life limit limitation line link list location look management
        manager measure mechanism meeting middle mistake mode model module move name news object occasion offer
        operation opinion opportunity option organisation organization origin outcome output overview package pair
        parameter past pattern percentage performance period perspective phase picture piece plan platform position post
        potential practice preference preparation presence presentation principle priority procedure process product
        program programme progress project property proposal provider purpose quality quantity rate ratio reaction
        recommendation record reference region relation release replacement representation request requirement resource
        respect response responsibility restriction return review rise round run sample scale scenario scene scheme
        script season selection sense service session setting setup shape share shot show sign similarity simplicity
        site size solution something space specification stability staff stage standard state status step store story
        strategy structure style subject subset success suggestion support system talk target task team text theme
        thought threshold tip title tool toolkit topic touch tournament track transformation transition trend trick
        trouble truth understanding unit update upgrade usage user utility value variant variation version view vision
        visit voice volume weight whole width win word world wrapper
        """
    )
    vague_adjectives = words(
        """
        actual additional beautiful brief brilliant charming classic common compelling complete comprehensive deep
        detailed easy effective eloquent everyday extra extraordinary fascinating favorite favourite final funny general
        hilarious human ideal incredible individual informative inspiring key live local modern moving multiple normal
        original overall own passionate personal powerful practical proper quick real regular related relevant
        remarkable right similar simple single special stunning surprising thoughtful total true unexpected unique
        various whole wide witty wrong
        """
    )

    # For language identification. No other language that we compare has five of these among its own common words.
    distinctive_words = words(
        """
        the of and to for with that this these are from by it its be been were which have has had you your not or can
        would should their they them there our but what how when who than into about such some said his she if
        """
    )

    titles = words(
        """
        president minister secretary senator governor mayor councillor chancellor ambassador premier leader chairman
        chairwoman chief director executive ceo founder manager officer commissioner spokesman spokeswoman judge justice
        attorney professor doctor scientist economist analyst general colonel captain sergeant admiral commander
        inspector detective coach striker chef author singer actor artist journalist bishop reverend rabbi sheikh sir mr
        mrs ms dr treasurer representative speaker chair mp congressman congresswoman lieutenant sheriff prosecutor
        pastor father archbishop cardinal imam dame nurse superintendent constable deputy adviser advisor editor
        reporter writer actress producer skipper envoy host presenter teacher
        """
    )
    name_heads = {
        "organisations": words(
            """
            academy agency airlines airways army association authority bank board bureau club co college commission
            committee company corp corporation council department federation foundation government group inc institute
            league llc ltd ministry organisation organization parliament party plc press railroad railway records
            regiment school society team times union university
            """
        ),
        "places": words(
            """
            airport avenue bay beach bridge canal castle coast county creek desert district harbour harbor highway
            island islands lake mountain mountains ocean park peninsula province rd region river road sea square station
            street town township valley village
            """
        ),
    }
    short_names = {
        "US": "United States",
        "USA": "United States",
        "UK": "United Kingdom",
        "UAE": "United Arab Emirates",
        "USSR": "Soviet Union",
        "Britain": "United Kingdom",
        "EU": "European Union",
        "UN": "United Nations",
    }

    def join_multiword_expressions(self, block: str) -> str:
        return _ECHO.sub(_hyphenate_echo, block)

    def is_mostly_verb(self, lower: str, zipf: Mapping[str, float]) -> bool:
        past = lower.removesuffix("s").removesuffix("e") + "ed"
        return zipf.get(past, 0) > zipf.get(lower, 0)

    def spelling_variants(self, words: Iterable[str], zipf: Mapping[str, float]) -> Iterator[tuple[str, str]]:
        rules = [(re.compile(british), american) for british, american in _SPELLING_RULES]
        any_rule = re.compile("|".join(british for british, _ in _SPELLING_RULES))
        for word in filter(any_rule.search, words):
            variant = word
            for british, american in rules:
                respelt = british.sub(american, variant)
                if zipf.get(respelt, 0) > max(zipf.get(word, 0) - _RAREST_AMERICAN, 0):
                    variant = respelt
            if variant != word:
                yield word, variant


def _hyphenate_echo(match: re.Match[str]) -> str:
    """ "End to end" is one word, unless it follows "from"."""
    *earlier, before = match.string[max(match.start() - 20, 0) : match.start()].lower().split(" ")
    if before == match[1] and earlier[-1:] != ["from"]:
        return f"-to-{match[1]}"
    return match[0]
