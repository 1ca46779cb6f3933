"""The positions of a ZAZZ game."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core import rng
from yakcli.core.dice import Dice
from yakcli.core.errors import IllegalMove
from yakcli.core.family import Position, is_in_step, next_seat
from yakcli.core.moves import NO_CHANCE, NO_MOVES, ONLY_ROLL, PASS, Chance, Move, Moves
from yakcli.core.text import joined, quoted
from yakcli.games.zazz.cards import (
    CardKind,
    PadThrow,
    Pile,
    PlayCard,
    added,
    effect_of,
    rerolled_by,
    without,
)
from yakcli.games.zazz.scoring import Throws, faces_from_bits

_REROLL_OFFSET = 16


class ScoredThrow(Struct, frozen=True):
    """A throw that was scored, with its dice `before` any card and its final `dice`."""

    thrower: int
    before: Dice
    dice: Dice
    points: int
    play: PlayCard | None
    player: int  # The seat that made the last decision about a card.


def die_step(index: int, reroll: bool) -> int:
    """Return a die's offset in its turn's random counters, so a re-roll affects no other die."""
    return index + _REROLL_OFFSET if reroll else index


class ZazzPosition(Position, frozen=True):
    """The state of a ZAZZ game between two moves."""

    throws: Throws
    kinds: dict[str, CardKind]
    totals: tuple[int, ...]
    hands: tuple[Pile, ...]
    deck: Pile
    discards: Pile = ()
    thrower: int = 0  # The seat whose turn it is.
    mover: int = 0  # The seat to move. In combat, another player may have to decide on a card.
    number: int = 1  # Of the turn.
    dice: Dice = ()  # A throw that awaits a card.
    card: str | None = None  # Drawn, and to be used on this throw.
    last: ScoredThrow | None = None
    over: bool = False
    uneven_turns: tuple[int, ...] = ()  # Each seat's turns, while a late-comer catches up.
    is_deck_known: bool = True  # A bot is told only how many cards are left.

    @property
    def seat(self) -> int | None:
        return None if self.over else self.mover

    @property
    def turn(self) -> tuple[int, int, int]:
        return 1, self.thrower, self.number

    @property
    def rng_counter(self) -> int:
        return rng.counter(*self.turn, self.mover + 1 if self.dice else 0)

    @property
    def combat(self) -> bool:
        return self.throws.rules.cards.mode == "combat"

    @property
    def playable(self) -> list[str]:
        """The kinds of card that the player to move can play now."""
        if self.card:
            return [self.card]
        return sorted(set(self.hands[self.mover])) if self.dice else []

    def legal_moves(self) -> Moves:
        if not self.dice:
            return NO_MOVES if self.over else ONLY_ROLL
        plays: list[Move] = [play for card in self.playable for play in self.kinds[card].plays]
        return Moves(plays if self.card and not self.kinds[self.card].may else [*plays, PASS])

    def resolve_chance(self, move: Move, given: Chance, seed: int) -> Chance:
        if move.is_from_pad or (self.dice and not rerolled_by(move)):
            return NO_CHANCE
        rules = self.throws.rules
        thrown = rerolled_by(move) or rules.order
        dice = given.dice
        if dice is None:
            dice = self._seeded_dice(thrown, seed)
        else:
            self._check_throw(thrown, dice)
        if isinstance(move, PlayCard) or not self.kinds:
            return Chance(dice)
        card_die = given.card_die
        if given.dice is None:
            face = rng.random_u64(seed, rng.CARD_DIE, self.rng_counter) % rules.cards.die_sides
            card_die = face < rules.cards.die_marked
        card = self._draw(given.card, seed) if card_die else None
        return Chance(dice, card_die=card_die, card=card)

    def _seeded_dice(self, thrown: Sequence[str], seed: int) -> Dice:
        faces, first = {}, rng.counter(*self.turn, 0)
        for index, (name, die) in enumerate(self.throws.rules.dice.items()):
            if name in thrown:
                counter = first + die_step(index, reroll=bool(self.dice))
                faces[name] = faces_from_bits(die, rng.random_u64(seed, rng.DICE, counter))
        return self.throws.with_faces(self.dice, faces)

    def _check_throw(self, thrown: Sequence[str], dice: Dice) -> None:
        if not self.throws.is_possible(dice):
            raise IllegalMove(f"the dice cannot show {joined(dice[:40])}")
        for name, span in self.throws.spans.items():
            if name not in thrown and dice[span] != self.dice[span]:
                raise IllegalMove(f"the card does not re-roll the {name}, so it cannot change")

    def _draw(self, named: str | None, seed: int) -> str | None:
        """Return the named card or a random one, or None if all cards are in players' hands."""
        pile = self.deck or self.discards
        if named is not None and named not in pile:
            raise IllegalMove(f"no {quoted(named)} is left in the deck")
        if named is None and pile:
            return pile[rng.random_u64(seed, rng.CARD, self.rng_counter) % len(pile)]
        return named

    def after(self, move: Move, chance: Chance) -> "ZazzPosition":
        if isinstance(move, PadThrow):
            return self.with_score(move.points)
        if not self.dice:
            return replace(self, dice=chance.dice)._after_draw(chance.card)
        play = move if isinstance(move, PlayCard) else None
        if self.card:
            return self._after_scoring(chance.dice or self.dice, play)
        if play is None:
            return self._offer_to_next_player()
        hands = self._with_hand(without(self.hands[self.mover], play.card))
        discarded = replace(self, hands=hands, discards=added(self.discards, play.card))
        return discarded._after_scoring(chance.dice or self.dice, play)

    def _with_hand(self, hand: Pile) -> tuple[Pile, ...]:
        return (*self.hands[: self.mover], hand, *self.hands[self.mover + 1 :])

    def _after_draw(self, card: str | None) -> "ZazzPosition":
        """Move a drawn card from the deck into play, or in combat into the mover's hand."""
        if card is None:
            return self._offer_to_next_player()
        deck, discards = (self.deck, self.discards) if self.deck else (self.discards, ())
        drawn = replace(self, deck=without(deck, card), discards=discards)
        if not self.combat:
            return replace(drawn, card=card)
        hands = self._with_hand(added(self.hands[self.mover], card))
        return replace(drawn, hands=hands)._offer_to_next_player()

    def _offer_to_next_player(self) -> "ZazzPosition":
        """Offer the throw to the next other player who holds a card, or else score it."""
        seat = self.mover
        while (seat := (seat + 1) % len(self.totals)) != self.thrower:
            if self.hands[seat]:
                return replace(self, mover=seat)
        return self._after_scoring(self.dice, None)

    def _after_scoring(self, dice: Dice, play: PlayCard | None) -> "ZazzPosition":
        effect = effect_of(play)
        dice = effect.dice_after(self.throws, dice)
        points = effect.rescored(self.throws.points(dice))
        throw = ScoredThrow(self.thrower, self.dice, dice, points, play, self.mover)
        return self.with_score(points, throw)

    def with_score(self, points: int, throw: ScoredThrow | None = None) -> "ZazzPosition":
        """Return the position after this turn scores `points`. Any drawn card is discarded."""
        totals, turns = list(self.totals), self._turn_counts
        totals[self.thrower] += points
        turns[self.thrower] += 1
        return self._next_turn(totals, turns, throw)

    @property
    def _turn_counts(self) -> list[int]:
        """The number of throws that each seat has scored."""
        if self.uneven_turns:
            return list(self.uneven_turns)
        yet_to_score = len(self.totals) - self.thrower
        return [self.number] * self.thrower + [self.number - 1] * yet_to_score

    def _next_turn(
        self, totals: list[int], turns: list[int], last: ScoredThrow | None
    ) -> "ZazzPosition":
        rules, seat = self.throws.rules, next_seat(turns)
        is_round_over = turns[seat] == max(turns)
        return replace(
            self,
            totals=tuple(totals),
            discards=added(self.discards, self.card) if self.card else self.discards,
            thrower=seat,
            mover=seat,
            number=turns[seat] + 1,
            dice=(),
            card=None,
            last=last,
            over=max(totals) >= rules.target and (rules.finish == "first" or is_round_over),
            uneven_turns=() if is_in_step(turns) else tuple(turns),
        )

    def with_late_seat(self) -> "ZazzPosition":
        totals, turns = [*self.totals, 0], [*self._turn_counts, 0]
        seated = replace(self, totals=tuple(totals), hands=(*self.hands, ()))
        if self.dice:
            return replace(seated, uneven_turns=tuple(turns) if self.number > 1 else ())
        return seated._next_turn(totals, turns, self.last)

    def without_seat(self, seat: int) -> "ZazzPosition":
        """Remove a seat, and discard its cards and any throw of its own that awaits a card."""
        if self.dice and seat == self.mover and seat != self.thrower:
            return self._offer_to_next_player().without_seat(seat)
        totals, turns, hands = list(self.totals), self._turn_counts, list(self.hands)
        del totals[seat], turns[seat]
        discards = tuple(sorted(self.discards + hands.pop(seat)))
        rest = replace(self, totals=tuple(totals), hands=tuple(hands), discards=discards, last=None)
        if not self.dice or seat == self.thrower:
            return rest._next_turn(totals, turns, None)
        thrower = self.thrower - 1 if seat < self.thrower else self.thrower
        mover = self.mover - 1 if seat < self.mover else self.mover
        uneven = tuple(turns) if self.uneven_turns else ()
        return replace(rest, thrower=thrower, mover=mover, uneven_turns=uneven)

    def public(self, chance: Chance) -> Chance:
        return replace(chance, card=None) if self.combat else chance

    def secrets(self, seat: int) -> Sequence[str]:
        return () if self.over else self.hands[seat]
