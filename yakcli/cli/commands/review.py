"""The command `yak review`."""

from yakcli.analysis.goals import ChanceGoal, parse_goal
from yakcli.analysis.review import review_chances, review_game
from yakcli.cli.find_game import load_game
from yakcli.cli.options import Csv, File, GoalOption, Json, Perfect, Plot, form_of
from yakcli.cli.output import print_report, progress_bar
from yakcli.core.errors import BadInput
from yakcli.views.plots import check_plot, plot_chances
from yakcli.views.review import chance_review_report, review_report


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
