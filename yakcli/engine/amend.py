"""Amendments, which correct or move an earlier entry of the pad and keep all later turns.

The warnings about unused flags are here too, since they suggest amendments.
"""

import shlex
from functools import reduce

from msgspec import Struct

from yakcli.core.errors import BadInput, IllegalMove
from yakcli.core.family import Pad, UnusedFlag
from yakcli.core.moves import InputWarning, MoveRequest, parse_points
from yakcli.core.text import quoted
from yakcli.engine.game import Game, Step
from yakcli.engine.log import replace_turn, turns_of
from yakcli.engine.players import seat_of


class Amendment(Struct, frozen=True):
    """A request to amend an entry."""

    player: str
    line: str  # A trick, or in a game with no tricks the number of a turn.
    points: str | None = None
    to: str | None = None
    round: int | None = None
    options: dict[str, str] = {}  # Those of `score`, such as --dice.

    @classmethod
    def from_request(cls, request: MoveRequest) -> "Amendment":
        if len(request.words) < 2:
            raise BadInput("amend takes a player and an entry, as in: amend Ann sixes 24")
        player, *words = request.words
        points = words.pop() if len(words) > 1 and parse_points(words[-1]) is not None else None
        options = dict(request.options)
        to, typed_round = options.pop("--to", None), options.pop("--round", None)
        round_ = parse_points(typed_round or "")
        if typed_round is not None and not round_:
            raise BadInput("--round takes the number of a round")
        return cls(player, " ".join(words), points=points, to=to, round=round_, options=options)

    @property
    def command(self) -> str:
        """The `yak amend` command that moves an entry to another box, without the "yak"."""
        entry = [self.player, self.line, self.points or "POINTS"]
        options = ["--to", self.to or self.line, *self.options]
        if self.round:
            options += ["--round", str(self.round)]
        words = [*options, "--", *entry] if self.player.startswith("-") else [*entry, *options]
        return shlex.join(["amend", *words])


def amend(game: Game, amendment: Amendment) -> Game:
    pad, seat = game.ruleset.require_pad(), seat_of(game, amendment.player)
    line, round_ = _find_line(pad, amendment.line), amendment.round or game.position.turn[0]
    other_options = amendment.options.keys() - {"--first-throw"}
    if amendment.points is None and amendment.to is None and not other_options:
        raise BadInput("say what the entry should be: give its points, --dice or --to")
    by_round = {
        step.before.position.turn[0]: (number, step)
        for number, step, filled in turns_of(game, seat)
        if filled == line
    }
    if round_ not in by_round:
        what = f"turn {line}" if line.isdigit() else line
        message = f"{game.names[seat]} has no entry for {what}"
        if not by_round:
            raise IllegalMove(message)
        raise IllegalMove(
            f"{message} in round {round_}", f"For an earlier round, add --round {max(by_round)}"
        )
    number, step = by_round[round_]
    new_line = line if amendment.to is None else game.ruleset.require_tricks().find(amendment.to)
    words = (new_line,) if amendment.points is None else (new_line, amendment.points)
    request = pad.replacement(step.played, MoveRequest("score", words, amendment.options))
    return replace_turn(game, seat, number, request)


def _find_line(pad: Pad, typed: str) -> str:
    """Find a line of the pad. If only its last word is wrong, that was meant as the points."""
    try:
        return pad.find_line(typed)
    except BadInput:
        line, _, last_word = typed.rpartition(" ")
        if not line:
            raise
    pad.find_line(line)
    raise BadInput(f"{quoted(last_word)} is not points", "give a whole number, or x")


def amendment_warnings(amended: Game, amendment: Amendment) -> list[InputWarning]:
    """Warn of the flags that had no effect in an amendment that was just made."""
    flags = MoveRequest("score", options=amendment.options)
    if not flags.switches:
        return []
    entries = _entries_by_line(amended, seat_of(amended, amendment.player), amendment.round)
    step = entries[amended.ruleset.require_pad().find_line(amendment.to or amendment.line)]
    return flag_warnings(amended, step, flags)


def flag_warnings(game: Game, step: Step, request: MoveRequest) -> list[InputWarning]:
    """Warn of the request's flags that had no effect on a step of the game."""
    unused = game.ruleset.require_pad().unused_flags(step.played, request)
    return [_warning_with_fix(game, step, flag) for flag in unused]


def _entries_by_line(game: Game, seat: int, round_: int | None) -> dict[str, Step]:
    """Return a player's entries by their line, in the given round or else the current one."""
    wanted = round_ or game.position.turn[0]
    turns = turns_of(game, seat)
    return {line: step for _, step, line in turns if step.before.position.turn[0] == wanted}


def _warning_with_fix(game: Game, step: Step, flag: UnusedFlag) -> InputWarning:
    """Add the commands that swap an entry with the trick that had to come before it.

    The commands are tried out first, since the rules or later entries may forbid them.
    """
    seat = game.seat_now(step.before, step.seat)
    if flag.prerequisite is None or seat is None:
        return InputWarning(flag.message)
    name, prerequisite, round_ = game.names[seat], flag.prerequisite, step.before.position.turn[0]
    entries = _entries_by_line(game, seat, round_)
    box, points = step.move.arguments[0], _points(step)
    lead_in = f"{flag.message}. If {name} scored {prerequisite} first"

    def move_entry(line: str, points: object, to: str, extra: bool = False) -> Amendment:
        earlier_round = None if round_ == game.position.turn[0] else round_
        typed = None if points is None else str(points)
        options = {"--extra": ""} if extra else {}
        return Amendment(name, line, points=typed, to=to, round=earlier_round, options=options)

    if prerequisite not in entries:
        first = move_entry(box, flag.prerequisite_points, prerequisite)
        if flag.prerequisite_points and not _try_amendments(game, [first]):
            return InputWarning(flag.message)
        return InputWarning(
            f"{lead_in}, swap the two, with the second command as {name}'s next turn:",
            (first.command, f"score {box} {points} --extra"),
        )
    if not _points(entries[prerequisite]):
        return InputWarning(f"{flag.message}, and it is crossed")
    # Two filled boxes can only be swapped through a spare, open box. The spare box holds a cross
    # meanwhile, or a low sum if it cannot be crossed, like Chance.
    for spare in (line for line in game.ruleset.score_columns if line not in entries):
        for placeholder in ("x", len(game.ruleset.dice_names) + 1):
            swap = [
                move_entry(prerequisite, placeholder, spare),
                move_entry(box, _points(entries[prerequisite]), prerequisite),
                move_entry(spare, points, box, extra=True),
            ]
            swapped = _try_amendments(game, swap)
            if swapped and swapped.position.totals[seat] > game.position.totals[seat]:
                commands = tuple(amendment.command for amendment in swap)
                return InputWarning(f"{lead_in}, swap the two:", commands)
    return InputWarning(
        f"{lead_in}, go back with yak undo until {box} is open, and enter {prerequisite} before it"
    )


def _points(step: Step) -> int:
    return step.move.to_json().points or 0


def _try_amendments(game: Game, amendments: list[Amendment]) -> Game | None:
    """Return the game after some amendments, or None if one is refused."""
    try:
        return reduce(amend, amendments, game)
    except (BadInput, IllegalMove):
        return None
