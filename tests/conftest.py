import os
import signal
import sysconfig
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import Yak

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def default_signals():
    """Children inherit what nohup or a script's & ignores or blocks, but never a handler."""
    for name in ("HUP", "INT", "QUIT", "TERM", "TSTP", "TTIN", "TTOU", "ALRM", "WINCH"):
        number = getattr(signal, f"SIG{name}")
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """A user's environment: buffered output, no stray settings, and a cache of the tests' own."""
    unwanted = "YAK_FILE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE NO_COLOR FORCE_COLOR COLUMNS"
    with pytest.MonkeyPatch.context() as patch:
        for name in [*unwanted.split(), "LINES", "YAK_CACHE_MB", "YAK_KERNEL"]:
            patch.delenv(name, raising=False)
        patch.setenv("YAK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("YAK_RULES_DIR", str(tmp_path_factory.mktemp("rules")))
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        if folder := os.environ.get("YAK_TESTS_KERNEL"):  # A build with sanitizers.
            patch.setattr("yakcli.analysis.kernel.library.folder", Path(folder))
        patch.setenv("YAK_HISTORY", "off")
        patch.setenv("TERM", "xterm")
        yield


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("YAK_HISTORY", str(tmp_path_factory.mktemp("history") / "games"))


@pytest.fixture
def yak(monkeypatch):
    """Runs commands in this process, on the game in g.json."""
    monkeypatch.setenv("YAK_FILE", "g.json")
    return Yak()
