"""Commands that change a game, in place or as a filter."""

import sys
from collections.abc import Callable
from typing import Annotated

from typer import Argument, Option

from yakcli.cli import notices
from yakcli.cli.changing import change_game
from yakcli.cli.options import Bot, File, Json
from yakcli.cli.output import print_game
from yakcli.core.errors import YakError
from yakcli.core.move_request import MoveRequest
from yakcli.core.text import counted
from yakcli.engine.game import Game
from yakcli.engine.store import GameFile, GamePipe

RealDice = Annotated[
    str | None,
    Option("-d", "--dice", metavar="DICE", help="Record real dice: those thrown, or all of them."),
]
Faces = Annotated[
    list[str] | None,
    Argument(metavar="[FACES]...", help="The dice, as in 6 6 or 66.", show_default=False),
]
At = Annotated[bool, Option("--at", help="Read the numbers as positions, from 1 on the left.")]


def _change(
    file: str | None, as_json: bool, change: Callable[[GameFile | GamePipe], tuple[Game, Game]]
) -> None:
    place = notices.find_game(file, sys.stdin)
    try:
        before, after = change(place)
    except YakError:
        notices.name_the_file(place)
        raise
    notices.name_the_file(place, notices.way_back(before, after))
    if len(after.steps()) >= len(before.steps()):
        print_game(after, place, file, as_json, before)
    else:
        first, *later = before.steps(after)
        others = f" and {counted(len(later), 'later move')}" if later else ""
        print_game(after, place, file, as_json, None, f"Undid {first.move.text}{others}.")
    notices.say_if_unsaved(place)


def _play(typed: MoveRequest, file: str | None, as_json: bool) -> None:
    _change(file, as_json, lambda place: change_game(place, lambda game: game.play(typed)))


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
    _play(MoveRequest("roll", hold=" ".join(hold) if hold else None, dice=dice), file, as_json)


def hold(faces: Faces = None, at: At = False, file: File = None, as_json: Json = False) -> None:
    """Keep dice out of the next throws.

    Held dice stay held until they are released or the turn ends. This never releases a die:
    faces that fit only by restating the held ones are read that way.

    Examples:
        yak hold 6 6
        yak hold --at 1 3
    """
    _play(MoveRequest("hold", tuple(faces or ()), at=at), file, as_json)


def release(faces: Faces = None, at: At = False, file: File = None, as_json: Json = False) -> None:
    """Let go of some held dice, or of all.

    Examples:
        yak release
        yak release 6
        yak release --at 3
    """
    _play(MoveRequest("release", tuple(faces or ()), at=at), file, as_json)


def score(
    trick: Annotated[
        list[str] | None,
        Argument(metavar="TRICK", help="A name, or a short form: 3x6, 6, 6s, 3k, 4k, fh."),
    ] = None,
    file: File = None,
    as_json: Json = False,
) -> None:
    """End the turn by scoring a trick.

    To score a roll that is not part of a game, use yak eval.

    Examples:
        yak score sixes
        yak score fh
    """
    _play(MoveRequest("score", tuple(trick or ())), file, as_json)


def pass_(file: File = None, as_json: Json = False) -> None:
    """Take the random cross, or play no card.

    In Yakzee this is allowed only when the dice achieve no open trick. In ZAZZ it declines a MAY
    card, or lets another player's throw stand.

    Examples:
        yak pass
    """
    _play(MoveRequest("pass"), file, as_json)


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
    _play(MoveRequest("card", tuple(words or ()), dice=dice), file, as_json)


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
    _change(file, as_json, lambda place: place.update(lambda g: g.undo(count), lambda _: None))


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
    _change(file, as_json, lambda place: place.update(lambda g: g.redo(count), lambda _: None))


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
    from yakcli.bots import seated

    def take_over(game: Game) -> Game:
        game.require_in_progress()
        return seated.play_seated(game, bot) if to_end else seated.finish_turn(game, bot)

    _change(file, as_json, lambda place: change_game(place, take_over, bot))
