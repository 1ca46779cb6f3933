"""Play takes typed lines too: a move, undo, redo, an amendment, or a change of players."""

import re
import shlex

from yakcli.core.errors import BadInput
from yakcli.core.moves import typed_points
from yakcli.core.text import quoted
from yakcli.engine.amend import Amendment
from yakcli.engine.game import Game
from yakcli.service import Change, GameService
from yakcli.views.families import view_of

PLAYER_USAGE = 'add NAME, drop NAME, or rename OLD NEW, with "quotes" round an OLD of two words'


def amend_usage(game: Game) -> str:
    if not view_of(game).has_boxes:
        return "PLAYER TURN POINTS, as in Ann 3 24"
    return "PLAYER TRICK POINTS, as in Ann sixes 24; or --to TRICK or --dice DICE for the points"


def obey_unless_a_move(service: GameService, line: str) -> Change | None:
    if found := re.fullmatch(r"(?:yak )?(undo|redo)(?:\s+([0-9]{1,9}))?", line):
        return (service.undo if found[1] == "undo" else service.redo)(int(found[2] or 1))
    match _words(line.removeprefix("yak ")):
        case ["amend", player, *words] if words:
            return service.amend(_amendment(player, words))
        case ["amend", *_]:
            raise BadInput(f"amend takes {amend_usage(service.load())}")
        case ["player", "add", *name] if name:
            return service.add_player(" ".join(name))
        case ["player", "drop", *name] if name:
            return service.drop_player(" ".join(name))
        case ["player", "rename", old, *new] if new:
            return service.rename_player(old, " ".join(new))
        case ["player", *_]:
            raise BadInput(f"player takes {PLAYER_USAGE}")
    return None


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:  # A lone quote is part of a name.
        return line.split()


def _amendment(player: str, words: list[str]) -> Amendment:
    first, *others = re.split(r"\s*--(?=[a-z])", " ".join(words))
    options = {
        name: value for name, _, value in (o.replace("=", " ").partition(" ") for o in others)
    }
    if unknown := options.keys() - {"to", "dice", "round", "extra", "first-throw"}:
        raise BadInput(f"amend has no option {quoted('--' + min(unknown))}")
    trick, _, points = first.rpartition(" ")
    has_points = bool(trick) and typed_points(points) is not None
    round_ = typed_points(options.get("round", ""))
    if "round" in options and not round_:
        raise BadInput("--round takes the number of a round")
    return Amendment(
        player,
        trick if has_points else first,
        points if has_points else None,
        dice=options.get("dice"),
        to=options.get("to"),
        extra="extra" in options,
        first_throw="first-throw" in options,
        round=round_,
    )
