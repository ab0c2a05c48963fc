"""Convert a spaCy pipeline's tagger to the files that `FastTagger` runs."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy

from enricher.models.tok2vec_export import encoder_network, export_tok2vec, layers_named
from enricher.nlp.spacy_tagger import tag_of
from enricher.nlp.tags import TAG_NAMES


def export_tagger(pipeline: spacy.Language, folder: Path) -> None:
    shared: Any = pipeline.get_pipe("tok2vec")
    head: Any = pipeline.get_pipe("morphologizer" if pipeline.has_pipe("morphologizer") else "tagger")
    classes = [tag_of(label, pipeline.lang or "") for label in head.labels]
    network, layer = encoder_network(shared.model)
    softmax = layers_named(head.model, "softmax")[0]
    scores = network.linear(layer, softmax.get_param("W"), softmax.get_param("b"))
    network.add("MatMul", network.add("Softmax", scores), np.eye(len(TAG_NAMES), dtype=np.float32)[classes])
    export_tok2vec(pipeline, shared.model, network, folder, "tagger")
