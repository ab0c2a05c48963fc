"""Passwords and keys reach no facet, and the words around them stay. The inputs are model-written, and open nothing."""

import string
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher import Extractor

TICKET = "The staff portal rejects my login. {} The staff portal worked on Monday."


@pytest.fixture(scope="module")
def labels(extractor):
    with_names = Extractor(names=True, top=50)
    return lambda *fields: str(with_names.extract(fields)).lower()


@pytest.mark.parametrize("secret", ["Tiger99", "Marmotriver", "sunshine", "Blue#Falcon", "Amsterdam"])
@pytest.mark.parametrize(
    "sentence",
    [
        "My password is {}.",
        "Password: {}",
        "password={}",
        "\n\nPassword\n\n:\n\n{}\n\n",
        'I used the password "{}" twice.',
        "The password for the test account is {}.",
        "I changed my password to {}.",
        "The old password was {0}, but {0} fails.",
        "pwd: {}",
        "Mein Passwort lautet {}.",
        "Le mot de passe est {}.",
    ],
)
def test_a_stated_password_is_no_label(labels, sentence, secret):
    found = labels(TICKET.format(sentence.format(secret)))
    assert "staff portal" in found
    assert secret.lower()[-5:] not in found


@pytest.mark.parametrize(
    ("fields", "secret"),
    [
        (["Marmotriver fails", "My password is Marmotriver."], "marmot"),
        (["Tiger99 is my password and the portal rejects it."], "tiger"),
        (["Marmotriver is my password and the portal rejects it."], "marmot"),
        (["<table><tr><td>Password</td><td>Marmotriver</td></tr></table>"], "marmot"),
        (["The passphrase is purple walrus garden party."], "walrus"),
        (["The Wi-Fi password is 'purple walrus garden' in the lobby."], "walrus"),
        (["The app password is qhzv wkpd rrtx bnmq today."], "wkpd"),
        (["The API key is Zorbakfoo and the dashboard rejects it."], "zorbak"),
        (["我的密码是Marmotriver,无法登录系统。"], "marmot"),
        (["Uploads with AKIAQQQQEXAMPLEWWWWW fail."], "akia"),
        (["The hook uses xoxb-test-madeup-TokenValueAbcdEfgh now."], "token"),
    ],
)
def test_other_ways_to_give_a_secret(labels, fields, secret):
    assert secret not in labels(*fields)


@given(st.integers(), st.integers(20, 47), st.sampled_from(["", "sk-", "glpat-"]))
def test_a_random_key_needs_no_announcement(extractor, seed, length, prefix):
    key = prefix + "".join(Random(seed).choices(string.ascii_letters + string.digits, k=length))
    assert key[-8:] not in str(extractor.extract(f"The upload with {key} fails, and {key} is new."))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("The password reset fails. A password reset needs the password policy.", "password reset"),
        ("A password manager stores each password. We chose a password manager.", "password manager"),
        ("My password is wrong on the staff portal.", "staff portal"),
        ("The key is customer loyalty, and customer loyalty takes years.", "customer loyalty"),
        ("A NullPointerException stops the import.", "nullpointerexception"),
        ("We order PS5 consoles weekly, since PS5 consoles sell out.", "ps5 console"),
        ("Die Straßenverkehrs-Zulassungs-Ordnung gilt für jedes Fahrzeug.", "straßenverkehrs-zulassungs-ordnung"),
    ],
)
def test_ordinary_text_about_passwords_and_keys_stays(phrases, text, phrase):
    assert phrase in phrases(text)
