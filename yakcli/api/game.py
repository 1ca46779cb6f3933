"""The Python API, for scripts that outgrow the shell."""

import operator
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from yakcli.analysis.goals import Goal, Points, parse_goal
from yakcli.analysis.hints import rank_moves
from yakcli.analysis.progress import silent
from yakcli.bots.positions import read_position
from yakcli.bots.seated import name_warnings, seated_bots
from yakcli.core.errors import BadInput
from yakcli.core.family import Position, Ruleset
from yakcli.core.moves import InputWarning
from yakcli.core.text import joined
from yakcli.engine import game as engine
from yakcli.engine.document import decode_json, read_game, write_game
from yakcli.engine.store import GameFile, GameInMemory
from yakcli.games.grammar import parse_request
from yakcli.games.rules_file import DEFAULT, load_ruleset
from yakcli.service import GameService, set_up

Path = str | os.PathLike[str]


class Hint(NamedTuple):
    move: str
    to_come: float
    loss: float


class Roll(NamedTuple):
    """`parts` are the achieved tricks, best first, or the terms of a ZAZZ throw's sum."""

    dice: tuple[int, ...]
    points: int
    parts: list[tuple[str, int]]


class Game:
    """One moment of a game, from `new_game` or `load`. It never changes: a move gives a new one."""

    def __init__(self, game: engine.Game) -> None:
        self._game = game

    def __repr__(self) -> str:
        return f"<Game of {self._game.ruleset.rules.name}: {self.totals}>"

    def __getstate__(self) -> bytes:
        return write_game(self._game)

    def __setstate__(self, state: bytes) -> None:
        self._game = read_game(state, warnings.warn)

    @property
    def player(self) -> str | None:
        """Who must move; None once the game is over."""
        return None if self.over else self._game.names[self._game.mover]

    @property
    def dice(self) -> tuple[int, ...]:
        return self._game.position.dice

    @property
    def totals(self) -> dict[str, int]:
        return dict(zip(self._game.names, self._game.position.totals, strict=True))

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def winners(self) -> list[str]:
        return self._game.winners

    @property
    def _service(self) -> GameService:
        return GameService(GameInMemory(self._game))

    def moves(self) -> list[str]:
        return [move.text for move in self._game.position.legal_moves()]

    def apply(self, move: str) -> "Game":
        """The game after this move, and after any seated bots have answered it."""
        change = self._service.play(parse_request(move))
        _warn_caller(change.warnings)
        return Game(change.after)

    def undo(self, count: int = 1) -> "Game":
        return Game(self._service.undo(count).after)

    def hint(self) -> list[Hint]:
        """Every legal move, best first."""
        self._game.require_in_progress()
        return _hints(self._game.ruleset, self._game.position, Points())

    def to_dict(self) -> dict[str, Any]:
        """The game as `yak show --json` gives it."""
        return msgspec.json.decode(write_game(self._game), type=dict[str, Any])

    def save(self, path: Path) -> None:
        """Write a new file or replace a saved game, atomically. Any other file is refused."""
        GameService(_file(path)).save(self._game)


def new_game(
    players: Sequence[str] = ("Player",),
    *,
    rules: Path = DEFAULT,
    settings: Sequence[str] = (),
    seed: int | None = None,
) -> Game:
    """Start a game, as `yak new` does. `settings` are KEY=VALUE, as for --set."""
    seed = None if seed is None else int(operator.index(seed))  # NumPy's integers too.
    opening = set_up(_ruleset(rules, settings), _several(players, "players"), seed)
    _warn_caller(name_warnings(opening.setup.seats))
    return Game(GameService(GameInMemory()).start(opening)[0])


def load(path: Path) -> Game:
    game = _file(path).load()
    seated_bots(game)  # Refuses a bot that this version does not have.
    return Game(game)


def score_roll(
    dice: str | Sequence[int], *, rules: Path = DEFAULT, settings: Sequence[str] = ()
) -> Roll:
    """Score one roll, as `yak eval` does."""
    ruleset = _ruleset(rules, settings)
    roll = ruleset.read_roll(dice if isinstance(dice, str) else joined(dice))
    worth = ruleset.score_roll(roll)
    return Roll(roll, worth.points, worth.parts)


def hint(
    position: Mapping[str, Any] | str | bytes,
    *,
    goal: str | int | None = None,
    rules: Path | None = None,
    settings: Sequence[str] = (),
) -> list[Hint]:
    """Rank the moves of a position that a bot was sent, best first, as `yak hint` does.

    A bot in a tournament never needs `rules` or `settings`.
    """
    text = position.encode(errors="replace") if isinstance(position, str) else position
    document = decode_json(text) if isinstance(text, bytes) else text
    given = _ruleset(rules or DEFAULT, settings) if rules or settings else None
    aim = parse_goal(None if goal is None else str(goal), False)
    return _hints(*read_position(document, given)[:2], aim)


def _hints(ruleset: Ruleset, position: Position, goal: Goal) -> list[Hint]:
    ranking = rank_moves(ruleset, position, goal, silent)
    return [Hint(each.move.text, each.worth, each.loss) for each in ranking.moves]


def _warn_caller(found: Sequence[InputWarning]) -> None:
    for warning in found:
        warnings.warn(warning.text(), stacklevel=3)


def _several(texts: Sequence[str], what: str) -> Sequence[str]:
    if isinstance(texts, str):
        raise BadInput(f"{what} must be a list, as in [{texts!r}]")
    return texts


def _ruleset(rules: Path, settings: Sequence[str]) -> Ruleset:
    return load_ruleset(os.fspath(rules), _several(settings, "settings"), warnings.warn)


def _file(path: Path) -> GameFile:
    return GameFile(os.fspath(path), lambda message: warnings.warn(message, stacklevel=2))
