"""A tournament's report as one self-contained HTML page, with no script."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from jinja2 import Environment
from msgspec import Struct, to_builtins

from yakcli.coach import review_report as loss_view
from yakcli.coach.losses import CostlyMove
from yakcli.coach.luck import ODDS
from yakcli.core.arguments import warn
from yakcli.core.dice import BLANK, Die
from yakcli.core.family import Ruleset
from yakcli.core.text import counted, listed, noun_for, points_lost, printable, shell_joined
from yakcli.engine.variants import variant_of
from yakcli.games.rules_options import rules_options
from yakcli.report.dice import PIPS
from yakcli.report.output import figure
from yakcli.report.printing import html_templates, save_page
from yakcli.runner.move_by_move import MAX_TIMEOUTS
from yakcli.solver.ranking import KINDS
from yakcli.tournament import page_charts
from yakcli.tournament import report as standings_view
from yakcli.tournament.folder import Folder
from yakcli.tournament.page_errors import GUESSABLE_SEEDS, public_error
from yakcli.tournament.schedule import KnockoutStage
from yakcli.tournament.standings import Standing, TournamentReport

CAUSE_WORDS = {
    "timeout": "did not answer in time, or did not flush its answer",
    "crash": "stopped with an error, or exited",
    "closed-pipe": "closed its input or its output",
    "flood": "wrote far too much, or more than one line",
    "illegal-move": "answered with something that is not a legal move",
}


class DrawnDie(Struct):
    """A die with pips, or else with text."""

    text: str
    caption: str
    pips: list[tuple[int, int]] = []  # The column and the row of each, from 0 to 2.


def write_page(path: str, report: TournamentReport, folder: Folder) -> None:
    seed = folder.tally(refresh=False).settings.current_seed
    if seed is not None and seed < GUESSABLE_SEEDS:
        warn(
            "this tournament's seed is small enough to be found from the page's results, "
            "and it gives every deal. Start without --seed, or go on with --reseed"
        )
    save_page(path, league_page(report, folder))


def league_page(report: TournamentReport, folder: Folder) -> str:
    tally = folder.tally(refresh=False)
    bots, settings, losses = report.standings, tally.settings, report.against_best_play or ()
    totals = dict(zip(tally.names, tally.scores.totals, strict=True))
    scored = {bot.name: totals[bot.name] for bot in bots if totals[bot.name]}
    score_scale, histograms = page_charts.histograms(scored)
    # The reader has neither the tournament's folder nor its rules file.
    hint = ["yak", "hint", *rules_options(settings.ruleset.rules)] if losses else []
    template = _environment().get_template("page.html.jinja")
    return template.render(
        report=report,
        settings=settings,
        stages=tally.stages,
        last_played=folder.last_played() if tally.logged else None,
        bots=bots,
        places=_places(bots),
        links={bot.name: f"bot-{number}" for number, bot in enumerate(bots, 1)},
        house_rules=_house_rules(settings.ruleset),
        is_combat=settings.rules.get("cards", {}).get("mode") == "combat",
        entrants={bot.name: bot for bot in settings.bots},
        public_error=partial(public_error, settings=settings),
        stage_reached=partial(_stage_reached, tally.stages),
        elo_scale=page_charts.elo_scale(bots),
        meetings={(met.name, met.opponent): met for met in report.head_to_head},
        score_scale=score_scale,
        histograms=histograms,
        losses={bot.name: bot for bot in losses},
        too_lucky=standings_view.lucky_bots(report),
        shown=partial(_shown, settings.ruleset, hint),
    )


def _environment() -> Environment:
    environment = html_templates("yakcli.tournament")
    environment.filters.update(
        count_of=lambda number, noun: f"{number:,} {noun_for(number, noun)}",
        figure=figure,
        listed=listed,
        points_lost=points_lost,
        printable=printable,
        printable_lines=lambda text: "\n".join(map(printable, text.split("\n"))),
    )
    environment.globals.update(
        standings_view=standings_view,
        loss_view=loss_view,
        kinds=KINDS,
        cause_words=CAUSE_WORDS,
        luck_odds=ODDS,
        max_timeouts=MAX_TIMEOUTS,
    )
    return environment


def _house_rules(ruleset: Ruleset) -> str:
    """Say how the rules differ from bundled ones, if they do."""
    if not (variant := variant_of(ruleset)).startswith("#"):
        return variant and f"house rules: {variant}"
    with suppress(ValueError):  # A family may have no bundled rules to compare with.
        _, base, *options = rules_options(ruleset.rules)
        changes = ", ".join(options[1::2])
        return f"{base} with house rules: {changes}" if changes else f"the rules of {base}"
    return ""


def _shown(
    ruleset: Ruleset, hint: list[str], move: CostlyMove
) -> tuple[list[str], list[DrawnDie], str]:
    """Return the facts of a costly move's position, its dice, and a command to try."""
    options = dict(zip(move.position[::2], move.position[1::2], strict=True))
    facts = [f"game {move.game:,}"]
    if "--round" in options:
        facts.append(f"round {options['--round']}")
    if move.rolls_left is not None:
        facts.append(f"{counted(move.rolls_left, 'throw')} left")
    if ruleset.die:
        dice = [_drawn(ruleset.die, face) for face in move.dice]
    else:  # Each die has a name, and may show several faces.
        shown = zip(options["--dice"].split(), to_builtins(ruleset.rules)["order"], strict=True)
        dice = [DrawnDie(faces.replace(",", " "), name) for faces, name in shown]
        facts.append(f"holding {options['--card'].replace(',', ', ')}")
    return facts, dice, shell_joined([*hint, *move.position])


def _drawn(die: Die, face: int) -> DrawnDie:
    if face == BLANK:
        return DrawnDie("", "blank")
    rows = () if die.labels or die.highest > len(PIPS) else PIPS[face]
    pips = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "o"]
    return DrawnDie(die.label(face), die.suit_of(face) or "", pips)


def _places(bots: Sequence[Standing]) -> dict[str, str]:
    """Write each bot's rank, as "=3" if it is shared."""
    sharing = Counter(bot.rank for bot in bots)
    return {bot.name: f"={bot.rank}" if sharing[bot.rank] > 1 else str(bot.rank) for bot in bots}


def _stage_reached(stages: Sequence[KnockoutStage], bot: Standing) -> str:
    """Say how far a bot has come in a knockout."""
    latest = stages[-1]
    if bot.name in (*latest.byes, *(match.winner for match in latest.matches)):
        return "Won the final" if latest.is_final else "Through to the next stage"
    if latest.is_final and bot.stage == latest.number:
        return "Reached the final"
    return f"Reached stage {bot.stage}"
