"""Run the product with the weights that were fitted without one collection."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from enricher.methods.yrank.fusion import Fusion
from enricher.topics.weights import TopicWeights


@contextmanager
def weights_without(name: str, folder: Path | None) -> Iterator[None]:
    """With no folder, the shipped weights stay."""
    with ExitStack() as stack:
        if folder:
            fusion = Fusion.from_json(json.loads((folder / f"{name}.yrank.json").read_bytes()))
            stack.enter_context(patch("enricher.methods.yrank.ranker.fitted_fusion", lambda: fusion))
            topics = TopicWeights.from_json(json.loads((folder / f"{name}.topics.json").read_bytes()))
            # Each module that imported the function has its own name for it.
            for module_name, module in list(sys.modules.items()):
                if module_name.startswith("enricher.") and "fitted_weights" in vars(module):
                    stack.enter_context(patch.object(module, "fitted_weights", lambda: topics))
            # Other processes would read the shipped ones.
            stack.enter_context(patch("enricher.extraction.corpus_analysis.usable_cores", lambda: 1))
        yield
