"""Convert a spaCy pipeline's named entity recogniser to the files that `FastNer` runs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from enricher.models.tok2vec_export import encoder_network, export_tok2vec


def export_ner(folder: Path, source: Path) -> None:
    pipeline = spacy.load(source)
    ner: Any = pipeline.get_pipe("ner")
    tok2vec, _, projection = ner.model.get_ref("tok2vec").layers
    network, _ = encoder_network(tok2vec)
    export_tok2vec(pipeline, tok2vec, network, folder, "ner")
    np.save(folder / "vectors.npy", np.asarray(pipeline.vocab.vectors.data))
    _export_parser(ner, projection, folder)
    infixes = getattr(pipeline.tokenizer, "infix_finditer", None)
    description = {"labels": ner.labels, "infixes": infixes.__self__.pattern if infixes else None}
    (folder / "parser.json").write_text(json.dumps(description), encoding="utf-8")


def _export_parser(ner: Any, projection: Any, folder: Path) -> None:
    """The linear layer before the parser is folded into the parser's own first layer."""
    lower = ner.model.get_ref("lower")
    upper = ner.model.get_ref("upper")
    # By which of a state's three tokens it reads, then by the maxout's piece, the unit and the input.
    weights = lower.get_param("W").transpose(0, 2, 1, 3).reshape(3, -1, lower.get_dim("nI"))
    biases = weights @ projection.get_param("b")
    # What stands in for a token that the state lacks.
    absent = lower.get_param("pad")[0].transpose(0, 2, 1).reshape(3, -1)
    own_bias = lower.get_param("b").T.reshape(-1)

    # `move_names` leaves one of them out.
    all_moves = list(map(ner.moves.get_class_name, range(ner.moves.n_moves)))

    def scorer(moves: list[str]) -> tuple[np.ndarray, np.ndarray]:
        rows = list(map(all_moves.index, moves))
        return upper.get_param("W")[rows], upper.get_param("b")[rows]

    def of_each_label(action: str) -> list[str]:
        return [f"{action}-{label}" for label in ner.labels]

    opening, opening_bias = scorer(["O", *of_each_label("U"), *of_each_label("B")])
    last, last_bias = scorer(of_each_label("L"))
    inside, inside_bias = scorer(of_each_label("I"))
    np.savez(
        folder / "parser.npz",
        tokens=np.ascontiguousarray((weights @ projection.get_param("W")).transpose(0, 2, 1)),
        outside_bias=own_bias + biases[0] + absent[1] + absent[2],
        inside_bias=own_bias + biases.sum(axis=0),
        opening=np.ascontiguousarray(opening.T),
        opening_bias=opening_bias,
        closing=last - inside,
        closing_bias=last_bias - inside_bias,
    )
