"""Batches of games of one card: in the kernel, or in the engine if no tables can hold the rules."""

from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from yakcli import __version__
from yakcli.core import rng
from yakcli.core.arguments import as_int
from yakcli.core.errors import BadInput
from yakcli.core.moves import NO_CHANCE, PASS, ROLL, Move, Roll
from yakcli.core.text import counted
from yakcli.envs.encoding import Encoding
from yakcli.games.scorecard.position import Score, ScorecardPosition
from yakcli.games.scorecard.scoring import Offer, blank_card
from yakcli.solver.kernel.play import UInt64s
from yakcli.solver.kernel.step import Flags, Masks, Observations, Stepped, SteppedGames, Stepper
from yakcli.solver.kernel.tables import Floats
from yakcli.solver.scorecard.best_play import best_play_of
from yakcli.solver.scorecard.simulate import stepper_of
from yakcli.solver.scorecard.size import is_solvable, too_large


class RoundCard:
    """The card of one round. It never changes, so copies of an environment share it."""

    def __init__(self, encoding: Encoding, round_: int) -> None:
        rules = encoding.ruleset.rules
        self.encoding, self.round = encoding, as_int("round", round_)
        if not 1 <= self.round <= rules.rounds:
            rounds = counted(rules.rounds, "round")
            raise BadInput(f"there is no round {self.round}, since {rules.name} has {rounds}")
        self.scoring = encoding.ruleset.scoring_in(self.round)

    def __deepcopy__(self, memo: object) -> "RoundCard":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return RoundCard, (self.encoding, self.round)

    def start(self, seeds: UInt64s) -> "CardGames":
        """Start a game for each seed."""
        if is_solvable(self.scoring):
            return KernelGames(self, seeds)
        return EngineGames(self, seeds)

    def values(self, games: "CardGames") -> Floats:
        """Return the exact value of each action. The first call may have to solve the rules."""
        if not isinstance(games, KernelGames):
            raise too_large(self.scoring)
        return games.values(self._expected_to_come)

    @cached_property
    def _expected_to_come(self) -> Floats:
        return np.frombuffer(best_play_of(self.scoring).table.whole())

    @cached_property
    def stepper(self) -> Stepper:
        return stepper_of(self.scoring, self.round, self.encoding.shown)


class KernelGames(SteppedGames):
    """The kernel's games of a card. A pickle has the card in place of its tables."""

    def __init__(self, card: RoundCard, seeds: UInt64s) -> None:
        super().__init__(card.stepper, seeds)
        self._card = card

    def __getstate__(self) -> tuple[str, RoundCard, NDArray[Any]]:
        return __version__, self._card, self._games

    def __setstate__(self, state: tuple[str, RoundCard, NDArray[Any]]) -> None:
        version, self._card, self._games = state
        if version != __version__:  # The games index tables that another version may lay out anew.
            raise BadInput(f"this environment was pickled by yakcli {version}, not {__version__}")
        self._stepper = self._card.stepper


class _EngineGame:
    """One game after another, played by the engine."""

    def __init__(self, card: RoundCard, seed: int) -> None:
        self._card, self._first_seed, self._later_games = card, seed, 0
        self._start(seed)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the position's scoring, which cannot be pickled, and which the card has."""
        return vars(self) | {"_position": asdict(self._position) | {"scoring": None}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._position = ScorecardPosition(**state["_position"] | {"scoring": self._card.scoring})

    def _start(self, seed: int) -> None:
        scoring = self._card.scoring
        self.seed, self.is_over = seed, False
        self._position = ScorecardPosition(scoring, (blank_card(scoring),), round=self._card.round)
        self._play(ROLL)

    def start_next(self) -> None:
        self._start(rng.nth_seed(self._first_seed, self._later_games))
        self._later_games += 1

    def _play(self, move: Move) -> None:
        chance = self._position.resolve_chance(move, NO_CHANCE, self.seed)
        self._position = self._position.after(move, chance)

    def _scores(self) -> list[Offer]:
        index = self._card.scoring.index
        return [(index[score.trick], score.points) for score in self._position.scores()]

    def _move(self, action: int) -> Move | None:
        """Return the move of an action, or None if it is illegal."""
        encoding, position = self._card.encoding, self._position
        if action < encoding.holds:
            return Roll(encoding.held(position.dice, action)) if position.rolls_left else None
        points, trick = dict(self._scores()), action - encoding.holds
        if trick in points:
            return Score(encoding.tricks[trick], points[trick])
        return PASS if action == encoding.actions - 1 and not points else None

    def step(self, action: int) -> tuple[int, bool]:
        """Return the action's points, and whether it was illegal."""
        if self.is_over:
            self.start_next()
            return 0, False
        position, move = self._position, self._move(action)
        if move is None:
            self.is_over = True
            return 0, True
        if isinstance(move, Roll):
            self._play(move)
            return 0, False
        # The engine would go on to the next round, so the next turn is started here.
        card = position.card_after(move, position.resolve_chance(move, NO_CHANCE, self.seed))
        self.is_over = not card.state.open
        if not self.is_over:
            self._position = replace(
                position, cards=(card,), number=position.number + 1, thrown=0, dice=(), held=()
            )
            self._play(ROLL)
        return card.total - position.card.total, False

    def observe(self) -> tuple[Observations, Masks]:
        encoding, position = self._card.encoding, self._position
        if self.is_over:
            only_pass = np.arange(encoding.actions) == encoding.actions - 1
            return np.zeros_like(encoding.high), only_pass.astype(np.int8)
        state = position.card.state
        return encoding.encode(position.dice, position.rolls_left, state, self._scores())


class EngineGames:
    """The same as `KernelGames`, for any rules but far more slowly."""

    def __init__(self, card: RoundCard, seeds: UInt64s) -> None:
        self._card = card
        self._games = [_EngineGame(card, seed) for seed in seeds.tolist()]

    @property
    def seeds(self) -> UInt64s:
        return np.array([game.seed for game in self._games], np.uint64)

    def start(self, which: Flags, seeds: UInt64s) -> None:
        for number, seed in zip(np.flatnonzero(which), seeds.tolist(), strict=True):
            self._games[number] = _EngineGame(self._card, seed)

    def start_next(self, which: Flags) -> None:
        for number in np.flatnonzero(which):
            self._games[number].start_next()

    def observe(self) -> tuple[Observations, Masks]:
        observations, masks = zip(*(game.observe() for game in self._games), strict=True)
        return np.array(observations), np.array(masks)

    def step(self, actions: NDArray[np.int64]) -> Stepped:
        pairs = zip(self._games, actions.tolist(), strict=True)
        rewards, was_illegal = zip(*[game.step(action) for game, action in pairs], strict=True)
        is_over = np.array([game.is_over for game in self._games])
        return Stepped(*self.observe(), np.array(rewards, float), is_over, np.array(was_illegal))


CardGames = KernelGames | EngineGames
