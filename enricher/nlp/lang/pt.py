"""Portuguese."""

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.lang.shared import ROMANCE_ABBREVIATIONS, ROMANCE_GRAMMAR


class Portuguese(Language):
    code = "pt"
    name = "Portuguese"
    spacy_model = "pt_core_news_md"
    verb_endings = ("ar", "er", "ir", "por")
    adjective_endings = ("al", "ico", "ivo", "oso", "vel")
    adverb_endings = ("mente",)
    stemmer = "portuguese"
    grammar = ROMANCE_GRAMMAR
    adjectives_follow = True
    linkers = words("de do da dos das")
    plural_endings = pairs("ões>ão ães>ão ais>al éis>el veis>vel ns>m res>r zes>z s>")
    not_plurals = words("pais")
    abbreviations = ROMANCE_ABBREVIATIONS

    not_stop_words = words("estado sistema valor poder conselho grupo área apoio tempo local")
    generic_words = words(
        """
        coisa forma maneira tipo parte número gente pessoa homem mulher vez tempo momento hora dia semana mês ano
        exemplo caso fato facto ponto resultado artigo porta-voz obrigado obrigada olá milhão
        """
    )
    filler_adjectives = words(
        """
        novo nova novos novas bom boa bons boas diferentes vários várias importante importantes
        """
    )
    date_and_amount_words = words(
        """
        segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo fevereiro março abril maio junho
        julho agosto setembro outubro novembro dezembro
        """
    )
    units = words("colher xícara pitada grama litro dente")
    vague_nouns = words(
        """
        atividade análise aplicação dado informação mundo problema processo projeto sistema trabalho uso vida
        """
    )

    titles = words(
        """
        presidente ministro ministra secretário prefeito diretor juiz professor doutor general senhor dona
        """
    )
    name_heads = {
        "organisations": words(
            """
            agência associação banco clube comissão conselho federação ministério partido universidade
            """
        ),
    }
    short_names = {"EUA": "Estados Unidos", "UE": "União Europeia"}
