"""The host, a program that runs a FILE.py bot: python -m yakcli.bots.host FILE.py

Without a file, it is a fork server.
"""

import gc
import importlib.util
import os
import sys
import threading
import time
from contextlib import suppress
from types import ModuleType

import msgspec

from yakcli.bots.tracebacks import describe_stack
from yakcli.games import RULES_VARIABLE

READY = b"ready\n"  # The host writes this before it runs any of the bot's code.
STUCK = b"\0stuck\0"  # It writes this before and after the place where the bot is stuck.
_SECONDS_BETWEEN_LOOKS = 0.1
_PIPE_BYTES = 2**16  # As in system/children.py, whose imports would slow a host's start.


def take_pipes() -> tuple[int, int]:
    """Move the protocol to private descriptors, where no stray print or input can reach it."""
    pipes = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    _watch(pipes[1])
    return pipes


def _watch(output: int) -> None:
    """Start a thread that says where the bot is stuck, once yak asks by emptying $YAK_RULES.

    That adds no work to an answer. A signal would not reach a process on Windows, and a thread that
    waits on a pipe there can block the loading of a DLL.
    """
    rules_file, bot_thread = os.environ[RULES_VARIABLE], threading.get_ident()

    def report_when_asked() -> None:
        with suppress(OSError):  # The file or the pipe has gone.
            while os.path.getsize(rules_file):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            place = describe_stack(sys._current_frames().get(bot_thread))
            os.write(output, STUCK + place.encode(errors="replace") + STUCK)

    threading.Thread(target=report_when_asked, daemon=True).start()


def answer_text(returned: object) -> str:
    """Return what a bot's function returned as the line that a command would print."""
    if isinstance(returned, str):
        return returned
    if isinstance(returned, dict) and isinstance(returned.get("move"), str):
        if "hold" not in returned:
            return str(returned["move"])
        whole = {"move": returned["move"], "hold": returned["hold"]}  # The two must agree.
        return msgspec.json.encode(whole, enc_hook=str).decode()
    if isinstance(returned, list) and hasattr(type(returned), "why"):  # All of yakcli.hint's.
        returned = returned[0]
    return str(getattr(returned, "move", returned))


def load_bot(path: str) -> ModuleType:
    """Run a bot's file, and exit with a message unless it has a function `choose`."""
    gc.freeze()  # The process ends sooner if its last collection skips the host's own imports.
    sys.excepthook = _print_bots_frames
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    if not os.path.isfile(path) or spec is None or spec.loader is None:
        sys.exit(f"there is no file {path}")
    bot = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(bot)
    except SystemExit as stop:
        sys.exit(stop.code or f"{path} called exit as it was loaded")
    if not callable(getattr(bot, "choose", None)):
        sys.exit(
            f"{path} has no function choose(position); "
            "if it reads its input by itself, give it as a command, as in 'python FILE.py'"
        )
    return bot


def _module_name(path: str) -> str:
    """Name a bot as `import` would if possible, so that its own worker processes can find it."""
    name = os.path.splitext(os.path.basename(path))[0]
    found = None if "." in name else importlib.util.find_spec(name)
    return name if found and found.origin == os.path.abspath(path) else "yak_bot"


def _print_bots_frames(kind: type[BaseException], error: BaseException, _: object) -> None:
    """Print a traceback without the frames of yak's own that led to the bot's code."""
    frames = error.__traceback__
    own = os.path.dirname(__file__), "<frozen"
    while frames and frames.tb_frame.f_code.co_filename.startswith(own):
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)


def wait_for_bot() -> str:
    """Return the path of this host's bot. In a fork server, only the copies return."""
    if sys.platform == "linux" and not sys.argv[1:]:
        import json  # noqa: F401  Most bots need it, and this saves each copy the import.

        imported = set(sys.modules)
        from yakcli.bots.fork_server import serve_forks

        for name in sys.modules.keys() - imported:  # They would hide a bot's own selectors.py.
            del sys.modules[name]
        return serve_forks()
    return sys.argv[1]


def serve(path: str) -> None:
    positions, answers = take_pipes()
    os.write(answers, READY)
    bot = load_bot(path)
    line = b""
    while data := os.read(positions, _PIPE_BYTES):  # Python's buffered files are much slower.
        line += data
        if line.endswith(b"\n"):  # yak sends one line at a time.
            answer = answer_text(bot.choose(msgspec.json.decode(line)))
            os.write(answers, answer.replace("\n", " ").encode(errors="replace") + b"\n")
            line = b""
    with suppress(OSError):  # yak has gone.
        os.write(answers, b"\n")  # This tells the start check that the bot has loaded.


if __name__ == "__main__":
    serve(wait_for_bot())
