"""Fit enricher/preprocess/prose_weights.npz, which tells a line of prose from one of code, a log or a header.

The collections' own markup labels their lines: what stands in a code block is no prose. Templates add the other kinds.
"""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cmarkgfm
import numpy as np
from cmarkgfm.cmark import Options
from scipy.sparse import csr_array
from selectolax.lexbor import LexborHTMLParser
from sklearn.linear_model import LogisticRegression

from benchmarks.data import Row, print_table, read_sets
from enricher.preprocess.characters import plain_characters
from enricher.preprocess.pii import strip_addresses
from enricher.preprocess.prose import BUCKETS, THRESHOLD, line_features
from training import line_templates

WEIGHTS = Path(__file__).parent.parent / "enricher" / "preprocess" / "prose_weights.npz"
LINES_FROM_A_SET = 12_000
LINES_OF_CODE = 30_000
COPIES_OF_A_TEMPLATE = 150
HELD_OUT_EVERY = 10


def lines_of(row: Row, random: Random) -> Iterator[tuple[str, bool]]:
    """Each with whether it is prose. Some paragraphs are wrapped, as mail and PDFs wrap them."""
    page = LexborHTMLParser(cmarkgfm.github_flavored_markdown_to_html(row["text"], Options.CMARK_OPT_UNSAFE))
    for block in page.css("pre"):
        for line in block.text().split("\n"):
            # Comments and printed messages are words, and are no example of either kind.
            words = line.split()
            if sum(word.strip(".,:#/*'\"()-").isalpha() for word in words) < 0.75 * len(words):
                yield line, False
    page.strip_tags(["pre", "script", "style"])
    yield row["title"], True
    for block in page.css("p, li, td, h1, h2, h3, h4"):
        text = block.text().replace("。", "。\n")
        if row["lang"] == "zh":
            text = text.replace(",", ",\n")
        if random.random() < 0.3:
            text = textwrap.fill(text[:600], random.randint(24, 90))
        text = random.choices([str, str.lower, str.upper], [0.92, 0.05, 0.03])[0](text)
        for line in text.split("\n"):
            if any(map(str.isalpha, line)):
                yield line, True


def labelled_lines(data: Path) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The lines of prose and the others, by their source."""
    random = Random(0)
    prose = {}
    code = []
    for name, rows in (read_sets(data / "collections") | read_sets(data / "tune")).items():
        lines: dict[bool, list[str]] = {True: [], False: code}
        for row in rows:
            for line, is_prose in lines_of(row, random):
                lines[is_prose].append(plain_characters(strip_addresses(line)))
        prose[name] = _some_of(lines[True], LINES_FROM_A_SET, random)

    sentences = []
    surnames = []
    for line in prose["news-guardian"] + prose["blog-endpoint"]:
        words = list(filter(str.isalpha, line.split()))
        surnames += filter(str.istitle, words[1:])
        if len(words) >= 6:
            sentences.append([word.lower() for word in words])
    filler = line_templates.Filler(sentences, surnames)
    prose["templates of prose"] = filler.lines(line_templates.PROSE, COPIES_OF_A_TEMPLATE)
    noise = {"code": _some_of(code, LINES_OF_CODE, random)}
    for kind in ("LOGS", "HEADERS", "CAPTIONS_AND_DIRECTIVES", "CITATIONS"):
        noise[kind.lower()] = filler.lines(getattr(line_templates, kind), COPIES_OF_A_TEMPLATE)
    return prose, noise


def _some_of(lines: list[str], most: int, random: Random) -> list[str]:
    distinct = sorted(set(filter(None, map(str.strip, lines))))
    return random.sample(distinct, min(most, len(distinct)))


def matrix_of(lines: list[str]) -> csr_array:
    rows, columns, values = line_features(lines)
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=(len(lines), BUCKETS))


def fit(prose: list[str], noise: list[str]) -> LogisticRegression:
    is_prose = np.arange(len(prose) + len(noise)) < len(prose)
    return LogisticRegression(C=3, solver="liblinear", random_state=0).fit(matrix_of(prose + noise), is_prose)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds collections/ and tune/")
    prose, noise = labelled_lines(parser.parse_args().data)
    held_out = {}
    fitted: tuple[list[str], list[str]] = [], []
    for sources, kept in zip((prose, noise), fitted, strict=True):
        for name, lines in sources.items():
            held_out[name] = lines[: len(lines) // HELD_OUT_EVERY]
            kept += lines[len(lines) // HELD_OUT_EVERY :]
    model = fit(*fitted)
    np.savez_compressed(WEIGHTS, weights=np.append(model.coef_[0], model.intercept_).astype(np.float16))
    table = []
    for name, lines in held_out.items():
        table.append([name, len(lines), 100 * float(np.mean(model.decision_function(matrix_of(lines)) >= THRESHOLD))])
    print_table(["Source", "Held-out lines", "Kept, in percent"], table)


if __name__ == "__main__":
    main()
