"""Hints: the legal moves ranked for a goal, and the players' chances to win."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from yakcli.coach.base import WinChances, chance_evaluator_for, coach_of, evaluator_for
from yakcli.coach.positions import BotPosition, PositionOptions, resolve_position
from yakcli.core.arguments import Path
from yakcli.core.family import Position, Ruleset
from yakcli.core.moves import Move
from yakcli.core.result import short_repr
from yakcli.core.text import percent
from yakcli.games.arguments import Rules, Settings
from yakcli.solver.goals import Goal, Win, parse_goal, require_rivals
from yakcli.system.progress import Progress, as_progress

if TYPE_CHECKING:
    from yakcli.moves.game import Game

MIN_GAIN = 0.005  # The smallest gain in the chance to win that a hint for points mentions.


class Hint(NamedTuple):
    """A legal move, its expected points, and what it loses against the best move.

    If the goal is the win or a total, `to_come` and `loss` are chances from 0 to 1.
    """

    move: str
    to_come: float
    loss: float

    def to_dict(self) -> dict[str, Any]:
        """Return the three fields by name."""
        return self._asdict()


class Hints(list[Hint]):
    """A hint for each legal move, best first. `exact` is False if they are estimates."""

    def __init__(
        self, ruleset: Ruleset, position: Position, goal: Goal, progress: Progress
    ) -> None:
        require_rivals(goal, len(position.totals))
        self.ruleset, self.position = ruleset, position
        self._evaluator = evaluator_for(ruleset, goal)
        self._evaluator.prepare(progress)
        self.ranking = sorted(self._evaluator.rank(position), key=lambda ranked: ranked.order)
        super().__init__(Hint(each.move.text, each.value, each.loss) for each in self.ranking)
        self.measure = self._evaluator.measure  # What `to_come` means, in words.
        self.exact = self._evaluator.is_exact(position)

    def __repr__(self) -> str:
        return short_repr(self)

    def __getstate__(self) -> dict[str, Any]:
        """Keep the answers and drop the ruleset, which cannot be pickled."""
        return {name: getattr(self, name) for name in ("ranking", "exact", "measure", "why")}

    @cached_property
    def why(self) -> str:
        """A sentence on why the best move is best. It is computed on first use."""
        return self._evaluator.explain(self.position, self.ranking[0].move)

    def to_dict(self) -> dict[str, Any]:
        """Return what `yak hint --json` prints. There, `to_come` is in points for every goal."""
        moves = []
        for ranked in self.ranking:
            move = {"move": ranked.move.text, "to_come": ranked.value, "loss": ranked.loss}
            if ranked.by_points:
                move |= {"to_come": ranked.by_points.value, "chance": ranked.value}
            moves.append(move)
        if self.ranking[0].by_points:
            return {"moves": moves, "exact": self.exact, "why": self.why}
        return {"moves": moves, "why": self.why}


def hint(
    game: Game | Path | BotPosition | None = None,
    *,
    goal: str | int | None = None,
    perfect: bool = False,
    rules: Rules | None = None,
    settings: Settings = (),
    progress: Progress | None = None,
    **options: Unpack[PositionOptions],
) -> Hints:
    """Rank the legal moves, best first, as `yak hint` does.

    Args:
        game: A game, its file, or the position that a bot was sent, as a dict or as JSON.
        goal: "points" (the default), "win", or a final total to reach.
        perfect: Whether to play to win by the table of `solve(players=2)`.
        rules, settings: As for `new_game`. A game, and a bot in a tournament, need neither.
        progress: A function `(label, done, total)` that is called during long work. A `total`
            of -1 means that the label is a notice, such as what the work will cost.
        **options: In place of `game`, the command's `dice`, `rolls_left`, `open`, `card`,
            `no_bonus`, `rival`, `lead`, `totals` and `round`, as text, lists or (`card`) a dict.

    Raises:
        BadInput: The position or the goal is not valid, or the rules are too large to solve.
        IllegalMove: The game is over.

    Example:
        hint(dice=[6, 6, 6, 6, 1], rolls_left=1, open=["chance", "run"])[0].move
    """
    if game is None and not options:
        raise TypeError("hint() needs a game, or keywords such as dice that describe a position")
    parsed_goal = parse_goal(goal, perfect)
    ruleset, found, _ = resolve_position(game, options, rules, settings)
    return Hints(ruleset, found, parsed_goal, as_progress(progress))


def has_quick_chances(ruleset: Ruleset, position: Position) -> bool:
    """Tell whether the chances to win are quick enough to compute by default."""
    return len(position.totals) > 1 and coach_of(ruleset).has_quick_chances()


def better_to_win(for_points: Hints, describe: Callable[[Move], str], progress: Progress) -> str:
    """Say which move wins noticeably more often than the best for points. Return "" if none."""
    ruleset, position = for_points.ruleset, for_points.position
    if len(for_points) < 2 or not has_quick_chances(ruleset, position):
        return ""
    to_win = Hints(ruleset, position, Win(), progress)
    usual = next(each for each in to_win.ranking if each.move == for_points.ranking[0].move)
    best = to_win.ranking[0]
    misses_a_sure_win = best.value == 1 and usual.loss
    if usual.loss < MIN_GAIN and not misses_a_sure_win:
        return ""
    chances = f"{percent(best.value)} against {percent(usual.value)}"
    return f"To win, {describe(best.move)} is better: {chances} ({exactness(to_win.exact)})."


def exactness(is_exact: bool) -> str:
    return "exact" if is_exact else "an estimate"


def win_chances(ruleset: Ruleset, position: Position, progress: Progress) -> WinChances:
    evaluator = chance_evaluator_for(ruleset, Win())
    evaluator.prepare(progress)
    return WinChances(evaluator.chances(position), evaluator.is_exact(position))
