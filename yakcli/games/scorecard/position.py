"""A scorecard game between two moves, and the step from one position to the next."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core import generator
from yakcli.core.dice import Dice, wrong_count
from yakcli.core.errors import IllegalMove
from yakcli.core.moves import NO_CHANCE, PASS, ROLL, Chance, Move, MoveRequest
from yakcli.core.protocol import Seat
from yakcli.core.text import joined, quoted
from yakcli.games.scorecard import holds, parse_move
from yakcli.games.scorecard.scoring import CardState, Scoring


class Scorecard(Struct, frozen=True):
    boxes: tuple[int | None, ...]
    state: CardState
    bonus: int = 0
    extra_bonus: int = 0
    total: int = 0  # Over all rounds.
    rounds: tuple[int, ...] = ()


class ScorecardPlayer(Struct, omit_defaults=True):
    """`total` is over all rounds; the card and its bonuses are this round's."""

    name: str
    total: int
    card: dict[str, int | None]
    crossed: list[str]
    bonus: int
    extra_bonus: int
    rounds: tuple[int, ...]
    bot: str | None = None


class ScorecardTurn(Struct):
    player: str
    round: int
    number: int
    rolls_left: int
    dice: Dice
    held: list[int]
    held_at: list[int]


def blank_card(scoring: Scoring) -> Scorecard:
    return Scorecard((None,) * len(scoring.names), scoring.fresh)


class ScorecardPosition(Struct, frozen=True):
    scoring: Scoring
    cards: tuple[Scorecard, ...]
    mover: int = 0
    round: int = 1
    number: int = 1
    thrown: int = 0
    dice: Dice = ()
    held: holds.Positions = ()
    over: bool = False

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
        return generator.counter(self.round, self.mover, self.number, self.thrown)

    @property
    def card(self) -> Scorecard:
        return self.cards[self.mover]

    @property
    def rolls_left(self) -> int:
        return self.scoring.rules.throws - self.thrown

    @property
    def held_faces(self) -> Dice:
        return tuple(sorted([self.dice[position] for position in self.held]))

    def options(self) -> list[tuple[int, int]]:
        """The tricks that can be scored now, with their points."""
        if not self.dice:
            return []
        return self.scoring.options(tuple(sorted(self.dice)), self.card.state.open)

    def legal_moves(self) -> Sequence[Move]:
        if not self.dice:
            return () if self.over else (ROLL,)
        names = self.scoring.names
        moves = [Move(f"score {names[t]}", points) for t, points in self.options()] or [PASS]
        if self.rolls_left:
            moves += holds.roll_moves(tuple(sorted(self.dice)))
        return moves

    def read(self, typed: MoveRequest) -> tuple[Move, Chance]:
        return parse_move.read_move(self, typed)

    def staying(self, roll: Move) -> holds.Positions:
        """Where the dice lie that a roll holds."""
        return (roll.hold and holds.find_held_first(roll.hold, self.dice, self.held)) or ()

    def with_thrown(self, roll: Move, thrown: Sequence[int]) -> Dice:
        """The dice after a roll: thrown ones fill the free positions from the left."""
        if not roll.hold:
            return tuple(thrown)
        staying, landing = self.staying(roll), iter(thrown)
        positions = range(self.scoring.rules.dice)
        return tuple([self.dice[p] if p in staying else next(landing) for p in positions])

    def resolve_chance(self, move: Move, given: Chance, seed: int) -> Chance:
        rules, verb = self.scoring.rules, move.verb
        if verb == "roll":
            if given.dice is not None:
                self._check_throw(move, given.dice)
                return Chance(given.dice)
            bits = generator.word(seed, generator.DICE, self.rng_counter)
            row = generator.row_of_dice(bits, rules.dice, rules.sides)
            return Chance(self.with_thrown(move, row))
        if verb != "pass":
            return NO_CHANCE
        names = [rules.order[trick] for trick in self.scoring.open_tricks(self.card.state.open)]
        if given.cross is None:
            bits = generator.word(seed, generator.CROSS, generator.counter(*self.turn, 0))
            return Chance(cross=names[bits % len(names)])
        if given.cross not in names:
            raise IllegalMove(f"{quoted(given.cross)} is not an open trick to cross")
        return Chance(cross=given.cross)

    def _check_throw(self, roll: Move, dice: Dice) -> None:
        rules = self.scoring.rules
        if len(dice) != rules.dice:
            raise IllegalMove(wrong_count(len(dice), rules.dice))
        if min(dice) < 1 or max(dice) > rules.sides:
            raise IllegalMove(f"a d{rules.sides} cannot show all of {joined(dice)}")
        if any(dice[position] != self.dice[position] for position in self.staying(roll)):
            raise IllegalMove("a held die has changed")

    def after(self, move: Move, chance: Chance) -> "ScorecardPosition":
        if chance.dice is not None:
            return replace(self, dice=chance.dice, held=self.staying(move), thrown=self.thrown + 1)
        if move.held_at is not None:
            return replace(self, held=move.held_at)
        cards = list(self.cards)
        cards[self.mover] = self._filled(move, chance)
        if self.mover + 1 < len(cards):
            moment = self.mover + 1, self.round, self.number
        elif self.number < len(self.scoring.names):
            moment = 0, self.round, self.number + 1
        else:
            return self._end_round(cards)
        return ScorecardPosition(self.scoring, tuple(cards), *moment)

    def trick_of(self, score: Move) -> int:
        return self.scoring.index[score.text.removeprefix("score ")]

    def _filled(self, move: Move, chance: Chance) -> Scorecard:
        card, points = self.card, move.points or 0
        if chance.cross is None:
            trick, extra = self.trick_of(move), self.scoring.extra_bonus(self.dice, card.state)
        else:
            trick, extra = self.scoring.index[chance.cross], 0
        state, paid = self.scoring.fill(card.state, trick, points)
        boxes = (*card.boxes[:trick], points, *card.boxes[trick + 1 :])
        total = card.total + points + paid + extra
        return Scorecard(
            boxes, state, card.bonus + paid, card.extra_bonus + extra, total, card.rounds
        )

    def _end_round(self, cards: list[Scorecard]) -> "ScorecardPosition":
        cards = [replace(c, rounds=(*c.rounds, c.total - sum(c.rounds))) for c in cards]
        if self.round == self.scoring.rules.rounds:
            return ScorecardPosition(self.scoring, tuple(cards), round=self.round, over=True)
        blank = blank_card(self.scoring)
        fresh = tuple(replace(blank, total=card.total, rounds=card.rounds) for card in cards)
        return ScorecardPosition(self.scoring, fresh, round=self.round + 1)

    def narrate(self, move: Move, chance: Chance) -> str:
        if chance.dice is not None:
            if not move.hold:
                return f"threw {joined(chance.dice)}"
            return f"held {joined(move.hold)} and got {joined(chance.dice)}"
        if move.held_at is not None:
            return f"is holding {joined(self.after(move, chance).held_faces) or 'no dice'}"
        if chance.cross is not None:
            return f"passed, and the cross fell on {chance.cross}"
        name, before = self.scoring.names[self.trick_of(move)], self.card
        card = self._filled(move, chance)
        words = f"scored {move.points} in {name}" if move.points else f"crossed {name}"
        if card.bonus > before.bonus:
            words += f", and won the bonus of {card.bonus}"
        if card.extra_bonus > before.extra_bonus:
            words += f", and an extra bonus of {card.extra_bonus - before.extra_bonus}"
        return words

    def public(self, chance: Chance) -> Chance:
        return chance

    def secrets(self, seat: int) -> Sequence[str]:
        return ()

    def players_json(self, seats: Sequence[Seat], secrets: bool) -> list[ScorecardPlayer]:
        players = []
        for seat, card in zip(seats, self.cards, strict=True):
            boxes = dict(zip(self.scoring.names, card.boxes, strict=True))
            crossed = [name for name, points in boxes.items() if points == 0]
            bonuses = card.bonus, card.extra_bonus
            players.append(
                ScorecardPlayer(
                    seat.name, card.total, boxes, crossed, *bonuses, card.rounds, seat.bot
                )
            )
        return players

    def turn_json(self, seats: Sequence[Seat]) -> ScorecardTurn | None:
        if self.over:
            return None
        return ScorecardTurn(
            player=seats[self.mover].name,
            round=self.round,
            number=self.number,
            rolls_left=self.rolls_left,
            dice=self.dice,
            held=[self.dice[position] for position in self.held],
            held_at=[position + 1 for position in self.held],
        )
