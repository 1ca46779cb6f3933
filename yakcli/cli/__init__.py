"""Thin Typer commands over the engine."""

import gc
import sys


def main() -> None:
    # A move makes next to no garbage, and looking for it is a tenth of its start-up.
    gc.set_threshold(100_000)
    from yakcli.cli.app import run

    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
