"""The command line is a layer of thin Typer commands over the engine."""

import gc
import sys

from yakcli.core.errors import machine_fault

BUG = 70
INTERRUPTED = 130


def main() -> None:
    # A move makes next to no garbage, and looking for it would slow its start.
    gc.set_threshold(100_000)
    try:
        from yakcli.cli.app import run
        from yakcli.cli.process import prepare_process

        prepare_process()
        code = run(sys.argv[1:])
    except KeyboardInterrupt:  # Caught out here, since imports are most of a move's time.
        code = INTERRUPTED
    except Exception as error:  # Python would exit with 1, which to yak is a plain no.
        if fault := machine_fault(error):
            print(f"yak: {fault}", file=sys.stderr)
        else:
            sys.excepthook(type(error), error, error.__traceback__)
        code = fault.exit_code if fault else BUG
    gc.freeze()
    sys.exit(code)
