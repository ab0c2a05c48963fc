"""Spanish."""

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.lang.shared import ROMANCE_ABBREVIATIONS, ROMANCE_GRAMMAR


class Spanish(Language):
    code = "es"
    name = "Spanish"
    spacy_model = "es_core_news_md"
    verb_endings = ("ar", "er", "ir", "ír")
    adjective_endings = ("al", "ico", "ivo", "oso", "ble")
    adverb_endings = ("mente",)
    stemmer = "spanish"
    grammar = ROMANCE_GRAMMAR
    adjectives_follow = True
    linkers = words("de del")
    plural_endings = pairs("s> es> iones>ión ones>ón ces>z eses>és enes>én")
    abbreviations = ROMANCE_ABBREVIATIONS

    not_stop_words = words("estado trabajo empleo uso valor poder sistema")
    generic_words = words(
        """
        cosa forma manera tipo parte número gente persona hombre mujer vez tiempo momento hora día semana mes año
        ejemplo caso hecho punto resultado artículo portavoz gracia gracias hola saludo millón
        """
    )
    filler_adjectives = words(
        """
        nuevo nueva nuevos nuevas buen buena buenos buenas diferentes varios varias importante importantes
        """
    )
    date_and_amount_words = words(
        """
        lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio agosto
        septiembre octubre noviembre diciembre
        """
    )
    units = words("cucharada cucharadita taza pizca gramo litro diente")
    vague_nouns = words(
        """
        actividad análisis aplicación dato información mundo problema proceso proyecto sistema trabajo uso
        """
    )

    titles = words(
        """
        presidente presidenta ministro ministra secretario alcalde director juez profesor doctor general señor don
        """
    )
    name_heads = {
        "organisations": words(
            """
            agencia asociación banco club comisión consejo federación ministerio partido universidad
            """
        ),
    }
    short_names = {"EEUU": "Estados Unidos", "UE": "Unión Europea"}
