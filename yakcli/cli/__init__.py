"""Thin Typer commands over the engine."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    # A move makes next to no garbage, and looking for it would slow its start.
    gc.set_threshold(100_000)
    try:
        from yakcli.cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:  # Caught out here, since imports are most of a move's time.
        code = INTERRUPTED
    gc.freeze()
    sys.exit(code)
