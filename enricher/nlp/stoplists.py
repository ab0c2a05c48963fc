"""Words that name no topic in any collection, by language. Nouns are in the singular."""

from functools import cache

# A phrase made of these alone is never a candidate: "result" is none, but "election result" is.
GENERIC = {
    "en": """
        thing stuff lot bit way kind sort type part number amount range variety set series couple rest majority
        people person man woman guy folk other one member official spokesman spokeswoman spokesperson source author
        time moment minute hour day week weekend month year decade morning afternoon evening night end start beginning
        paper article study work approach method technique result finding conclusion introduction abstract summary
        overview section chapter page figure table example case fact point idea aspect issue problem question answer
        reason purpose aim goal order addition term use need effect role place area side level basis matter detail
        situation statement comment report attempt effort advantage possibility importance total top bottom back
        thank thanks hello hi hey dear regard cheer sir madam okay ok yes yeah sorry welcome wish luck help
        nothing none n/a na null nan undefined unknown tbd todo click link note re fw fwd subject
        first second third last next high low large small big little long short old early late full
    """,
    "fr": """
        chose truc façon manière sorte type partie nombre ensemble série gens personne homme femme membre auteur
        porte-parole fois temps moment minute heure jour journée semaine mois an année matin soir nuit fin début
        article étude travail approche méthode résultat conclusion introduction résumé section chapitre page figure
        exemple cas fait point idée aspect problème question raison but objectif ordre terme cadre rôle place lieu
        niveau côté effet suite compte mise prise cours situation total merci bonjour bonsoir salut cordialement
        madame monsieur premier première dernier dernière grand grande petit petite
    """,
    "de": """
        ding sache art teil anzahl leute mensch menschen person personen mann frau herr zeit tag tage tagen woche
        wochen monat monate monaten jahr jahre jahren jahres ende anfang beispiel fall frage grund sprecher danke
        dank hallo gruß grüße prozent million millionen uhr
    """,
    "es": """
        cosa forma manera tipo parte número gente persona hombre mujer vez tiempo momento hora día semana mes año
        ejemplo caso hecho punto resultado artículo portavoz gracia gracias hola saludo millón
    """,
    "pt": """
        coisa forma maneira tipo parte número gente pessoa homem mulher vez tempo momento hora dia semana mês ano
        exemplo caso fato facto ponto resultado artigo porta-voz obrigado obrigada olá milhão
    """,
    "nl": """
        ding dingen manier soort deel aantal mensen persoon man vrouw keer tijd uur dag dagen week weken maand
        maanden jaar jaren voorbeeld geval vraag woordvoerder dank hallo groet groeten procent miljoen
    """,
    "it": """
        cosa cose modo tipo parte numero gente persona persone uomo donna volta tempo ora giorno giorni settimana
        mese mesi anno anni esempio caso fatto punto portavoce grazie ciao saluti milioni
    """,
    "zh": "人 年 月 日 时 方面 问题 方法 结果 结论 目的 本文 文章 研究 分析 情况 进行 提出 基础 作用 记者 谢谢",
}

# As adjectives, these only pad a phrase: "new approach", "various tools".
PADDING = {
    "en": """
        new novel recent current present previous proposed existing good great nice best better bad excellent amazing
        awesome perfect wonderful lovely different certain particular specific numerous additional main major
        important significant interesting useful possible available likely usual typical so-called following given
        said entire latest biggest largest huge former top
    """,
    "fr": """
        nouveau nouvel nouvelle nouveaux nouvelles récent récente récents récentes bon bonne bons bonnes meilleur
        meilleure meilleurs meilleures important importante importants importantes principal principale principaux
        principales proposé proposée proposés proposées actuel actuelle dernier dernière derniers dernières prochain
        prochaine
    """,
    "de": "neu neue neuen neuer neues gute guten guter gutes verschiedene verschiedenen weitere weiteren vergangenen",
    "es": "nuevo nueva nuevos nuevas buen buena buenos buenas diferentes varios varias importante importantes",
    "pt": "novo nova novos novas bom boa bons boas diferentes vários várias importante importantes",
    "nl": "nieuw nieuwe goed goede verschillende belangrijk belangrijke vorig vorige volgende",
    "it": "nuovo nuova nuovi nuove buon buona diversi diverse importante importanti scorso prossimo",
}

# Dates, measures and forms of address. Taggers call them nouns, and they stick to the phrase beside them.
ASIDES = {
    "en": """
        monday tuesday wednesday thursday friday saturday sunday january february march april june july august
        september october november december today tomorrow yesterday tonight percent million billion thousand
        trillion dozen mr mrs ms dr aedt aest gmt utc
    """,
    "fr": """
        lundi mardi mercredi jeudi vendredi samedi dimanche janvier février mars avril mai juin juillet août
        septembre octobre novembre décembre aujourd'hui hier demain million milliard millier
    """,
    "de": """
        montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz april mai juni juli august
        september oktober november dezember
    """,
    "es": """
        lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio agosto
        septiembre octubre noviembre diciembre
    """,
    "pt": """
        segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo fevereiro março abril maio
        junho julho agosto setembro outubro novembro dezembro
    """,
    "nl": """
        maandag dinsdag woensdag donderdag vrijdag zaterdag zondag januari februari maart april mei juni juli
        augustus september oktober november december
    """,
}

# After a number, these say how much, and not what.
UNITS = {
    "any": "g kg mg ml cl dl l mm cm km oz lb lbs",
    "en": """
        tbsp tbs tsp tablespoon teaspoon cup pinch dash ounce pound gram kilo litre liter pint quart gallon clove
        slice stick sprig bunch handful can jar inch foot yard metre meter mile
    """,
    "fr": "cuillère cuillerée tasse pincée gramme litre gousse tranche sachet",
    "de": "el tl esslöffel teelöffel tasse prise gramm liter päckchen bund dose",
    "es": "cucharada cucharadita taza pizca gramo litro diente",
    "pt": "colher xícara pitada grama litro dente",
    "nl": "el tl eetlepel theelepel snufje gram liter teentje",
    "it": "cucchiaio cucchiaino tazza pizzico grammo litro spicchio",
}

# What people are called by their office or trade. Not "queen" or "pope", which are part of a name.
TITLES = {
    "en": """
        president minister secretary senator governor mayor councillor chancellor ambassador premier leader chairman
        chairwoman chief director executive ceo founder manager officer commissioner spokesman spokeswoman judge justice
        attorney professor doctor scientist economist analyst general colonel captain sergeant admiral commander
        inspector detective coach striker chef author singer actor artist journalist bishop reverend rabbi sheikh sir
        mr mrs ms dr treasurer representative speaker chair mp
        congressman congresswoman lieutenant sheriff prosecutor pastor father archbishop cardinal imam dame nurse
        superintendent constable deputy adviser advisor editor reporter writer actress producer skipper envoy
        host presenter teacher
    """,
    "fr": """
        président présidente ministre secrétaire sénateur maire député chancelier ambassadeur directeur directrice
        juge avocat professeur docteur général colonel capitaine entraîneur chef écrivain chanteur acteur journaliste
        monsieur madame maître
    """,
    "de": """
        präsident präsidentin minister ministerin kanzler kanzlerin bundeskanzler bürgermeister direktor richter
        professor doktor general trainer chef autor sprecher herr frau
    """,
    "es": "presidente presidenta ministro ministra secretario alcalde director juez profesor doctor general señor don",
    "pt": "presidente ministro ministra secretário prefeito diretor juiz professor doutor general senhor dona",
    "nl": "president premier minister burgemeester wethouder directeur rechter professor dokter generaal trainer",
    "it": "presidente ministro segretario sindaco direttore giudice professore dottore generale allenatore signor",
}
# Small words that belong to a surname, whatever the language of the text.
NAME_PARTICLES = frozenset("van von der den ter ten de del della di da dos du la le al el bin ibn ben zu".split())

# The nouns by which a name states its kind.
NAME_HEADS = {
    "en": {
        "organisations": """
            academy agency airlines airways army association authority bank board bureau club co college commission
            committee company corp corporation council department federation foundation government group inc institute
            league llc ltd ministry organisation organization parliament party plc press railroad railway records
            regiment school society team times union university
        """,
        "places": """
            airport avenue bay beach bridge canal castle coast county creek desert district harbour harbor highway
            island islands lake mountain mountains ocean park peninsula province rd region river road sea square station
            street town township valley village
        """,
    },
    "fr": {
        "organisations": """
            académie agence association banque club comité commission conseil fédération ministère parti société
            syndicat université
        """,
        "places": "avenue baie boulevard château col forêt golfe île lac mer mont océan parc place pont rue vallée",
    },
    "es": {"organisations": "agencia asociación banco club comisión consejo federación ministerio partido universidad"},
    "pt": {
        "organisations": "agência associação banco clube comissão conselho federação ministério partido universidade"
    },
    "it": {
        "organisations": "agenzia associazione banca commissione consiglio federazione ministero partito università"
    },
}
# Countries and unions of them that are mostly written by their initials, with no long form in sight.
SHORT_NAMES = {
    "en": {
        **{"US": "United States", "USA": "United States", "UK": "United Kingdom", "UAE": "United Arab Emirates"},
        **{"USSR": "Soviet Union", "Britain": "United Kingdom", "EU": "European Union", "UN": "United Nations"},
    },
    "fr": {"USA": "États-Unis", "UE": "Union européenne"},
    "de": {"EU": "Europäische Union"},
    "es": {"EEUU": "Estados Unidos", "UE": "Unión Europea"},
    "pt": {"EUA": "Estados Unidos", "UE": "União Europeia"},
}

# These can be part of a keyphrase, and in one document even be one. But nobody browses a collection by them.
VAGUE = {
    "en": """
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
    """,
    "fr": """
        action activité analyse application aspect besoin changement choix condition contexte décision demande donnée
        données élément information mesure moyen monde nom occasion outil plan possibilité pratique processus produit
        programme projet réponse service solution sujet système texte usage utilisation valeur version vie
    """,
    "de": "angabe artikel ergebnis information leben möglichkeit problem projekt seite system thema weg welt ziel",
    "es": "actividad análisis aplicación dato información mundo problema proceso proyecto sistema trabajo uso",
    "pt": "atividade análise aplicação dado informação mundo problema processo projeto sistema trabalho uso vida",
    "nl": "informatie leven mogelijkheid onderwerp probleem project resultaat systeem wereld",
    "it": "attività dato informazione mondo problema processo progetto risultato sistema uso vita",
}
VAGUE_ADJECTIVES = {
    "en": """
        actual additional beautiful brief brilliant charming classic common compelling complete comprehensive deep
        detailed easy effective eloquent everyday extra extraordinary fascinating favorite favourite final funny general
        hilarious human ideal incredible individual informative inspiring key live local modern moving multiple normal
        original overall own passionate personal powerful practical proper quick real regular related relevant
        remarkable right similar simple single special stunning surprising thoughtful total true unexpected unique
        various whole wide witty wrong
    """,
}


@cache
def vague_words(language: str) -> frozenset[str]:
    return frozenset(
        word for words in (GENERIC, PADDING, VAGUE, VAGUE_ADJECTIVES) for word in words.get(language, "").split()
    )


@cache
def vague_adjectives(language: str) -> frozenset[str]:
    return frozenset(word for words in (PADDING, VAGUE_ADJECTIVES) for word in words.get(language, "").split())
