"""Commands that ask the coach about a game or a typed position."""

from typing import Annotated

from typer import Option

from yakcli.analysis import hint as hinting
from yakcli.analysis import review as reviewing
from yakcli.analysis.families import coach_of
from yakcli.analysis.goals import Points
from yakcli.analysis.position_spec import PositionSpec
from yakcli.cli.find_game import load_game
from yakcli.cli.options import (
    Csv,
    File,
    Json,
    RulesName,
    SetOption,
    at_most_one,
    form_of,
    ruleset_of,
)
from yakcli.cli.output import print_report, warn
from yakcli.core.errors import BadInput
from yakcli.core.protocol import Position, Ruleset
from yakcli.views.hint import hint_report
from yakcli.views.odds import odds_report
from yakcli.views.progress import progress_bar
from yakcli.views.review import review_report

Dice = Annotated[
    str | None, Option("-d", "--dice", metavar="DICE", help="Ask about these dice, with no game.")
]
RollsLeft = Annotated[int | None, Option(metavar="N", help="The throws left after these dice.")]
Open = Annotated[
    str | None,
    Option("--open", metavar="TRICKS", help="The open tricks, as in chance,run. By default all."),
]
Card = Annotated[
    str | None,
    Option(
        "--card",
        metavar="CARD",
        help="The filled tricks, as in ones=3,chance=22; in ZAZZ, the card.",
    ),
]
NoBonus = Annotated[bool, Option("--no-bonus", help="The bonus can no longer be won.")]


def _subject(
    typed: PositionSpec, rules: str | None, settings: list[str] | None, file: str | None
) -> tuple[Ruleset, Position, list[str]]:
    """The position that was typed, or else the game's, and the players' names."""
    if typed == PositionSpec() and rules is None and not settings:
        game = load_game(file)
        game.require_in_progress()
        return game.ruleset, game.position, game.names
    if file is not None:
        raise BadInput("a game has its own rules and position: give -f, or else type them")
    ruleset = ruleset_of(rules, settings)
    position = coach_of(ruleset).position_from(ruleset, typed, warn)
    return ruleset, position, [f"seat {seat + 1}" for seat in range(len(position.totals))]


def hint(
    move: Annotated[bool, Option("--move", help="Print only the best move.")] = False,
    dice: Dice = None,
    rolls_left: RollsLeft = None,
    open_: Open = None,
    card: Card = None,
    no_bonus: NoBonus = False,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Rank every legal move by its exact worth.

    It maximises expected points, not the chance to win: it takes no notice of the other players'
    totals. With ZAZZ Cards it gives the expected throw for each choice, which an attacker
    minimises; like yak moves, it shows the secret cards of the player to move.

    With --open alone, filled left tricks count as scored toward a bonus for all of them, and as 0
    toward a left total. Use --card to give their points.

    Examples:
        yak hint
        yak $(yak hint --move)
        yak hint --dice 66661 --rolls-left 1 --open chance,run
        yak hint -r zazz-cards --dice '134 6 3 8 14' --card may-2
    """
    at_most_one(move=move, json=as_json, csv=as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, no_bonus)
    if (no_bonus or rules or settings) and (dice, open_, card) == (None, None, None):
        raise BadInput("-r, --set and --no-bonus describe a typed position: give its --dice too")
    ruleset, position, _ = _subject(typed, rules, settings, file)
    with progress_bar() as progress:
        ranking = hinting.hint(ruleset, position, Points(), progress)
    if move:
        print(ranking.moves[0].move.text)
    else:
        print_report(hint_report(ranking), form_of(as_json, as_csv))


def odds(
    dice: Dice = None,
    rolls_left: RollsLeft = None,
    open_: Open = None,
    card: Card = None,
    totals: Annotated[
        str | None,
        Option(metavar="A,B,...", help="In ZAZZ, the seats' totals, the first seat to throw."),
    ] = None,
    rules: RulesName = None,
    settings: SetOption = None,
    file: File = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Give the chance of each open trick, or of winning at ZAZZ.

    For a scorecard: the chance to achieve each open trick this turn if it is chased, and what to
    hold for it. For ZAZZ: a throw's exact distribution and, without cards, each seat's exact
    chance to win. A shared win counts for each who shares it.

    Examples:
        yak odds
        yak odds --dice 23455
        yak odds -r zazz --totals 180,200
    """
    form = form_of(as_json, as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, totals=totals)
    ruleset, position, names = _subject(typed, rules, settings, file)
    with progress_bar() as progress:
        found = coach_of(ruleset).odds(ruleset, position, progress)
    print_report(odds_report(found, ruleset.rules.name, names), form)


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
        players = reviewing.review(game, progress)
    print_report(review_report(players), form)
