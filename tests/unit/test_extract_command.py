import gzip
import json
import subprocess
import sys

import pytest

from tests.support.commands import enricher

TEXT = "The dishwasher is leaking from the drain hose."
GOOD = json.dumps({"id": "a", "text": TEXT})


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_lines_come_out_in_order_and_a_broken_one_does_not_stop_the_rest(extractor, tmp_path):
    file = tmp_path / "in.jsonl"
    broken = [b"{oops", b"[1]", b'{"text": "caf\xe9"}', b'{"a":' * 5000]
    file.write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + GOOD.encode(), *broken, b"", b'{"title": null}']))
    done = enricher("extract", file)
    first, last = lines(done)
    assert list(first) == ["id", "keyphrases", "scores", "language"]
    assert "drain hose" in first["keyphrases"]
    assert last == {"id": 7, "keyphrases": [], "scores": [], "language": None}
    assert done.returncode == 1
    for fault in ("2: it is not valid JSON", "3: it is not a JSON object", "4: it is not UTF-8", "5: it is nested"):
        assert f"line {fault}" in done.stderr


@pytest.mark.parametrize("stdin", [TEXT, GOOD])
def test_standard_input_may_be_text_or_json_lines(extractor, stdin):
    (line,) = lines(enricher("extract", "-", "--top", "1", stdin=stdin))
    assert line["keyphrases"] == extractor.extract(TEXT).keyphrases[:1]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (GOOD.encode(), ["--fields", "txet"], "Did you mean 'text'"),
        (b'{"body": "A drain hose."}', [], "Name yours with --fields"),
        (GOOD.encode("utf-16"), [], "Save it as UTF-8"),
        (gzip.compress(GOOD.encode(), mtime=0)[:-12], [], "damaged or unfinished gzip"),
        (GOOD.encode(), ["--language", "xx"], "no language 'xx'"),
        (None, [], "No such file"),
    ],
)
def test_an_unusable_file_gets_one_message(tmp_path, content, arguments, message):
    file = tmp_path / "in.jsonl"
    if content:
        file.write_bytes(content)
    done = enricher("extract", file, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_help_imports_nothing_heavy():
    code = "import sys, enricher.cli.main; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "celery", "opensearchpy", "spacy", "gensim"}


def test_json_on_standard_input_is_never_taken_for_prose(extractor):
    stdin = f"# exported today\n{GOOD}\n"
    done = enricher("extract", "-", stdin=stdin)
    assert done.returncode != 0
    assert "JSON" in done.stderr


def test_a_misspelt_method_is_refused_before_anything_is_read(tmp_path):
    result = enricher("run", "news", "--method", "y-rank", cwd=tmp_path)
    assert result.returncode == 2
    assert "Did you mean 'yrank'" in result.stderr
