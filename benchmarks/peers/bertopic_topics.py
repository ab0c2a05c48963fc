# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["bertopic==0.17.4"]
# ///
"""BERTopic on all-MiniLM-L6-v2, learnt from the text alone, as `benchmarks.speed.peers` describes."""

import json
import os
import sys
import time
from pathlib import Path

import torch
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import CountVectorizer
from umap import UMAP


def main() -> None:
    os.chdir(sys.argv[1])
    texts = json.loads(Path("task.json").read_text())["judged"]
    torch.set_num_threads(1)
    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    start = time.process_time()
    embeddings = encoder.encode(texts)
    embedded = time.process_time()
    model = BERTopic(
        min_topic_size=5,
        vectorizer_model=CountVectorizer(stop_words="english", ngram_range=(1, 2)),
        # BERTopic's own settings, with a seed.
        umap_model=UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0),
    )
    clusters, _ = model.fit_transform(texts, embeddings)
    if -1 in clusters:
        clusters = model.reduce_outliers(texts, clusters)
    # A new document costs at least its embedding.
    seconds = time.process_time() - start, embedded - start
    words = [[word for word, _ in model.get_topic(cluster)] for cluster in clusters]
    answers = [[own[:count] for own in words] for count in range(1, 6)]
    Path("answer.json").write_text(json.dumps({"seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main()
