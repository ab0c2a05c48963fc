"""Italian."""

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.lang.shared import ROMANCE_GRAMMAR


class Italian(Language):
    code = "it"
    name = "Italian"
    spacy_model = "it_core_news_md"
    verb_endings = ("are", "ere", "ire")
    adjective_endings = ("ale", "ico", "ivo", "oso", "bile")
    adverb_endings = ("mente",)
    stemmer = "italian"
    grammar = ROMANCE_GRAMMAR
    adjectives_follow = True
    linkers = words("di d' del della dello dell' dei degli delle")
    plural_endings = pairs("che>ca ghe>ga chi>co ghi>go e>a i>o i>e i>io")
    is_richly_inflected = True
    clitics = r"(?i)((?:[cdl]|un|(?:a|da|de|ne|su|que)ll|quest)')(.+)"
    abbreviations = words("dott prof sig avv ing ecc")

    generic_words = words(
        """
        cosa cose modo tipo parte numero gente persona persone uomo donna volta tempo ora giorno giorni settimana mese
        mesi anno anni esempio caso fatto punto portavoce grazie ciao saluti milioni
        """
    )
    filler_adjectives = words(
        """
        nuovo nuova nuovi nuove buon buona diversi diverse importante importanti scorso prossimo
        """
    )
    units = words("cucchiaio cucchiaino tazza pizzico grammo litro spicchio")
    vague_nouns = words(
        """
        attività dato informazione mondo problema processo progetto risultato sistema uso vita
        """
    )

    titles = words(
        """
        presidente ministro segretario sindaco direttore giudice professore dottore generale allenatore signor
        """
    )
    name_heads = {
        "organisations": words(
            """
            agenzia associazione banca commissione consiglio federazione ministero partito università
            """
        ),
    }
