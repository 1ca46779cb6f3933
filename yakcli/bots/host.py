"""The host, a program that runs a FILE.py bot: python -m yakcli.bots.host FILE.py"""

import gc
import importlib.util
import os
import sys

import msgspec

READY = b"ready\n"  # The host writes this before it runs any of the bot's code.


def serve(path: str) -> None:
    # The protocol moves to private descriptors, where no stray print or input can reach it.
    positions, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    gc.freeze()  # The process ends sooner if its last collection skips the host's own imports.
    answers.write(READY)
    answers.flush()
    spec = importlib.util.spec_from_file_location("yak_bot", path)
    if not os.path.isfile(path) or spec is None or spec.loader is None:
        sys.exit(f"there is no file {path}")
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    bot = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(bot)
    except SystemExit as stop:
        sys.exit(stop.code or f"{path} called exit as it was loaded")
    if not callable(getattr(bot, "choose", None)):
        sys.exit(f"{path} has no function choose(position)")
    while positions.peek():  # `readline` is much faster on a line that is already buffered.
        answer = str(bot.choose(msgspec.json.decode(positions.readline())))
        answers.write(answer.replace("\n", " ").encode(errors="replace") + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
