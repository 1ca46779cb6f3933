"""The settings and fixtures that all tests share."""

import gc
import os
import shutil
import signal
import socket
import sysconfig
from functools import partialmethod
from pathlib import Path

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from tests.helpers import Yak, need
from yakcli.system.platforms import IS_WINDOWS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

if IS_WINDOWS:  # So that tests' files hold the same bytes everywhere. yak itself uses neither.
    Path.read_text = partialmethod(Path.read_text, encoding="utf-8")
    Path.write_text = partialmethod(Path.write_text, encoding="utf-8", newline="\n")


def pytest_collection_finish():
    """Stop the garbage collector from scanning the collected tests again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def default_signals():
    """Give child processes the default signal handling, even under nohup or a script's `&`.

    A child inherits ignored and blocked signals, but a handler is reset to the default.
    """
    if IS_WINDOWS:
        return
    for name in ("HUP", "INT", "QUIT", "TERM", "TSTP", "TTIN", "TTOU", "ALRM", "WINCH"):
        number = getattr(signal, f"SIG{name}")
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory, pytestconfig):
    """Set up a user's environment: buffered output and none of the developer's own settings.

    All workers share one solver cache, whose lock lets only one of them build each table. A test
    that needs an empty cache, or that clears it, must set its own YAK_CACHE.
    """
    run_folder = tmp_path_factory.getbasetemp()
    if hasattr(pytestconfig, "workerinput"):  # Each xdist worker has a subfolder.
        run_folder = run_folder.parent
    unwanted = "YAK_FILE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE NO_COLOR FORCE_COLOR COLUMNS"
    with pytest.MonkeyPatch.context() as patch:
        for name in [*unwanted.split(), "LINES", "YAK_CACHE_MB", "YAK_KERNEL", "YAK_ANIMATION"]:
            patch.delenv(name, raising=False)
        patch.setenv("YAK_CACHE", str(run_folder / "solver-cache"))
        patch.setenv("YAK_RULES_DIR", str(tmp_path_factory.mktemp("rules")))
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        if folder := os.environ.get("YAK_TESTS_KERNEL"):  # A build with sanitizers.
            patch.setattr("yakcli.solver.kernel.library.folder", Path(folder))
        patch.setenv("YAK_HISTORY", "off")
        patch.setenv("TERM", "xterm")
        yield


@pytest.fixture(scope="session", autouse=True)
def no_disk_sync():
    """Skip syncing in this process, since it is slow and matters only after a power failure."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("yakcli.system.platforms.sync", lambda descriptor: None)
        yield


@pytest.fixture(scope="session", autouse=True)
def only_on_loopback():
    """Fail a test that would open a server to the network, as a plain `yak serve` does."""
    create_server = socket.create_server

    def checked(address, **options):
        if address[0] in ("", "0.0.0.0", "::"):
            pytest.fail("a test must not listen on every address")
        return create_server(address, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "create_server", checked)
        yield


@pytest.fixture(scope="session", autouse=True)
def cached_commands():
    """Have Typer build each command once, rather than on every call of the `yak` fixture."""
    build, commands = typer.main.get_command, {}

    def get_command(app):
        entries = filter(None, [app.registered_callback, *app.registered_commands])
        key = tuple((entry.name, entry.help, entry.callback.__code__) for entry in entries)
        if key not in commands:
            commands[key] = build(app)
        return commands[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", get_command)
        yield


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    """Run each test in an empty folder, with an empty history outside that folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("YAK_HISTORY", f"{tmp_path}.history")
    monkeypatch.setenv("YAK_TABLES", f"{tmp_path}.tables")


@pytest.fixture
def yak(monkeypatch):
    """Return a runner of commands in this process, on the game in g.json."""
    monkeypatch.setenv("YAK_FILE", "g.json")
    return Yak()


@pytest.fixture(scope="module")
def browser():
    need("chromium")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    """Use an empty cache. A strategy needs one, or the hints of other tests would quote it."""
    monkeypatch.setenv("YAK_CACHE", f"{tmp_path}.cache")


@pytest.fixture
def brief_search(own_cache, monkeypatch):
    """Work strategies out from few games, for tests that do not depend on how good they are."""
    monkeypatch.setattr("yakcli.strategies.scorecard.search._THROWS_BY_ROUND", (6000, 6000))
    monkeypatch.setattr("yakcli.strategies.scorecard.measure._THROWS_AT_ONCE", 30_000)
    monkeypatch.setattr("yakcli.strategies.scorecard.measure.MAX_GAMES", 1000)
