"""Where a name starts and ends in a keyphrase. The inputs are model-written."""

import pytest


@pytest.mark.parametrize(
    "name",
    [
        "AT&T",
        "TCP/IP",
        "Wi-Fi",
        "ASP.NET",
        "F#",
        "IPv6",
        "RTX 4090",
        "ISO 27001",
        "WH-1000XM5",
        "Coca-Cola",
        "O'Reilly",
        "Windows 11",
        "Galaxy S24 Ultra",
        "Vue.js",
        "Bank of England",
        "Procter & Gamble",
        "Parkinson's disease",
        "type 2 diabetes",
    ],
)
def test_a_name_survives_whole(extractor, name):
    assert name in extractor.extract(f"We wrote a book about {name}. Our readers asked for {name}.").keyphrases


@pytest.mark.parametrize("name", ["Tesla Model 3", "Boeing 737 MAX", "iPhone 15 Pro Max", "RX 7900 XTX"])
def test_a_model_keeps_its_number_and_its_suffix(extractor, name):
    assert set(extractor.extract(f"We tested the {name}, and liked the {name}.").keyphrases) == {name}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Prime Minister Ariel Sharon", "Ariel Sharon"),
        ("Senator Ilse Varga", "Ilse Varga"),
        ("Plumber Orla Brandvik", "Orla Brandvik"),
        ("President Recep Tayyip Erdogan", "Recep Tayyip Erdogan"),
        ("President Luiz Inácio Lula da Silva", "Luiz Inácio Lula da Silva"),
        ("Painter Vincent van Gogh", "Vincent van Gogh"),
        ("Bashar al-Assad", "Bashar al-Assad"),
        ("The Lord of the Rings", "Lord of the Rings"),
        ("Leonardo da Vinci", "Leonardo da Vinci"),
        ("General Motors", "General Motors"),
        ("the Gulf of Mexico", "Gulf of Mexico"),
        ("the Food and Drug Administration", "Food and Drug Administration"),
    ],
)
def test_a_name_keeps_its_particles_and_loses_its_title(extractor, written, name):
    assert extractor.extract(f"We wrote about {written} today. They asked for {written}.").keyphrases[0] == name


def test_a_sentence_may_end_in_an_abbreviation(extractor):
    assert "Martin" in extractor.extract("The chair is made in the U.K. Martin founded the workshop.").keyphrases
    assert "U.S. Navy" in extractor.extract("He served in the U.S. Navy for ten years.").keyphrases
