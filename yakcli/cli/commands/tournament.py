"""The commands of `yak tournament`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from typer import Argument, Option

from yakcli.analysis.jobs import limited_to
from yakcli.cli.options import (
    STARTUP,
    TIMEOUT,
    Csv,
    Jobs,
    Json,
    Plot,
    RulesName,
    Seed,
    SetOption,
    Startup,
    Timeout,
    at_most_one,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import (
    complain,
    print_any_game,
    print_report,
    progress_bar,
    warn,
)
from yakcli.cli.signals import ending_cleanly
from yakcli.core.errors import BadInput
from yakcli.core.generator import fresh_seed
from yakcli.core.text import pastable, quoted
from yakcli.views.plots import check_plot, plot_ratings

if TYPE_CHECKING:
    from yakcli.arena.folder import Folder
    from yakcli.arena.pool import Pool
    from yakcli.arena.tally import Tally

Directory = Annotated[str, Argument(metavar="DIR", help="The tournament's folder.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster (the cluster extra).")
]


def run(
    bots: Annotated[list[str], Argument(metavar="BOT...", help="Two or more bots.")],
    games: Annotated[int, Option(metavar="N", help="How many games for each pairing.")],
    out: Annotated[str, Option(metavar="DIR", help="A folder for the settings and results.")],
    pairing: Annotated[
        Literal["round-robin", "gauntlet", "knockout"],
        Option(
            metavar="KIND", help="round-robin, gauntlet (the first bot meets the rest) or knockout."
        ),
    ] = "round-robin",
    seats: Annotated[int, Option(metavar="N", help="How many bots sit at a table.")] = 2,
    fresh_dice: Annotated[
        bool,
        Option(
            "--fresh-dice", help="Deal every game anew. Always so if the rules leave no decisions."
        ),
    ] = False,
    sprt: Annotated[
        str | None,
        Option(
            metavar="ELO0,ELO1",
            help="Stop once it is decided whether the first of two bots leads by ELO0 or ELO1.",
        ),
    ] = None,
    seed: Seed = None,
    timeout: Timeout = TIMEOUT,
    startup: Startup = STARTUP,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    rules: RulesName = None,
    settings: SetOption = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Play bots against each other, and rate them.

    A BOT is a built-in name, a FILE.py with a function choose(position), or a command; NAME= in
    front names it. Each deal is played once with the bots in each seat, so that luck cancels. A
    bot that hangs, crashes or answers wrongly forfeits that game and is restarted.

    Bots run with your rights, and are not sandboxed.

    Examples:
        yak tournament run optimal greedy random --games 1000 --out league
        yak tournament run new=mine.py old=./old.sh --games 20000 --sprt 0,20 --out test
    """
    from yakcli.arena import runner
    from yakcli.arena import settings as tournament
    from yakcli.arena.bots_folder import folder_to_start_in
    from yakcli.arena.folder import Folder
    from yakcli.arena.schedule import games_at
    from yakcli.bots.entrants import read_entrants

    _check_output(as_json, as_csv, plot, out)
    ruleset, folder = ruleset_of(rules, settings), Folder(out)
    entrants = tuple(read_entrants(bots))
    plan = tournament.TournamentSettings(
        bots=entrants,
        games=games,
        seed=fresh_seed() if seed is None else seed,
        pairing=pairing,
        seats=seats,
        fresh_dice=fresh_dice or not ruleset.has_decisions,
        sprt=None if sprt is None else _two_numbers(sprt),
        timeout=timeout,
        startup=startup,
        directory=folder_to_start_in(entrants, out),
        rules=msgspec.to_builtins(ruleset.rules),
    )
    tournament.checked(plan)
    folder.check_free()
    if (rounded := games_at(plan, seats)[0]) != games:
        complain(
            f"--games {games} is rounded up to {rounded}, to make whole deals of {seats} games"
        )
    with (
        ending_cleanly(),
        _open_pool(jobs, scheduler, plan.directory) as pool,
        progress_bar() as progress,
    ):
        runner.get_ready(plan, pool, progress)
        folder.create(plan)
        with folder.appending() as (tally, log), _resumable(folder):
            runner.play_rest(tally, log, pool, progress)
    _print_report(tally, folder, as_json, as_csv, plot)


def resume(
    directory: Directory,
    bots_folder: Annotated[
        str | None,
        Option(
            "--directory", metavar="FOLDER", help="Run the bots here, if their folder has moved."
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    plot: Plot = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Finish an interrupted tournament.

    With deterministic bots, the results are those of a run that was never stopped. The bots run
    in the folder where the tournament was started, unless --directory names another.

    Examples:
        yak tournament resume league
    """
    from yakcli.arena import runner
    from yakcli.arena.bots_folder import folder_to_resume_in
    from yakcli.arena.folder import Folder

    _check_output(as_json, as_csv, plot)
    folder = Folder(directory)
    with ending_cleanly(), folder.appending() as (tally, log):
        if tally.upcoming:
            place = folder_to_resume_in(tally.settings, folder, bots_folder)
            tally.settings = msgspec.structs.replace(tally.settings, directory=place)
            with (
                _open_pool(jobs, scheduler, place) as pool,
                progress_bar() as progress,
                _resumable(folder, bots_folder),
            ):
                runner.get_ready(tally.settings, pool, progress)
                runner.play_rest(tally, log, pool, progress)
    _print_report(tally, folder, as_json, as_csv, plot)


def report(
    directory: Directory, plot: Plot = None, as_json: Json = False, as_csv: Csv = False
) -> None:
    """Print a tournament's standings.

    They come from the results log alone, so this also works while the tournament runs.

    Examples:
        yak tournament report league
        yak tournament report league --csv > league.csv
    """
    from yakcli.arena.folder import Folder

    _check_output(as_json, as_csv, plot)
    folder = Folder(directory)
    _print_report(folder.tally(), folder, as_json, as_csv, plot)


def game(
    directory: Directory,
    number: Annotated[int, Argument(metavar="N", help="The game's number, from 1.")],
    as_json: Json = False,
) -> None:
    """Print one game of a tournament as an ordinary game.

    It is JSON in a pipe or a file, and the board at a terminal. A game that a forfeit ended stands
    where the bot failed.

    Examples:
        yak tournament game league 7 | yak review
        yak tournament game league 7 > seventh.json
    """
    from yakcli.arena.folder import Folder

    played, record = Folder(directory).game(number)
    for forfeit in record.forfeits:
        complain(f"{forfeit.player} forfeited this game: {forfeit.detail}")
    print_any_game(played, as_json)


def _two_numbers(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise BadInput(
            f"--sprt takes two Elo differences, as in 0,10, not {quoted(text)}"
        ) from None
    return low, high


def _check_output(as_json: bool, as_csv: bool, plot: str | None, out: str | None = None) -> None:
    at_most_one(json=as_json, csv=as_csv)
    check_plot(plot, folder_to_come=out)


@contextmanager
def _open_pool(jobs: int | None, scheduler: str | None, bots_folder: str) -> Iterator[Pool]:
    from yakcli.arena.pool import local_pool

    with limited_to(jobs) as count:
        if scheduler is None:
            opening = local_pool(count)
        else:
            from yakcli.arena.cluster import cluster_pool

            opening = cluster_pool(scheduler, bots_folder, warn)
        with opening as pool:
            yield pool


@contextmanager
def _resumable(folder: Folder, bots_folder: str | None = None) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, Exception):
        if os.path.isdir(folder.path):  # It may be what was removed.
            option = f" --directory {pastable(bots_folder)}" if bots_folder else ""
            complain(f"stopped. To go on: yak tournament resume {folder.name}{option}")
        raise


def _print_report(
    tally: Tally, folder: Folder, as_json: bool, as_csv: bool, plot: str | None
) -> None:
    from yakcli.arena import standings
    from yakcli.views.standings import standings_report

    found = standings.report(tally)
    print_report(standings_report(found, folder.name), form_of(as_json, as_csv))
    if plot:
        rated = [
            (s.name, s.elo or 0, s.elo_error) for s in found.standings if s.elo_error is not None
        ]
        plot_ratings(plot, f"{found.rules}: {found.games:,} games", rated)
