"""Calls in another process, and the pool of them that extracts for the server."""

import logging
import os
import signal
import sys
from contextlib import closing

import psutil
import pytest

from enricher.errors import ConfigurationError
from enricher.index.cluster import RejectedError
from enricher.profile.profile import Profile
from enricher.servers.python_process import ProcessEndedError, PythonProcess, RemoteError
from enricher.web.process_pool import ProcessPool
from tests.support.commands import eventually


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_results_errors_and_logs_come_back(caplog):
    with closing(PythonProcess.start()) as process:
        profile = process.call(Profile.of, {"en": 3}, {})
        assert (profile.documents, profile.id) == (3, Profile.of({"en": 3}, {}).id)
        with pytest.raises(ConfigurationError, match="Cannot read the profile"):
            process.call(Profile.load, "no such file")
        rejected = process.call(RejectedError, 400, "kind", "reason")
        assert (rejected.status, str(rejected)) == (400, str(RejectedError(400, "kind", "reason")))
        with pytest.raises(RemoteError, match="private words") as raised:
            process.call(int, "private words")
        assert raised.value.place.startswith("ValueError at ")
        process.call(logging.getLogger("enricher").warning, "%d documents", 7)
        assert caplog.messages == ["7 documents"]


def test_the_pool_grows_only_when_busy_outlives_its_processes_and_ends_them():
    with closing(ProcessPool()) as pool:
        with pool.borrow(os.getpid) as first, pool.borrow(os.getpid) as second:
            busy, idle = first.call(os.getpid), second.call(os.getpid)
            original = first.call(os.getppid)
            assert busy != idle
            assert (original == second.call(os.getppid) != os.getpid()) == (sys.platform == "linux")
        with pool.borrow(os.getpid) as again:
            assert again.call(os.getpid) == busy
            with pytest.raises(ProcessEndedError):
                again.call(os._exit, 1)
        for pid in {idle, original} - {os.getpid()}:
            os.kill(pid, signal.SIGKILL)
            eventually(lambda pid=pid: has_ended(pid))
        with pool.borrow(os.getpid) as new:
            last = new.call(os.getpid)
    eventually(lambda: has_ended(last))
