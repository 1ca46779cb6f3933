"""Play, replay and practice go by keys at a terminal, and otherwise line by line."""

import os
import sys
from collections.abc import Callable
from io import BufferedIOBase
from typing import cast

from yakcli.cli.output import complain
from yakcli.core.errors import BadInput, IllegalMove
from yakcli.tables.lines import TOO_LONG, TOO_LONG_MESSAGE, read_lines


def has_keys() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def obey_lines(obey: Callable[[str], bool]) -> int:
    """Pass on each line until `obey` says to stop. Return the exit code of the last refusal."""
    code = 0
    lines = read_lines(cast(BufferedIOBase, sys.stdin.buffer), sys.stdout.flush)
    sys.stdout.flush()
    for number, line in enumerate(map(str.strip, lines), 1):
        try:
            if line == TOO_LONG:
                raise BadInput(TOO_LONG_MESSAGE)
            if line in ("q", "quit") or (line and not line.startswith("#") and not obey(line)):
                break
        except (BadInput, IllegalMove) as error:
            complain(f"line {number}: {error}")
            code = error.exit_code
    return code
