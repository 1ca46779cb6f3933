"""Commands that ask the coach about a game or a typed position."""

from itertools import zip_longest
from typing import Annotated

from typer import Option

from yakcli.analysis import review as reviewing
from yakcli.analysis.coach import Coach, PositionSpec, best_first, coach_for
from yakcli.cli.notices import load_game
from yakcli.cli.options import Csv, File, Json, RulesName, SetOption, at_most_one, ruleset_of
from yakcli.cli.output import print_blocks, print_csv, print_json, warn
from yakcli.core.errors import BadInput
from yakcli.core.protocol import Position, Ruleset
from yakcli.core.text import joined
from yakcli.engine.game import Game
from yakcli.views.progress import progress_bar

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


def ready_coach(ruleset: Ruleset) -> Coach:
    """The coach with its tables built, behind a progress bar if that takes long."""
    coach = coach_for(ruleset)
    with progress_bar() as progress:
        coach.prepare(progress)
    return coach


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
    position = coach_for(ruleset).suppose(typed, warn)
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
    coach = ready_coach(ruleset)
    ranking = best_first(coach.rank(position))
    records = [{"move": a.move.text, "to_come": a.to_come, "loss": a.loss} for a in ranking]
    if move:
        print(ranking[0].move.text)
    elif as_json:
        print_json({"moves": records})
    elif as_csv:
        print_csv([records[0], *(record.values() for record in records)])
    else:
        from yakcli.views import coaching

        print_blocks(coaching.hint(ranking, coach.measure))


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
    at_most_one(json=as_json, csv=as_csv)
    typed = PositionSpec(dice, rolls_left, open_, card, totals=totals)
    ruleset, position, names = _subject(typed, rules, settings, file)
    with progress_bar() as progress:
        found = coach_for(ruleset).odds(position, progress)
    seats = list(zip_longest(names, position.totals, found.wins or []))
    if not (as_json or as_csv):
        from yakcli.views import coaching

        print_blocks(coaching.odds(ruleset.rules.name, found, names, position.totals))
    elif found.throw is None:
        rows = [(each.trick, each.chance, each.move) for each in found.tricks]
        if as_json:
            print_json({"tricks": found.tricks})
        else:
            print_csv([("trick", "chance", "move"), *rows])
    elif as_json:
        throw = {"expected": found.throw.mean, **found.throw.summary()}
        players = [dict(zip(("name", "total", "win"), seat, strict=True)) for seat in seats]
        print_json({**throw, "distribution": found.throw.listing("chance"), "players": players})
    elif found.wins:
        print_csv([("name", "total", "win"), *seats])
    else:
        print_csv([("score", "chance"), *found.throw.weights.items()])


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
    at_most_one(json=as_json, csv=as_csv)
    players = reviewed(load_game(file))
    if as_json:
        print_json({"players": players})
    elif as_csv:
        rows = [
            (p.name, d.number, d.round, d.turn, joined(d.dice), d.move, d.best, d.loss, d.grade)
            for p in players
            for d in p.decisions
        ]
        print_csv([("player", *reviewing.Decision.__struct_fields__), *rows])
    else:
        from yakcli.views import coaching

        print_blocks(coaching.review(players))


def reviewed(game: Game) -> list[reviewing.PlayerReview]:
    ready_coach(game.ruleset)
    return reviewing.review(game)
