"""The coach's commands: `hint`, `odds`, `review`, `solve` and `simulate`."""

import sys
from typing import Annotated, Any

from typer import Option

import yakcli
from yakcli.bots import STARTUP, TIMEOUT
from yakcli.cli import options
from yakcli.cli.current_game import load_game
from yakcli.cli.options import File, RulesOptions
from yakcli.cli.output import print_report, progress_bar
from yakcli.cli.process import ending_cleanly
from yakcli.coach import report
from yakcli.coach.answers import DuelSolution, TargetSolution, distribution_of
from yakcli.coach.hints import better_to_win
from yakcli.coach.positions import BotPosition
from yakcli.coach.review import ChanceReview
from yakcli.coach.review_report import chance_review_report, plot_chances, review_report
from yakcli.core.errors import BadInput
from yakcli.engine.document import OnlyAPosition
from yakcli.moves.game import Game
from yakcli.report.output import Form
from yakcli.report.plots import check_plot, plot_distributions
from yakcli.solver.goals import ChanceGoal, Points, Target, parse_goal
from yakcli.strategies.quoting import lessons_of, quote

Dice = Annotated[
    str | None, Option("-d", "--dice", metavar="DICE", help="Ask about these dice, with no game.")
]
RollsLeft = Annotated[int | None, Option(metavar="N", help="The throws left after these dice.")]
Open = Annotated[
    str | None, Option(metavar="TRICKS", help="The open tricks, as in chance,run. By default all.")
]
Card = Annotated[
    str | None,
    Option(
        "--card",
        metavar="CARD",
        help="The filled tricks, as in ones=3,chance=22; in ZAZZ, the card.",
    ),
]
Rival = Annotated[
    str | None,
    Option(metavar="TRICKS", help="The open tricks of a rival who moves next, or none."),
]
Lead = Annotated[
    int | None, Option(metavar="N", help="The lead over that rival; -20 is 20 behind.")
]
Totals = Annotated[
    str | None,
    Option(metavar="A,B,...", help="In ZAZZ, the seats' totals, the first seat to throw."),
]
NoBonus = Annotated[bool, Option("--no-bonus", help="The bonus can no longer be won.")]


All = Annotated[bool, Option("--all", help="At a terminal, list every row, as a pipe gets them.")]
# At a terminal, these many rows leave the most useful lines on a screen of 24.
_HINT_ROWS, _REVIEW_ROWS, _CHANCE_REVIEW_ROWS = 6, 8, 3


class TypedPosition(options.OptionGroup):
    """The options that describe a position, in place of a game."""

    dice: Dice = None
    rolls_left: RollsLeft = None
    open: Open = None
    card: Card = None
    rival: Rival = None
    lead: Lead = None
    totals: Totals = None


class TypedHintPosition(TypedPosition):
    no_bonus: NoBonus = False
    round: options.Round = None


def hint(
    *,
    move: Annotated[bool, Option("--move", help="Print only the best move.")] = False,
    goal: options.GoalOption = None,
    perfect: options.Perfect = False,
    every: All = False,
    position: TypedHintPosition,
    rules: RulesOptions,
    file: File = None,
    form: Form = "text",
) -> None:
    """Rank every legal move by its expected value, and say why.

    By default it maximises expected points, and says so if another move is noticeably better for
    winning. --goal win ranks by the chance to win, and --goal N by the chance of a final total of
    at least N. With ZAZZ Cards, points are the expected throw, which an attacker minimises; like
    yak moves, it shows the secret cards of the player to move.

    In place of a game, it takes the position that a bot is sent.

    With --open alone, filled left tricks count as scored toward a bonus for all of them, and as 0
    toward a left total. Use --card to give their points.

    Examples:
        yak hint
        yak $(yak hint --move)
        yak moves --json | yak hint -f - --json
        yak hint --dice 66661 --rolls-left 1 --open chance,run
        yak hint --goal win --dice 23446 --open chance,run --rival yakzee,sixes --lead -20
        yak hint -r zazz-cards --dice '134 6 3 8 14' --card may-2
    """
    options.at_most_one(move=move, json=form == "json", csv=form == "csv")
    keywords = position.keywords() | rules.keywords()
    source = _read_source(file, keywords)
    if source is None and keywords.keys().isdisjoint(["dice", "open", "card", "rival", "totals"]):
        raise BadInput(
            "these options describe a typed position",
            "give its --dice too, or a bot's position with -f",
        )
    with progress_bar() as progress:
        hints = yakcli.hint(source, goal=goal, perfect=perfect, progress=progress, **keywords)
        is_plain = goal is None and form == "text" and not (perfect or move)
        better = better_to_win(hints, lambda each: each.words, progress) if is_plain else ""
    if move:
        print(hints[0].move)
    else:
        is_for_points = parse_goal(goal, perfect) == Points()
        line = quote(hints.ruleset, hints.position) if is_for_points and form == "text" else ""
        print_report(report.hint_report(hints, better, line, _limit(_HINT_ROWS, every)), form)


def odds(
    position: TypedPosition,
    rules: RulesOptions,
    file: File = None,
    form: Form = "text",
) -> None:
    """Give the chances to win, and to make each open trick.

    For a scorecard: the chance to achieve each open trick this turn if it is chased, and what to
    hold for it. For ZAZZ: a throw's exact distribution. With two or more players, also each one's
    chance to win, which is exact near the end and otherwise an estimate.

    Examples:
        yak odds
        yak odds --dice 23455
        yak odds -r zazz --totals 180,200
    """
    keywords = position.keywords() | rules.keywords()
    source = _read_source(file, keywords)
    with progress_bar() as progress:
        result = yakcli.odds(source, chances=form != "csv", progress=progress, **keywords)
    print_report(report.odds_report(result), form)


def _read_source(file: str | None, keywords: dict[str, Any]) -> Game | BotPosition | None:
    """Read the game or the bot's position. Return None if the options describe a position."""
    if file is None and keywords:
        return None
    try:
        return Game(load_game(file))
    except OnlyAPosition as found:
        return found.document


def review(
    goal: options.GoalOption = None,
    perfect: options.Perfect = False,
    every: All = False,
    plot: options.Plot = None,
    file: File = None,
    form: Form = "text",
) -> None:
    """Grade each decision, and tell luck from skill.

    Loss is what a player's decisions cost against best play, and luck is what the dice gave above
    their expectation. In a finished scorecard game, total = expected + luck - loss. A loss of up
    to 0.5 is graded good, to 2 doubtful, to 5 bad, and over that a blunder.

    With --goal win or --goal N, luck and loss are in chance, and the grades' limits in percent. It
    then draws each player's chance over the game, and finds the move that lost it.

    A turn from the pad is graded only on its choice of box, and only if its dice were typed. What
    else it gave is counted as unexplained. The decisions of a player who holds secret cards are
    left out until the game ends.

    The text is about the people, unless only bots played. JSON and CSV have every player.

    Examples:
        yak review
        yak review --goal win --plot chances.png
        yak review --json | jq '.players[] | {name, luck, loss}'
    """
    is_for_chance = isinstance(parse_goal(goal, perfect), ChanceGoal)
    if plot is not None and not is_for_chance:
        raise BadInput("--plot draws the players' chances", "give --goal win or --goal N")
    check_plot(plot)
    stored = load_game(file)
    with progress_bar() as progress:
        result = yakcli.review(Game(stored), goal=goal, perfect=perfect, progress=progress)
    if isinstance(result, ChanceReview):
        if plot:
            plot_chances(plot, result)
        print_report(chance_review_report(stored, result, _limit(_CHANCE_REVIEW_ROWS, every)), form)
    else:
        lessons = lessons_of(stored) if form == "text" else []
        print_report(review_report(stored, result, lessons, _limit(_REVIEW_ROWS, every)), form)


def solve(
    *,
    goal: options.GoalOption = None,
    players: Annotated[
        int, Option(metavar="N", help="With 2, solve the whole duel of one round.")
    ] = 1,
    distribution: Annotated[
        bool, Option("--distribution", help="Work out the distribution even where that is slow.")
    ] = False,
    jobs: options.Jobs = None,
    plot: options.Plot = None,
    rules: RulesOptions,
    form: Form = "text",
) -> None:
    """Work out best play exactly.

    Gives the expected score of one card (in ZAZZ, of one throw) and its exact distribution. Where
    the distribution would take over a few seconds, it needs --distribution, --csv or --plot;
    without them, sd is null in the JSON. Tables are kept in the cache folder.

    --goal N gives the best chance of a final total of at least N, and that of playing for points.
    --players 2 solves one round of two perfect players, for the bot perfect. For Yakzee that takes
    minutes and gigabytes, which it states first; if it is stopped, it resumes when run again.

    Examples:
        yak solve
        yak solve --set cross=choose --json
        yak solve --goal 200 --plot targets.png
        yak solve --players 2
        yak solve --plot yakzee.svg
    """
    check_plot(plot)
    with progress_bar() as progress:
        result = yakcli.solve(
            **rules.keywords(),
            goal=goal,
            players=players,
            distribution=distribution or bool(plot) or (form == "csv" and players == 1),
            curves=bool(plot) and isinstance(parse_goal(goal), Target),
            jobs=jobs,
            progress=progress,
        )
    if isinstance(result, DuelSolution):
        print_report(report.duel_report(result), form)
    elif isinstance(result, TargetSolution):
        if plot:
            report.plot_targets(plot, result)
        print_report(report.target_report(result), form)
    else:
        if plot and result.distribution:
            scores = {"best play": distribution_of(result.distribution)}
            plot_distributions(plot, report.solve_title(result), scores)
        print_report(report.solve_report(result), form)


def simulate(
    *,
    games: Annotated[int, Option(metavar="N", help="How many games each bot plays.")] = 10_000,
    bots: Annotated[
        list[str] | None,
        Option(
            "--bot",
            metavar="BOT",
            help="A built-in bot (optimal), FILE.py or a command, or NAME=BOT. May be repeated.",
        ),
    ] = None,
    seed: options.Seed = None,
    timeout: options.Timeout = TIMEOUT,
    startup: options.Startup = STARTUP,
    jobs: options.Jobs = None,
    plot: options.Plot = None,
    rules: RulesOptions,
    form: Form = "text",
) -> None:
    """Measure and compare bots over many solitaire games.

    Gives each bot's mean final total, and says where it loses points. The adjusted mean is best
    play's mean less the bot's loss. It leaves out the luck of the dice, so it needs far fewer
    games. All bots get the same dice, and each difference comes with its 95% interval.

    The result depends on the seed alone, not on --jobs. In ZAZZ, the number of turns is what
    counts. Combat cards need a rival, so none is played here. For a game of several players, use
    yak balance.

    Examples:
        yak simulate --games 1000000 --seed 1
        yak simulate --bot greedy -r ours.toml --json
        yak simulate --bot old.py --bot new.py --games 2000
    """
    from yakcli.simulation.report import plot_simulation, simulation_report  # It needs NumPy.

    check_plot(plot)
    with ending_cleanly(), progress_bar() as progress:
        run = yakcli.simulate(
            *(bots or ()),
            games=games,
            seed=seed,
            timeout=timeout,
            startup=startup,
            jobs=jobs,
            progress=progress,
            **rules.keywords(),
        )
    if plot:
        plot_simulation(plot, run)
    print_report(simulation_report(run), form)


def _limit(rows: int, every: bool) -> int | None:
    return rows if sys.stdout.isatty() and not every else None
