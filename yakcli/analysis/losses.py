"""Sums of a player's losses against best play, by the kind of decision and by trick."""

from collections.abc import Callable, Sequence

from msgspec import Struct, field

from yakcli.analysis.coach import coach_of
from yakcli.analysis.distribution import Z95
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision, decisions_for_points, loss_in, pad_turns
from yakcli.core.family import Ruleset
from yakcli.core.result import Result
from yakcli.engine.game import Game

DEFAULT_GRADED_GAMES = 40  # For each bot.
_COSTLIEST = 3  # How many of each bot's costliest moves are reported.


class Losses(Struct, array_like=True):
    """One player's losses, in points, in one game or summed over several."""

    games: int = 0
    total: float = 0.0
    by_kind: dict[str, float] = field(default_factory=dict)
    by_trick: dict[str, float] = field(default_factory=dict)  # By where the turn was scored.
    by_given_up: dict[str, float] = field(default_factory=dict)

    def add(self, other: "Losses") -> None:
        self.games += other.games
        self.total += other.total
        for sums, parts in (
            (self.by_kind, other.by_kind),
            (self.by_trick, other.by_trick),
            (self.by_given_up, other.by_given_up),
        ):
            for name, loss in parts.items():
                sums[name] = sums.get(name, 0.0) + loss

    @property
    def per_game(self) -> float | None:
        """The mean loss per game."""
        return self.total / self.games if self.games else None

    def means_per_game(self, sums: dict[str, float]) -> dict[str, float]:
        """Turn one of the tables of sums into means per game, the costliest first."""
        return {name: sums[name] / self.games for name in sorted(sums, key=lambda n: -sums[n])}


def losses_in(decisions: Sequence[Decision]) -> Losses:
    losses = Losses(games=1, total=loss_in(decisions))
    for decision in decisions:
        for sums, name in (
            (losses.by_kind, decision.kind),
            (losses.by_trick, decision.trick),
            (losses.by_given_up, decision.given_up),
        ):
            if name and decision.loss:
                sums[name] = sums.get(name, 0.0) + decision.loss
    return losses


def can_grade_quickly(ruleset: Ruleset) -> bool:
    """Tell whether a game has decisions that are quick enough to grade by default."""
    return ruleset.has_decisions and coach_of(ruleset).grades_quickly()


def fully_graded_decisions(game: Game, progress: Progress) -> list[list[Decision] | None]:
    """Grade each seat's decisions.

    A seat with turns from the pad gets None, since a partial grade would understate its loss.
    """
    has_all_moves = [not any(counts) for counts in pad_turns(game)]
    if not any(has_all_moves):
        return [None] * len(has_all_moves)
    decisions = decisions_for_points(game, progress)
    return [made if has_all_moves[seat] else None for seat, made in enumerate(decisions)]


class CostlyMove(Result, frozen=True, omit_defaults=True):
    game: int
    dice: tuple[int, ...]
    move: str
    best: str
    loss: float
    command: str  # A command line that shows the position.
    labels: tuple[str, ...] = ()  # Those of `dice`, if the rules have labels.


class BotLosses(Result, frozen=True):
    """A bot's mean losses per game, over the `graded` games."""

    name: str
    graded: int
    loss: float
    loss_error: float | None  # Half the 95% interval of `loss`.
    loss_by_kind: dict[str, float]
    loss_by_trick: dict[str, float]
    loss_by_given_up: dict[str, float]
    costliest: tuple[CostlyMove, ...]


class LossTotals:
    """An accumulator of one bot's losses and costliest moves."""

    def __init__(self, name: str, ruleset: Ruleset) -> None:
        self._die = ruleset.labelled_die
        self._name, self._losses, self._squares = name, Losses(), 0.0
        self._costliest: list[CostlyMove] = []

    @property
    def games(self) -> int:
        return self._losses.games

    def add(
        self, decisions: Sequence[Decision], game: int, command: Callable[[Decision], str]
    ) -> None:
        """Add one game's decisions, which come costliest first."""
        self._losses.add(losses_in(decisions))
        self._squares += loss_in(decisions) ** 2
        for made in decisions[:_COSTLIEST]:
            if made.loss:
                labels = tuple(map(self._die.label, made.dice)) if self._die else ()
                move = CostlyMove(
                    game, made.dice, made.move, made.best, made.loss, command(made), labels
                )
                self._costliest.append(move)
        self._costliest = sorted(self._costliest, key=lambda move: -move.loss)[:_COSTLIEST]

    def result(self) -> BotLosses:
        losses, games = self._losses, self.games
        mean = losses.total / games
        variance = max(0, self._squares / games - mean**2)
        error = Z95 * (variance / (games - 1)) ** 0.5 if games > 1 else None
        return BotLosses(
            name=self._name,
            graded=games,
            loss=mean,
            loss_error=error,
            loss_by_kind=losses.means_per_game(losses.by_kind),
            loss_by_trick=losses.means_per_game(losses.by_trick),
            loss_by_given_up=losses.means_per_game(losses.by_given_up),
            costliest=tuple(self._costliest),
        )
