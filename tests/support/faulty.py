"""The real command with a fault planted in it: `python tests/support/faulty.py FAULT ARGUMENTS...`."""

import os
import signal
import sys
import time
from pathlib import Path

COMMAND = [sys.executable, "-P", __file__]


def poison():
    """Certain words crash, hang or break the extraction, for as long as the file named by POISON exists."""
    from enricher.extraction import extractor

    clean = extractor.blocks_of_many

    def poisoned(documents):
        text = " ".join(map(" ".join, documents)) if Path(os.environ["POISON"]).exists() else ""
        if "crashes" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        if "raises" in text:
            raise KeyError(text)
        time.sleep(1000 if "hangs" in text else 2 if "dawdles" in text else 0)
        return clean(documents)

    extractor.blocks_of_many = poisoned


def careless_write():
    """Write the whole document back as it was read, with no condition."""
    from enricher.index import bulk, writeback

    def action(cluster, to, change, read_fields):
        time.sleep(0.005)
        return bulk.action("index", {"_id": change.document["_id"]}, change.document["_source"] | change.set)

    writeback._action = action
    writeback._outcome = lambda *_: writeback.Outcome("superseded")


def plain_update():
    """Raise the version with each write, as an update does."""
    from enricher.index import routes, writeback

    writeback._action = lambda cluster, to, change, read_fields: routes.updating(change)
    writeback._outcome = lambda *_: writeback.Outcome("superseded")


def spawning():
    """Celery starts its processes afresh, as it does on macOS."""
    import billiard

    billiard.set_start_method("spawn", force=True)


def next_release():
    from enricher import methods

    methods.EXTRACTOR_VERSION += 1


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    from enricher.cli.main import main

    main()
