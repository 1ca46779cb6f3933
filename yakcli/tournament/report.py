"""A tournament's report as text, CSV and a chart."""

import os
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from yakcli.bots.answers import CAUSES
from yakcli.coach.losses import BotLosses
from yakcli.coach.luck import ODDS
from yakcli.coach.review_report import MIN_GAMES_FOR_LOSS, loss_blocks, loss_interval, loss_margin
from yakcli.core.family import Rows
from yakcli.core.text import (
    listed,
    noun_for,
    points_lost,
    printable,
    shell_quoted,
    shell_quoted_names,
    whole_percent,
)
from yakcli.report.output import Block, Report, SideBySide, Unwrapped, figure
from yakcli.report.plots import BLUE, open_charts
from yakcli.runner.move_by_move import MAX_TIMEOUTS
from yakcli.tournament.folder import Folder
from yakcli.tournament.schedule import KnockoutStage
from yakcli.tournament.settings import TournamentSettings
from yakcli.tournament.standings import Standing, TournamentReport

_MAX_GRID_BOTS = 8  # More would push the warnings and the forfeits off the screen.


def standings_report(report: TournamentReport, folder: Folder) -> Report:
    columns = "name", "games", "wins", "draws", "losses", "forfeits", "mean", "elo", "elo_error"
    causes = (f"forfeits_{cause.replace('-', '_')}" for cause in CAUSES)
    graded = {bot.name: bot for bot in report.against_best_play or ()}
    rows = [
        [
            *(getattr(bot, key) for key in columns),
            *(bot.forfeits_by_cause.get(cause, 0) for cause in CAUSES),
            bot.unplayed,
            *((own.loss, own.luck) if (own := graded.get(bot.name)) else (None, None)),
            _as_digit(bot.too_lucky),
            bot.rank,
            _as_digit(bot.flawless),
        ]
        for bot in report.standings
    ]
    text = _text(report, folder)
    if not folder.tally(refresh=False).settings.ruleset.has_decisions:
        if report.against_best_play is not None:
            text.append(f"{report.rules} leaves nothing to decide.")
    elif report.against_best_play is None:
        text.append(Unwrapped(f"Why a bot loses: yak tournament report {folder.name} --losses"))
    else:
        text += _losses(report.against_best_play)
    heading = [*columns, *causes, "unplayed", "loss", "luck", "too_lucky", "rank", "flawless"]
    return Report(report, [heading, *rows], text)


def _as_digit(flag: bool | None) -> int | None:
    return None if flag is None else int(flag)


def plot_standings(path: str, report: TournamentReport) -> None:
    """Draw the ratings, best first, with their intervals."""
    rated = [bot for bot in report.standings if bot.elo is not None]
    heading = f"{printable(report.title or report.rules)}: {report.games:,} games"
    with open_charts(path, [heading], height=1.6 + 0.4 * len(rated)) as [axes]:
        axes.axvline(0, color="lightgrey", linewidth=1)
        for place, bot in enumerate(rated):
            axes.errorbar(bot.elo or 0, place, xerr=bot.elo_error, fmt="o", color=BLUE, capsize=4)
        axes.set_yticks(range(len(rated)), [bot.name for bot in rated])
        axes.set(xlabel="Elo, with its 95% interval", ylim=(len(rated) + 0.1, -1))


def verdict(report: TournamentReport) -> str:
    text = f"By rating: {report.verdict}" if report.knockout else report.verdict
    if report.anchor:
        text += f" Each rating and its interval are of the lead over {report.anchor}."
    if old := report.games_logged - report.games:
        text += f" The log also holds {old:,} {noun_for(old, 'game')} of dropped or replaced bots."
    return text


def progress_text(report: TournamentReport) -> str:
    share = whole_percent(report.games / report.games_planned)
    return f"Only {report.games:,} of {report.games_planned:,} games are played ({share})."


def still_in(report: TournamentReport) -> list[str]:
    """Return the bots that can still win an unfinished knockout."""
    if report.pairing != "knockout" or report.complete:
        return []
    out = {name for match in report.knockout for name in match.players if name != match.winner}
    return [bot.name for bot in report.standings if bot.name not in out]


def _text(report: TournamentReport, folder: Folder) -> list[Block]:
    tally = folder.tally(refresh=False)
    rows: Rows = [
        ("#", "bot", "games", "wins", "draws", "losses", "forfeits", "mean", "Elo", "95%")
    ]
    for bot in report.standings:
        counts = bot.games, bot.wins, bot.draws, bot.losses, bot.forfeits
        figures = figure(bot.mean, ".1f"), figure(bot.elo, "+z.1f")
        error = "-" if bot.elo_error is None else f"+/-{bot.elo_error:.1f}"
        rows.append((str(bot.rank), bot.name, *map(str, counts), *figures, error))
    dice = "fresh dice" if report.fresh_dice else "duplicate dice"
    games = f"{report.games:,} {noun_for(report.games, 'game')}"
    # The seed is left out, since it would give away every deal to come.
    blocks: list[Block] = [f"{report.rules}, {report.pairing}, {dice}: {games}.", rows]
    if report.title:
        blocks.insert(0, Unwrapped(printable(report.title), "bold"))
    if tally.stages:
        blocks.append("In a knockout, bots are ranked by the stage that they reached, not by Elo.")
    blocks += _flag_notes(report, tally.settings, folder.name)
    for bot in report.standings:
        if bot.forfeits:
            blocks.append(_forfeit_text(bot))
            log = str(folder.stderr_log(tally.names.index(bot.name), bot.name))
            if os.path.exists(log):
                blocks.append(Unwrapped(f"Its standard error is in {shell_quoted(log)}"))
    for skipped in report.skipped:
        is_in = skipped.name in tally.settings.phases[-1].field
        who = f"A new version of {skipped.name}" if is_in else skipped.name
        blocks.append(printable(f"{who} was skipped, since it cannot start: {skipped.error}"))
    if report.head_to_head:
        blocks.append(_head_to_head(report))
    if report.knockout:
        blocks.append(_stage_rows(tally.stages))
        if report.complete:
            blocks.append(f"{report.knockout[-1].winner} wins the knockout.")
    if names := still_in(report):
        blocks.append(f"Still in: {listed(names)}.")
    blocks.append(verdict(report))
    if not report.complete:
        blocks.append(f"{progress_text(report)} Unless it is still running, finish with:")
        blocks.append(Unwrapped(f"yak tournament resume {folder.name}"))
    return blocks


def _flag_notes(
    report: TournamentReport, settings: TournamentSettings, folder: str
) -> Iterator[Block]:
    if lucky := lucky_bots(report):
        yield f"Warning: {luck_text(report, settings)}"
        if settings.current_seed is not None and settings.can_change_bots:
            bots = f"{folder} --reseed {shell_quoted_names(lucky)}"
            yield Unwrapped(f"To play those games again: yak tournament add {bots}")
    if text := flawless_text(report):
        yield text
    has_own_bots = not all(bot.built_in for bot in settings.field)
    if has_own_bots and report.standings[0].too_lucky is None:
        yield f"Luck is not checked without --losses, since {report.rules} takes long to solve."


def lucky_bots(report: TournamentReport) -> list[str]:
    return [bot.name for bot in report.standings if bot.too_lucky]


def luck_text(report: TournamentReport, settings: TournamentSettings) -> str:
    """Name the bots that are too lucky, and say how they could have known the dice."""
    lucky = lucky_bots(report)
    verb = "is" if len(lucky) == 1 else "are"
    text = (
        f"{listed(lucky)} {verb} too lucky. An honest bot gets such dice less than "
        f"once in {ODDS:,} times."
    )
    if settings.current_seed is not None:
        return (
            f"{text} Any bot can read this tournament's seed, which gives every deal. For dice "
            "that no bot can know, go on with --reseed, or start again without --seed."
        )
    return (
        f"{text} If those games had a seed, enter the bot again with add. If not, it could pass "
        "a deal's dice between its processes through a file: read its code, and isolate it."
    )


def flawless_text(report: TournamentReport) -> str | None:
    if not (names := [bot.name for bot in report.standings if bot.flawless]):
        return None
    return (
        f"{listed(names)} never lost a point to best play in the games that were graded. That "
        "takes an exact solver: the author's own, or yak's, which any bot can call for a hint."
    )


def _head_to_head(report: TournamentReport) -> Block:
    names = [bot.name for bot in report.standings]
    if len(names) > _MAX_GRID_BOTS:
        return "For the head-to-head of so many bots, give --html FILE or --json."
    cells = {
        (met.name, met.opponent): f"{met.wins}-{met.draws}-{met.losses}"
        for met in report.head_to_head
    }
    # The columns have letters, since tied bots share a number.
    letters = ascii_uppercase[: len(names)]
    rows: Rows = [("won-drew-lost", *(f"v {letter}" for letter in letters))]
    for letter, name in zip(letters, names, strict=True):
        rows.append((f"{letter} {name}", *(cells.get((name, other), "") for other in names)))
    return SideBySide(rows)


def _stage_rows(stages: Sequence[KnockoutStage]) -> Rows:
    rows: Rows = [("stage", "match (points)", "winner", "decided by")]
    for stage in stages:
        label = "final" if stage.is_final else str(stage.number)
        rows += [(label, name, name, "a bye") for name in stage.byes]
        for match in stage.matches:
            scores = zip(match.players, match.points, strict=True)
            table = " v ".join(f"{name} ({points:g})" for name, points in scores)
            rows.append((label, table, match.winner, match.decided_by))
    return rows


def _forfeit_text(bot: Standing) -> str:
    causes = listed(f"{count:,} by {cause}" for cause, count in bot.forfeits_by_cause.items())
    if bot.unplayed:
        causes += f", {bot.unplayed:,} of them unplayed after {MAX_TIMEOUTS} timeouts in a row"
    firsts = (f"First {cause} in {detail}" for cause, detail in bot.forfeit_details.items())
    return printable(". ".join([f"{bot.name} forfeited {causes}", *firsts]))


def _losses(bots: Sequence[BotLosses]) -> list[Block]:
    if not bots:
        return ["No bot has yet played a game to its end, so none can be graded."]
    rows: Rows = [("against best play", "games graded", "points lost a game", "95%", "luck")]
    for bot in bots:
        loss, luck = points_lost(bot.loss, 1), f"{bot.luck:+z.1f}"
        rows.append((bot.name, str(bot.graded), loss, loss_interval(bot), luck))
    note = "Luck is the points a game that the dice gave a bot, beyond the average."
    if any(loss_margin(bot) is None for bot in bots):
        note += f" An interval needs {MIN_GAMES_FOR_LOSS} graded games."
    return [rows, note, *(block for bot in bots for block in loss_blocks(bot))]
