"""Progress and logs, on standard error, as text or as JSON lines."""

import json
import logging
from datetime import UTC, datetime


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": super().format(record),
        }
        return json.dumps(entry)


def configure_logging(log_format: str) -> None:
    handler = logging.StreamHandler()
    as_text = logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S")
    handler.setFormatter(_JsonFormatter() if log_format == "json" else as_text)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("enricher").setLevel(logging.INFO)
    # The client logs request bodies, and a traceback for each failure that we report ourselves.
    for noisy in ("opensearch", "urllib3", "huggingface_hub", "gensim"):
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
