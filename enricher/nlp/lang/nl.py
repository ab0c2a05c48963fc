"""Dutch."""

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.lang.shared import GERMANIC_NAME


class Dutch(Language):
    code = "nl"
    name = "Dutch"
    spacy_model = "nl_core_news_md"
    verb_endings = ("en",)
    adjective_endings = ("ig", "lijk", "isch", "baar", "zaam")
    stemmer = "dutch"
    grammar = f"[adjective gerund participle]{{0,2}} noun | {GERMANIC_NAME} | name+ linker article? name+"
    plural_endings = pairs("s> en> heden>heid eren>")
    is_richly_inflected = True
    linkers = words("van")
    abbreviations = words("dr prof mr ir drs bijv enz nr ca")

    generic_words = words(
        """
        ding dingen manier soort deel aantal mensen persoon man vrouw keer tijd uur dag dagen week weken maand maanden
        jaar jaren voorbeeld geval vraag woordvoerder dank hallo groet groeten procent miljoen
        """
    )
    filler_adjectives = words(
        """
        nieuw nieuwe goed goede verschillende belangrijk belangrijke vorig vorige volgende
        """
    )
    date_and_amount_words = words(
        """
        maandag dinsdag woensdag donderdag vrijdag zaterdag zondag januari februari maart april mei juni juli augustus
        september oktober november december
        """
    )
    units = words("el tl eetlepel theelepel snufje gram liter teentje")
    vague_nouns = words(
        """
        informatie leven mogelijkheid onderwerp probleem project resultaat systeem wereld
        """
    )

    titles = words(
        """
        president premier minister burgemeester wethouder directeur rechter professor dokter generaal trainer
        """
    )
