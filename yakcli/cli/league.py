"""Running and reporting a tournament for the commands."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from yakcli.analysis.jobs import limited_to
from yakcli.analysis.losses import SAMPLE, can_grade_unasked
from yakcli.cli.output import complain, print_report, progress_bar, warn
from yakcli.cli.process import ending_cleanly
from yakcli.core.text import pastable, pastable_names
from yakcli.games.families import ruleset_from
from yakcli.tournament import runner, standings
from yakcli.tournament.folder import Folder
from yakcli.tournament.league import folder_to_resume_in, require_own_folders, require_unchanged
from yakcli.tournament.pools import Pool, local_pool
from yakcli.tournament.schedule import in_whole_deals
from yakcli.tournament.settings import TournamentSettings, require_in_field
from yakcli.tournament.standings import tournament_losses
from yakcli.tournament.tally import Tally
from yakcli.views.plots import check_plot, plot_ratings
from yakcli.views.report import Form
from yakcli.views.standings import standings_report

# The commands of `yak tournament` play their games through here, on this machine or a cluster.

Change = Callable[[TournamentSettings, int], TournamentSettings]  # Also given the games logged.


class Venue(Struct):
    """The venue is where the games are played, and where the bots are if they have moved."""

    jobs: int | None
    scheduler: str | None
    directory: str | None = None
    allows_changes: bool = False


def start(folder: Folder, settings: TournamentSettings, venue: Venue) -> Tally:
    folder.check_free()
    say_if_rounded(settings)
    with ending_cleanly(), _open_pool(settings, venue) as pool, progress_bar() as progress:
        runner.get_ready(settings, pool, progress)
        folder.create(settings)
        with folder.appending() as log, _resumable(folder, venue):
            runner.play_rest(log, settings, pool, progress)
    return log.tally


def go_on(folder: Folder, change: Change, venue: Venue) -> Tally:
    """Change a tournament, and play what it then lacks. Nothing is stored until all can start."""
    with ending_cleanly(), folder.appending() as log:
        settings = change(log.tally.settings, log.tally.logged)
        is_changed = settings != log.tally.settings
        if log.tally.is_complete and not is_changed:
            return log.tally
        placed = replace(settings, directory=folder_to_resume_in(settings, venue.directory))
        require_own_folders(placed.field, placed.directory)
        if not venue.allows_changes:
            require_unchanged(
                placed.field, placed.directory, lambda bots: _advice(folder, venue, bots)
            )
        with _open_pool(placed, venue) as pool, progress_bar() as progress:
            with _resumable(folder, venue, is_stored=not is_changed):
                runner.get_ready(placed, pool, progress)
            log.change(settings)
            with _resumable(folder, venue):
                runner.play_rest(log, placed, pool, progress)
    return log.tally


def say_if_rounded(settings: TournamentSettings) -> None:
    games, seats = settings.games, settings.seats
    if (rounded := in_whole_deals(settings, games, seats)) != games:
        complain(
            f"--games {games} is rounded up to {rounded}, to make whole deals of {seats} games"
        )


def _directory_option(venue: Venue) -> str:
    return f" --directory {pastable(venue.directory)}" if venue.directory else ""


def _advice(folder: Folder, venue: Venue, names: Sequence[str]) -> str:
    settings = folder.settings()
    if settings.sprt or settings.pairing == "knockout":
        return "Put it back, start a new tournament, or give --allow-changes to go on as it is"
    return (
        "Give --allow-changes to keep its old games, or play them anew with: "
        f"yak tournament add {folder.name}{_directory_option(venue)} {pastable_names(names)}"
    )


@contextmanager
def _open_pool(settings: TournamentSettings, venue: Venue) -> Iterator[Pool]:
    with limited_to(venue.jobs) as count:
        if venue.scheduler is None:
            opening = local_pool(1 if venue.jobs is None and runner.is_quick(settings) else count)
        else:
            from yakcli.tournament.cluster import cluster_pool

            opening = cluster_pool(venue.scheduler, settings.directory, warn)
        with opening as pool:
            yield pool


@contextmanager
def _resumable(folder: Folder, venue: Venue, is_stored: bool = True) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, Exception):
        if not is_stored:
            complain(f"stopped, and {folder.name} is as it was")
        elif os.path.isdir(folder.path):  # It may be what was removed.
            options = _directory_option(venue)
            options += " --allow-changes" * venue.allows_changes
            complain(f"stopped. To go on: yak tournament resume {folder.name}{options}")
        raise


# The commands of `yak tournament` end by printing the standings, and by any chart or page.

_GUESSABLE_SEEDS = 2**32  # A random seed is below this once in two million tournaments.


class Output(Struct):
    form: Form
    anchor: str | None = None
    html: str | None = None
    plot: str | None = None
    has_losses: bool = False
    sample: int = SAMPLE
    folder_to_come: str | None = None

    def __post_init__(self) -> None:
        """Refuse before the work, rather than after it."""
        check_plot(self.plot, self.folder_to_come)
        if self.html is not None:
            from yakcli.views.page import check_page

            check_page(self.html, self.folder_to_come)

    def suited_to(self, settings: TournamentSettings) -> TournamentSettings:
        if self.anchor is not None:
            require_in_field(settings, self.anchor, "--anchor: ")
        return settings

    def print(self, tally: Tally, folder: Folder) -> None:
        report = standings.report(tally, self.anchor)
        if self.anchor != report.anchor:
            warn(f"{self.anchor} has no rating yet, so the ratings are not anchored")
        ruleset, losses = ruleset_from(tally.settings.conditions().rules), []
        if self.has_losses or (self.html and can_grade_unasked(ruleset)):
            with progress_bar() as progress:
                found = tournament_losses(folder, self.sample, progress)
            losses = [found[each.name] for each in report.standings if each.name in found]
        report.against_best_play = losses if self.has_losses else None
        if self.html:
            from yakcli.views.page import league_page, write_page

            if report.seed < _GUESSABLE_SEEDS:
                warn(
                    "this tournament's seed is small enough to be found from the page's results, "
                    "and it gives every deal. Start a contest without --seed"
                )
            totals = dict(zip(tally.names, tally.scores.totals, strict=True))
            write_page(self.html, league_page(report, totals, losses, folder.name))
        if self.plot:
            rated = [
                (each.name, each.elo or 0, each.elo_error)
                for each in report.standings
                if each.elo_error is not None
            ]
            plot_ratings(self.plot, f"{report.rules}: {report.games:,} games", rated)
        paths = {name: folder.stderr_log(entrant, name) for entrant, name in enumerate(tally.names)}
        logs = {name: str(path) for name, path in paths.items() if os.path.exists(path)}
        # This comes last, since a closed pipe ends the command.
        print_report(standings_report(report, folder.name, ruleset.has_decisions, logs), self.form)
