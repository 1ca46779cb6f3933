"""This module is the `yak` command, and the one place where errors become exit codes."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from yakcli.cli.output import complain, warn
from yakcli.cli.process import OUTPUT
from yakcli.cli.quick_move import parse_move_command
from yakcli.core.errors import BadFile, MachineFault, Signalled, YakError, YakWarning, machine_fault

CLOSED_PIPE = 141


def run(arguments: Sequence[str]) -> int:
    try:
        try:
            with _printing_warnings():
                return _dispatch(list(arguments))
        finally:
            sys.stdout.flush()
    except YakError as error:
        return _refuse(error)
    except Signalled as signalled:
        return signalled.exit_code
    except BrokenPipeError:
        _discard_output()
        return CLOSED_PIPE
    except OSError as error:
        why = error.strerror or error
        if error.filename == OUTPUT:
            _discard_output()
            return _refuse(BadFile(f"cannot write the output: {why}"))
        if error.filename is None:
            return _refuse(machine_fault(error) or MachineFault(f"the system failed: {why}"))
        return _refuse(machine_fault(error) or BadFile(f"{error.filename}: {why}"))


@contextmanager
def _printing_warnings() -> Iterator[None]:
    """Print the library's warnings as yak's own, each time that they come."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", YakWarning)
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        yield


def _refuse(error: YakError) -> int:
    # A shortage may have been taken for a fault of the file or the bot that met it.
    error = error if isinstance(error, MachineFault) else machine_fault(error) or error
    complain(str(error))
    return error.exit_code


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["__complete"] and len(arguments) > 2:
        from yakcli.cli.completion import complete

        complete(*arguments[1:])
        return 0
    if move := parse_move_command(arguments):
        from yakcli.cli.current_game import change_game

        change_game(move.file, move.as_json, lambda service: service.play(move.request))
        return 0
    from yakcli.cli.registry import run_command

    return run_command(arguments)


def _discard_output() -> None:
    """Discard buffered output, which Python would flush again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
