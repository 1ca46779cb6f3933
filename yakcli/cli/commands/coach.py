"""The coach's commands: `hint`, `odds`, `review`, `solve` and `simulate`."""

from typing import Annotated

from typer import Option

from yakcli.analysis.coach import PositionSpec, RaceOdds
from yakcli.analysis.families import coach_of
from yakcli.analysis.goals import ChanceGoal, Points, Target, Win, parse_goal
from yakcli.analysis.hints import better_to_win, rank_moves, why, win_chances
from yakcli.analysis.jobs import limited_to
from yakcli.analysis.review import review_chances, review_game
from yakcli.cli.current_game import load_game
from yakcli.cli.options import (
    Bot,
    Csv,
    File,
    GoalOption,
    Jobs,
    Json,
    Perfect,
    Plot,
    RoundOption,
    RulesName,
    Seed,
    SetOption,
    at_most_one,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import complain, print_report, progress_bar, warn
from yakcli.cli.process import ending_cleanly
from yakcli.core.errors import BadInput
from yakcli.core.family import Position, Ruleset
from yakcli.core.rng import fresh_seed
from yakcli.engine.document import OnlyAPosition
from yakcli.views.hints import hint_report, odds_report
from yakcli.views.plots import check_plot, plot_chances, plot_distribution, plot_targets
from yakcli.views.review import chance_review_report, review_report
from yakcli.views.solve import duel_report, scores_of, solve_report, solve_title, target_report

# `yak hint` and `yak odds` ask about the game, a typed position, or one that a bot was sent.

_ITS_OWN = "a game has its own rules and position: give -f, or else type them"

DiceOption = Annotated[
    str | None, Option("-d", "--dice", metavar="DICE", help="Ask about these dice, with no game.")
]
RollsLeft = Annotated[int | None, Option(metavar="N", help="The throws left after these dice.")]
OpenOption = Annotated[
    str | None,
    Option("--open", metavar="TRICKS", help="The open tricks, as in chance,run. By default all."),
]
CardOption = Annotated[
    str | None,
    Option(
        "--card",
        metavar="CARD",
        help="The filled tricks, as in ones=3,chance=22; in ZAZZ, the card.",
    ),
]
Rival = Annotated[
    str | None,
    Option("--rival", metavar="TRICKS", help="The open tricks of a rival who moves next, or none."),
]
Lead = Annotated[
    int | None,
    Option(
        metavar="N", min=-100_000, max=100_000, help="The lead over that rival; -20 is 20 behind."
    ),
]
Totals = Annotated[
    str | None,
    Option(metavar="A,B,...", help="In ZAZZ, the seats' totals, the first seat to throw."),
]


def position_in_question(
    typed: PositionSpec, rules: str | None, settings: list[str] | None, file: str | None
) -> tuple[Ruleset, Position, list[str]]:
    """Return the position that was typed, or else the one that is read, and the players' names."""
    has_rules = rules is not None or bool(settings)
    if file is None and (typed != PositionSpec() or has_rules):
        ruleset = ruleset_of(rules, settings)
        position = coach_of(ruleset).position_from(typed, warn)
        return ruleset, position, [f"seat {seat + 1}" for seat in range(len(position.totals))]
    if typed != PositionSpec():
        raise BadInput(_ITS_OWN)
    try:
        game = load_game(file)
    except OnlyAPosition as found:
        from yakcli.bots.positions import read_position

        return read_position(found.document, ruleset_of(rules, settings) if has_rules else None)
    if has_rules:
        raise BadInput(_ITS_OWN)
    game.require_in_progress()
    return game.ruleset, game.position, game.names


# The command `yak hint`.

NoBonus = Annotated[bool, Option("--no-bonus", help="The bonus can no longer be won.")]


def hint(
    move: Annotated[bool, Option("--move", help="Print only the best move.")] = False,
    goal: GoalOption = None,
    perfect: Perfect = False,
    dice: DiceOption = None,
    rolls_left: RollsLeft = None,
    open_: OpenOption = None,
    card: CardOption = None,
    no_bonus: NoBonus = False,
    rival: Rival = None,
    lead: Lead = None,
    totals: Totals = None,
    round_: RoundOption = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank every legal move by its worth, and say why the best is best.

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
    at_most_one(move=move, json=as_json, csv=as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, no_bonus, totals, round_, rival, lead)
    aim = parse_goal(goal, perfect)
    is_typed = any(each is not None for each in (dice, open_, card, rival, totals))
    if (no_bonus or round_ or ((rules or settings) and file is None)) and not is_typed:
        raise BadInput(
            "-r, --set, --round and --no-bonus describe a typed position",
            "give its --dice too, or a bot's position with -f",
        )
    ruleset, position, _ = position_in_question(typed, rules, settings, file)
    with progress_bar() as progress:
        ranking, better = rank_moves(ruleset, position, aim, progress), None
        if goal is None and aim == Points() and not (move or as_json or as_csv):
            better = better_to_win(ruleset, position, ranking.moves[0].move, progress)
    if move:
        print(ranking.moves[0].move.text)
    else:
        reason = why(ruleset, position, aim, ranking.moves[0].move)
        print_report(hint_report(ranking, reason, better), form_of(as_json, as_csv))


# The command `yak odds`.


def odds(
    dice: DiceOption = None,
    rolls_left: RollsLeft = None,
    open_: OpenOption = None,
    card: CardOption = None,
    rival: Rival = None,
    lead: Lead = None,
    totals: Totals = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Give each player's chance to win, and the chance of each open trick.

    For a scorecard: the chance to achieve each open trick this turn if it is chased, and what to
    hold for it. For ZAZZ: a throw's exact distribution. With two or more players, also each one's
    chance to win, which is exact near the end and otherwise an estimate.

    Examples:
        yak odds
        yak odds --dice 23455
        yak odds -r zazz --totals 180,200
    """
    form = form_of(as_json, as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, totals=totals, rival=rival, lead=lead)
    ruleset, position, names = position_in_question(typed, rules, settings, file)
    with progress_bar() as progress:
        found = coach_of(ruleset).odds(position, progress)
        chances = None
        if isinstance(found, RaceOdds) or (len(names) > 1 and form != "csv"):
            try:
                chances = win_chances(ruleset, position, progress)
            except BadInput as error:  # The odds of the tricks need no table.
                warn(f"the chances to win are left out: {error.message}")
    print_report(odds_report(found, chances, ruleset.rules.name, names, position.totals), form)


# The command `yak review`.


def review(
    goal: GoalOption = None,
    perfect: Perfect = False,
    plot: Plot = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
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

    Examples:
        yak review
        yak review --goal win --plot chances.png
        yak review --json | jq '.players[] | {name, luck, loss}'
    """
    form = form_of(as_json, as_csv)
    aim = parse_goal(goal, perfect)
    if plot is not None and not isinstance(aim, ChanceGoal):
        raise BadInput("--plot draws the players' chances", "give --goal win or --goal N")
    check_plot(plot)
    game = load_game(file)
    with progress_bar() as progress:
        if isinstance(aim, ChanceGoal):
            found = review_chances(game, aim, progress)
            if plot:
                plot_chances(plot, found.measure.capitalize(), game.names, found.history)
            report = chance_review_report(found)
        else:
            report = review_report(review_game(game, progress))
    print_report(report, form)


# The command `yak solve`.


def solve(
    goal: GoalOption = None,
    players: Annotated[
        int, Option(metavar="N", min=1, max=2, help="With 2, solve the whole duel of one round.")
    ] = 1,
    distribution: Annotated[
        bool, Option("--distribution", help="Work out the distribution even where that is slow.")
    ] = False,
    jobs: Jobs = None,
    plot: Plot = None,
    rules: RulesName = None,
    settings: SetOption = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Work out best play exactly.

    Gives the expected score of one card (in ZAZZ, of one throw) and its exact distribution. Where
    the distribution would take over a few seconds, it waits for --distribution, --csv or --plot,
    and sd is null in the JSON. Tables are kept in the cache folder.

    --goal N gives the best chance of a final total of at least N, and that of playing for points.
    --players 2 solves one round of two perfect players, for the bot perfect. For Yakzee that takes
    minutes and gigabytes, which it states first; if it is stopped, it goes on when run again.

    Examples:
        yak solve
        yak solve --set cross=choose --json
        yak solve --goal 200 --plot targets.png
        yak solve --players 2
        yak solve --plot yakzee.svg
    """
    form = form_of(as_json, as_csv)
    check_plot(plot)
    ruleset, aim = ruleset_of(rules, settings), parse_goal(goal)
    coach, name = coach_of(ruleset), ruleset.rules.name
    if players == 2 and (plot or distribution or (goal is not None and aim != Win())):
        raise BadInput(
            "--players 2 solves for the win", "it takes no other goal, --plot or --distribution"
        )
    if players == 1 and aim == Win():
        raise BadInput("--goal win needs somebody to beat", "add --players 2")
    with limited_to(jobs), progress_bar() as progress:
        if players == 2:
            report = duel_report(coach.solve_duel(complain, progress), name)
        elif isinstance(aim, Target):
            found = coach.solve_target(aim.total, every_total=plot is not None, progress=progress)
            if plot:
                plot_targets(plot, f"The chance to reach a total in {name}", found)
            report = target_report(found, name)
        else:
            solution = coach.solve(
                distribution=distribution or as_csv or plot is not None, progress=progress
            )
            if plot and (scores := scores_of(solution)):
                plot_distribution(plot, solve_title(solution, name), scores)
            report = solve_report(solution, name)
    print_report(report, form)


# The command `yak simulate`.


def simulate(
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 10_000,
    bot: Bot = "optimal",
    seed: Seed = None,
    jobs: Jobs = None,
    plot: Plot = None,
    rules: RulesName = None,
    settings: SetOption = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Play many solitaire games with a built-in bot.

    Gives the mean final total with its standard error, and a histogram. The result depends on the
    seed alone, not on --jobs. For ZAZZ, the figure to look at is the mean number of turns.
    Combat cards need a rival, so none is played here.

    Examples:
        yak simulate --games 1000000 --seed 1
        yak simulate --bot greedy -r ours.toml --json
    """
    from yakcli.tournament import simulation
    from yakcli.views.solve import simulate_report, simulate_title

    form = form_of(as_json, as_csv)
    check_plot(plot)
    ruleset, seed = ruleset_of(rules, settings), fresh_seed() if seed is None else seed
    with ending_cleanly(), limited_to(jobs), progress_bar() as progress:
        run = simulation.simulate(ruleset, bot, games, seed, progress)
    if simulation.cards_need_rivals(ruleset):
        warn(
            "no card was played, because these games are solitaire and combat cards need a rival; "
            "to compare bots with cards, use yak tournament run"
        )
    if plot:
        plot_distribution(plot, simulate_title(run), run.totals)
    print_report(simulate_report(run), form)
