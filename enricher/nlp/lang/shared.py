"""What several languages have in common."""

from enricher.nlp.lang.base import words

_NOUN_FIRST = "adjective? [noun name]+ number? [adjective participle]*"
ROMANCE_GRAMMAR = f"{_NOUN_FIRST} (?:linker article? {_NOUN_FIRST}){{0,2}}"
ROMANCE_ABBREVIATIONS = words("m mm mme mlle dr dra pr prof sr sra srta st ste etc cf ex av vol p pp art")
GERMANIC_NAME = "adjective? noun? name+ number?"

# These hold whatever the language of the text, since units and names are borrowed unchanged.
UNIT_SYMBOLS = words("g kg mg ml cl dl l mm cm km oz lb lbs")
CITATION_WORDS = words("ibid supra infra cf seq viz")
# Function words that belong to a surname.
NAME_PARTICLES = words("van von der den ter ten de del della di da dos du la le al el bin ibn ben zu")
# Words that start the name of a place, and are no first name.
PLACE_MODIFIERS = words("north south east west northern southern eastern western central new upper lower")
