"""The commands of `yak history`, and `yak stats`."""

import os
from datetime import UTC, datetime
from typing import Annotated

import typer
from typer import Argument, Option

from yakcli.cli.current_game import load_game
from yakcli.cli.options import Csv, Json, Plot, form_of
from yakcli.cli.output import complain, print_any_game, print_report, progress_bar, warn
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.text import pastable, quoted
from yakcli.engine.game import Game
from yakcli.history.index import GameFolder, KeptGame
from yakcli.history.stats import gather, results_from
from yakcli.history.store import Outcome, date_in, require_history
from yakcli.views.history import history_report, stats_report, trend_charts
from yakcli.views.plots import check_plot, plot_trends

# The commands of `yak history`.

Number = Annotated[int, Argument(metavar="N", help="The game's number in yak history.")]
_LATEST = 20
_OUTCOMES = {
    Outcome.ADDED: "is kept",
    Outcome.ADDED_BESIDE: "is kept, beside a version of it with other changes. "
    "To drop one of them: yak history remove N",
    Outcome.REPLACED: "replaces an older version, which is now",
    Outcome.REDATED: "was kept already, and now has the new date",
    Outcome.ALREADY_KEPT: "was kept already",
    Outcome.OUTDATED: "is left out, since the history has a later version of it. "
    "To go back to this one, first remove that with: yak history remove N",
}


def list_(
    every: Annotated[bool, Option("--all", help=f"List more than the last {_LATEST}.")] = False,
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
    form, folder = form_of(as_json, as_csv), GameFolder(require_history().path, warn)
    with progress_bar() as progress:
        games = folder.games(progress)
    print_report(history_report(games, folder.path, None if every else _LATEST), form)


def add(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]...",
            help="Finished games, or - for a pipe. By default the present game.",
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
    history, day, code = require_history(), None if date is None else _day(date), 0
    paths: list[str | None] = [*files] if files else [None]
    report = []  # Printed at the end, so that a closed pipe cannot leave games out.
    for path in paths:
        own_date = date_in(os.path.basename(path or ""))
        name = "the game" if path in (None, "-") else pastable(path or "")
        try:
            outcome, backup = history.add(_finished(path, name), day, default_date=own_date)
        except BadFile as error:
            complain(str(error))
            code = error.exit_code
        else:
            line = f"{name} {_OUTCOMES[outcome]}"
            report.append(f"{line} {pastable(backup)}" if backup else line)
    for line in report:
        print(line)
    raise typer.Exit(code)


def show(number: Number, as_json: Json = False) -> None:
    """Print a kept game as an ordinary game.

    It is JSON in a pipe or a file, and the board at a terminal.

    Examples:
        yak history show 3
        yak history show 3 | yak review
    """
    folder, kept = _find(number)
    print_any_game(folder.load(kept), as_json)


def remove(number: Number) -> None:
    """Take a game out of the history.

    Its file moves to the history's folder named removed, and later games move up a number.

    Examples:
        yak history remove 3
    """
    folder, kept = _find(number)
    place = require_history().remove(folder.files_of(kept))[0]
    print(f"Game {number} is removed. To put it back: yak history add {pastable(place)}")


def _day(typed: str) -> datetime:
    try:
        day = datetime.fromisoformat(typed).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        day = None
    if day is None or day.year < 1900:
        raise BadInput(f"{quoted(typed)} is not a date", "give one such as 2026-03-14")
    return day


def _finished(path: str | None, name: str) -> Game:
    game = load_game(path)
    if not game.over:
        raise BadFile(f"{name} is not finished, so it is not kept")
    return game


def _find(number: int) -> tuple[GameFolder, KeptGame]:
    folder = GameFolder(require_history().path, warn)
    with progress_bar() as progress:
        games = folder.games(progress)
    if not 1 <= number <= len(games):
        raise BadInput(
            f"there is no game {number}: the history has {len(games):,}, numbered from 1"
        )
    return folder, games[number - 1]


# The command `yak stats`.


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

    It gives games, wins, mean, best, bonus rate, and the loss a game against best play with its
    trend; then head to head, records, and where the losses come from. Different rules are never
    averaged together. A game of the history is graded the first time that it is counted.

    Examples:
        yak stats
        yak stats --player Ann --plot ann.png
        yak stats league --json
    """
    form = form_of(as_json, as_csv)
    check_plot(plot)
    with progress_bar() as progress:
        results = results_from(sources or (), sample, warn, progress)
        found = gather((each for each in results if rules in (None, each.summary.rules)), player)
    if player is not None and not found.players:
        raise BadInput(
            f"no game of {quoted(player)} is there to count", "yak stats lists the players"
        )
    if plot:
        charts = [(label, chart) for label, each in trend_charts(found) for chart in each]
        if not charts:
            raise BadInput("there are no finished games to plot")
        plot_trends(plot, charts)
    print_report(stats_report(found), form)
