"""Documents give the same records in every form of file."""

import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enricher import EnricherError
from enricher.files.records import RecordFile

DOCUMENTS = [
    {"id": "a", "title": "Café; prices, 2026", "text": 'He said "no".\nThe boiler is old.'},
    {"id": "b", "title": "Heat pumps", "text": "x" * 200_000},
]


def table(documents, delimiter=",", header=str):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([map(header, documents[0]), *(one.values() for one in documents)])
    return text.getvalue()


def read(path, content=None, fields=()):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    file = RecordFile(path, fields)
    return [record.source for record in file], file.faults


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table(DOCUMENTS)),
        ("a.CSV", "\ufeff" + table(DOCUMENTS, ";", str.title) + ";;\r\n"),
        ("a.csv", "sep=;\r\nExport of today;;\r\n\r\n" + table(DOCUMENTS, ";")),
        ("a.tsv", table(DOCUMENTS, "\t")),
        ("a.txt", table(DOCUMENTS, "\t")),
        ("a.csv.gz", gzip.compress(table(DOCUMENTS).encode(), mtime=0)),
        ("a.json", json.dumps(DOCUMENTS)),
        ("a.json", json.dumps(DOCUMENTS, indent=2, ensure_ascii=False)),
        ("a.json", "".join(json.dumps(one, indent=2) for one in DOCUMENTS)),
        ("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, DOCUMENTS)).encode(), mtime=0)),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_every_form_gives_the_same_documents(tmp_path, name, content):
    assert read(tmp_path / name, content) == (DOCUMENTS, 0)


@given(
    st.lists(st.text('ab ,;"\n\t[]{}', min_size=1).map(lambda text: f"x{text}x"), min_size=1), st.sampled_from(",;\t")
)
def test_any_text_survives_a_table_and_an_array(tmp_path_factory, texts, delimiter):
    documents, folder = [{"title": "t", "text": text} for text in texts], tmp_path_factory.getbasetemp()
    assert read(folder / "a.csv", table(documents, delimiter)) == read(folder / "a.json", json.dumps(documents))


def test_a_folder_gives_its_texts_and_names_one_in_another_encoding(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    for name, content in {
        "a.md": b"# A",
        "sub/b.html": b"<p>B",
        "c.txt": b"caf\xe9",
        "d.png": b"",
        ".e.txt": b"E",
    }.items():
        (tmp_path / name).write_bytes(content)
    assert read(tmp_path) == ([{"text": "# A"}, {"text": "<p>B"}], 1)
    assert "c.txt is not UTF-8" in caplog.text


def test_a_bad_row_is_named_and_the_rest_are_read(tmp_path, caplog):
    assert read(tmp_path / "a.csv", b'id,text\n1,a,b\n2,caf\xe9\n3,fine\n4,"never closed\n') == (
        [{"id": "3", "text": "fine"}],
        3,
    )
    assert all(fault in caplog.text for fault in ("2: it has more cells", "3: it is not UTF-8", "5: a quoted cell"))


def test_an_unclosed_quote_costs_only_its_own_row(tmp_path):
    content = 'id,text\n1,"never closed\n2,fine\n3,"two\nlines"\n'
    assert read(tmp_path / "a.csv", content) == ([{"id": "2", "text": "fine"}, {"id": "3", "text": "two\nlines"}], 1)


def test_a_quote_is_text_in_a_tsv_that_quotes_nothing(tmp_path):
    texts = ['"Smart" television', '"Never closed', 'A 55" screen']
    content = "id\ttext\n" + "".join(f"{id_}\t{text}\n" for id_, text in enumerate(texts))
    records, faults = read(tmp_path / "a.tsv", content)
    assert ([record["text"] for record in records], faults) == (texts, 0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,a", "no column 'text'.*body"),
        ("a.csv", "text,text\n1,a", "two columns"),
        ("a.json", '[{"text": "a"},\n{"text": ', "line 2: it is not valid JSON"),
        ("a.json", '[{"text": "a"}', "does not end"),
        ("a.txt", "café".encode("cp1252"), "Save it as UTF-8"),
        ("a.xlsx", b"PK\x03\x04", "is a workbook"),
    ],
)
def test_an_unusable_file_says_why(tmp_path, name, content, message):
    with pytest.raises(EnricherError, match=message):
        read(tmp_path / name, content)
