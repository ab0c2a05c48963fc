"""A user's list of topics, in each of its forms."""

import csv
import gzip

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher import EnricherError
from enricher.files.vocabulary import as_table, read_vocabulary
from enricher.profile.topics import Topic

SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix : <http://example.org/> .\n"
RDF = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">\n'
)


def read(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return read_vocabulary(folder / name)


def outline(topics):
    return {
        topic.label: (
            sorted({form for forms in topic.forms.values() for form in forms} - {topic.label}),
            [topics[parent].label for parent in topic.broader],
        )
        for topic in topics
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "label,synonyms,broader\nsport,,\nfootball,soccer|footy,sport\n"),
        ("a.csv", '\ufeffID;Label;Synonyms;Broader\r\n2;football;"soccer, footy";1\r\n1;sport\r\n;;;\r\n'),
        ("a.txt", "label\tsynonyms\tbroader\nsport\nfootball\tsoccer; footy\tSport\n"),
        ("a.csv", "label_en,label_fr,synonyms_en,broader\nsport,sport,,\nfootball,footy,soccer,sport\n"),
        (
            "a.ttl",
            SKOS + ':s skos:prefLabel "sport"@en; skos:narrower :f, :gone .\n'
            ':f skos:prefLabel "footy"@fr, "football"@en-GB; skos:altLabel "soccer"@en .',
        ),
        (
            "a.rdf",
            RDF + '<s:Concept rdf:about="urn:s"><s:prefLabel>sport</s:prefLabel></s:Concept>'
            '<s:Concept rdf:about="urn:f"><s:prefLabel>football</s:prefLabel><s:altLabel>soccer</s:altLabel>'
            '<s:hiddenLabel>footy</s:hiddenLabel><s:broader rdf:resource="urn:s"/></s:Concept></rdf:RDF>',
        ),
    ],
)
def test_every_form_gives_the_same_list(tmp_path, name, text):
    assert outline(read(tmp_path, name, text)) == {"sport": ([], []), "football": (["footy", "soccer"], ["sport"])}


def test_lines_may_have_comments_commas_and_paths(tmp_path):
    topics = read(tmp_path, "a.txt", "# Ours\r\nC#\r\n\r\nsalt, pepper \r\nsport > cricket\r\nSport\r\n")
    assert [(topic.label, topic.broader) for topic in topics] == [
        ("C#", []),
        ("salt, pepper", []),
        ("sport", []),
        ("cricket", [2]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "label,broader\na,b\nb,c\nc,a\n", "line 4: .*in a circle"),
        ("a.csv", "label,broader\na,\nb,sprot\n", "line 3: the broader topic 'sprot' is not in the list"),
        ("a.csv", "id,label\n1,a\n1,b\n", "line 3: the id '1' is used twice"),
        ("a.csv", "id,label\n1,\n", "line 2: it has no label"),
        ("a.csv", 'label,id\n"a,1\n', "line 2: a quoted cell"),
        ("a.csv", "colour,size\na,b\n", "line 1: the table needs a header"),
        ("a.csv", "title,text\nNews," + "word " * 30, "it holds texts"),
        ("a.txt", "A long sentence, " * 9, "it reads as sentences"),
        ("a.ttl", "<!DOCTYPE html>\n<html>", "it is a web page"),
        ("a.xml", '<?xml version="1.0"?><topics/>', "it is XML, but not SKOS"),
        ("a.jsonl", '{"title": "a"}\n{"title": "b"}', "it is JSON, but not SKOS"),
        ("a.jsonld", '{\n"@context": "https://example.org/c.json"}', "line 2: its @context is at https://example.org"),
        ("a.ttl", SKOS + ":a a :Class .", "no skos:Concept.* 1 of <http://example.org/Class>"),
        ("a.txt", "\n", "from 1 to"),
        ("a.txt", "a\n" + "b" * 300, "line 2: a label must have"),
        ("a.ttl", SKOS + ':a skos:prefLabel "a" .\n:b skos:prefLabel "b ;', "line 4: it is not valid Turtle"),
        ("a.rdf", RDF + "\n<s:Concept></s:Oops>\n\n</rdf:RDF>", "line 3: it is not valid RDF/XML"),
        ("a.rdf", RDF + "<s:Concept>", "line 2: it is not valid RDF/XML"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, name, text, message):
    with pytest.raises(EnricherError, match=message):
        read(tmp_path, name, text)


LABELS = st.text("ab=+@',;\" é", min_size=1, max_size=6).map(lambda text: " ".join(text.split())).filter(bool)


@given(st.lists(LABELS, min_size=3, max_size=6, unique=True))
def test_a_printed_list_reads_back_and_holds_no_formula(tmp_path_factory, labels):
    first, synonym, *others = labels
    topics = [Topic(first, {"en": [first, synonym]}), *(Topic(label, {"en": [label]}, broader=[0]) for label in others)]
    table = as_table(topics)
    assert outline(read(tmp_path_factory.getbasetemp(), "printed.csv", table)) == outline(topics)
    assert not any(cell.startswith(("=", "+", "@")) for row in csv.reader(table.splitlines()) for cell in row)


def test_a_label_may_hold_the_invisible_signs_of_its_script(tmp_path):
    (topic,) = read(tmp_path, "list.csv", "label,label_fa\ntrees,درخت\u200cها\n")
    assert topic.forms["fa"] == ["درخت\u200cها"]


def with_entities(declarations, label):
    concept = f'<s:Concept rdf:about="urn:a"><s:prefLabel>{label}</s:prefLabel></s:Concept>'
    return f'\n<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE rdf:RDF [{declarations}]>{RDF}{concept}</rdf:RDF>'


TENFOLD = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def test_entities_may_be_made_of_entities_and_unused_ones_cost_nothing(tmp_path):
    (topic,) = read(tmp_path, "a.rdf", with_entities(TENFOLD + '<!ENTITY b "&e0; &amp; café">', "&b;"))
    assert topic.label == "ha & café"


def test_an_entity_reads_no_other_file(tmp_path):
    (tmp_path / "other").write_text("private")
    (topic,) = read(tmp_path, "a.rdf", with_entities(f'<!ENTITY a SYSTEM "{(tmp_path / "other").as_uri()}">', "x&a;"))
    assert topic.label == "x"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.rdf", with_entities(TENFOLD.replace("ha", "ha" * 500), "&e12;"), "amplification"),
        ("a.rdf", with_entities(f'<!ENTITY a "{"x" * 50_000}">', "&a;" * 50_000), "amplification"),
        ("a.ttl", f'{SKOS}@prefix p: <urn:{"x" * 5000}> .\np:a skos:prefLabel "a" .', "an IRI is longer"),
        ("a.jsonld", '{"@graph":' * 3000 + "1" + "}" * 3000, "recursion limit"),
        ("a.txt.gz", "a\n" * 5_000_000, "unpacks to more than 100 times"),
        ("a.txt.gz", "\n" * 2_000_000, "more than 1,000,000 lines"),
        ("a.txt", "a > " * 300_000, "from 1 to 200,000 topics"),
    ],
    ids=["nested entities", "a large entity", "a long prefix", "deep JSON", "gzip", "blank lines", "one long path"],
)
def test_a_small_file_that_would_grow_large_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    with pytest.raises(EnricherError, match=message):
        read_vocabulary(tmp_path / name)


TREE = {"Home": ([], []), "Kitchen": ([], ["Home"]), "Kettles, electric": ([], ["Kitchen"]), "Garden": ([], ["Home"])}
PATHS = ["Home", "Home > Kitchen", "Home > Kitchen > Kettles, electric", "Home > Garden"]
PUBLISHED = {
    "google.txt": "# Version: 1\n" + "\n".join(f"{number} - {path}" for number, path in enumerate(PATHS, 1)),
    "shopify.txt": "\n".join(f"gid://shop/Category/{'h' * size:<6} : {path}" for size, path in enumerate(PATHS, 1)),
    "outline.txt": "Home\n  Kitchen\n    Kettles, electric\n  Garden\n",
    "paths.csv": "Category ID,Path\n" + "\n".join(f'{number},"{path}"' for number, path in enumerate(PATHS)),
    "levels.csv": "Level 1;Level 2;Level 3\nHome;Kitchen;Kettles, electric\nHome;Garden;\n",
    "merged.csv": "Category;Subcategory;Sub-subcategory\nHome;;\n;Kitchen;\n;;Kettles, electric\n;Garden;\n",
    "no header.tsv": "1\tHome\n2\tHome\tKitchen\n3\tHome\tKitchen\tKettles, electric\n4\tHome\tGarden\n",
    "banner.tsv": "Our taxonomy\t\t\tTiers\nUnique ID\tParent\tName\tTier 1\n"
    "1\t\tHome\tHome\n2\t1\tKitchen\tHome\n3\t2\tKettles, electric\tHome\n4\t1\tGarden\tHome\n",
    "database.csv": 'id,parent_id,name\n1,0,Home\n2,1,Kitchen\n3,2,"Kettles, electric"\n4,1,Garden\n',
    "broken header.csv": 'label,"Notes\nfor editors",broader\nHome\n'
    'Kitchen,,Home\n"Kettles, electric",,Kitchen\nGarden,,Home',
    "codes.tsv": "NewsCode-URI\tLevel1/NewsCode\tLevel2/NewsCode\tLevel3/NewsCode\tName (en-GB)\tRetiredDate\n"
    "u:1\tm:1\t\t\tHome\nu:2\t\tm:2\t\tKitchen\nu:3\t\t\tm:3\tKettles, electric\n"
    "u:4\t\tm:4\t\tOutdoors\t2020-01-01\nu:5\t\t\tm:5\tGarden\n",
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_taxonomy_is_read_as_it_is_published(tmp_path, name):
    assert outline(read(tmp_path, name, PUBLISHED[name])) == TREE


@pytest.mark.parametrize("name", ["banner.tsv", "no header.tsv", "codes.tsv"])
def test_a_workbook_gives_what_its_table_does(tmp_path, name):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for line in PUBLISHED[name].splitlines():
        sheet.append([float(cell) if cell.isdigit() else cell or None for cell in line.split("\t")])
    workbook.save(tmp_path / "a.xlsx")
    assert outline(read_vocabulary(tmp_path / "a.xlsx")) == TREE


def test_ids_are_kept_and_tell_apart_topics_of_one_name(tmp_path):
    topics = read(tmp_path, "a.txt", "1 - Cars\n2 - Cars > Parts\n3 - Bikes > Parts\n4 - Bikes\n")
    assert [(topic.id, topic.broader) for topic in topics] == [("1", []), ("2", [0]), ("3", [3]), ("4", [])]
    annif = read(tmp_path, "a.tsv", "<http://example.org/p1>\tcoins\t12.3\n<http://example.org/p2>\ttombs\n")
    assert [(topic.id, topic.label) for topic in annif] == [
        ("http://example.org/p1", "coins"),
        ("http://example.org/p2", "tombs"),
    ]


def test_solrs_synonyms_are_labels_with_their_synonyms(tmp_path):
    topics = read(tmp_path, "a.txt", "#rules\nTelevision, TV\nsea biscuit, c\\,b => seabiscuit\n")
    assert outline(topics) == {"Television": (["TV"], []), "seabiscuit": (["c,b", "sea biscuit"], [])}


def test_a_thesaurus_gives_its_concepts_in_use_whatever_else_it_holds(tmp_path):
    topics = read(
        tmp_path,
        "a.ttl",
        SKOS
        + """
        :a a skos:Concept; skos:prefLabel "a"@en, ""@sv; skos:broader :elsewhere; :seeAlso <http://example.org/%zz> .
        :old a skos:Concept; skos:prefLabel "old"; skos:broader :a; <http://www.w3.org/2002/07/owl#deprecated> true .
        :b a skos:Concept; skos:prefLabel "b"; skos:broader :old, :b .
        :c a skos:Concept; skos:prefLabel "c"; skos:broader :d .
        :d a skos:Concept; skos:prefLabel "d"; skos:broader :c .
        :publisher a :Organisation; skos:prefLabel "Acme" .
        """,
    )
    assert outline(topics) == {"a": ([], []), "b": ([], ["a"]), "c": ([], ["d"]), "d": ([], [])}
