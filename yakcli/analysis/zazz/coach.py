"""The coach of ZAZZ. It weighs one throw at a time, as only cards leave anything to decide."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import comb, prod
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from yakcli.analysis.coach import (
    Batch,
    Coach,
    LuckBreakdown,
    Odds,
    Player,
    PositionSpec,
    Progress,
    RankedMove,
    Solution,
    advise,
    loss_of,
    silent,
)
from yakcli.analysis.distribution import Distribution
from yakcli.analysis.zazz.rerolls import Rerolls
from yakcli.core import limits
from yakcli.core.errors import BadInput
from yakcli.core.protocol import Position
from yakcli.engine.game import Game
from yakcli.games.zazz.moves import rerolled_by
from yakcli.games.zazz.parse_move import card_named
from yakcli.games.zazz.position import ZazzPosition
from yakcli.games.zazz.ruleset import ZazzRuleset

if TYPE_CHECKING:
    from yakcli.analysis.rng_arrays import Array
    from yakcli.analysis.zazz.grid import Grid

MOST_THROWS = 2_000_000


class ZazzCoach:
    def __init__(self, game: ZazzRuleset) -> None:
        self._game, self._mode = game, game.rules.cards.mode
        self._size = prod(comb(die.sides, die.shows) for die in game.rules.dice.values())
        self._built: Grid | None = None
        self.measure = "the expected score of this throw"
        if self._mode == "combat":
            self.measure += ", which an attacker wants low"

    def _check_size(self) -> None:
        if self._size > MOST_THROWS:
            raise BadInput(
                f"{self._game.rules.name} is too large to solve: {self._size:,} different "
                f"throws, and the limit is {MOST_THROWS:,}"
            )

    def prepare(self, progress: Progress, greedy: bool = False) -> None:
        if self._game.has_decisions:
            self._check_size()

    def _grid(self, progress: Progress = silent) -> Grid:
        from yakcli.analysis.zazz.grid import Grid

        self._check_size()
        self._built = self._built or Grid(self._game, progress)
        return self._built

    @cached_property
    def _rerolls(self) -> Rerolls:
        self._check_size()
        return Rerolls(self._game.throws)

    def rank(self, position: Position, greedy: bool = False) -> list[RankedMove]:
        moves = position.legal_moves()
        if not position.dice:
            return advise(moves, [self._mean_throw])
        worths = [self._rerolls.expected(position.dice, rerolled_by(move)) for move in moves]
        return advise(moves, worths, minimise=self._mode == "combat")

    @cached_property
    def _mean_throw(self) -> float:
        return self.solve(silent, True).expected

    def suppose(self, typed: PositionSpec, warn: Callable[[str], None]) -> Position:
        rules = self._game.rules
        if typed.open is not None or typed.rolls_left is not None or typed.no_bonus:
            raise BadInput(f"--open, --rolls-left and --no-bonus have no meaning in {rules.name}")
        totals = self._totals("0,0" if typed.totals is None else typed.totals)
        position = replace(self._game.start(len(totals)), totals=totals)
        if typed.dice is None and typed.card is None:
            return position
        if self._mode == "none":
            raise BadInput(
                f"a throw in {rules.name} leaves nothing to decide", "yak eval scores it"
            )
        if typed.dice is None or typed.card is None:
            raise BadInput("give both the throw and the card: --dice '134 6 3 8 14' --card must-2")
        cards = tuple(sorted(card_named(position, name.strip()) for name in typed.card.split(",")))
        for card in cards:
            if cards.count(card) > (copies := self._game.kinds[card].copies):
                raise BadInput(f"the deck has only {copies} of {card}")
        position = replace(position, dice=self._game.read_roll(typed.dice))
        if self._mode == "combat":
            return replace(position, totals=(0, 0), mover=1, hands=((), cards))
        if len(cards) > 1:
            raise BadInput(f"only one card is drawn at a time in {rules.name}")
        return replace(position, card=cards[0])

    def _totals(self, typed: str) -> tuple[int, ...]:
        words, target = typed.replace(",", " ").split(), self._game.rules.target
        if not 1 <= len(words) <= limits.PLAYERS or not all(
            word.isdecimal() and len(word) < 9 and int(word) < target for word in words
        ):
            raise BadInput(
                f"--totals takes 1 to {limits.PLAYERS} totals under {target}, as in 40,0"
            )
        return tuple(map(int, words))

    def odds(self, position: Position, progress: Progress) -> Odds:
        from yakcli.analysis.zazz.race import win_chances

        throw = self._grid(progress).throw_chances()
        odds = Odds(f"the score of {self._subject}.", throw=Distribution(throw.tolist()))
        if self._mode == "none":
            odds.wins = win_chances(cast(ZazzPosition, position), throw)
        else:
            odds.note += " With cards, the chances to win are not worked out."
        return odds

    @property
    def _subject(self) -> str:
        cards = {"draw": " and any card from a full deck", "combat": " that no card is played on"}
        return "one throw" + cards.get(self._mode, "")

    def solve(self, progress: Progress, distribution: bool) -> Solution:
        spread = Distribution(self._grid(progress).throw_chances().tolist())
        return Solution(self._subject, spread.mean, spread)

    def accounts(self, game: Game) -> list[LuckBreakdown]:
        """Luck is all that a player's own choices do not explain, the others' cards included."""
        accounts = [LuckBreakdown(0.0, total, 0.0) for total in game.position.totals]
        for step in game.steps():
            before = cast(ZazzPosition, step.before.position)
            account = accounts[before.thrower]
            if not before.after(step.move, step.chance).dice:
                account.expected += self._mean_throw
                account.luck -= self._mean_throw
            if before.card:
                account.luck += loss_of(self.rank(before), step.move)
        return accounts

    @property
    def can_batch(self) -> bool:
        return self._mode == "none" and self._size <= MOST_THROWS

    def batch(
        self,
        seats: Sequence[Player | None],
        seeds: Array,
        record: bool,
        progress: Progress = silent,
    ) -> Batch:
        totals, turns = self._grid().race(len(seats), seeds)
        nothing: list[list[int]] = [[]] * (len(seeds) * record)
        return Batch(dict(enumerate(totals)), dict.fromkeys(range(len(seats)), nothing), turns)


def coach(game: ZazzRuleset) -> Coach:
    return ZazzCoach(game)
