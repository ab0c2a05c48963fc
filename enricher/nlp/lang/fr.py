"""French."""

import re
from collections.abc import Mapping

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.lang.shared import ROMANCE_ABBREVIATIONS, ROMANCE_GRAMMAR

# A unit of several words: "2 c. à soupe".
_SPOONFUL = re.compile(r"(?<=\d )(?:c|cuil\w*+)\.? ?à\.? ?(?:soupe|café|thé|[sc]\b\.?)")


class French(Language):
    code = "fr"
    name = "French"
    spacy_model = "fr_core_news_md"
    verb_endings = ("er", "ir", "dre", "ttre", "ire")
    adjective_endings = ("ique", "al", "el", "if", "eux", "ble")
    installs_itself = True
    stemmer = "french"
    grammar = ROMANCE_GRAMMAR
    adjectives_follow = True
    linkers = words("de d' du des à en par")
    plural_endings = pairs("eaux>eau aux>al eux>eu oux>ou s>")
    irregular_plurals = pairs("travaux>travail yeux>œil vitraux>vitrail coraux>corail")
    not_plurals = words("données droits affaires vacances frais fonds cours fils")
    clitics = r"(?i)((?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)')(.+)"
    abbreviations = ROMANCE_ABBREVIATIONS - {"art", "vol"}

    not_stop_words = words("effet retour personne ouvert ouverte ouverts premier bas relative directe")
    generic_words = words(
        """
        chose truc façon manière sorte type partie nombre ensemble série gens personne homme femme membre auteur
        porte-parole fois temps moment minute heure jour journée semaine mois an année matin soir nuit fin début article
        étude travail approche méthode résultat conclusion introduction résumé section chapitre page figure exemple cas
        fait point idée aspect problème question raison but objectif ordre terme cadre rôle place lieu niveau côté effet
        suite compte mise prise cours situation total merci bonjour bonsoir salut cordialement madame monsieur premier
        première dernier dernière grand grande petit petite
        """
    )
    filler_adjectives = words(
        """
        nouveau nouvel nouvelle nouveaux nouvelles récent récente récents récentes bon bonne bons bonnes meilleur
        meilleure meilleurs meilleures important importante importants importantes principal principale principaux
        principales proposé proposée proposés proposées actuel actuelle dernier dernière derniers dernières prochain
        prochaine
        """
    )
    date_and_amount_words = words(
        """
        lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril mai juin juillet août septembre
        octobre novembre décembre aujourd'hui hier demain million milliard millier
        """
    )
    units = words("cuillère cuillerée tasse pincée gramme litre gousse tranche sachet")
    vague_nouns = words(
        """
        action activité analyse application aspect besoin changement choix condition contexte décision demande donnée
        données élément information mesure moyen monde nom occasion outil plan possibilité pratique processus produit
        programme projet réponse service solution sujet système texte usage utilisation valeur version vie
        """
    )

    titles = words(
        """
        président présidente ministre secrétaire sénateur maire député chancelier ambassadeur directeur directrice juge
        avocat professeur docteur général colonel capitaine entraîneur chef écrivain chanteur acteur journaliste
        monsieur madame maître
        """
    )
    name_heads = {
        "organisations": words(
            """
            académie agence association banque club comité commission conseil fédération ministère parti société
            syndicat université
            """
        ),
        "places": words(
            """
            avenue baie boulevard château col forêt golfe île lac mer mont océan parc place pont rue vallée
            """
        ),
    }
    short_names = {"USA": "États-Unis", "UE": "Union européenne"}

    def join_multiword_expressions(self, block: str) -> str:
        return _SPOONFUL.sub("cuillère", block)

    def is_mostly_verb(self, lower: str, zipf: Mapping[str, float]) -> bool:
        return lower[-1] == "e" and zipf.get(lower + "nt", 0) > zipf.get(lower + "s", 0)
