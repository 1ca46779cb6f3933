"""The log has an entry for each step of a game. Replaying an entry checks it against the rules."""

import msgspec
from msgspec import Struct

from yakcli.core.dice import Dice
from yakcli.core.errors import BadFile, IllegalMove, YakError
from yakcli.core.move_request import MoveRequest, parse_request
from yakcli.core.moves import NO_CHANCE, Chance
from yakcli.core.protocol import Seat
from yakcli.core.text import quoted
from yakcli.engine import players
from yakcli.engine.game import BRANCH_NOTE, Edit, Game, Numbered, Step, start


class Entry(Struct, omit_defaults=True):
    """A move, with what chance gave. An edit has the later keys instead."""

    player: str
    move: str
    dice: Dice | None = None
    cross: str | None = None
    card_die: bool = False
    card: str | None = None
    bot: str | None = None  # Of a player who is added.
    new_name: str | None = None
    replaces: int | None = None  # The number of the entry that ended the amended turn.
    replacement: str | None = None


class Amend(Edit, frozen=True):
    verb = "amend"
    replaces: int
    replacement: str


def entry(step: Step, chance: Chance) -> Entry:
    move = step.move
    logged = Entry(step.player.name, move.text, *msgspec.structs.astuple(chance))
    if isinstance(move, players.AddPlayer):
        logged.bot = move.player.bot
    elif isinstance(move, players.RenamePlayer):
        logged.new_name = move.name
    elif isinstance(move, Amend):
        logged.replaces, logged.replacement = move.replaces, move.replacement
    return logged


def replay(game: Game, logged: Entry) -> Game:
    if logged.move == players.AddPlayer.verb:
        return players.add_player(game, Seat(logged.player, logged.bot))
    if logged.move == players.DropPlayer.verb:
        return players.drop_player(game, players.seat_of(game, logged.player))
    if logged.move == players.RenamePlayer.verb:
        seat = players.seat_of(game, logged.player)
        return players.rename_player(game, seat, logged.new_name or "")
    if logged.move == Amend.verb:
        seat, request = (
            players.seat_of(game, logged.player),
            parse_request(logged.replacement or ""),
        )
        return replace_turn(game, seat, logged.replaces or 0, request)
    mover = game.setup.seats[game.mover].name
    if logged.player != mover:
        raise BadFile(f"it was {mover}'s move, not that of {quoted(logged.player)}")
    chance = Chance(logged.dice, logged.cross, logged.card_die, logged.card)
    game = game.apply(game.parse_move(parse_request(logged.move))[0], chance)
    if game.last and game.last.chance != chance:
        raise BadFile("its dice, cross or card are missing or do not belong to it")
    return game


def turns_of(game: Game, seat: int) -> list[tuple[int, Step, str]]:
    """List the step that ended each of a player's turns, with its number and its pad's line."""
    return [
        (number, step, line)
        for number, step in game.plays()
        if game.seat_now(step.before, step.before.position.turn[1]) == seat
        and (line := game.ruleset.entry_of(step.before.position, step.move, step.chance))
    ]


def replace_turn(game: Game, seat: int, number: int, request: MoveRequest) -> Game:
    """End the turn that this entry ended in another way, and play all later steps again."""
    if request.verb != "score" or number not in [each[0] for each in turns_of(game, seat)]:
        raise IllegalMove(
            f"entry {number} ends no turn of {game.names[seat]} that can be so amended"
        )
    steps = game.standing_steps()
    last = [each[0] for each in steps].index(number)
    first = max(at for at in range(last + 1) if not steps[at][1].before.position.dice)
    try:  # The turn keeps its throws if they fit the new entry.
        kept, later, amended = steps[:last], steps[last + 1 :], steps[last][1].before.play(request)
    except IllegalMove:
        edits = [each for each in steps[first:last] if isinstance(each[1].move, Edit)]
        kept, later = steps[:first], [*edits, *steps[last + 1 :]]
        amended = steps[first][1].before.play(request)
    new, old = _last_step(amended), steps[last][1]
    corrected = [*kept, (number, new)]
    for each in later:
        amended = _again(amended, each)
        corrected.append((each[0], _last_step(amended)))
    told = (step.narrate().removeprefix(f"{step.player.name} ") for step in (new, old))
    news = "{} (amended; it was: {})".format(*told)
    edit = Amend(game.setup.seats[seat], news, number, _as_request(new))
    return Game(amended.setup, amended.position, Step(game, seat, edit, NO_CHANCE, corrected))


def _as_request(step: Step) -> str:
    """Return text that makes this step again. A pass alone would not name its cross."""
    return step.move.text if step.chance.cross is None else f"score {step.chance.cross} x"


def _last_step(game: Game) -> Step:
    assert game.last
    return game.last


def _again(game: Game, numbered: Numbered) -> Game:
    number, step = numbered
    try:
        return replay(game, entry(step, step.chance))
    except YakError as error:
        raise IllegalMove(
            f"that would make a later move illegal: number {number} of the log, "
            f"{step.player.name}'s {quoted(step.move.text)}, for {error.message}",
            "Amend that one first, or undo it. To swap two boxes, amend the points of each",
        ) from None


def branch(game: Game) -> Game:
    """Copy a game to play on from. A note tells the copy apart, so that a history keeps both."""
    steps, setup = game.steps(), game.opening.setup
    copy = start(msgspec.structs.replace(setup, notes={**setup.notes, BRANCH_NOTE: len(steps)}))
    for step in steps:
        copy = replay(copy, entry(step, step.chance))
    return copy
