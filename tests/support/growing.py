"""A collection that changes: gensim's news articles, and model-written recipes and tickets. The people are made up."""

import random
from pathlib import Path

from gensim.test.utils import datapath

NEWS = [" ".join(line.split()[:110]) for line in Path(datapath("lee_background.cor")).read_text().splitlines()[:220]]
PATIENT = "Marta Kowalczyk"
_COMPLAINTS = [
    "arrived warm, and the insulin pen was cloudy",
    "is three days late, so the insulin will run out",
    "held needles but no insulin at all",
    "was charged twice for one box of insulin",
    "went to an old address with the insulin inside",
    "had insulin past its date",
    "needs a new prescription for insulin from the doctor",
    "leaked, and two insulin cartridges were cracked",
]
_ENDS = ["rang", "wrote in", "is worried", "wants a refund", "has moved", "sent a photo", "will wait", "was upset"]
_SUBJECTS = ["Help for", "A call from", "Urgent:", "About", "Complaint by", "Refund to", "Note on", "Again"]
TICKETS = [
    f"{subject} {PATIENT}. {PATIENT} {end}. The parcel {complaint}. We told Kowalczyk, and Kowalczyk agreed."
    for subject, complaint, end in zip(_SUBJECTS, _COMPLAINTS, _ENDS, strict=True)
]
STRANGER = "Insulin for my father. His parcel is late and the insulin pen is nearly empty. Please send insulin today."


def _recipe(number):
    chance = random.Random(number)
    dish = chance.choice(["bread", "sourdough bread", "cake", "chocolate cake", "pastry"])
    things = chance.sample("flour yeast butter sugar eggs dough milk salt cinnamon batter crust raisins".split(), 6)
    verbs = chance.sample("Knead Whisk Fold Sift Stir Weigh Chill Mix".split(), 3)
    steps = [f"{verb} the {things[2 * n]} with {things[2 * n + 1]}." for n, verb in enumerate(verbs)]
    oven = chance.choice(["a hot oven", "the oven", "a greased tin", "a loaf pan"])
    return f"Baking {dish}. {' '.join(steps)} Bake the {dish} in {oven}, then {chance.choice(['slice', 'cool'])} it."


RECIPES = [_recipe(number) for number in range(60)]
