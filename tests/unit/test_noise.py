"""Code, identifiers and the boilerplate around a text stay out of its phrases. The inputs are model-written."""

import pytest


@pytest.mark.parametrize(
    "noise",
    [
        "```python\nwidget = Frobnicator()\n```",
        "<pre><code>widget = Frobnicator()</code></pre>",
        "{code:java}Frobnicator widget{code}",
        "    widget = Frobnicator(size=3)\n    widget.run()",
        "  at com.widget.Frobnicator.run(Frobnicator.java:12)",
        "<!-- frobnicator widget --><script>frobnicator widget</script><nav>frobnicator widget</nav>",
        "/usr/lib/frobnicator/widget.so C:\\frobnicator\\widget frobnicator_widget widget.pdf :widget: @widget",
        "widget@frobnicator.org www.frobnicator.com/widget frobnicator.io 3f2a9c1d7e5b4a60",
    ],
)
def test_code_and_addresses_never_reach_a_phrase(phrases, noise):
    assert phrases(f"The heat pump is quiet.\n\n{noise}\n\nWe like the heat pump.") == ["heat pump"]


@pytest.mark.parametrize(
    "opener",
    [
        *("<script>", "&lt;script&gt;", "<style>", "<!--", "<textarea>", "<title>", "<nav>", "<select>", "<svg>"),
        *(
            "<plaintext>",
            "<pre>",
            '<a href="x',
            "```",
            "\n```\n",
            "\n~~~\n",
            "{code}",
            "[code]",
            "{{",
            "[[",
            "$$",
            "\\[",
        ),
        *("\\begin{equation}", "<script>var a = 1;", "\n-- \n"),
    ],
)
@pytest.mark.parametrize("template", ["{}", "<div><p>{}</p></div>"])
def test_no_unclosed_opener_swallows_the_rest(phrases, opener, template):
    text = f"Somebody typed {opener} The session cookie was stolen, and the session cookie opens the account."
    assert "session cookie" in phrases(template.format(text))


@pytest.mark.parametrize(
    "identifier",
    [
        *("SSN 000-12-3456", "Ines 555-0142", "Ines (202) 555 0175", "Visa 4111 1111 1111 1111", "Passport C01X00T47"),
        *("Order 48213", "PIN 4821", "Ticket INC0012345", "FR14 2004 1010 0505 0001 3M02 606", "Springfield 62704"),
        *("NI QQ 12 34 56 C", "Host 192.168.10.14", "Ines 06.12.34.56.78", "London SW1A 1AA", "Invoice INV-20394"),
        *("Claim WD 2291", "Mastercard 4242", "RMA 48213", "Ottawa K1A 0B1", "Tom x4471", "username jsmith84"),
        *("nl91 abna 0417 1643 00", "Key VK7JG-NPHTM-C97JM-9MPGT", "SKU: HB-2291-BRN", "plate AB12 CDE"),
        "Springfield IL 62704",
    ],
)
def test_common_identifiers_reach_no_phrase(phrases, identifier):
    found = phrases(identifier, f"The refund for {identifier} is late. Please check {identifier} today.")
    assert "refund" in found
    assert not any(character.isdigit() for character in "".join(found)), found


@pytest.mark.parametrize(
    "mention",
    [
        *("ref ZORBA7, or ZORBA7", "PNR ZORBAK", "sean.o'zorba@example.ie", "zorba.garcía@example.es"),
        *("zorba.jo@\nexample.com", "zorba.jo [at] example [dot] com", "jo dot zorba at example dot com"),
    ],
)
def test_a_code_or_an_address_leaves_no_part_behind(phrases, mention):
    assert set(phrases(f"The refund is late, so ask {mention} about the refund.")) - {"ref", "pnr"} == {"refund"}


def test_no_announces_a_number_only_as_an_abbreviation(phrases):
    found = " ".join(phrases("It has no IPv6, says account no AB1234 or no. CD5678"))
    assert ("ipv6" in found, "1234" in found, "5678" in found) == (True, False, False)


@pytest.mark.parametrize(
    "template",
    [
        "{}\n\nOn Tue, Mar 3, 2026 at 10:12 AM Orla Brandvik <orla@example.com>\nwrote:",
        "{} Kind regards, Orla Brandvik",
        "{}\n\nMany thanks for your help,\nOrla Brandvik\nAccount Manager",
        "{}\n\nOrla Brandvik\nAccount Manager\nTel: 020 7946 0000\norla@example.com",
        "Content-Type: text/plain\nContent-Transfer-Encoding: 8bit\n\n{}",
        '+++\nlayout = "post"\n+++\n{}',
        "{{panel:borderStyle=dashed}}\n{}\n{{panel}}\n[~obrandvik]",
        "{{{{Blockquote|{}}}}}",
        "\\begin{{figure}}[htbp] % draft wording\n{}\n\\end{{figure}}",
        "<nav><p>{}</p>",
    ],
)
def test_boilerplate_adds_nothing_and_takes_nothing(phrases, template):
    text = "The heat pump has had a new compressor since the installer came."
    assert set(phrases(template.format(text))) == set(phrases(text))


def test_a_quoted_message_in_another_language_is_left_out(phrases):
    found = phrases(
        "Bonjour, mon imprimante ne fonctionne plus depuis la mise à jour du pilote. Voici le message affiché : "
        "The printer driver is unavailable, please contact your system administrator."
    )
    assert "imprimante" in found
    assert "driver" not in " ".join(found)
