"""What editors and readers do meanwhile, in generated phrases of up to eight words."""

from enricher.errors import EnricherError
from enricher.rules.rules import Rules
from tests.faults.writer import FIRST, INDEX, SECOND
from tests.support.api import serving
from tests.support.commands import enricher

# Short words and repeated letters are what make an automaton large.
WORDS = [*FIRST, *SECOND, *"of the a as is use art terms State essays assesses e-mail café l'eau U.S. ß s s".split()]
SPELLINGS = ["{}", '"{}"', "-{}", "pump OR {}"]


def phrase(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(2, 8)))


def edit_rules(settings, chance):
    """Nine rules take the place of the last nine. Two of them change documents."""
    lines = []
    while len(lines) < 9:
        label = f"{chance.choice(FIRST)} {chance.choice(SECOND)}" if len(lines) < 2 else phrase(chance)
        line = chance.choice([f"block: {label}", f"merge: {label} => {phrase(chance)}", f"block: * {label}"])
        if _are_sound([*lines, line]):
            lines.append(line)
    with serving(settings) as api:
        editor = api.as_editor()
        edit = {"job": INDEX, "add": lines, "remove": editor.get("/rules", job=INDEX)["lines"]}
        editor.post("/rules/preview", **edit)
        editor.post("/rules", **edit)


def correct_documents(settings, chance):
    """Among those that the writer changes most, and with a new topic, which makes an edition."""
    with serving(settings) as api:
        editor = api.as_editor()
        editor.post("/rules", job=INDEX, add=[f"topic: {chance.choice(SECOND[6:])}"])
        for _ in range(15):
            action = chance.choice(["add", "add", "remove", "reset"])
            body = {"job": INDEX, "id": str(chance.randrange(20)), action: [chance.choice(SECOND[:6])]}
            reply = editor.send("POST", "/corrections", json=body)
            assert reply.status in (200, 404), reply.data


def learn_again(settings):
    done = enricher("learn", INDEX, env=settings.as_environment())
    assert done.returncode == 0, done.stderr


def search(settings, chance):
    with serving(settings) as api:
        for _ in range(15):
            api.get("/search", q=chance.choice(SPELLINGS).format(phrase(chance)), phrase=phrase(chance))
            api.get("/suggest", q=phrase(chance), facet=["topic", "person", "place", "phrase", "text"])
            api.get("/values", facet="topic", under=phrase(chance))


def _are_sound(lines):
    try:
        return bool(Rules("\n".join(lines)))
    except EnricherError:
        return False
