"""The `yak` command, and the one place where errors become exit codes."""

import io
import os
import sys
from collections.abc import Sequence

import typer
from typer._click.exceptions import ClickException, UsageError

from yakcli.cli.commands import root_command
from yakcli.cli.output import complain
from yakcli.core.errors import BadFile, Signalled, YakError

CLOSED_PIPE = 141


def run(arguments: Sequence[str]) -> int:
    _prepare_streams()
    try:
        try:
            return _dispatch(list(arguments))
        finally:
            sys.stdout.flush()
    except YakError as error:
        complain(str(error))
        return error.exit_code
    except ClickException as error:
        context = error.ctx if isinstance(error, UsageError) else None
        complain(
            f"{error.format_message()}\nSee: {context.command_path if context else 'yak'} --help"
        )
        return YakError.exit_code
    except Signalled as signalled:
        return signalled.exit_code
    except BrokenPipeError:
        _discard_output()
        return CLOSED_PIPE
    except OSError as error:
        _discard_output()
        complain(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        return BadFile.exit_code


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["__complete"] and len(arguments) > 2:
        from yakcli.cli.completing import complete

        complete(*arguments[1:])
        return 0
    root = root_command()
    try:
        with root.make_context("yak", arguments) as context:
            root.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    return 0


def _prepare_streams() -> None:
    """Stand in for closed streams, and let no name crash a terminal that cannot show it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _discard_output() -> None:
    """Python would flush what is buffered again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
