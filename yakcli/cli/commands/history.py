"""The commands of `yak history`, and `yak stats`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from yakcli.api import history as api
from yakcli.cli.current_game import load_game
from yakcli.cli.options import Csv, Json, Plot, output_format
from yakcli.cli.output import print_any_game, print_error, print_report, progress_bar
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import shell_quoted
from yakcli.views.history import history_report, stats_report, trend_charts
from yakcli.views.plots import check_plot, plot_trends

if TYPE_CHECKING:
    from yakcli.api.game import Game

Number = Annotated[int, Argument(metavar="N", help="The game's number in yak history.")]
_LATEST = 20  # How many games are listed without --all.
_OUTCOMES = {
    "added": "is kept",
    "added_beside": "is kept, beside a version of it with other changes. "
    "To drop one of them: yak history remove N",
    "replaced": "replaces an older version, which is now",
    "redated": "was kept already, and now has the new date",
    "already_kept": "was kept already",
    "outdated": "is left out, since the history has a later version of it. "
    "To go back to this one, first remove that with: yak history remove N",
}


def list_(
    show_all: Annotated[bool, Option("--all", help=f"List more than the last {_LATEST}.")] = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """List the finished games. Plain yak history does this too.

    A game is kept when a person finishes it at a terminal. The history is a folder of ordinary
    game files: $YAK_HISTORY names it, or turns it off with the word off.

    Examples:
        yak history
        yak history list --csv > games.csv
    """
    form = output_format(as_json, as_csv)
    with progress_bar() as progress:
        listing = api.History().list(progress=progress)
    print_report(history_report(listing, None if show_all else _LATEST), form)


def add(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...",
            help="Finished games, or - for a pipe. By default the current game.",
            show_default=False,
        ),
    ] = None,
    date: Annotated[
        str | None, Option(metavar="DAY", help="When they were played, as in 2026-03-14.")
    ] = None,
) -> None:
    """Keep finished games, such as those of scripts and bots.

    A newer version of a kept game replaces it, and the old one moves to the subfolder removed. An
    older version is left out. A file from another history keeps its date, and --date also changes
    that of a kept game. A file that cannot be kept is named, and the others are still added.

    Examples:
        yak history add game.json
        yak new | yak auto --to-end | yak history add
    """
    history, exit_code = api.History(), 0
    played = None if date is None else api.as_date(date)
    paths: list[str | None] = [*files] if files else [None]
    lines = []  # Printed at the end, so that a closed pipe cannot leave games out.
    for path in paths:
        name = "the game" if path in (None, "-") else shell_quoted(path or "")
        try:
            added = history.add(_game_to_add(path), date=played)
        except BadFile as error:
            print_error(str(error))
            exit_code = error.exit_code
        else:
            line = f"{name} {_OUTCOMES[added.outcome]}"
            lines.append(f"{line} {shell_quoted(added.backup)}" if added.backup else line)
    for line in lines:
        print(line)
    raise typer.Exit(exit_code)


def _game_to_add(path: str | None) -> "Game | str":
    """Return an ordinary file's path, since its name may hold a date, and read any other game."""
    if path and path != "-" and os.path.isfile(path):
        return path
    from yakcli.api.game import Game

    return Game(load_game(path))


def show(number: Number, as_json: Json = False) -> None:
    """Print a kept game as an ordinary game.

    It is JSON in a pipe or a file, and the board at a terminal.

    Examples:
        yak history show 3
        yak history show 3 | yak review
    """
    with progress_bar() as progress:
        game = api.History().show(number, progress=progress)
    print_any_game(game._game, as_json)


def remove(number: Number) -> None:
    """Take a game out of the history.

    Its file moves to the history's subfolder removed, and later games move up a number.

    Examples:
        yak history remove 3
    """
    with progress_bar() as progress:
        path = api.History().remove(number, progress=progress)
    print(f"Game {number} is removed. To put it back: yak history add {shell_quoted(path)}")


def stats(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...",
            help="A game file, a folder of them or a tournament. By default the history.",
            show_default=False,
        ),
    ] = None,
    player: Annotated[str | None, Option(metavar="PERSON", help="Only this player.")] = None,
    rules: Annotated[
        str | None, Option("-r", "--rules", metavar="RULES", help="Only rules of this name.")
    ] = None,
    sample: Annotated[
        int, Option(metavar="N", min=0, help="How many games of each bot to grade in a tournament.")
    ] = 100,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Sum up finished games, for each player and ruleset.

    It gives games, wins, mean, best, bonus rate, and the loss per game against best play with its
    trend; then head to head, records, and where the losses come from. Different rules are never
    averaged together. A game of the history is graded the first time that it is counted.

    Examples:
        yak stats
        yak stats --player Ann --plot ann.png
        yak stats league --json
    """
    form = output_format(as_json, as_csv)
    check_plot(plot)
    with progress_bar() as progress:
        result = api.stats(
            *(sources or ()), player=player, rules=rules, sample=sample, progress=progress
        )
    if plot:
        charts = [(label, chart) for label, group in trend_charts(result) for chart in group]
        if not charts:
            raise BadInput("there are no finished games to plot")
        plot_trends(plot, charts)
    print_report(stats_report(result), form)
