"""`yak hint` and `yak odds` ask about the game, a typed position, or one that a bot was sent."""

from typing import Annotated

from typer import Option

from yakcli.analysis.coach import PositionSpec
from yakcli.analysis.families import coach_of
from yakcli.cli.find_game import load_game
from yakcli.cli.options import ruleset_of
from yakcli.cli.output import warn
from yakcli.core.errors import BadInput
from yakcli.core.family import Position, Ruleset
from yakcli.engine.document import OnlyAPosition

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
        position = coach_of(ruleset).position_from(ruleset, typed, warn)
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
