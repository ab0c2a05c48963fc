"""Convert the network of a spaCy component to the files that `Tok2Vec` runs."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.attrs import NORM, ORTH
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.symbols import IDS

from enricher.models.onnx_network import Network, by_piece
from enricher.models.word_lists import wordfreq_zipf
from enricher.nlp.hashing import four_hashes
from enricher.nlp.table import WordTable
from enricher.nlp.tok2vec import NO_STATIC_VECTOR, Tok2Vec

_COMMON_WORDS = 30_000
_CAPITALISED_WORDS = 15_000


def encoder_network(tok2vec: Any) -> tuple[Network, str]:
    """The layers that read each token in its context, and the name of their output."""
    encode = tok2vec.get_ref("encode")
    network = Network()
    layer = "words"
    for maxout, norm in zip(layers_named(encode, "maxout"), layers_named(encode, "layernorm"), strict=True):
        layer = network.convolution(layer, maxout, norm)
    return network, layer


def export_tok2vec(pipeline: spacy.Language, tok2vec: Any, network: Network, folder: Path, name: str) -> None:
    (folder / f"{name}.onnx").write_bytes(network.serialise())
    _export_embedding(pipeline, tok2vec.get_ref("embed"), folder, name)
    _export_common_words(folder, name, pipeline.lang or "")


def _export_common_words(folder: Path, name: str, code: str) -> None:
    """Embed the commonest words ahead, with and without a space after them, by the code that embeds all others."""
    words = list(islice(wordfreq_zipf(code, "best"), _COMMON_WORDS))
    words = list(dict.fromkeys([*words, *map(str.capitalize, words[:_CAPITALISED_WORDS])]))
    WordTable.save(folder, "common", {})
    np.save(folder / "common.npy", np.zeros((1, 2, 1), np.float32))
    tok2vec = Tok2Vec(folder, name)
    batches = [words[start : start + 1000] for start in range(0, len(words), 1000)]
    by_space = []
    for space in (False, True):
        by_space.append(np.concatenate([tok2vec.compute(batch, [space] * len(batch)) for batch in batches]))
    np.save(folder / "common.npy", np.stack(by_space, axis=1))
    WordTable.save(folder, "common", {word: row for row, word in enumerate(words)})


def layers_named(model: Any, name: str) -> list[Any]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _export_embedding(pipeline: spacy.Language, embed: Any, folder: Path, name: str) -> None:
    tables = layers_named(embed, "hashembed")
    weights, bias = by_piece(layers_named(embed, "maxout")[0])
    *table_weights, static_weights = np.split(weights, len(tables) + 1, axis=1)
    vectors = pipeline.vocab.vectors
    static = vectors.data @ layers_named(embed, "static_vectors")[0].get_param("W").T @ static_weights.T
    mixed = [table.get_param("E") @ part.T for table, part in zip(tables, table_weights, strict=True)]
    seeds = [table.attrs["seed"] for table in tables]

    def constant(feature: int, value: int) -> np.ndarray:
        return mixed[feature][
            four_hashes(np.array([value], np.uint64), np.array([seeds[feature]], np.uint64))[0] % len(mixed[feature])
        ].sum(axis=0)

    # The remaining features are whether a space follows, and whether the word is a space, which ours never are.
    names = layers_named(embed, "extract_features")[0].attrs["columns"]
    by_space = []
    for space in (0, 1):
        rows_to_add = [constant(feature, space * (names[feature] == "SPACY")) for feature in range(4, len(names))]
        by_space.append(bias + sum(rows_to_add))
    parts = [np.array([*by_space, 0 * bias]), static, *mixed[:4]]
    np.save(folder / "embedding.npy", np.concatenate(parts).astype(np.float32))
    norm = layers_named(embed, "layernorm")[0]
    np.save(folder / "embedding_norm.npy", np.stack([norm.get_param("G"), norm.get_param("b")]))
    rows = {pipeline.vocab.strings[key]: NO_STATIC_VECTOR + 1 + row for key, row in vectors.key2row.items()}
    WordTable.save(folder, "static", rows)
    description = {
        "seeds": seeds[:4],
        "sizes": [len(part) for part in parts[2:]],
        "offsets": np.cumsum([len(part) for part in parts])[1:-1].tolist(),
        "symbols": {symbol: int(number) for symbol, number in IDS.items()},
        "norms": _norms(pipeline, list(rows)),
    }
    (folder / f"{name}.json").write_text(json.dumps(description), encoding="utf-8")


def _norms(pipeline: spacy.Language, words: list[str]) -> dict[str, str]:
    """The words whose normal form is not their lower case, such as British spellings."""
    exceptions = pipeline.vocab.lookups.get_table("lexeme_norm", {})
    norms = BASE_NORMS | {word: exceptions[word] for word in words if word in exceptions}
    rules = getattr(pipeline.tokenizer, "rules", {})
    for tokens in rules.values():
        for token in tokens:
            if token[ORTH] in ("n't", "'re", "'ll", "'ve") and NORM in token:
                norms[token[ORTH]] = token[NORM]
    return norms
