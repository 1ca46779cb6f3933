"""The commands of `yak tournament`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from msgspec.structs import replace
from typer import Argument, Option

import yakcli
from yakcli.bots import STARTUP, TIMEOUT
from yakcli.cli import options
from yakcli.cli.options import Csv, Jobs, Json, OptionGroup, RulesOptions, output_format
from yakcli.cli.output import print_any_game, print_report, progress_bar, warn
from yakcli.cli.process import ending_cleanly
from yakcli.coach.losses import DEFAULT_GRADED_GAMES, can_grade_quickly
from yakcli.core.errors import BadInput
from yakcli.core.text import quoted
from yakcli.report.plots import check_plot
from yakcli.system.progress import Progress

_SAMPLE_HELP = f"How many games of each bot to grade ({DEFAULT_GRADED_GAMES})."

Folder = Annotated[str, Argument(metavar="DIR", help="The tournament's folder.")]
Bots = Annotated[
    list[str] | None,
    Argument(metavar="[BOT]...", help="The bots, in addition to a roster's.", show_default=False),
]
Roster = Annotated[
    str | None,
    Option(metavar="FILE", help="A TOML file of bots: name, command, folder and environment."),
]
Pairing = Annotated[
    Literal["round-robin", "gauntlet", "knockout"],
    Option(
        metavar="KIND", help="round-robin, gauntlet (the first bot meets the rest) or knockout."
    ),
]
FreshDice = Annotated[
    bool,
    Option("--fresh-dice", help="Give every game new dice. Always on if rules have no decisions."),
]
Sprt = Annotated[
    str | None,
    Option(
        metavar="ELO0,ELO1",
        help="Stop once it is decided whether the first of two bots leads by ELO0 or ELO1.",
    ),
]
MoreGames = Annotated[
    int | None, Option(metavar="N", help="Extend every pairing to this many games.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster (the cluster extra).")
]
BotsFolder = Annotated[
    str | None,
    Option("--directory", metavar="FOLDER", help="Run the bots here, if their folder has moved."),
]
AllowChanges = Annotated[
    bool, Option("--allow-changes", help="Continue even though a bot's file has changed.")
]
SkipBroken = Annotated[
    bool, Option("--skip-broken", help="Leave out the bots that cannot start, and list them.")
]
Reseed = Annotated[
    bool, Option("--reseed", help="Give the games still to be played random dice, despite --seed.")
]
Anchor = Annotated[
    str | None,
    Option(
        metavar="ENTRANT",
        help="Give this bot an Elo of 0. By default the roster's anchor, or the mean.",
    ),
]
Html = Annotated[str | None, Option(metavar="FILE", help="Also write one self-contained web page.")]


class SetupOptions(OptionGroup):
    """The options that a new tournament stores, other than its games and its rules."""

    roster: Roster = None
    skip_broken: SkipBroken = False
    pairing: Pairing = "round-robin"
    seats: Annotated[int, Option(metavar="N", help="How many bots sit at a table.")] = 2
    fresh_dice: FreshDice = False
    sprt: Sprt = None
    seed: Annotated[
        int | None,
        Option(metavar="N", help="Make the run repeatable. Bots can read it, so not for contests."),
    ] = None
    timeout: options.Timeout = TIMEOUT
    startup: options.Startup = STARTUP


class ResumeOptions(OptionGroup):
    """The options for playing more games of a stored tournament."""

    reseed: Reseed = False
    directory: BotsFolder = None
    allow_changes: AllowChanges = False
    jobs: Jobs = None
    scheduler: Scheduler = None


class ReportOptions(OptionGroup):
    """The forms in which a command gives the standings."""

    anchor: Anchor = None
    html: Html = None
    plot: options.Plot = None
    as_json: Json = False
    as_csv: Csv = False

    def check(self, new_folder: str | None = None) -> None:
        """Refuse bad options before any work. The files may go in a `new_folder`, not yet made."""
        output_format(self.as_json, self.as_csv)
        check_plot(self.plot, new_folder)
        if self.html is not None:
            from yakcli.report.printing import check_page

            check_page(self.html, new_folder)

    def print(
        self,
        tournament: "yakcli.Tournament",
        losses: bool = False,
        sample: int = DEFAULT_GRADED_GAMES,
    ) -> None:
        from yakcli.tournament.report import luck_text, lucky_bots, plot_standings, standings_report

        folder = tournament._folder
        is_graded = losses or (self.html and can_grade_quickly(folder.settings().ruleset))
        with progress_bar() as progress:
            report = tournament.report(
                anchor=self.anchor, sample=sample if is_graded else None, progress=progress
            )
        settings = folder.tally(refresh=False).settings
        if self.html:
            from yakcli.tournament.page import write_page

            write_page(self.html, report, folder)
        if not losses:  # Any that it has were for the page.
            report = replace(report, against_best_play=None)
        if lucky_bots(report) and (self.as_json or self.as_csv):  # The text has its own warning.
            warn(luck_text(report, settings))
        if self.plot:
            plot_standings(self.plot, report)
        # This comes last, since a closed pipe ends the command.
        print_report(standings_report(report, folder), output_format(self.as_json, self.as_csv))


def run(
    *,
    games: Annotated[int, Option(metavar="N", help="How many games for each pairing.")],
    out: Annotated[str, Option(metavar="DIR", help="A folder for the settings and results.")],
    bots: Bots = None,
    plan: SetupOptions,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    rules: RulesOptions,
    output: ReportOptions,
) -> None:
    """Play bots against each other, and rate them.

    A BOT is a built-in name, a FILE.py with a function choose(position), or a command; NAME= in
    front names it. Each deal is played once with the bots in each seat, so that luck cancels. A
    bot that hangs, crashes or answers wrongly forfeits that game and is restarted.

    Bots run with your rights, and are not sandboxed.

    Examples:
        yak tournament run optimal greedy random --games 1000 --out league
        yak tournament run --roster class.toml --games 200 --out class --html class.html
        yak tournament run new=mine.py old=./old.sh --games 20000 --sprt 0,20 --out test
    """
    output.check(new_folder=out)
    keywords = plan.keywords() | rules.keywords()
    keywords |= {"games": games, "jobs": jobs, "scheduler": scheduler, "anchor": output.anchor}
    if plan.sprt is not None:
        keywords["sprt"] = _parse_sprt(plan.sprt)
    with _playing(scheduler) as progress:
        tournament = yakcli.Tournament.run(out, bots or (), progress=progress, **keywords)
    output.print(tournament)


def resume(
    *, folder: Folder, games: MoreGames = None, how: ResumeOptions, output: ReportOptions
) -> None:
    """Finish an interrupted tournament, or extend one.

    With a seed and deterministic bots, the results are those of a run that was never stopped, and
    that had this many games from the start. The bots run in the folder where the tournament was
    started, unless --directory names another.

    Examples:
        yak tournament resume league
        yak tournament resume league --games 2000
    """
    output.check()
    with _playing(how.scheduler) as progress:
        tournament = yakcli.Tournament(folder).resume(
            games=games, anchor=output.anchor, progress=progress, **how.keywords()
        )
    output.print(tournament)


def add(
    *,
    folder: Folder,
    bots: Bots = None,
    roster: Roster = None,
    skip_broken: SkipBroken = False,
    how: ResumeOptions,
    output: ReportOptions,
) -> None:
    """Enter late or corrected bots, and play only their games.

    A name that is already there is replaced: its old games stay in the log, and leave the
    standings. The name alone enters that bot again, as its files are now. Of a roster, only the
    entries that are new or have changed are entered, and a dropped bot only if it is named too.
    An entry with its own folder has changed if any file there has.

    With --skip-broken, a bot whose new version cannot start keeps its old one if that is still
    there unchanged. Otherwise it leaves the standings until it is fixed.

    Examples:
        yak tournament add league late.py
        yak tournament add league ann=ann-2.py
        yak tournament add class --roster class.toml --skip-broken
    """
    output.check()
    keywords = how.keywords()
    keywords |= {"roster": roster, "skip_broken": skip_broken}
    with _playing(how.scheduler) as progress:
        tournament = yakcli.Tournament(folder).add(
            bots or (), anchor=output.anchor, progress=progress, **keywords
        )
    output.print(tournament)


def drop(
    folder: Folder,
    names: Annotated[list[str], Argument(metavar="ENTRANT...", help="The bots' names.")],
    anchor: Anchor = None,
    html: Html = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Take bots out of the standings.

    Their games stay in the log, but do not count. No game is played. A bot that was skipped is
    taken off that list.

    Examples:
        yak tournament drop league random
    """
    output = ReportOptions(anchor=anchor, html=html, as_json=as_json, as_csv=as_csv)
    output.check()
    output.print(yakcli.Tournament(folder).drop(names, anchor=anchor))


def report(
    *,
    folder: Folder,
    losses: Annotated[
        bool,
        Option("--losses", help="Also give each bot's losses against best play, and its luck."),
    ] = False,
    sample: Annotated[int | None, Option(metavar="N", help=_SAMPLE_HELP)] = None,
    output: ReportOptions,
) -> None:
    """Print a tournament's standings.

    They come from the results log alone, so this also works while the tournament runs.

    Examples:
        yak tournament report league
        yak tournament report league --losses
        yak tournament report league --anchor greedy --html league.html
        yak tournament report league --csv > league.csv
    """
    output.check()
    # With --html, --sample alone only sizes the page's sample.
    losses = losses or (sample is not None and output.html is None)
    output.print(
        yakcli.Tournament(folder), losses, DEFAULT_GRADED_GAMES if sample is None else sample
    )


def game(
    folder: Folder,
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
    print_any_game(yakcli.Tournament(folder).game(number)._game, as_json)


@contextmanager
def _playing(scheduler: str | None) -> Iterator[Progress]:
    if scheduler is not None:
        import logging

        logging.disable()  # Dask logs tracebacks for failures that yak reports in one line.
    with ending_cleanly(), progress_bar() as progress:
        yield progress


def _parse_sprt(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise BadInput(
            f"--sprt takes two Elo differences, as in 0,10, not {quoted(text)}"
        ) from None
    return low, high
