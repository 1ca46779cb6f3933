"""The commands of `yak bot`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from yakcli.api.bots import STARTUP, TIMEOUT, check_bot, list_bots
from yakcli.cli.options import Csv, Json, Rules, Startup, Timeout, expand_groups, output_format
from yakcli.cli.output import print_report, progress_bar
from yakcli.cli.process import ending_cleanly
from yakcli.core.errors import BadInput
from yakcli.core.text import printable, shell_quoted
from yakcli.engine import files
from yakcli.views.bots import check_report, list_report


def list_(as_json: Json = False, as_csv: Csv = False) -> None:
    """List the built-in bots.

    Among equally good moves, greedy and optimal take the first that yak moves lists.

    Examples:
        yak bot list
    """
    print_report(list_report(list_bots()), output_format(as_json, as_csv))


@expand_groups
def check(
    bot: Annotated[str, Argument(metavar="BOT", help="A FILE.py or a command.")],
    timeout: Timeout = TIMEOUT,
    startup: Startup = STARTUP,
    *,
    rules: Rules,
    as_json: Json = False,
) -> None:
    """Test that a bot follows the protocol, and say where it loses points.

    It plays 20 games under tournament conditions, and grades them against best play. If the bot
    fails, this says what to fix, shows the position, and exits with 1. If the machine fails
    instead, it exits with 5.

    Examples:
        yak bot check mine.py
        yak bot check 'jq -r --unbuffered .moves[0].move' -r zazz-cards
    """
    with ending_cleanly(), progress_bar() as progress:
        result = check_bot(
            bot, timeout=timeout, startup=startup, progress=progress, **rules.keywords()
        )
    print_report(check_report(result), "json" if as_json else "text")
    if not result.ok:
        raise typer.Exit(1)


def new(path: Annotated[str, Argument(metavar="FILE.py", help="The file to write.")]) -> None:
    """Write a starter bot in Python.

    It never replaces a file.

    Examples:
        yak bot new mine.py
    """
    if not path.endswith(".py"):
        raise BadInput(f"a Python bot's file ends in .py, as in {shell_quoted(path + '.py')}")
    with files.reporting_errors("write", printable(path)):
        files.create(path, (Path(__file__).parents[2] / "bots" / "starter.py.txt").read_bytes())
        mode = os.stat(path).st_mode
        os.chmod(path, mode | mode >> 2 & 0o111)  # Whoever may read it may run it.
    name = shell_quoted(path)
    print(f"Wrote {name}. Edit its choose function, and then:")
    print(f"  yak bot check {name}\n  yak tournament run {name} greedy --games 1000 --out league")
