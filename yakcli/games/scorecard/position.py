"""The moves and positions of a scorecard game."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core import rng
from yakcli.core.dice import Dice, Die, Labels, label_of, spell, wrong_count
from yakcli.core.errors import IllegalMove
from yakcli.core.family import Position, is_in_step, next_seat
from yakcli.core.moves import (
    NO_CHANCE,
    NO_MOVES,
    ONLY_ROLL,
    PASS,
    ROLL,
    Chance,
    Move,
    MoveJson,
    Moves,
    Pass,
    Roll,
)
from yakcli.core.text import quoted
from yakcli.games.scorecard import trick_sets
from yakcli.games.scorecard.scoring import Scorecard, Scoring, blank_card
from yakcli.games.scorecard.trick_sets import TrickSet

Indexes = tuple[int, ...]  # Of dice, from 0. Players call them positions, and count from 1.


class Score(Move, frozen=True):
    """A move that ends the turn by filling a trick's box. With 0 points, it is a cross."""

    verb = "score"
    trick: str
    points: int

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.trick,)

    @property
    def words(self) -> str:
        return f"{'score' if self.points else 'cross'} {self.trick}"

    def to_json(self) -> MoveJson:
        return MoveJson(self.text, points=self.points)


class PadScore(Score, frozen=True):
    """A whole turn entered on the pad: its trick, with its points or its final dice."""

    is_from_pad = True
    dice: Dice = ()
    labels: Labels = ()
    all_alike: bool = False  # Whether the dice were all alike, if the rules reward that.
    claims_alike: bool = False  # Whether the player gave --extra to say so.
    first_throw: bool = False

    @property
    def arguments(self) -> tuple[str, ...]:
        words = (
            ["--dice", spell(self.dice, self.labels, ",")]
            if self.dice
            else [str(self.points or "x")]
        )
        if self.claims_alike:
            words.append("--extra")
        if self.first_throw:
            words.append("--first-throw")
        return self.trick, *words


class PadPass(Pass, frozen=True):
    """A whole turn entered on the pad that achieved no trick, so yak picks one to cross."""

    is_from_pad = True
    dice: Dice = ()
    labels: Labels = ()

    @property
    def text(self) -> str:
        return f"pass --dice {spell(self.dice, self.labels, ',')}" if self.dice else "score x"


class Mark(Move, frozen=True):
    """A hold or a release. `numbers` are faces, or positions from 1."""

    only_marks = True
    numbers: tuple[int, ...]
    by_position: bool
    held: Indexes  # All the dice that are held after the move.
    labels: Labels = ()

    @property
    def arguments(self) -> tuple[str, ...]:
        if self.by_position:
            return "--at", *map(str, self.numbers)
        return tuple([label_of(face, self.labels) for face in self.numbers])


class Hold(Mark, frozen=True):
    verb = "hold"


class Release(Mark, frozen=True):
    verb = "release"


def keeps_of(dice: Dice) -> list[Dice]:
    """List the distinct subsets of sorted dice: the largest first, then by lowest faces."""
    sizes = range(len(dice), -1, -1)
    return [keep for size in sizes for keep in sorted(set(combinations(dice, size)))]


# Equal moves are one object where possible, which is quicker to hash and to compare.
_shared_roll = lru_cache(maxsize=4096)(Roll)
_shared_score = lru_cache(maxsize=4096)(Score)


@lru_cache(maxsize=1024)
def _roll_moves(dice: Dice, labels: Labels) -> tuple[Roll, ...]:
    return tuple([_shared_roll(keep, labels) for keep in keeps_of(dice)])


class _Offered(Struct, eq=False):
    """The tricks that sorted dice could fill on a blank card, and the move for each one."""

    dice: Dice
    labels: Labels
    tricks: TrickSet
    scores: dict[TrickSet, Score]


@lru_cache(maxsize=2048)
def _offered(scoring: Scoring, dice: Dice, as_joker: bool, on_first_throw: bool) -> _Offered:
    scores = {
        trick_sets.only(trick): _shared_score(scoring.names[trick], points)
        for trick, points in scoring.offers(dice, as_joker, on_first_throw)
    }
    return _Offered(dice, scoring.die.labels, sum(scores), scores)


@lru_cache(maxsize=4096)
def _legal_moves(offered: _Offered, tricks: TrickSet, may_roll: bool) -> Moves:
    """Return the moves for dice that may be scored in these tricks."""
    scores = [score for trick, score in offered.scores.items() if trick & tricks]
    rolls = _roll_moves(offered.dice, offered.labels) if may_roll else ()
    passes = [] if scores else [PASS]
    return Moves([*scores, *passes, *rolls])  # Tournament logs and ties depend on this order.


def find_indexes(faces: Dice, dice: Dice, among: Indexes) -> Indexes | None:
    """Find the faces at the indexes in `among`, earliest first. Return None if one is missing."""
    wanted, found = list(faces), []
    for index in among:
        if dice[index] in wanted:
            wanted.remove(dice[index])
            found.append(index)
            if not wanted:
                break
    found.sort()
    return None if wanted else tuple(found)


@lru_cache(maxsize=1024)
def other_indexes(held: Indexes, count: int) -> Indexes:
    return tuple([index for index in range(count) if index not in held])


def find_held_first(faces: Dice, dice: Dice, held: Indexes) -> Indexes | None:
    """Find the faces among all the dice, preferring those that are already held."""
    return find_indexes(faces, dice, held + other_indexes(held, len(dice)))


class ScorecardPosition(Position, frozen=True):
    """The state of a scorecard game between two moves."""

    scoring: Scoring
    cards: tuple[Scorecard, ...]
    mover: int = 0  # The seat to move.
    round: int = 1
    number: int = 1  # Of the turn, within the round.
    thrown: int = 0  # The throws made in this turn.
    dice: Dice = ()
    held: Indexes = ()
    over: bool = False
    is_catching_up: bool = False  # Whether someone who came late is still behind the others.
    skipped_seat: int | None = None  # The seat with a full card that this turn passed over.

    @property
    def seat(self) -> int | None:
        return None if self.over else self.mover

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple([card.total for card in self.cards])

    @property
    def turn(self) -> tuple[int, int, int]:
        return self.round, self.mover, self.number

    @property
    def rng_counter(self) -> int:
        return rng.counter(self.round, self.mover, self.number, self.thrown)

    @property
    def solitaire_turns(self) -> int:
        return self.round * len(self.scoring.names)

    def has_just_skipped(self, seat: int) -> bool:
        return seat == self.skipped_seat and not self.dice

    @property
    def card(self) -> Scorecard:
        return self.cards[self.mover]

    @property
    def die(self) -> Die:
        return self.scoring.die

    @property
    def rolls_left(self) -> int:
        return self.scoring.rules.throws - self.thrown

    @property
    def held_faces(self) -> Dice:
        return tuple(sorted([self.dice[index] for index in self.held]))

    def scores(self) -> list[Score]:
        """List the ways to score the dice now, in card order."""
        if not self.dice:
            return []
        dice = tuple(sorted(self.dice))
        options = self.scoring.options(dice, self.card.state.open, on_first_throw=self.thrown == 1)
        return [Score(self.scoring.names[trick], points) for trick, points in options]

    def rolls(self) -> Sequence[Roll]:
        if not self.dice:
            return () if self.over else (ROLL,)
        return _roll_moves(tuple(sorted(self.dice)), self.die.labels) if self.rolls_left else ()

    def legal_moves(self) -> Moves:
        if not self.dice:
            return NO_MOVES if self.over else ONLY_ROLL
        scoring, open_ = self.scoring, self.cards[self.mover].state.open
        dice, thrown = tuple(sorted(self.dice)), self.thrown
        usable, as_joker = scoring.usable(scoring.joker.face_of(dice), open_)
        offered = _offered(scoring, dice, as_joker, thrown == 1 and scoring.has_first_throw_bonus)
        # Many cards differ only in tricks that these dice miss, and so share their moves.
        return _legal_moves(offered, usable & offered.tricks, thrown < scoring.rules.throws)

    def words_for(self, move: Move) -> str:
        if isinstance(move, Score):
            return Score(self.scoring.rules.title(move.trick), move.points).words
        return move.words

    def with_final_dice(self, dice: Dice, on_first_throw: bool = False) -> "ScorecardPosition":
        """Return the position as if the turn had ended with these dice."""
        return replace(self, dice=dice, thrown=1 if on_first_throw else self.scoring.rules.throws)

    def final_decision(self, move: Move) -> "tuple[ScorecardPosition, Move] | None":
        if not isinstance(move, PadScore | PadPass) or not move.dice:
            return None
        if isinstance(move, PadPass):
            return self.with_final_dice(move.dice), PASS
        thrown = self.with_final_dice(move.dice, move.first_throw)
        return thrown, Score(move.trick, move.points) if thrown.scores() else PASS

    def held_by(self, roll: Roll) -> Indexes:
        """Return the indexes of the dice that a legal roll holds."""
        if not (faces := roll.hold):
            return ()
        showing = [index for index, face in enumerate(self.dice) if face in faces]
        if len(showing) == len(faces):  # As is usual, there is no choice among equal dice.
            return tuple(showing)
        return find_held_first(faces, self.dice, self.held) or ()

    def with_thrown(self, held: Indexes, thrown: Sequence[int]) -> Dice:
        """Return the dice after a roll. The new faces replace the unheld dice from the left."""
        dice = list(thrown)
        for index in held:
            dice.insert(index, self.dice[index])
        return tuple(dice)

    def _seeded_dice(self, held: Indexes, seed: int) -> Dice:
        scoring, bits = self.scoring, rng.random_u64(seed, rng.DICE, self.rng_counter)
        thrown = rng.row_of_dice(bits, scoring.rules.dice - len(held), scoring.die.faces)
        return self.with_thrown(held, thrown) if held else thrown

    def resolve_chance(self, move: Move, given: Chance, seed: int) -> Chance:
        if not isinstance(move, Roll):
            return self._resolve_cross(given, seed) if isinstance(move, Pass) else NO_CHANCE
        if given.dice is not None:
            self._check_throw(move, given.dice)
            return Chance(given.dice)
        return Chance(self._seeded_dice(self.held_by(move), seed))

    def _resolve_cross(self, given: Chance, seed: int) -> Chance:
        scoring = self.scoring
        tricks = scoring.crossable(self.card.state.open)
        if given.cross is None:
            bits = rng.random_u64(seed, rng.CROSS, rng.counter(*self.turn, 0))
            return Chance(cross=scoring.names[tricks[bits % len(tricks)]])
        if scoring.index.get(given.cross) not in tricks:
            raise IllegalMove(f"{quoted(given.cross)} is not an open trick to cross")
        return Chance(cross=given.cross)

    def _check_throw(self, roll: Roll, dice: Dice) -> None:
        rules = self.scoring.rules
        if len(dice) != rules.dice:
            raise IllegalMove(wrong_count(len(dice), rules.dice))
        if not set(dice).issubset(self.die.faces):
            raise IllegalMove(f"{self.die.name} cannot show all of {self.die.spell(dice)}")
        if any(dice[index] != self.dice[index] for index in self.held_by(roll)):
            raise IllegalMove("a held die has changed")

    def after(self, move: Move, chance: Chance) -> "ScorecardPosition":
        if isinstance(move, Roll):
            return replace(self, dice=chance.dice, held=self.held_by(move), thrown=self.thrown + 1)
        if isinstance(move, Mark):
            return replace(self, held=move.held)
        cards = list(self.cards)
        cards[self.mover] = self.card_after(move, chance)
        if self.is_catching_up:
            return self._next_turn(cards)
        if self.mover + 1 < len(cards):
            mover, number = self.mover + 1, self.number
        elif self.number < len(self.scoring.names):
            mover, number = 0, self.number + 1
        else:
            return self._next_turn(cards)
        # If someone joins during a late-comer's first turn, the seats go on in plain order, which
        # saved logs depend on. Those who were ahead then fill their cards first.
        if not cards[mover].state.open:
            return replace(self._next_turn(cards), skipped_seat=mover)
        return ScorecardPosition(self.scoring, tuple(cards), mover, self.round, number)

    def after_seeded(self, move: Move, seed: int) -> "ScorecardPosition":
        if isinstance(move, Roll):
            held = self.held_by(move)  # The two separate steps would each find these.
            dice = self._seeded_dice(held, seed)
            return replace(self, dice=dice, held=held, thrown=self.thrown + 1)
        if isinstance(move, Score):
            return self.after(move, NO_CHANCE)
        return super().after_seeded(move, seed)

    def card_after(self, move: Move, chance: Chance) -> Scorecard:
        """Return the mover's card after a score or a pass."""
        scoring, card, extra = self.scoring, self.cards[self.mover], 0
        if not isinstance(move, Score):
            return card.filled(scoring, scoring.index[chance.cross or ""], 0)
        if card.state.extra_earned:
            joker = scoring.joker
            alike = move.all_alike if isinstance(move, PadScore) else joker.face_of(self.dice)
            extra = joker.extra_bonus(alike, is_earned=True)
        return card.filled(scoring, scoring.index[move.trick], move.points, extra)

    def round_of(self, card: Scorecard) -> int:
        """Return a card's round, which can be later than that of a mover who is catching up."""
        return min(max(self.round, len(card.rounds) + 1), self.scoring.rules.rounds)

    def _next_turn(self, cards: list[Scorecard]) -> "ScorecardPosition":
        """Start the turn of the seat that has had the fewest, and a new round if one is due."""
        tricks, rounds = len(self.scoring.names), self.scoring.rules.rounds
        turns = [card.turns for card in cards]
        rounds_done, filled = divmod(min(turns), tricks)
        scoring = self.scoring.of_round(rounds_done + 1)
        for seat, card in enumerate(cards):
            if len(card.rounds) < rounds_done:
                round_totals = (*card.rounds, card.round_total)
                next_card = card if rounds_done == rounds else blank_card(scoring)
                cards[seat] = replace(next_card, total=card.total, rounds=round_totals)
        if rounds_done == rounds:
            return ScorecardPosition(self.scoring, tuple(cards), round=rounds, over=True)
        return ScorecardPosition(
            scoring,
            tuple(cards),
            mover=next_seat(turns),
            round=rounds_done + 1,
            number=filled + 1,
            is_catching_up=not is_in_step(turns),
        )

    def with_late_seat(self) -> "ScorecardPosition":
        cards = (*self.cards, blank_card(self.scoring.of_round(1)))
        if not self.dice:
            return self._next_turn(list(cards))
        return replace(self, cards=cards, is_catching_up=(self.round, self.number) > (1, 1))

    def without_seat(self, seat: int) -> "ScorecardPosition":
        cards = self.cards[:seat] + self.cards[seat + 1 :]
        if self.dice and seat != self.mover:
            mover = self.mover - 1 if seat < self.mover else self.mover
            return replace(self, cards=cards, mover=mover)
        return self._next_turn(list(cards))
