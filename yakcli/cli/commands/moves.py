"""The commands that change a game."""

from typing import Annotated

from typer import Argument, Option

from yakcli.cli.current_game import change_game, play_move
from yakcli.cli.options import (
    At,
    Bot,
    Extra,
    Faces,
    File,
    FinalDice,
    FirstThrow,
    Json,
    RealDice,
    Seated,
)
from yakcli.core.moves import MoveRequest
from yakcli.engine.amend import Amendment
from yakcli.service import GameService

# The command `yak roll`.


def roll(
    hold: Annotated[
        list[str] | None,
        Option(metavar="FACES", help="Hold just these dice first; none for no dice."),
    ] = None,
    dice: RealDice = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Throw the dice that are not held.

    In ZAZZ, a throw that no card can touch is scored at once. With real dice and ZAZZ Cards, end
    the throw with the word card when the d10 shows it, or with card=NAME for a real deck.

    Examples:
        yak roll
        yak roll --hold 6,6,6
        yak roll --dice 1-1-5-3-1
        yak roll --dice '134 6 3 8 14 card'
    """
    play_move(MoveRequest("roll", hold=" ".join(hold) if hold else None, dice=dice), file, as_json)


# The command `yak hold`.


def hold(faces: Faces = None, at: At = False, file: File = None, as_json: Json = False) -> None:
    """Keep dice out of the next throws.

    Held dice stay held until they are released or the turn ends. This never releases a die:
    faces that fit only by restating the held ones are read that way.

    Examples:
        yak hold 6 6
        yak hold --at 1 3
    """
    play_move(MoveRequest("hold", tuple(faces or ()), at=at), file, as_json)


# The command `yak release`.


def release(faces: Faces = None, at: At = False, file: File = None, as_json: Json = False) -> None:
    """Let go of some held dice, or of all.

    Examples:
        yak release
        yak release 6
        yak release --at 3
    """
    play_move(MoveRequest("release", tuple(faces or ()), at=at), file, as_json)


# The command `yak score`.


def score(
    trick: Annotated[
        list[str] | None,
        Argument(
            metavar="TRICK [POINTS]",
            help="A name, or a short form: 3x6, 6, 6s, 3k, 4k, fh. Then any points, or x.",
        ),
    ] = None,
    dice: FinalDice = None,
    extra: Extra = False,
    first_throw: FirstThrow = False,
    file: File = None,
    as_json: Json = False,
) -> None:
    """End the turn by scoring a trick.

    At a table with real dice, this is the score pad. Before the turn's first throw, give the box's
    points, x for a cross, or the final dice. A lone x has yak draw Yakzee's random cross. In ZAZZ,
    give a throw's points alone.

    To score a roll that is not part of a game, use yak eval.

    Examples:
        yak score sixes
        yak score sixes 18
        yak score run x
        yak score full-house --dice 33322
    """
    words = tuple(trick or ())
    request = MoveRequest("score", words, dice=dice, extra=extra, first_throw=first_throw)
    play_move(request, file, as_json)


# The command `yak pass`.


def pass_(dice: FinalDice = None, file: File = None, as_json: Json = False) -> None:
    """Take the random cross, or play no card.

    In Yakzee this is allowed only when the dice achieve no open trick. In ZAZZ it declines a MAY
    card, or lets another player's throw stand.

    Examples:
        yak pass
        yak pass --dice 12346
    """
    play_move(MoveRequest("pass", dice=dice), file, as_json)


# The command `yak card`.


def card(
    words: Annotated[
        list[str] | None,
        Argument(metavar="[CARD] [DIE]...", help="The card, and the dice if it leaves a choice."),
    ] = None,
    dice: RealDice = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Play a ZAZZ card.

    Its dice are re-rolled, and the throw is scored. CARD may be left out when there is only one.

    Examples:
        yak card
        yak card must-2 d6 d20
        yak card d6 d20 --dice 3,14
    """
    play_move(MoveRequest("card", tuple(words or ()), dice=dice), file, as_json)


# The command `yak undo`.


def undo(
    count: Annotated[int, Argument(metavar="[N]", help="How many moves.")] = 1,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Take back moves.

    The same move then gives the same dice. Only people's moves are counted: those of seated bots
    go back with them. In a file, yak redo puts them back.

    Examples:
        yak undo
        yak undo 3
    """
    change_game(file, as_json, lambda service: service.undo(count))


# The command `yak redo`.


def redo(
    count: Annotated[int, Argument(metavar="[N]", help="How many moves.")] = 1,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Put back moves that undo took from a file.

    They come back with the dice that they had, real dice too. The file keeps them until another
    move is made. Moves are counted as undo counts them.

    Examples:
        yak redo
        yak redo 3
    """
    change_game(file, as_json, lambda service: service.redo(count))


# The command `yak auto`.


def auto(
    bot: Bot = "optimal",
    to_end: Annotated[bool, Option("--to-end", help="Finish the game, for everyone.")] = False,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Let a built-in bot finish this turn, or the game.

    Seated bots still play their own way.

    Examples:
        yak auto
        yak new --seed 7 | yak auto --bot greedy --to-end | yak review
    """
    finish = GameService.finish_game if to_end else GameService.finish_turn
    change_game(file, as_json, lambda service: finish(service, bot))


# The command `yak amend`.


def amend(
    player: Seated,
    trick: Annotated[
        str,
        Argument(metavar="ENTRY", help="The trick that was filled; in ZAZZ, the turn's number."),
    ],
    points: Annotated[
        str | None, Argument(metavar="[POINTS]", help="The right points, or x for a cross.")
    ] = None,
    dice: FinalDice = None,
    to: Annotated[
        str | None, Option(metavar="BOX", help="The trick that the entry belongs in.")
    ] = None,
    extra: Extra = False,
    first_throw: FirstThrow = False,
    round_: Annotated[
        int | None,
        Option("--round", metavar="N", min=1, help="The entry's round, if not this one."),
    ] = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """Correct or move an earlier entry, and keep all later turns.

    It works in a finished game too. Totals, bonuses, winners and the history follow, and yak undo
    takes it back. If a later move would become illegal, it names that move and changes nothing.

    Examples:
        yak amend Ann sixes 24
        yak amend Bob chance --to full-house
        yak amend Ann fives --dice 55512
    """
    amendment = Amendment(player, trick, points, dice, to, extra, first_throw, round_)
    change_game(file, as_json, lambda service: service.amend(amendment))
