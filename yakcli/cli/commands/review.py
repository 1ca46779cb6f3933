"""The command `yak review`."""

from yakcli.analysis.review import review_game
from yakcli.cli.find_game import load_game
from yakcli.cli.options import Csv, File, Json, form_of
from yakcli.cli.output import print_report, progress_bar
from yakcli.views.review import review_report


def review(file: File = None, as_json: Json = False, as_csv: Csv = False) -> None:
    """Grade each decision, and tell luck from skill.

    Loss is what a player's decisions cost against best play, and luck is what the dice gave above
    their expectation. In a finished scorecard game, total = expected + luck - loss. A loss of up
    to 0.5 is graded good, to 2 doubtful, to 5 bad, and over that a blunder.

    The decisions of a player who holds secret cards are left out until the game ends.

    Examples:
        yak review
        yak review --json | jq '.players[] | {name, luck, loss}'
    """
    form = form_of(as_json, as_csv)
    game = load_game(file)
    with progress_bar() as progress:
        players = review_game(game, progress)
    print_report(review_report(players), form)
