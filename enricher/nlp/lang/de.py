"""German."""

import re

from enricher.nlp.lang.base import Language, pairs, words
from enricher.nlp.lang.shared import GERMANIC_NAME


class German(Language):
    code = "de"
    name = "German"
    spacy_model = "de_core_news_md"
    verb_endings = ("en", "ern", "eln")
    installs_itself = True
    stemmer = "german"
    # Compounds are one word, so two nouns side by side are a name or two phrases.
    grammar = f"adjective{{0,2}} noun | {GERMANIC_NAME}"
    plural_endings = pairs("n> en> e> er> s> nen> se>")
    not_plurals = words("daten medien")
    is_richly_inflected = True
    # "Mieter:innen", "Mieter*innen"
    gender_mark = re.compile(r"(?<=[a-zäöüß]{2})[*:_/]in(?:nen)?\b")
    abbreviations = words("dr prof st nr bzw ca usw vgl ggf inkl mio mrd")

    not_stop_words = words("recht mensch menschen zeit teil tag")
    capitalises_nouns = True
    generic_words = words(
        """
        ding sache art teil anzahl leute mensch menschen person personen mann frau herr zeit tag tage tagen woche wochen
        monat monate monaten jahr jahre jahren jahres ende anfang beispiel fall frage grund sprecher danke dank hallo
        gruß grüße prozent million millionen uhr
        """
    )
    filler_adjectives = words(
        """
        neu neue neuen neuer neues gute guten guter gutes verschiedene verschiedenen weitere weiteren vergangenen
        """
    )
    date_and_amount_words = words(
        """
        montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz april mai juni juli august
        september oktober november dezember
        """
    )
    units = words("el tl esslöffel teelöffel tasse prise gramm liter päckchen bund dose")
    vague_nouns = words(
        """
        angabe artikel ergebnis information leben möglichkeit problem projekt seite system thema weg welt ziel
        """
    )

    titles = words(
        """
        präsident präsidentin minister ministerin kanzler kanzlerin bundeskanzler bürgermeister direktor richter
        professor doktor general trainer chef autor sprecher herr frau
        """
    )
    short_names = {"EU": "Europäische Union"}
