"""The scorecard implementation of `Ruleset`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

from msgspec import Struct
from msgspec.structs import replace

from yakcli.core import limits
from yakcli.core.dice import Dice, WrongDice, read_faces, wrong_count
from yakcli.core.family import Family, RollScore, Rows, Seat, UnusedFlag
from yakcli.core.moves import Chance, Move, MoveRequest, typed_points
from yakcli.core.text import joined, listed
from yakcli.games.scorecard.parsing import parse_move
from yakcli.games.scorecard.position import PadPass, PadScore, Score, ScorecardPosition
from yakcli.games.scorecard.rules import (
    MOST_DICE,
    ScorecardRules,
    Trick,
    all_alike_trick,
    checked,
    most_points,
)
from yakcli.games.scorecard.scoring import Scorecard, Scoring, blank_card, points_for
from yakcli.games.scorecard.text import explain, find_trick, narrate, why_missed

# These types are a scorecard game's players and turn, as saved games and bots get them.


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


def players_json(
    position: ScorecardPosition, seats: Sequence[Seat], secrets: bool
) -> list[ScorecardPlayer]:
    names = position.scoring.names
    return [_player(names, seat, card) for seat, card in zip(seats, position.cards, strict=True)]


@lru_cache(maxsize=limits.PLAYERS)  # A card stays as it is through the other players' turns.
def _player(tricks: tuple[str, ...], seat: Seat, card: Scorecard) -> ScorecardPlayer:
    boxes = dict(zip(tricks, card.boxes, strict=True))
    crossed = [name for name, points in boxes.items() if points == 0]
    bonuses = card.bonus, card.extra_bonus
    return ScorecardPlayer(seat.name, card.total, boxes, crossed, *bonuses, card.rounds, seat.bot)


def turn_json(position: ScorecardPosition, seats: Sequence[Seat]) -> ScorecardTurn | None:
    if position.over:
        return None
    return ScorecardTurn(
        player=seats[position.mover].name,
        round=position.round,
        number=position.number,
        rolls_left=position.rolls_left,
        dice=position.dice,
        held=[position.dice[at] for at in position.held],
        held_at=[at + 1 for at in position.held],
    )


# An entry of the card goes by its trick. This module words the move that replaces one.


def entry_of(position: ScorecardPosition, move: Move, chance: Chance) -> str | None:
    return move.trick if isinstance(move, Score) else chance.cross


def amendment(
    position: ScorecardPosition, move: Move, chance: Chance, request: MoveRequest
) -> MoveRequest:
    """The request's words are a trick, and any points. With no more, the entry is only moved."""
    if request.dice is not None or typed_points(joined(request.words[1:])) is not None:
        return request
    dice = move.dice if isinstance(move, PadScore | PadPass) else position.dice
    if dice:
        is_first = move.first_throw if isinstance(move, PadScore) else position.thrown == 1
        words = request.words[:1] if isinstance(move, Score) else (request.words[0], "x")
        return replace(request, words=words, dice=joined(dice), first_throw=is_first)
    points = (str(move.points if isinstance(move, Score) else 0),)
    extra = request.extra or (isinstance(move, PadScore) and move.all_alike)
    return replace(request, words=(request.words[0], *points), extra=extra)


# The reasons why --extra and --first-throw can have no effect on an entry.


def unused_flags(
    position: ScorecardPosition, move: Move, chance: Chance, request: MoveRequest
) -> list[UnusedFlag]:
    """Explain each flag whose bonus was not paid. A flag that was only needless is no mistake."""
    unused = []
    if request.extra and position.card_after(move, chance).extra_bonus == position.card.extra_bonus:
        unused.append(_unused_extra(position, move))
    if request.first_throw and (why := _why_first_throw_was_not_paid(position, move)):
        unused.append(UnusedFlag(f"--first-throw had no effect: {why}"))
    return unused


def _unused_extra(position: ScorecardPosition, move: Move) -> UnusedFlag:
    scoring, lead = position.scoring, "--extra had no effect"
    alike = all_alike_trick(scoring.rules)
    if not alike or not scoring.rules.extra_bonus:
        return UnusedFlag(f"{lead}: {scoring.rules.name} has no extra bonus. Leave it out")
    dice = move.dice if isinstance(move, PadScore) else position.dice
    if not isinstance(move, Score) or (dice and not scoring.joker.face_of(dice)):
        return UnusedFlag(f"{lead}: the bonus is for dice that are all alike, in a box you name")
    if move.trick == alike:
        return UnusedFlag(f"{lead}: the first {alike} earns no bonus. Give it with each later one")
    if position.card.boxes[scoring.index[alike]] == 0:
        return UnusedFlag(f"{lead}: {alike} is crossed. If it was scored, amend that entry")
    trick = scoring.rules.tricks[alike]
    points = trick.points + trick.plus if isinstance(trick.points, int) else None
    return UnusedFlag(f"{lead}: the bonus is paid only after {alike} is scored", alike, points)


def _why_first_throw_was_not_paid(position: ScorecardPosition, move: Move) -> str | None:
    rules = position.scoring.rules
    if not isinstance(move, Score) or not move.points:
        return "a cross scores nothing on any throw. Leave it out"
    if not rules.tricks[move.trick].first_throw:
        return why_no_first_throw(rules, move.trick)
    is_first = move.first_throw if isinstance(move, PadScore) else position.thrown == 1
    if is_first or rules.throws == 1:
        return None
    return "it goes with the dice. Amend the entry with both --dice and --first-throw"


def why_no_first_throw(rules: ScorecardRules, trick: str | None) -> str | None:
    """Say why a first throw scores like any other, in one trick or in all. Else return None."""
    paying = [name for name in rules.order if rules.tricks[name].first_throw]
    if not paying:
        return f"no trick of {rules.name} pays for a first throw. A rules file can set first_throw"
    if trick and trick not in paying:
        return f"a first throw pays only in {listed(paying)}, not in {trick}"
    if rules.throws == 1:
        return f"a turn of {rules.name} has only one throw, so its points are always added"
    return None


# An idle rule is a key of a scorecard game's rules that can never come into play.


def idle_rules(rules: ScorecardRules, plain: ScorecardRules) -> Iterator[tuple[str, str]]:
    """Yield each idle key, and why. The plain game has none that a variant could inherit."""
    scoring = Scoring(rules)
    all_alike = [(face,) * rules.dice for face in range(1, rules.sides + 1)]
    if len(rules.tricks) == 1:
        for key, is_on in (("joker", rules.joker != "none"), ("extra_bonus", rules.extra_bonus)):
            if is_on:
                yield key, "the card ends with its only trick"
    elif rules.joker == "free" and all(
        scoring.points(dice, True, True) == scoring.points(dice, False, True) for dice in all_alike
    ):
        yield "joker", "dice that are all alike achieve every such trick anyway"
    if rules.bonus and rules.bonus.points and rules.bonus.needs != "all":
        most = sum(
            _best_score(rules, trick) for trick in rules.tricks.values() if trick.column == "left"
        )
        if most < rules.bonus.needs:
            yield "bonus", f"the left column cannot total more than {most}"


def _best_score(rules: ScorecardRules, trick: Trick) -> int:
    """Return a trick's best score: with the faces that it names, and otherwise the highest."""
    if not isinstance(trick.points, str):
        return most_points(rules, trick)
    rolls: list[Dice] = []
    for pattern in trick.patterns:
        run = pattern.run if isinstance(pattern.run, tuple) else ()
        named = (pattern.face,) if pattern.face else run
        highest = range(rules.sides, 0, -1)[: 2 if named else rules.dice]
        rolls += combinations_with_replacement({*named, *highest}, rules.dice)
    has_joker = rules.joker != "none"
    return max(points_for(trick, dice, has_joker and len(set(dice)) == 1, True) for dice in rolls)


# A scorecard ruleset is the family's face to the rest of yak. Each job has a file beside it.


class ScorecardRuleset:
    parse_move = staticmethod(parse_move)
    entry_of = staticmethod(entry_of)
    amendment = staticmethod(amendment)
    unused_flags = staticmethod(unused_flags)
    narrate = staticmethod(narrate)
    players_json = staticmethod(players_json)
    turn_json = staticmethod(turn_json)

    def __init__(self, rules: ScorecardRules) -> None:
        self.rules = rules = checked(rules)
        self.scoring = Scoring(rules)
        has_choice_of_box = len(rules.order) > 1 and not self.scoring.is_in_order
        self.has_decisions = rules.throws > 1 or has_choice_of_box
        self.most_bonuses = rules.rounds if self.scoring.fresh.need else 0
        self.dice_names = [f"die{position + 1}" for position in range(rules.dice)]
        self.score_columns = rules.order

    def scoring_in(self, round_: int) -> Scoring:
        return self.scoring.of_round(round_)

    @property
    def scorings(self) -> list[Scoring]:
        """Return the scoring of each round of the game."""
        return [self.scoring_in(round_) for round_ in range(1, self.rules.rounds + 1)]

    def start(self, players: int) -> ScorecardPosition:
        return ScorecardPosition(self.scoring, (blank_card(self.scoring),) * players)

    def wins_bonus(self, position: ScorecardPosition, move: Move, chance: Chance) -> bool:
        return (
            isinstance(move, Score)
            and position.card_after(move, chance).bonus > position.card.bonus
        )

    def why_no_first_throw(self, trick: str | None) -> str | None:
        return why_no_first_throw(self.rules, trick)

    def require_an_end(self) -> None:
        """Accept any rules, since every turn fills a box and so a card always ends."""

    def read_roll(self, typed: str) -> Dice:
        dice = read_faces(typed, self.rules.sides)
        if len(dice) != self.rules.dice:
            # Any more are likelier two rolls than a game.
            more = len(dice) == self.rules.dice + 1 <= MOST_DICE
            advice = f"to play with more, add --set dice={len(dice)}" if more else ""
            raise WrongDice(wrong_count(len(dice), self.rules.dice), advice)
        return dice

    def score_roll(self, dice: Dice, round_: int = 1, on_first_throw: bool = False) -> RollScore:
        is_first = on_first_throw or self.rules.throws == 1
        points = self.scoring_in(round_).points(tuple(sorted(dice)), False, is_first)
        achieved = [pair for pair in zip(self.rules.order, points, strict=True) if pair[1]]
        achieved.sort(key=lambda pair: -pair[1])
        json = {"dice": dice, "scores": dict(achieved)}
        return RollScore(json, max(points), achieved, [each or None for each in points])

    def find_trick(self, typed: str) -> str:
        return find_trick(self.rules, typed)

    find_entry = find_trick

    def why_missed(self, trick: str, dice: Dice) -> str:
        return why_missed(self.rules, trick, dice)

    def explain(self) -> list[str | Rows]:
        return explain(self.rules)


FAMILY: Family[ScorecardRules, ScorecardPosition] = Family(
    rules_type=ScorecardRules,
    build=ScorecardRuleset,
    plain_game="yakzee",
    idle_rules=idle_rules,
    player_json=ScorecardPlayer,
    turn_json=ScorecardTurn,
)
