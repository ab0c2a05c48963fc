"""A text gives the same phrases in any container. The inputs are model-written."""

import base64
import json
import quopri
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher.preprocess.cleaning import blocks_of
from enricher.preprocess.fields import read_texts

FIRST = "The café's thermostat has been broken since the winter, so the ventilation system runs all night and all day."
SECOND = "Please send an engineer."
FRONT, BACK = FIRST[:15], FIRST[15:]


def message(encoding, charset="utf-8", subtype="plain"):
    mail = EmailMessage()
    mail["From"] = "Orla Brandvik <orla@example.com>"
    text = f"{FIRST}\n\n{SECOND}" if subtype == "plain" else f"<p>{FIRST}</p><p>{SECOND}</p>"
    mail.set_content(text, subtype=subtype, charset=charset, cte=encoding)
    return mail


def multipart():
    mail = message("quoted-printable")
    mail.add_alternative("<p>The same in HTML</p>", subtype="html")
    mail.add_attachment("An attached price list", filename="prices.txt")
    mail.add_attachment(bytes(range(256)), maintype="image", subtype="png")
    return mail.as_string()


def node(kind, *children, key="content"):
    return {"type": kind, key: list(children)}


def leaf(text, **more):
    return {"type": "text", "text": text, **more}


def contentful(kind, *children, **more):
    return {"nodeType": kind, "data": {"uri": "target"}, "content": list(children), **more}


RICH_TEXTS = {
    "ProseMirror": node(
        "doc",
        node("paragraph", leaf(FRONT, marks=[{"type": "bold"}]), leaf(BACK)),
        node("codeBlock", leaf("widget frobnicator")),
        node("bulletList", node("listItem", node("paragraph", leaf(SECOND)))),
    ),
    "Draft.js": {
        "blocks": [{"key": "a1", "text": text, "type": "unstyled"} for text in (FIRST, SECOND)],
        "entityMap": {},
    },
    "Contentful": contentful(
        "document",
        contentful(
            "paragraph", contentful("hyperlink", contentful("text", value=FRONT)), contentful("text", value=BACK)
        ),
        contentful("paragraph", contentful("text", value=SECOND)),
    ),
    "Portable Text": [
        {"_type": "block", "style": "normal", "children": [{"_type": "span", "text": text} for text in texts]}
        for texts in ([FRONT, BACK], [SECOND])
    ],
    "Slate": [
        node("paragraph", {"text": FRONT}, {"text": BACK}, key="children"),
        node("quote", {"text": SECOND}, key="children"),
    ],
    "Editor.js": {"time": 1, "blocks": [{"type": "paragraph", "data": {"text": text}} for text in (FIRST, SECOND)]},
    "Quill": {"ops": [{"insert": FRONT, "attributes": {"color": "red"}}, {"insert": f"{BACK}\n{SECOND}\n"}]},
}
BODY = f"<p>{FIRST}</p><p>{SECOND}</p>"
STORED = {
    "base64": message("base64").as_string(),
    "Latin-1": message("quoted-printable", "latin-1").as_string().replace("\n", "\r\n"),
    "HTML mail": message("quoted-printable", subtype="html").as_string(),
    "multipart": multipart(),
    "multipart with no headers": multipart().partition("\n\n")[2],
    "a bare body": quopri.encodestring(f"{FIRST}\n\n{SECOND}".encode()).decode(),
    "encoded words": f"=?UTF-8?B?{base64.b64encode(FRONT.encode()).decode()}?= =?utf-8?q?{BACK[:1]}?="
    f"{BACK[1:]}\n\n{SECOND}",
    "Markdown": f"{FIRST.replace('winter', '[winter][1]')}\n\n```sh\nfrob --all\n```\n\n* {SECOND}\n\n[1]: a/b.md",
    "Confluence": f'<ac:structured-macro ac:name="info"><ac:parameter ac:name="icon">false</ac:parameter>'
    f"<ac:rich-text-body>{BODY}</ac:rich-text-body></ac:structured-macro>",
    "a page": f"<div><header>Acme Store</header><main>{BODY}</main><aside>Related stories</aside></div>",
    "a banner": f'<div class="CookieBar">We use cookies. <button>Accept</button></div>{BODY}',
    "a wrapper that names cookies": f'<div class="cookies-unset"><article>{BODY}</article><a href="/"></a></div>',
    "hidden": f'{BODY}<p style="color: red; DISPLAY: none">Empty basket</p>'
    '<div aria-hidden="true"><b hidden>Menu</b></div>',
    "a log": f"{FIRST}\n\nTue Mar  4 10:15:11 UTC 2025 backupd[3]: snapshot aborted\n"
    f"[2025-03-04T10:15:09Z ERROR repo::lock] timeout exceeded\n\n{SECOND}",
    "quoted headers": f"{FIRST}\n\nVon: Bo Ek\nGesendet: Montag, 3. März 2025 10:00\nAn: Ann Lee\n\n{SECOND}",
    "numbered speakers": f"Speaker 1: {FIRST}\nSpeaker 2 (00:14): {SECOND}",
} | {name: json.dumps(value) for name, value in RICH_TEXTS.items()}


@pytest.mark.parametrize("name", STORED)
def test_only_the_text_is_left(name):
    assert [block for block in blocks_of([STORED[name]]) if block != "|"] == [FIRST, SECOND]


@pytest.mark.parametrize("name", RICH_TEXTS)
def test_rich_text_may_be_stored_as_an_object(name):
    (text,) = read_texts({"body": RICH_TEXTS[name]}, ["body"])
    assert blocks_of([text]) == [FIRST, SECOND]


def test_a_recipe_for_cookies_is_no_banner():
    page = '<div class="cookie-recipe"><ul><li><a href="/oats">Rolled oats</a></li></ul></div>'
    assert blocks_of([page]) == ["Rolled oats"]


@pytest.mark.parametrize(
    "line",
    [
        *("Processor: Intel Core Ultra 7 155H", "Error: printer not found", "SUMMER SALE", "From bean to cup"),
        *("Тепловой насос для дома", "電気自動車のバッテリー交換", "مضخة حرارية للمنزل", "200 g red lentils"),
    ],
)
def test_a_short_line_of_prose_stays(line):
    assert line in blocks_of([f"{FIRST}\n\n{line}\n\n{SECOND}"])


PIECES = [
    "Content-Type: multipart/mixed; boundary=a\n",
    "Content-Type: text/plain; charset=x\n",
    "--a\n",
    "--a--\n",
    "\n",
]
PIECES += ["Content-Transfer-Encoding: base64\n", "Subject: é\n", "=?utf-8?b?", "?=", "=C3", "=\n", "{", "}", '"text":']
PIECES += ["<div hidden>", "</div>", "<main>", "</main>", "<pre>", "<![CDATA[", "]]>", "```", "word ", "\ud83d", "\x00"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_a_broken_container_still_gives_plain_blocks(text):
    assert all(block.isprintable() and block == block.strip() != "" for block in blocks_of([text]))


@pytest.mark.parametrize(
    "unit",
    ["[", '{"a":', "Content-Type: message/rfc822\n\n", "=?a?q?b", "=?utf-8?q?a?= ", "<article>", "> `a` ", "a\n"],
)
def test_deep_or_endless_nesting_ends(unit):
    text = unit * (200_000 // len(unit)) + "</article>]}"
    assert sum(map(len, blocks_of([text]))) <= 2 * len(text)
