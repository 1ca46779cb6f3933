"""The commands of `yak tournament` end by printing the standings, and by any chart or page."""

import os

from msgspec import Struct

from yakcli.analysis.losses import SAMPLE, can_grade_unasked
from yakcli.cli.output import print_report, progress_bar, warn
from yakcli.games.families import ruleset_from
from yakcli.tournament import standings
from yakcli.tournament.folder import Folder
from yakcli.tournament.settings import TournamentSettings, require_in_field
from yakcli.tournament.standings import tournament_losses
from yakcli.tournament.tally import Tally
from yakcli.views.plots import check_plot, plot_ratings
from yakcli.views.report import Form
from yakcli.views.standings import standings_report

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
