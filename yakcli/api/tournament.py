"""Running, changing and reporting a tournament."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from yakcli.analysis.jobs import limited_to
from yakcli.analysis.losses import DEFAULT_GRADED_GAMES, BotLosses, can_grade_quickly
from yakcli.analysis.progress import NOTICE, Progress
from yakcli.api import arguments
from yakcli.api.arguments import Path, Rules, as_float, as_int, as_path, as_strings, optional, warn
from yakcli.api.bots import STARTUP, TIMEOUT
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.rng import fresh_seed
from yakcli.core.text import listed, shell_quoted, shell_quoted_names
from yakcli.games.families import ruleset_from
from yakcli.tournament import league, runner
from yakcli.tournament.folder import Folder
from yakcli.tournament.grading import grade_bots
from yakcli.tournament.pools import Pool, local_pool
from yakcli.tournament.schedule import KnockoutStage, in_whole_deals, with_oldest_format
from yakcli.tournament.settings import (
    Pairing,
    Phase,
    TournamentSettings,
    require_in_field,
    validated,
    with_bots,
    with_more_games,
    without_bots,
)
from yakcli.tournament.standings import TournamentReport, build_report

if TYPE_CHECKING:
    from yakcli.api.game import Game

# It takes the settings and the number of games in the log, and returns the new settings.
_Change = Callable[[TournamentSettings, int], TournamentSettings]


class Tournament:
    """A tournament's folder, as the commands of `yak tournament` use it.

    `Tournament.run` starts a new one, and `Tournament(folder)` opens one that exists, or raises
    BadFile. The methods that change a tournament return it. They share these arguments:

    Args:
        jobs: How many cores to use. By default all.
        scheduler: The address of a Dask cluster to play on.
        directory: Where the bots are, if their folder has moved.
        allow_changes: Whether to continue even though a bot's file has changed.
        anchor: The bot whose Elo is 0 in `report` and `to_dict`, until the next change.
        progress: Called with a label, the work done and the total. A total of -1 marks the
            label as a notice.

    Example:
        league = Tournament.run("league", ["optimal", "greedy"], games=1000, seed=1)
        print(league.add(["mine.py"]).report().verdict)
    """

    def __init__(self, folder: Path) -> None:
        self._folder = Folder(as_path("folder", folder))
        self._folder.settings()
        self._anchor: str | None = None

    def __repr__(self) -> str:
        return f"Tournament({os.fspath(self)!r})"

    def __fspath__(self) -> str:
        return str(self._folder.path)

    @classmethod
    def run(
        cls,
        folder: Path,
        bots: Sequence[str] = (),
        *,
        games: int,
        seed: int | None = None,
        roster: Path | None = None,
        pairing: Pairing = "round-robin",
        seats: int = 2,
        fresh_dice: bool = False,
        sprt: tuple[float, float] | None = None,
        timeout: float = TIMEOUT,
        startup: float = STARTUP,
        rules: Rules | None = None,
        settings: Sequence[str] = (),
        jobs: int | None = None,
        scheduler: str | None = None,
        anchor: str | None = None,
        progress: Progress | None = None,
    ) -> Tournament:
        """Start a tournament and play all of it, as `yak tournament run` does.

        Args:
            folder: Where to keep the settings and the results.
            bots: Each is a built-in name, a FILE.py or a command. NAME= in front names it.
            games: How many games each pairing plays.
            roster: A TOML file of more bots.
            pairing: "round-robin", "gauntlet" or "knockout".
            seats: How many bots sit at a table.
            fresh_dice: Whether each game has new dice, rather than each deal.
            sprt: Two Elo differences. A sequential test (SPRT) stops the games once it has
                decided which of the two is the first bot's lead.
            timeout: The seconds that a bot has for an answer.
            startup: The extra seconds for a bot process's first answer.
            rules, settings, seed: As for `new_game`.

        Raises:
            BadInput: An argument is not valid, or a bot cannot start. Nothing has been stored.
            BadFile: The folder already holds a tournament, or cannot be written.
            YakError: The machine or the cluster failed. `resume` continues from there.
        """
        path = as_path("folder", folder)
        options = _RunOptions(jobs, scheduler, progress)
        ruleset, destination = arguments.as_ruleset(rules, settings), Folder(path)
        if pairing not in get_args(Pairing):
            raise BadInput(f"pairing must be one of {', '.join(get_args(Pairing))}")
        games = as_int("games", games)
        entrants, directory = league.first_entrants(
            as_strings("bots", bots), optional(as_path, "roster", roster), path
        )
        names = tuple(bot.name for bot in entrants)
        plan = TournamentSettings(
            bots=entrants,
            games=games,
            seed=fresh_seed() if seed is None else as_int("seed", seed),
            pairing=pairing,
            seats=as_int("seats", seats),
            fresh_dice=arguments.as_flag("fresh_dice", fresh_dice) or not ruleset.has_decisions,
            sprt=optional(_as_bounds, "sprt", sprt),
            timeout=as_float("timeout", timeout),
            startup=as_float("startup", startup),
            directory=directory,
            phases=(Phase(after=0, games=games, field=names, by_match=pairing == "knockout"),),
            rules=msgspec.to_builtins(ruleset.rules),
        )
        plan = with_oldest_format(validated(plan))
        _check_anchor(plan, anchor)
        destination.require_no_tournament()
        _warn_if_rounded(plan)
        with _open_pool(plan, options) as pool:
            runner.prepare(plan, pool, options.progress)
            destination.create(plan)
            tournament = cls(path)
            with tournament._folder.appending() as log, tournament._advising_on_stop(options):
                runner.play_rest(log, plan, pool, options.progress)
        tournament._anchor = anchor
        return tournament

    def resume(
        self,
        *,
        games: int | None = None,
        directory: Path | None = None,
        allow_changes: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        anchor: str | None = None,
        progress: Progress | None = None,
    ) -> Tournament:
        """Play the games that are missing, as `yak tournament resume` does.

        Args:
            games: Extend every pairing to this many games.

        Raises:
            BadInput: A bot cannot start, or the tournament cannot be extended to `games`.
            BadFile: The folder is damaged or in use, or a bot's file has changed or moved.
        """

        def extend(settings: TournamentSettings, logged: int) -> TournamentSettings:
            if games is not None:
                settings = with_more_games(settings, logged, as_int("games", games))
                _warn_if_rounded(settings)
            return settings

        options = _RunOptions(jobs, scheduler, progress, directory, allow_changes)
        return self._change_and_play(extend, options, anchor)

    def add(
        self,
        bots: Sequence[str] = (),
        *,
        roster: Path | None = None,
        directory: Path | None = None,
        allow_changes: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        anchor: str | None = None,
        progress: Progress | None = None,
    ) -> Tournament:
        """Enter more bots and play only their games, as `yak tournament add` does.

        Args:
            bots: As for `run`. A name that is already there is replaced, and the name alone
                enters that bot again, as its files are now.
            roster: A TOML file of bots. Only those that are new or have changed are entered.

        Raises:
            BadInput: A bot cannot start, or this is a knockout or an SPRT.
            BadFile: The folder is damaged or in use, or another bot's file has changed or moved.
        """
        specs, roster_path = as_strings("bots", bots), optional(as_path, "roster", roster)
        if not specs and roster_path is None:
            raise BadInput("name the bots to add, or give --roster")
        options = _RunOptions(jobs, scheduler, progress, directory, allow_changes)

        def enter(settings: TournamentSettings, logged: int) -> TournamentSettings:
            entrants = league.late_entrants(
                settings, specs, roster_path, self._folder, options.directory, warn
            )
            changed = with_bots(settings, logged, entrants)
            if not entrants:
                warn("the roster has no new bot, and none that has changed")
            if known := [bot.name for bot in entrants if bot.name in settings.phases[-1].field]:
                options.notify(
                    f"replacing {listed(known)}, whose earlier games will leave the standings"
                )
            return changed

        return self._change_and_play(enter, options, anchor)

    def drop(self, names: Sequence[str], *, anchor: str | None = None) -> Tournament:
        """Take bots out of the standings, as `yak tournament drop` does. No game is played.

        Raises:
            BadInput: A name is not in the standings, or the tournament cannot do without it.
            BadFile: The folder is damaged or in use.
        """
        if not (names := as_strings("names", names)):
            raise BadInput("name the bots to drop")
        with self._folder.appending() as log:
            settings = without_bots(log.tally.settings, log.tally.logged, names)
            _check_anchor(settings, anchor)
            log.change(settings)
        self._anchor = anchor
        return self

    def report(
        self,
        *,
        anchor: str | None = None,
        losses: bool = False,
        sample: int | None = None,
        progress: Progress | None = None,
    ) -> TournamentReport:
        """Return the standings, as `yak tournament report` does, even while games are played.

        Args:
            anchor: The bot whose Elo is 0. Without one, the ratings have a mean of 0.
            losses: Whether to grade each bot against best play, in `against_best_play`.
            sample: How many games of each bot to grade (40). It implies `losses`.

        Raises:
            BadInput: The anchor is not in the standings.
            BadFile: The folder is damaged.
        """
        losses, progress = arguments.as_flag("losses", losses), arguments.as_progress(progress)
        if sample is not None and (sample := as_int("sample", sample)) < 1:
            raise BadInput("sample must be at least 1")
        anchor = self._anchor if anchor is None else anchor
        if anchor is not None:
            _check_anchor(self._folder.settings(), anchor)
        report = build_report(self._folder.tally(), anchor)
        if anchor != report.anchor:
            warn(f"{anchor} has no rating yet, so the ratings are not anchored")
        if losses or sample:
            graded = grade_bots(self._folder, report, sample or DEFAULT_GRADED_GAMES, progress)
            return replace(report, against_best_play=graded)
        return report

    def to_dict(self) -> dict[str, Any]:
        """Return what the commands of `yak tournament` print with --json."""
        return self.report().to_dict()

    def game(self, number: int) -> Game:
        """Return a game by its number, counting from 1, as `yak tournament game` does.

        A game that a forfeit ended stands where the bot failed, and comes with a warning.

        Raises:
            BadInput: There is no such game.
            BadFile: The log is damaged at or before that game.
        """
        from yakcli.api.game import Game

        game, record = self._folder.game(as_int("number", number))
        for forfeit in record.forfeits:
            warn(f"{forfeit.player} forfeited this game: {forfeit.detail}")
        return Game(game)

    def _change_and_play(
        self, change: _Change, options: _RunOptions, anchor: str | None
    ) -> Tournament:
        """Play the games that a change leaves missing. It is stored once every bot has started."""
        with self._folder.appending() as log:
            settings = change(log.tally.settings, log.tally.logged)
            _check_anchor(settings, anchor)
            is_changed = settings != log.tally.settings
            if is_changed or not log.tally.is_complete:
                located = self._locate_bots(settings, options)
                with _open_pool(located, options) as pool:
                    with self._advising_on_stop(options, is_stored=not is_changed):
                        runner.prepare(located, pool, options.progress)
                    log.change(settings)
                    with self._advising_on_stop(options):
                        runner.play_rest(log, located, pool, options.progress)
        self._anchor = anchor
        return self

    def _locate_bots(
        self, settings: TournamentSettings, options: _RunOptions
    ) -> TournamentSettings:
        """Return the settings with the bots' present directory, after checking their files."""

        def advice(changed: Sequence[str]) -> str:
            if settings.sprt or settings.pairing == "knockout":
                return "Put it back, start a new tournament, or give --allow-changes to continue"
            return (
                "Give --allow-changes to keep its old games, or play them again with: "
                f"yak tournament add {self._cli_arguments(options)} {shell_quoted_names(changed)}"
            )

        directory = league.folder_to_resume_in(settings, options.directory)
        league.require_own_folders(settings.field, directory)
        if not options.allow_changes:
            league.require_unchanged(settings.field, directory, advice)
        return replace(settings, directory=directory)

    @contextmanager
    def _advising_on_stop(self, options: _RunOptions, is_stored: bool = True) -> Iterator[None]:
        """Say how to continue if the block is interrupted or fails."""
        try:
            yield
        except (KeyboardInterrupt, Exception):
            if not is_stored:
                options.notify(f"stopped, and {self._folder.name} is unchanged")
            elif os.path.isdir(self._folder.path):  # Its removal may be what stopped the run.
                command = f"yak tournament resume {self._cli_arguments(options)}"
                if options.allow_changes:
                    command += " --allow-changes"
                options.notify(f"stopped. To go on: {command}")
            raise

    def _cli_arguments(self, options: _RunOptions) -> str:
        """Return the CLI arguments that locate this tournament and its bots."""
        if options.directory:
            return f"{self._folder.name} --directory {shell_quoted(options.directory)}"
        return self._folder.name


class ReportContext(Struct, frozen=True):
    """What the text and the web page show besides a report. It is internal to yak."""

    folder: str  # Shell-quoted.
    has_decisions: bool
    stderr_logs: dict[str, str]  # The path for each bot that wrote to its standard error.
    totals: dict[str, Counter[int]]  # How often each bot had each total.
    losses: tuple[BotLosses, ...]
    ruleset: Ruleset
    last_played: date | None  # When the log was last written. None if it has no games.
    stages: tuple[KnockoutStage, ...]  # Of a knockout, as far as it has come.


def report_context(
    tournament: Tournament, report: TournamentReport, sample: int | None, progress: Progress
) -> ReportContext:
    """Return the context of a tournament's latest report.

    If the report has no losses, `sample` games of each bot are graded, provided that is quick.
    """
    folder = tournament._folder
    tally = folder.tally(refresh=False)
    ruleset = ruleset_from(tally.settings.conditions().rules)
    losses = report.against_best_play
    if losses is None and sample and can_grade_quickly(ruleset):
        losses = grade_bots(folder, report, sample, progress)
    logs = {name: folder.stderr_log(entrant, name) for entrant, name in enumerate(tally.names)}
    return ReportContext(
        folder=folder.name,
        has_decisions=ruleset.has_decisions,
        stderr_logs={name: str(path) for name, path in logs.items() if os.path.exists(path)},
        totals=dict(zip(tally.names, tally.scores.totals, strict=True)),
        losses=losses or (),
        ruleset=ruleset,
        last_played=date.fromtimestamp(folder.log.path.stat().st_mtime) if tally.logged else None,
        stages=tuple(tally.bracket.stages) if tally.bracket else (),
    )


class _RunOptions:
    """The options that hold for one call, and are not stored with the tournament."""

    def __init__(
        self,
        jobs: int | None,
        scheduler: str | None,
        progress: Progress | None,
        directory: Path | None = None,
        allow_changes: bool = False,
    ) -> None:
        self.jobs = optional(as_int, "jobs", jobs)
        self.scheduler = optional(arguments.as_string, "scheduler", scheduler)
        self.progress = arguments.as_progress(progress)
        self.directory = optional(as_path, "directory", directory)
        self.allow_changes = arguments.as_flag("allow_changes", allow_changes)

    def notify(self, message: str) -> None:
        self.progress(message, 0, NOTICE)


@contextmanager
def _open_pool(settings: TournamentSettings, options: _RunOptions) -> Iterator[Pool]:
    with limited_to(options.jobs) as cores:
        if options.scheduler is not None:
            from yakcli.tournament.cluster import cluster_pool

            new_pool = cluster_pool(options.scheduler, settings.directory, warn)
        elif options.jobs is None and runner.is_quick(settings):
            new_pool = local_pool(1)
        else:
            new_pool = local_pool(cores)
        with new_pool as pool:
            yield pool


def _as_bounds(name: str, value: Any) -> tuple[float, float]:
    try:
        low, high = value
        return as_float(name, low), as_float(name, high)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be two numbers, as in (0, 10)") from None


def _check_anchor(settings: TournamentSettings, anchor: str | None) -> None:
    if anchor is not None:
        require_in_field(settings, arguments.as_string("anchor", anchor), "--anchor: ")


def _warn_if_rounded(settings: TournamentSettings) -> None:
    games, seats = settings.games, settings.seats
    if (rounded := in_whole_deals(settings, games, seats)) != games:
        warn(f"--games {games} is rounded up to {rounded}, to make whole deals of {seats} games")
